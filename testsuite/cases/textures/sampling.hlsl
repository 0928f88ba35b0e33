//@ option stage frag
//@ after cover.vert
//@ target 30 r32f 1x1: f32 0
// Each texel holds its index, counted through the layers and then the levels.
//@ texture 1 2d r32f 4x4 levels 3: f32 21*{i}
//@ texture 2 2d-array r32f 4x4x2 levels 3: f32 42*{i}
//@ texture 3 3d r32f 4x4x2 levels 2: f32 36*{i}
//@ texture 4 cube r32f 2x2x6 levels 2: f32 30*{i}
//@ texture 5 cube-array r32f 2x2x12 levels 2: f32 60*{i}
//@ texture 6 1d r32f 4 levels 3: f32 7*{i}
//@ texture 7 1d-array r32f 4x1x2 levels 3: f32 14*{i}
//@ texture 8 2d rgba32f 4x4: f32 64*{i}
//@ texture 9 2d rg32i 4x4: i32 32*{0 - i}
//@ texture 10 2d-array rgba32f 4x2x3 samples 4: f32 1 2 3 4
//@ sampler 20 nearest
//@ sampler 21 linear
#include "report.h"
Texture2D<float> plain : register(t1);
Texture2DArray<float> layers : register(t2);
Texture3D<float> volume : register(t3);
TextureCube<float> cube : register(t4);
TextureCubeArray<float> cubes : register(t5);
Texture1D<float> strip : register(t6);
Texture1DArray<float> strips : register(t7);
Texture2D colors : register(t8);
Texture2D<int2> integers : register(t9);
Texture2DMSArray<float3> samples : register(t10);
SamplerState nearest : register(s20);
SamplerState smooth : register(s21);

struct Pair {
    Texture2D<float> image;
    SamplerState filter;
    float at(float2 uv) { return image.SampleLevel(filter, uv, 0.5); }
};

void main(float4 position : SV_Position) {
    // From one pixel to the next, each coordinate moves by a texel of level 0.
    float2 pixel = position.xy - 0.5;
    float2 uv = float2(0.375, 0.625) + pixel / 4;
    float3 layered = float3(uv, 1), ray = float3(0.25 - pixel, 1);
    float2 row = float2(uv.x, 1), middle = pixel + 0.5;
    // These gradients select level 1.
    float2 dx = float2(0.5, 0), dy = float2(0, 0.5);
    const int2 by = int2(1, -1);
    float3 uvw = float3(uv, 0.75);
    int2 at = int2(pixel) + int2(0, 1);

    put(plain.Sample(nearest, uv));                             //= f32 9
    put(plain.Sample(nearest, uv + pixel / 4));                 //= 18
    put(plain.Sample(nearest, uv, by));                         //= 6
    put(plain.SampleBias(nearest, uv, 2));                      //= 20
    put(plain.SampleBias(nearest, uv, 1, by));                  //= 17
    put(plain.SampleLevel(nearest, uv, 1));                     //= 18
    put(plain.SampleLevel(nearest, uv, 1, by));                 //= 17
    put(plain.SampleGrad(nearest, uv, dx, dy));                 //= 18
    put(plain.SampleGrad(nearest, uv, dx, dy, by));             //= 17
    Pair pair = { plain, smooth };
    put(pair.at(middle));                                       //= 12.5
    put4(colors.Sample(nearest, uv));                           //= 36 37 38 39
    put(colors.SampleLevel(nearest, 0.375, 0).b);               //= 22
    put(layers.Sample(nearest, layered));                       //= 25
    put(layers.SampleGrad(nearest, layered, dx, dy, by));       //= 37
    put(volume.Sample(nearest, uvw, int3(by, -1)));             //= 6
    put(volume.SampleLevel(nearest, uvw, 1));                   //= 34
    put(cube.Sample(nearest, ray));                             //= 17
    put(cube.SampleGrad(nearest, ray, float3(2, 0, 0), float3(0, 2, 0)));   //= 28
    put(cubes.SampleBias(nearest, float4(ray, 1), 1));          //= 58
    put(strip.Sample(nearest, uv.x, 1));                        //= 2
    put(strips.SampleGrad(nearest, row, 0.5, 0, 1));            //= 11

    put4(plain.Gather(nearest, middle));                        //= 9 10 6 5
    put4(colors.GatherRed(nearest, middle));                    //= 36 40 24 20
    put4(colors.GatherBlue(nearest, middle));                   //= 38 42 26 22
    put4(colors.GatherAlpha(nearest, middle, by));              //= 27 31 15 11
    put4(plain.Gather(nearest, middle, at));                    //= 13 14 10 9
    // As in Direct3D, each of four offsets gives its own corner, whether it is constant or not.
    put4(colors.GatherGreen(nearest, middle, int2(0, 0), int2(1, 0), int2(-1, 1), int2(1, -1)));    //= 37 45 37 9
    put4(plain.GatherRed(nearest, middle, at, -at, at.yx, -at.yx)); //= 13 6 7 4
    put4(layers.Gather(nearest, float3(middle, 1)));            //= 25 26 22 21
    put4(cubes.Gather(nearest, float4(pixel, 1, 1)));           //= 42 43 41 40
    put4(integers.GatherGreen(nearest, middle));                //= -19 -21 -13 -11

    put(plain.Load(int3(at, 1)));                               //= 18
    put(plain.Load(int3(at, 1), int2(1, -1)));                  //= 17
    put(plain[at]);                                             //= 4
    put(plain.mips[1][at]);                                     //= 18
    put2(integers[at]);                                         //= -8 -9
    put(colors[at].a);                                          //= 19
    put(layers.Load(int4(at, 0, 1)));                           //= 34
    put(layers.mips[1][uint3(at, 1)]);                          //= 38
    put(volume.Load(int4(at, 0, 0), int3(1, -1, 1)));           //= 17
    put(strip.Load(at));                                        //= 4
    put(strips.Load(int3(at, 1)));                              //= 10
    put3(samples.Load(int3(at, 2), 3));                         //= 1 2 3
    put(samples.sample[1][uint3(at, 2)].y);                     //= 2

    uint4 size;
    float4 real;
    plain.GetDimensions(size.x, size.y);                        put2(size.xy);  //= 4 4
    plain.GetDimensions(1, real.x, real.y, real.z);             put3(real.xyz); //= 2 2 3
    layers.GetDimensions(2, size.x, size.y, size.z, size.w);    put4(size);     //= 1 1 2 3
    volume.GetDimensions(real.z, real.y, real.x);               put3(real.xyz); //= 2 4 4
    cube.GetDimensions(1, size.x, size.y, size.z);              put3(size.xyz); //= 1 1 2
    cubes.GetDimensions(0, size.x, size.y, size.z, size.w);     put4(size);     //= 2 2 2 2
    strip.GetDimensions(1, size.x, size.y);                     put2(size.xy);  //= 2 3
    strips.GetDimensions(size.x, size.y);                       put2(size.xy);  //= 4 2
    samples.GetDimensions(size.x, size.y, size.z, size.w);      put4(size);     //= 4 2 3 4
    put(round(layers.CalculateLevelOfDetail(nearest, uv * 16)));            //= 2
    put(round(layers.CalculateLevelOfDetailUnclamped(nearest, uv * 16)));   //= 4
}
