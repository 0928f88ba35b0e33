#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "twice.h"

void put(uint64_t x) { put(unpackUint2x32(x)); }

void test(uint u, int i, float f) {
    put(int(int8_t(100 * i) + int8_t(100)));            //= i32 -56
    put(int(int8_t(-128 * i) >> 2));                    //= -32
    put(int(uint8_t(-i)));                              //= 255
    put(int(int16_t(40000 * i) / 2s));                  //= -12768
    put(uint(uint16_t(300u * u) * 300us));              //= u32 24464
    put(uint(int8_t(-i)));                              //= 0xffffffff
    put(uint(uint8_t(200u * u) + 100us));               //= 300
    put(pack32(u8vec4(u, 2, 3, 4)));                    //= 0x04030201
    put(uvec2(unpack16(0x00020001u * u)));              //= 1 2

    put(uint64_t(-i));                                  //= u64 0xffffffffffffffff
    put(uint64_t(0xffffffffu * u) * 0xfffffffful);      //= 0xfffffffe00000001
    put(1ul << (40 * i));                               //= 0x10000000000
    put(uint64_t(-10000000000l * i / 3l));              //= i64 -3333333333
    put(uint64_t(max(-5l * i, 2l) + abs(-7l * i)));     //= 9
    put(uint64_t(double(f) * 1.0e15lf));                //= 1000000000000000
    put(doubleBitsToUint64(0.1lf * f + 0.2lf));         //= f64 0.30000000000000004

    put(float(float16_t(2048.0 * f) + 3.0hf));          //= f32 2052
    put(vec2(f16vec2(f, 2.0) * 0.25hf));                //= 0.25 0.5
    put(packFloat2x16(f16vec2(f, -2.0)));               //= u32 0xc0003c00
}
