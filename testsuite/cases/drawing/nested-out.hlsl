//@ option stage vert
#include "nested.hlsli"

void main(uint id : SV_VertexID, inout float4 tint : TINT, out Nested o) {
    tint = tint.wzyx;
    o.position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    o.uv = o.position.xy + float2(1, 2);
    o.light.color = float3(3, 4, 5);
    o.light.kind = 6;
    o.flags = bool2(id, 9);
    o.rows = float3x2(7, 8, 9, 10, 11, 12);
    o.small = min16float2(13, 14);
    for (int i = 0; i < 2; i++) o.weights[i] = 15 + i;
    o.integers = int2x2(17, 18, 19, 20);
    o.planes = float3(21, 22, 23);
    o.culls = float2(24, 25);
    o.last = 26;
}
