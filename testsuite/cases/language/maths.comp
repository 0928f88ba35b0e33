#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#include "twice.h"
//@ tolerance 5e-4

void test(uint u, int i, float f) {
    vec2 v = vec2(-2.5, 3.75) * f;
    put(vec4(floor(v), ceil(v)));                       //= f32 -3 3 -2 4
    put(vec4(trunc(v), roundEven(v)));                  //= -2 3 -2 4
    put(vec4(fract(v), mod(v, 2.0)));                   //= 0.5 0.75 1.5 1.75
    put(vec4(abs(v), sign(v)));                         //= 2.5 3.75 -1 1
    put(vec4(min(v, 0.0), clamp(v, -1.0, 2.0)));        //= -2.5 0 -1 2
    put(vec4(step(3.75, v), mix(v, vec2(0.0), 0.2)));   //= 0 1 -2 3
    put(mix(v, vec2(9.0), bvec2(true, false)));         //= 9 3.75
    put(vec2(smoothstep(0.0, 4.0, f), fma(f, 2.0, 3.0)));   //= 0.15625 5
    vec2 whole;
    put(modf(v, whole));                                //= -0.5 0.75
    put(whole);                                         //= -2 3
    int exponent;
    put(frexp(12.0 * f, exponent));                     //= 0.75
    put(ldexp(3.0, exponent));                          //= 48

    float x = 0.5 * f;
    put(vec3(sin(x), cos(x), tan(x)));                  //= 0.479426 0.877583 0.546302
    put(vec4(asin(x), acos(x), atan(x), atan(x, -f)));  //= 0.523599 1.047198 0.463648 2.677945
    put(vec3(sinh(x), cosh(x), tanh(x)));               //= 0.521095 1.127626 0.462117
    put(vec3(asinh(x), acosh(x + 1.0), atanh(x)));      //= 0.481212 0.962424 0.549306
    put(vec4(exp(x), log(x), exp2(x), log2(x)));        //= 1.648721 -0.693147 1.414214 -1
    put(vec3(pow(x, 3.0), sqrt(x), inversesqrt(x)));    //= 0.125 0.707107 1.414214
    put(vec2(radians(90.0 * f), degrees(x)));           //= 1.570796 28.647890

    vec3 a = vec3(f, 2, 2), b = vec3(4, 6, 2);
    put(vec3(length(a), distance(a, b), dot(a, b)));    //= 3 5 20
    put(cross(a, b));                                   //= -8 6 -2
    put(normalize(a));                                  //= 0.333333 0.666667 0.666667
    put(faceforward(a, a, b));                          //= -1 -2 -2
    vec2 ray = vec2(0.8, -0.6) * f, up = vec2(0, 1);
    put(vec4(reflect(ray, up), refract(ray, up, 0.75)));    //= 0.8 0.6 0.6 -0.8
    put(refract(ray, up, 2.0));                         //= 0 0
    vec2 odd = uintBitsToFloat(uvec2(0x7f800000u, 0x7fc00000u) * u);
    put(bvec4(isinf(odd), isnan(odd)));                 //= u32 1 0 0 1
    put(bvec2(any(lessThan(a, b)), all(lessThan(a, b))));   //= 1 0

    put(ivec3(findLSB(12 * i), findLSB(i - 1), bitCount(-i)));  //= i32 2 -1 32
    put(ivec3(findMSB(-5 * i), findMSB(-i), findMSB(~u)));      //= 2 -1 31
    put(bitfieldExtract(ivec2(0xf0, 0x70) * i, 4, 4));  //= -1 7
    put(bitfieldInsert(0xffu * u, 0x12u, 4, 4));        //= u32 0x2f
    put(bitfieldReverse(6u * u));                       //= 0x60000000
    uvec2 halves;
    halves.x = uaddCarry(~0u, 3u * u, halves.y);
    put(halves);                                        //= 2 1
    halves.x = usubBorrow(u, 2u, halves.y);
    put(halves);                                        //= 0xffffffff 1
    umulExtended(~0u, 4u * u, halves.y, halves.x);
    put(halves);                                        //= 0xfffffffc 3
    put(packUnorm4x8(vec4(f, 0.0, -3.0, 0.2)));         //= 0x330000ff
    put(packSnorm2x16(vec2(-f, 2.0)));                  //= 0x7fff8001
    put(packHalf2x16(vec2(f, -2.0)));                   //= 0xc0003c00
    put(unpackSnorm4x8(0x807f0081u * u));               //= f32 -1 0 1 -1
}
