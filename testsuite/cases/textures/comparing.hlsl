//@ option stage frag
//@ after cover.vert
//@ target 30 r32f 1x1: f32 0
//@ texture 1 2d depth 4x4 levels 3: u32 21*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 2 2d-array depth 4x4x2 levels 3: u32 42*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 4 cube depth 2x2x6 levels 2: u32 30*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 5 cube-array depth 2x2x12 levels 2: u32 60*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 6 1d depth 4 levels 3: u32 7*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 7 1d-array depth 4x1x2 levels 3: u32 14*{126 * 2 ** 23 + i * 2 ** 17}
//@ sampler 20 less
#include "report.h"
Texture2D<float> plain : register(t1);
Texture2DArray<float> layers : register(t2);
TextureCube<float> cube : register(t4);
TextureCubeArray<float> cubes : register(t5);
Texture1D<float> strip : register(t6);
Texture1DArray<float> strips : register(t7);
SamplerComparisonState less : register(s20);

void main(float4 position : SV_Position) {
    // From one pixel to the next, each coordinate moves by a texel of level 0.
    float2 pixel = position.xy - 0.5;
    float2 uv = float2(0.375, 0.625) + pixel / 4;
    float3 layered = float3(uv, 1), ray = float3(0.25 - pixel, 1);
    float2 row = float2(uv.x, 1), middle = pixel + 0.5;
    // These gradients select level 1.
    float2 dx = float2(0.5, 0), dy = float2(0, 0.5);
    const int2 by = int2(1, -1);
    int2 at = int2(pixel) + int2(0, 1);

    DEPTH(plain.SampleCmp(less, uv, z))                         //= f32 9
    DEPTH(plain.SampleCmp(less, uv + pixel / 4, z, by))         //= 17
    DEPTH(plain.SampleCmpLevelZero(less, uv + pixel, z, by))    //= 6
    DEPTH(plain.SampleCmpLevel(less, uv, z, 1, by))             //= 17
    DEPTH(plain.SampleCmpBias(less, uv, z, 2))                  //= 20
    DEPTH(plain.SampleCmpGrad(less, uv, z, dx, dy, by))         //= 17
    DEPTH(layers.SampleCmp(less, layered, z))                   //= 25
    DEPTH(cube.SampleCmpLevelZero(less, ray, z))                //= 17
    DEPTH(cubes.SampleCmpLevel(less, float4(ray, 1), z, 1))     //= 58
    DEPTH(strip.SampleCmp(less, uv.x, z))                       //= 1
    DEPTH(strips.SampleCmpLevelZero(less, row, z, 1))           //= 6

    DEPTH4(plain.GatherCmp(less, middle, z))                    //= 9 10 6 5
    DEPTH4(layers.GatherCmpRed(less, float3(middle, 1), z, by)) //= 22 23 19 18
    DEPTH4(plain.GatherCmpRed(less, middle, z, at, -at, at.yx, -at.yx))     //= 13 6 7 4
    DEPTH4(cubes.GatherCmp(less, float4(pixel, 1, 1), z))       //= 42 43 41 40
}
