// Bit operations on 8, 16 and 64 bits.
//@ option 16-bit-types
//@ repeats 2
#include "../language/twice.h"

void test(uint u, int i, float f) {
    uint16_t small = uint16_t(0x0180 * u);
    int16_t negative = int16_t(-256 * i);
    uint64_t large = uint64_t(0x300 * u) << 32;
    put(uint3(countbits(small), countbits(negative), countbits(large)));            //= u32 2 8 2
    put(uint3(firstbitlow(small), firstbitlow(negative), firstbitlow(large)));      //= 7 8 40
    put(uint3(firstbithigh(small), firstbithigh(negative), firstbithigh(large)));   //= 8 7 41
    put(uint2(reversebits(uint16_t(u)), reversebits(large)));       //= 0x8000 0xc00000
    put(int2(sign(negative), sign(-int64_t(large))));               //= i32 -1 -1

    put(float2(exp2(half(3 * f)), log2(half(0.25 * f))));   //= f32 8 -2
    // Literals keep their width.
    put(uint(max(0x300000000, 1) >> 32));               //= u32 3
    put(min(0.1, 0.2) == 0.1L);                         //= 1
    put(max(u > 0 ? 2 : 3, 1));                         //= 2

    put(uint(asuint16(half(f))));                       //= u32 0x3c00
    put(float2(asfloat16(uint16_t(0xc000 * u)), asfloat16(0x3800)));    //= f32 -2 0.5
    put(int(asint16(half(-2 * f))));                    //= i32 -16384
    uint3 low, high;
    asuint(double3(1, -2, 0.1L) * f, low, high);
    put(low);                                           //= u32 0 0 0x9999999a
    put(high);                                          //= 0x3ff00000 0xc0000000 0x3fb99999
    put(float2(asdouble(low.xy, high.xy)));             //= f32 1 -2
    put(float(fma(double(f), 2.0L, 3.0L)));             //= 5

    put(pack_u8(uint4(1, 2, 3, 0x104) * u));            //= u32 0x04030201
    put(pack_s8(int16_t4(-1, 2, 3, 4) * int16_t(i)));   //= 0x040302ff
    put(pack_clamp_u8(int4(-5, 300, 7, 128) * i));      //= 0x8007ff00
    put(pack_clamp_s8(int4(-500, 300, -1, 1) * i));     //= 0x01ff7f80
    put(unpack_u8u32(0x80ff0201 * u));                  //= 1 2 255 128
    put(unpack_s8s32(0x80ff0201 * u));                  //= i32 1 2 -1 -128
    put(int4(unpack_s8s16(0x80ff0201 * u)));            //= 1 2 -1 -128
    put(dot4add_u8packed(0xff010203 * u, 0x02010101, 10));          //= 526
    put(dot4add_i8packed(0xff010203 * u, 0x02010101, -10));         //= -6
    // The products are too large for a half.
    put(dot2add(half2(300, 400) * half(f), half2(300, 400), 0.5));  //= f32 250000.5
}
