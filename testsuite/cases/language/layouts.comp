#version 460
//@ validate --scalar-block-layout
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "twice.h"

// Each word of the inputs holds its own number, so a value that is read tells its offset.
//@ repeats 2
//@ uniform 1: f32 64*{i}
//@ storage 2: f32 64*{i}
//@ storage 3: f32 64*{i}
//@ storage 4: u8 16*{i}
//@ push: f32 8*{i}

struct Inner { float x; vec2 y; };

#define MEMBERS \
    float a; vec3 b; float c; float list[2]; mat2 m; layout(row_major) mat3x2 r; Inner inner[2];

layout(binding = 1, std140) uniform Padded { MEMBERS } padded;
layout(binding = 2, std430) readonly buffer Aligned { MEMBERS float rest[]; } aligned;
layout(binding = 3, scalar) readonly buffer Tight { MEMBERS } tight;
layout(binding = 4) readonly buffer Small { uint8_t a; u16vec2 b; u8vec3 c; uint8_t d; } small;
layout(push_constant) uniform Pushed { float a; layout(offset = 16) vec2 b; } pushed;

#define PUT(block) \
    put(vec3(block.b.x, block.c, block.list[i])); \
    put(block.m[1]); \
    put(block.r[i]); \
    { Inner copy[2] = block.inner; put(copy[i].y.x); }

void test(uint u, int i, float f) {
    PUT(padded)                                     //= f32 4 7 12  20 21  25 29  38
    PUT(aligned)                                    //= 4 7 9  12 13  17 21  30
    PUT(tight)                                      //= 1 4 6  9 10  12 15  21
    put(vec2(aligned.rest[0], aligned.rest.length()));  //= 32 32
    put(pushed.b);                                  //= 4 5
    put(uvec3(small.b.y, small.c.x, small.d));      //= u32 0x0706 8 11
}
