#version 460
#extension GL_GOOGLE_include_directive : require
//@ image 1 2d rgba32f 2x2: f32 16*{i}
//@ image 2 2d-array r32i 2x1x2: i32 4*{i}
//@ image 3 3d r32ui 1x2x3: u32 6*{i}
//@ image 4 1d rg32f 2: f32 4*{i}
//@ image 5 2d rgba8 2x1: u8 0 255 0 255 4*0
//@ image 6 buffer r32ui: u32 8*{i}
//@ image 7 buffer rg32f: f32 4*{i}
//@ texture 8 buffer rgba32f: f32 12*{i}
//@ texture 9 buffer r32i: i32 3*{0 - i}
//@ image 10 cube-array r32f 1x1x12: f32 12*{i}
//@ image 11 2d r32f 2x1 samples 4: f32 5 0 0 0
#include "report.h"
layout(binding = 1, rgba32f) uniform image2D colors;
layout(binding = 2, r32i) uniform iimage2DArray layers;
layout(binding = 3, r32ui) uniform uimage3D volume;
layout(binding = 4) writeonly uniform image1D pairs;
layout(binding = 5, rgba8) uniform image2D bytes;
layout(binding = 6, r32ui) uniform uimageBuffer words;
layout(binding = 7, rg32f) uniform imageBuffer points;
layout(binding = 8) uniform samplerBuffer table;
layout(binding = 9) uniform isamplerBuffer integers;
layout(binding = 10, r32f) uniform imageCubeArray cubes;
layout(binding = 11, r32f) uniform image2DMS samples;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(1, 0);

    // A load keeps its place among the stores.
    vec4 before = imageLoad(colors, at);
    imageStore(colors, at, before.wzyx);
    put4(imageLoad(colors, at));                                //= f32 7 6 5 4
    put4(before);                                               //= 4 5 6 7
    for (int i = 0; i < 3; i++) imageStore(colors, at.yx, imageLoad(colors, at.yx) * 2);
    //@ expect 1: f32 0 1 2 3  7 6 5 4  64 72 80 88  12 13 14 15
    imageStore(pairs, at.x, before);                            //@ expect 4: f32 0 1 4 5
    imageStore(bytes, at, imageLoad(bytes, at.yy).yxxy);        //@ expect 5: u8 0 255 0 255 255 0 0 255
    imageStore(points, 0, imageLoad(points, at.x).wxyz);        //@ expect 7: f32 1 2 2 3
    put4(texelFetch(table, at.x));                              //= 4 5 6 7
    put(texelFetch(integers, 2).x);                             //= -2
    put(imageLoad(cubes, ivec3(0, 0, 8)).x);                    //= 8
    put(imageAtomicExchange(cubes, ivec3(0, 0, 11), 0.5));      //= 11
    //@ expect 10: f32 11*{i} 0.5
    imageStore(samples, at, 2, vec4(9));
    put(imageLoad(samples, at, 1).x);                           //= 5
    put(imageLoad(samples, at, 2).x);                           //= 9

    put(imageAtomicMin(layers, ivec3(at, 0), -5));              //= 1
    put(imageAtomicMax(layers, ivec3(0, 0, 1), -5));            //= 2
    put(imageAtomicAdd(layers, ivec3(at, 1), -5));              //= 3
    //@ expect 2: i32 0 -5 2 -2
    imageAtomicMin(volume, ivec3(0, 1, 0), ~0u);
    imageAtomicMax(volume, ivec3(0, 0, 2), ~0u);                //@ expect 3: u32 0 1 2 3 0xffffffff 5
    imageAtomicOr(words, 1, 5u);
    imageAtomicXor(words, 2, 7u);
    imageAtomicAnd(words, 3, 6u);
    put(imageAtomicCompSwap(words, 4, 4u, 40u));                //= 4
    put(imageAtomicCompSwap(words, 5, 50u, 5u));                //= 5
    put(imageAtomicExchange(words, 6, 60u));                    //= 6
    put(imageLoad(words, 6).x);                                 //= 60
    //@ expect 6: u32 0 5 5 2 40 5 60 7

    put3(imageSize(layers));                                    //= 2 1 2
    put3(imageSize(volume));                                    //= 1 2 3
    put3(imageSize(cubes));                                     //= 1 1 2
    put2(imageSize(samples));                                   //= 2 1
    put(imageSamples(samples));                                 //= 4
    put(imageSize(words));                                      //= 8
    put(textureSize(table));                                    //= 3
}
