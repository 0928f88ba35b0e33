//@ image 1 2d rgba32f 2x2: f32 16*{i}
//@ image 2 2d-array r32i 2x1x2: i32 4*{i}
//@ image 3 3d r32ui 1x2x3: u32 6*{i}
//@ image 4 1d rg32f 2: f32 4*{i}
//@ image 5 2d rgba8 2x1: u8 0 255 0 255 4*0
//@ image 6 buffer r32ui: u32 8*{i}
//@ image 7 buffer rg32f: f32 4*{i}
//@ texture 8 buffer rgba32f: f32 12*{i}
//@ texture 9 buffer r32i: i32 3*{0 - i}
//@ image 10 1d-array r32f 2x1x3: f32 6*{i}
#include "report.h"
RWTexture2D<float4> colors : register(u1);
RWTexture2DArray<int> layers : register(u2);
RWTexture3D<uint> volume : register(u3);
RWTexture1D<float2> pairs : register(u4);
[[vk::image_format("rgba8")]] RWTexture2D<unorm float4> bytes : register(u5);
RWBuffer<uint> words : register(u6);
RWBuffer<float2> points : register(u7);
Buffer<float4> table : register(t8);
Buffer<int> integers : register(t9);
RWTexture1DArray<float> strips : register(u10);

void swap(inout float2 pair) { pair = pair.yx; }
void bump(RWBuffer<uint> buffer, uint at) { InterlockedAdd(buffer[at], 70); }

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    int2 at = id + int2(1, 0);

    // A load keeps its place among the stores.
    float4 before = colors[at];
    colors[at] = before.wzyx;
    put4(colors.Load(at));                                      //= f32 7 6 5 4
    put4(before);                                               //= 4 5 6 7
    for (int i = 0; i < 3; i++) colors[at.yx] *= 2;
    // A store to part of a texel keeps the rest.
    colors[at.xx].wy = float2(-1, -2);
    colors[at.yy].z += 10;
    //@ expect 1: f32 0 1 12 3  7 6 5 4  64 72 80 88  12 -2 14 -1
    pairs[0] = 9;
    swap(pairs[at.x]);                                          //@ expect 4: f32 9 9 3 2
    bytes[at] = bytes[at.yy].yxxy;                              //@ expect 5: u8 0 255 0 255 255 0 0 255
    points[0] = points.Load(at.x).yx;
    points[1][at.x] = 8;                                        //@ expect 7: f32 3 2 2 8
    put4(table[at.x]);                                          //= 4 5 6 7
    put(integers.Load(2));                                      //= -2
    put(strips[at]++);                                          //= 1
    put(--strips[uint2(0, 2)]);                                 //= 3
    //@ expect 10: f32 0 2 2 3 3 5

    int old;
    InterlockedMin(layers[int3(at, 0)], -5, old);   put(old);   //= 1
    InterlockedMax(layers[int3(0, 0, 1)], -5, old); put(old);   //= 2
    InterlockedAdd(layers[int3(at, 1)], -5, old);   put(old);   //= 3
    //@ expect 2: i32 0 -5 2 -2
    InterlockedMin(volume[uint3(0, 1, 0)], ~0u);
    InterlockedMax(volume[uint3(0, 0, 2)], ~0u);                //@ expect 3: u32 0 1 2 3 0xffffffff 5
    uint was;
    InterlockedOr(words[1], 5);
    InterlockedXor(words[2], 7);
    InterlockedAnd(words[3], 6);
    InterlockedCompareExchange(words[4], 4, 40, was); put(was); //= 4
    InterlockedCompareStore(words[5], 50, 5);
    InterlockedExchange(words[6], 60, was);           put(was); //= 6
    put(words[6]);                                              //= 60
    bump(words, 7);                                             //@ expect 6: u32 0 5 5 2 40 5 60 77

    uint3 size;
    layers.GetDimensions(size.x, size.y, size.z);   put3(size);     //= 2 1 2
    volume.GetDimensions(size.x, size.y, size.z);   put3(size);     //= 1 2 3
    strips.GetDimensions(size.x, size.y);           put2(size.xy);  //= 2 3
    words.GetDimensions(size.x);                    put(size.x);    //= 8
    table.GetDimensions(size.x);                    put(size.x);    //= 3
}
