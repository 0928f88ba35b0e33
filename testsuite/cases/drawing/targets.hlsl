//@ option stage frag
//@ option target vulkan1.3
//@ after clipped.vert
//@ draw 3 2 from 0 0
//@ target 0 rgba32f 4x2: f32 32*-1
//@ target 1 rg32i 4x2: i32 16*-1
//@ target 2 depth 4x2: f32 8*1
// The derivatives of x * y, though a neighbour is discarded, and two clip distances.
//@ expect 0: f32 0.5 0.5 8 1.25  4*-1  0.5 2.5 8 0.25  4*-1
//@ expect 0:     1.5 0.5 8 1.25  1.5 1.5 8 0.75  4*-1  4*-1
// The front face is nearer, except in the second row. Then the width of 2 * x - 3 * y.
//@ expect 1: i32 1 5  -1 -1  1 5  -1 -1  0 5  0 5  -1 -1  -1 -1
//@ expect 2: f32 0.25 1 0.25 1  0.5 0.5 1 1
//@ tolerance 1e-5
struct Targets {
    int2 second : SV_Target1;
    float4 first : SV_Target0;
};

void drop(bool wanted) { if (wanted) discard; }

Targets main(float4 at : SV_Position, float side : SV_ClipDistance1, float2 far : SV_ClipDistance0,
             bool front : SV_IsFrontFace, out float depth : SV_Depth) {
    drop(all(at.xy == float2(1.5, 0.5)));
    Targets o;
    o.first = float4(ddx_fine(at.x * at.y), ddy_fine(at.x * at.y), far.y, side);
    o.second = int2(front, fwidth(2 * at.x - 3 * at.y));
    // Any negative component discards, and zero doesn't.
    clip(float3(0, 3.5 - at.x - at.y, 1));
    depth = at.z;
    if (!front) return o;
    depth = at.y / 2;
    return o;
}
