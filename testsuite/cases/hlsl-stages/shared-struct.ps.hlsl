// A pixel shader takes the vertex shader's struct as it is.
struct Varyings {
    float4 position : SV_Position;
    [[vk::builtin("PointSize")]] float size : PSIZE;
    float2 uv : TEXCOORD;
};

float4 main(Varyings input) : SV_Target {
    float2 uv = uv = input.uv;                      //~ warning not-readable
    return uv.xyxy;
}
