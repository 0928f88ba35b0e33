//@ option stage vert
Texture2D texture;
SamplerState filter;
[[vk::input_attachment_index(0)]] SubpassInput attachment;

float4 main() : SV_Position {
    return texture.Sample(filter, 0)    //~ error wrong-stage
        + attachment.SubpassLoad();     //~ error wrong-stage
}
