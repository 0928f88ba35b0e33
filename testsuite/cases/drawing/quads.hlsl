//@ option stage frag
//@ after ../textures/cover.vert
//@ target 30 r32f 2x2: f32 4*-1
//@ texture 1 2d r32f 4x4 levels 3: f32 21*{i}
//@ sampler 2 nearest
//@ storage 3: u32 0 0
// The optimiser must leave derivatives where the whole quad runs, and writes on their side of a
// discard. Only the first pixel reports.
#include "../textures/report.h"
Texture2D<float> map : register(t1);
SamplerState nearest : register(s2);
RWStructuredBuffer<uint> seen : register(u3);

float main(float4 position : SV_Position, uint primitive : SV_PrimitiveID, uint mask : SV_Coverage) : SV_Target {
    uint index = uint(position.x) + 2 * uint(position.y);
    float value = 0;
    for (uint i = 0; i <= index; i++) value = 2 * value + 1;    // 1, 3, 7 and 15

    bool before = IsHelperLane();
    InterlockedOr(seen[0], 1u << index);
    if (index == 1) discard;
    InterlockedOr(seen[1], 1u << index);                        //@ expect 3: u32 15 13
    float2 helpers = QuadReadAcrossX(float2(before, IsHelperLane()));

    float4 fine = float4(ddx_fine(value), ddy_fine(value), ddx_fine(ddy_fine(value)), ddx_fine(3.0));
    float2 coarse = float2(ddx_coarse(position.x * 3), ddy_coarse(position.y * -2));
    float sampled = map.Sample(nearest, float2(value / 4, 0));
    float4 quad = float4(QuadReadAcrossX(value), QuadReadAcrossY(value), QuadReadAcrossDiagonal(value), QuadReadLaneAt(value, 2));
    float2 votes = float2(QuadAny(index == 3), QuadAll(index < 3));
    if (index == 0) {
        put2(helpers);                                          //= f32 0 1
        put4(fine);                                             //= 2 6 6 0
        put2(coarse);                                           //= 3 -2
        put(sampled);                                           //= 20
        put4(quad);                                             //= 3 7 15 7
        put2(votes);                                            //= 1 0
        put2(float2(primitive, mask));                          //= 0 1
    }
    return value;                                               //@ expect 30: f32 1 -1 7 15
}
