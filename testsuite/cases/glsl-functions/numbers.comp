#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#extension GL_AMD_shader_trinary_minmax : require
#include "../language/twice.h"

void test(uint u, int i, float f) {
    // A scalar beside a vector serves every component.
    put(step(f, vec2(0.5, 2.0)));                       //= f32 0 1
    put(mod(vec2(-1.0, 7.0), 3.0 * f));                 //= 2 1
    put(smoothstep(0.0, 2.0 * f, vec2(1.0, 3.0)));      //= 0.5 1
    put(clamp(ivec2(-5, 5), -i, i));                    //= i32 -1 1
    put(mix(ivec2(1, 2), ivec2(3, 4), bvec2(i, 0)));    //= 3 2
    put(ivec3(min3(4, i, 9), mid3(4, i, 9), max3(4, i, 9)));    //= 1 4 9
    put(mid3(9, 4, 5 * i));                             //= 5

    float whole;
    put(modf(-2.25 * f, whole));                        //= f32 -0.25
    put(whole);                                         //= -2
    int16_t exponent;
    put(float(frexp(float16_t(12.0 * f), exponent)));   //= 0.75
    put(int(exponent));                                 //= i32 4

    mat3x2 outer = outerProduct(vec2(f, 2.0), ivec3(1, 10, 100));
    put(outer[2]);                                      //= f32 100 200
    put(transpose(outer)[1]);                           //= 2 20 200
    put(matrixCompMult(outer, outer)[1]);               //= 100 400

    uint high, low;
    put(uaddCarry(0xffffffffu, 3u * u, high));          //= u32 2
    put(high);                                          //= 1
    put(usubBorrow(u, 2u, high));                       //= 0xffffffff
    put(high);                                          //= 1
    umulExtended(0x80000001u, 6u * u, high, low);
    put(uvec2(high, low));                              //= 3 6
    ivec2 halves;
    imulExtended(-2, 3 * i, halves.x, halves.y);
    put(halves);                                        //= i32 -1 -6

    put(int(bitCount(int8_t(-i))));                     //= 8
    put(int(findMSB(uint64_t(u) << 40)));               //= 40
    put(int(findLSB(uint16_t(u - 1u))));                //= -1
    put(int(bitfieldExtract(int16_t(0x0f00 * i), 8s, 4s)));     //= -1
    put(uint(bitfieldReverse(uint8_t(u))));             //= u32 128

    put(pack32(u8vec4(u, 2, 3, 4)));                    //= 0x04030201
    put(uvec2(unpack16(0x00020001u * u)));              //= 1 2
    put(unpackUint2x32(doubleBitsToUint64(double(f)))); //= 0 0x3ff00000
    put(packFloat2x16(f16vec2(f, -2.0)));               //= 0xc0003c00

    // Each operand is read with its own sign, in either order.
    put(dotEXT(u8vec2(255 * u, 1), i8vec2(-1, 2)));     //= i32 -253
    put(dotEXT(i8vec2(-i, 2), u8vec2(255, 1)));         //= -253
    put(dotPacked4x8EXT(0xffu * u, 0xff));              //= -255
    put(dotPacked4x8EXT(0xff * i, 0xff));               //= 1
    put(dotPacked4x8EXT(0xffu * u, 0xffu));             //= u32 65025
    put(dotAccSatEXT(ivec2(i, 2), ivec2(3, 4), 0x7ffffffa));    //= 0x7fffffff
}
