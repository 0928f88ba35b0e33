//@ option stage frag
Texture2D texture;

float4 main(int2 offset : OFFSET) : SV_Target {
    return texture.Load(0, offset);     //~ error not-constant
}
