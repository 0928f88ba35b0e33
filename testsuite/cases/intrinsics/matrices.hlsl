// Functions of components take matrices of any type and shape.
//@ repeats 2
#include "../language/twice.h"

void test(uint u, int i, float f) {
    float2x2 m = float2x2(-1.5, 0, 2.25, 8) * f;
    int2x2 n = int2x2(-3, 0, 5, 12) * i;
    put(float4(saturate(m)));                           //= f32 0 0 1 1
    put(float4(max(m, 1)));                             //= 1 1 2.25 8
    put(float4(mad(m, 2, m)));                          //= -4.5 0 6.75 24
    float2x2 whole;
    put(float4(modf(m, whole)));                        //= -0.5 0 0.25 0
    put(float4(whole));                                 //= -1 0 2 8
    put(float2(determinant(m), determinant(float1x1(3 * f))));      //= -12 3
    put(float4(asfloat(asint(m))));                     //= -1.5 0 2.25 8
    put(float4(f16tof32(f32tof16(m))));                 //= -1.5 0 2.25 8
    put(int4(sign(m)));                                 //= i32 -1 0 1 1
    put(int4(clamp(n, -1, 7)));                         //= -1 0 5 7
    put(int4(abs(n)));                                  //= 3 0 5 12
    put(uint4(countbits(n)));                           //= 31 0 2 2
    put(bool4(any(n), all(n), any(n * 0), all(n + 1))); //= 1 0 0 1
    put(bool4(and(n > 0, m < 3)));                      //= 0 0 1 0
    put(bool4(or(n > 5, m < 0)));                       //= 1 0 0 1
    put(int4(select(m > 0, n, 9)));                     //= 9 9 5 12
    put(int3(abs(int3x1(-1, 2, -3) * i)));              //= 1 2 3
    put(bool2(transpose(n > 0)[0]));                    //= 0 1
}
