struct Light {
    float3 color : COLOR;
    uint kind : KIND;
};
struct Base {
    float4 position : SV_Position;
    float2 uv : TEXCOORD3;
};
struct Nested : Base {
    nointerpolation Light light;
    bool2 flags : FLAGS;
    nointerpolation row_major float3x2 rows : ROWS;
    min16float2 small : SMALL;
    float weights[2] : WEIGHTS;
    nointerpolation int2x2 integers : INTEGERS;
    float3 planes : SV_ClipDistance;
    float2 culls : SV_CullDistance;
    float last : TEXCOORD0;
};
