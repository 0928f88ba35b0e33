//@ option stage frag
//@ option 16-bit-types
//@ after cover.vert
//@ target 30 r32f 1x1: f32 0
//@ texture 1.0 2d r32f 4x4 levels 3: f32 21*{i}
//@ texture 1.1 2d r32f 4x4 levels 3: f32 21*{100 + i}
//@ texture 3 2d rgba32f 2x1: f32 8*{i}
//@ texture 4 2d rg32i 1x1: i32 -3 4
//@ texture 5 buffer rgba32f: f32 8*{i}
//@ texture 6 2d r32f 2x2 samples 4: f32 6 0 0 0
//@ texture 7 buffer r32ui: u32 0 7
//@ sampler 20 nearest
//@ sampler 21 linear
// Textures that are chosen and passed around, unusual texel types, and clamps on the level.
#include "report.h"
Texture2D<float> maps[2] : register(t1);
Texture2D<half3> halves : register(t3);
Texture2D<int16_t2> shorts : register(t4);
Buffer<float2x2> matrices : register(t5);
Texture2DMS<float> samples : register(t6);
Buffer<bool> flags : register(t7);
SamplerState nearest : register(s20);
SamplerState smooth : register(s21);

static const struct { Texture2D<float> map; } material = { maps[1] };

Texture2D<float> pick(uint index) { return maps[NonUniformResourceIndex(index)]; }
template <typename T> T first(Texture2D<T> map) { return map[uint2(0, 0)]; }
float shifted(float2 uv, int2 by) { return maps[0].SampleLevel(nearest, uv, 0, by); }

void main(float4 position : SV_Position) {
    float2 pixel = position.xy - 0.5, uv = float2(0.375, 0.625) + pixel / 4;
    uint column = pixel.x;

    put(pick(column).SampleLevel(nearest, uv, 0));              //= f32 9
    put(material.map.Sample(nearest, uv));                      //= 109
    Texture2D<float> both[2] = { maps[1], maps[0] };
    SamplerState filters[2] = { nearest, smooth };
    [unroll] for (int i = 0; i < 2; i++) put(both[i].SampleLevel(filters[i], float2(0.375, 0.5 + 0.0625), 0));  //= 109 8
    [unroll] for (int x = -1; x <= 1; x++) put(shifted(uv, int2(x, -1)));   //= 4 5 6

    put3(halves.Sample(smooth, pixel + 0.5));                   //= 2 3 4
    put4(halves.GatherBlue(nearest, pixel + 0.5));              //= 2 6 6 2
    put2(first(shorts));                                        //= -3 4
    put2(matrices[1][1]);                                       //= 6 7
    put2(float2(flags[0], flags[1]));                           //= 0 1
    put(samples[uint2(pixel)]);                                 //= 6
    put(samples.Load(int2(pixel) + 2, 1, int2(-1, -1)));        //= 6
    put2(samples.GetSamplePosition(column + 1));                //= 0.375 -0.125

    put(maps[0].Sample(nearest, uv, int2(0, 0), 1));            //= 18
    put(maps[0].SampleGrad(nearest, uv, 0, 0, int2(0, 0), 2));  //= 20
}
