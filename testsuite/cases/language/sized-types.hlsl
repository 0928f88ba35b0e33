//@ repeats 2
#include "twice.h"
//@ option 16-bit-types

void putWide(uint64_t x) { put(uint2(x, x >> 32)); }

void test(uint u, int i, float f) {
    int16_t small = (int16_t)(30000 * i);
    put((int)(small + small));                          //= i32 -5536
    put((int)(uint16_t)-i);                             //= 65535
    put((uint)(int16_t)-i);                             //= u32 0xffffffff
    put((uint)((uint16_t)u << (uint16_t)(17 * u)));     //= 2
    put((uint)asuint16((half)(1.5f * f)));              //= 0x3e00
    put((float)((half)(2048 * f) + 3.0h));              //= f32 2052
    put((float2)(half2(f, 2) * 0.25h));                 //= 0.25 0.5
    put(uint3(sizeof(half), sizeof(int16_t3), sizeof(double)));     //= u32 2 6 8

    put((uint)pack_u8(uint4(u, 2, 3, 0x104)));          //= 0x04030201
    put((uint)pack_clamp_s8(int4(i, -2, 300, -300)));   //= 0x807ffe01
    put(unpack_s8s32((int8_t4_packed)(0x807ffe01 * u)));    //= i32 1 -2 127 -128

    putWide(-i);                                        //= u64 0xffffffffffffffff
    putWide((uint64_t)(0xffffffffu * u) * 0xffffffffu); //= 0xfffffffe00000001
    putWide(1ull << (104 * u));                         //= 0x10000000000
    putWide(-10000000000ll * i / 3);                    //= i64 -3333333333
    uint low, high;
    asuint(0.1l * f + 0.2l, low, high);
    put(uint2(low, high));                              //= f64 0.30000000000000004
}
