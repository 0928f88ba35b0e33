//@ repeats 2
#include "twice.h"
//@ tolerance 5e-4

void test(uint u, int i, float f) {
    float2 v = float2(-2.5, 3.75) * f;
    put(float4(floor(v), ceil(v)));                     //= f32 -3 3 -2 4
    put(float4(trunc(v), round(v)));                    //= -2 3 -2 4
    put(float4(frac(v), fmod(v, 2)));                   //= 0.5 0.75 -0.5 1.75
    put(float4(saturate(v), clamp(v, -1, 2)));          //= 0 1 -1 2
    put(float4(step(3.75, v), lerp(v, 0, 0.2)));        //= 0 1 -2 3
    put(float3(smoothstep(0, 4, f), mad(f, 2, 3), rcp(4 * f)));     //= 0.15625 5 0.25
    put(sign(v));                                       //= i32 -1 1
    float2 whole;
    put(modf(v, whole));                                //= f32 -0.5 0.75
    put(whole);                                         //= -2 3
    float exponent;
    put(frexp(12 * f, exponent));                       //= 0.75
    put(ldexp(3.0f, exponent));                         //= 48

    float x = 0.5 * f, sine, cosine;
    sincos(x, sine, cosine);
    put(float3(sine, cosine, tan(x)));                  //= 0.479426 0.877583 0.546302
    put(float4(asin(x), acos(x), atan(x), atan2(x, -f)));   //= 0.523599 1.047198 0.463648 2.677945
    put(float3(sinh(x), cosh(x), tanh(x)));             //= 0.521095 1.127626 0.462117
    put(float4(exp(x), log(x), exp2(x), log2(x)));      //= 1.648721 -0.693147 1.414214 -1
    put(float4(pow(x, 3), sqrt(x), rsqrt(x), log10(x)));    //= 0.125 0.707107 1.414214 -0.301030
    put(float2(radians(90 * f), degrees(x)));           //= 1.570796 28.647890

    float3 a = float3(f, 2, 2), b = float3(4, 6, 2);
    put(float3(length(a), distance(a, b), dot(a, b)));  //= 3 5 20
    put(cross(a, b));                                   //= -8 6 -2
    put(normalize(a));                                  //= 0.333333 0.666667 0.666667
    put(faceforward(a, a, b));                          //= -1 -2 -2
    float2 ray = float2(0.8, -0.6) * f, up = float2(0, 1);
    put(float4(reflect(ray, up), refract(ray, up, 0.75)));  //= 0.8 0.6 0.6 -0.8
    put(dst(float4(a, 9), float4(b, 7)));               //= 1 12 2 7
    float3 odd = asfloat(uint3(0x7f800000, 0x7fc00000, 0) * u);
    put(isinf(odd));                                    //= u32 1 0 0
    put(isnan(odd));                                    //= 0 1 0
    put(isfinite(odd));                                 //= 0 0 1
    put(float2(min(odd.y, f), max(f, odd.y)));          //= f32 1 1
    put(bool2(any(a - 2), all(a - 2)));                 //= u32 1 0

    put(dot(int2(2, -3) * i, int2(4, 5)));              //= i32 -7
    put(int3(abs(-3 * i), min(-i, 2), mad(i, 2, -3)));  //= 3 -1 -1
    put(uint3(firstbitlow(12 * u), firstbitlow(u - 1), countbits(~u)));     //= 2 -1 31
    put(int2(firstbithigh(-5 * i), firstbithigh(~u)));  //= 2 31
    put(reversebits(6 * u));                            //= u32 0x60000000
}
