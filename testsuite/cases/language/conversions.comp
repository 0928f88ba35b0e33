#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#include "twice.h"

uint pick(uint x) { return 1u; }
uint pick(float x) { return 2u; }
uint pick(double x) { return 3u; }

void test(uint u, int i, float f) {
    put(ivec2(vec2(-2.9, 2.9) * f));                //= i32 -2 2
    put(uint(3.0e9 * f));                           //= u32 3000000000
    put(uint(-i));                                  //= 4294967295
    put(float(0xffffffffu * u));                    //= f32 4294967296
    put(float(16777217 * i));                       //= 16777216
    put(vec2(bvec2(-0.0 * f, 0.25 * f)));           //= 0 1
    put(float(double(16777217 * i) - 16777216.0lf));    //= 1

    // An int meets a uint as a uint, and a float as a float.
    put(-i < u);                                    //= u32 0
    put((-8 * i) / (2u * u));                       //= 2147483644
    put(7 * i / 2 + 0.5);                           //= f32 3.5
    put(i > 0 ? 1 : 2.5);                           //= 1
    put(uvec2(pick(f), pick(f + 0.0lf)));           //= u32 2 3

    put(ivec2(-7 * i / 2, (-8 * i) >> u));          //= i32 -3 -4
    put(0x7fffffff + i);                            //= -2147483648
    put((0x80000000u * u) >> 31);                   //= u32 1
    put(uvec2(7u, 9u) % (4u * u));                  //= 3 1
    put(floatBitsToInt(-2.0 * f));                  //= 0xc0000000
    put(uintBitsToFloat(0x3fc00000u * u));          //= f32 1.5
    put(vec4(ivec2(i, 2), true, 4u));               //= 1 2 1 4
    put(vec3(mat2(f, 2, 3, 4)));                    //= 1 2 3
    put(unpackDouble2x32(1.5lf * f));               //= u32 0 0x3ff80000
}
