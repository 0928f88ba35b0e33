//@ repeats 2
#include "twice.h"

struct Mixed { int whole; float2 rest; };

void test(uint u, int i, float f) {
    int2 cut = (int2)(float2(-2.9, 2.9) * f);
    put(cut);                                       //= i32 -2 2
    put((uint)(3.0e9 * f));                         //= u32 3000000000
    put((float)(0xffffffffu * u));                  //= f32 4294967296
    bool2 set = float2(-0.0, 0.25) * f;
    put(set + set);                                 //= i32 0 2

    // An int meets a uint as a uint, and a float as a float.
    put(-i < u);                                    //= u32 0
    put((-8 * i) / (2 * u));                        //= 2147483644
    put(7 * i / 2 + 0.5f);                          //= f32 3.5
    int total = 5 * i;
    total *= 1.5f;
    put(total);                                     //= i32 7

    // A remainder has the dividend's sign, and a shift uses the amount's low five bits.
    put(int2(-7, 7) * i % int2(3, -3));             //= -1 1
    put(-7.5f * f % 2);                             //= f32 -1.5
    put(u << (33 * u));                             //= u32 2
    put((-8 * i) >> u);                             //= i32 -4

    put(asint(-2.0f * f));                          //= 0xc0000000
    put(asfloat(0x3fc00000u * u));                  //= f32 1.5
    put((float)asdouble(0u, 0x3ff80000u * u));      //= 1.5
    put(f16tof32(0xc100 * u));                      //= -2.5
    put(f32tof16(1.5f * f));                        //= u32 0x3e00

    float3 spread = 2 * i;
    put(spread + f.xxx);                            //= f32 3 3 3
    put((float2)float4(f, 2, 3, 4));                //= 1 2
    Mixed mixed = { float2(1.5, 2.5) * f, 3 };
    put(float3(mixed.whole, mixed.rest));           //= 1 2.5 3
    put(((Mixed)(4 * i)).rest);                     //= 4 4
    put(select(int2(i, 0), float2(1, 2), 9.0f));    //= 1 9
}
