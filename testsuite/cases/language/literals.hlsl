//@ repeats 2
#include "twice.h"

int which(int x) { return 1; }
int which(uint x) { return 2; }
int which(float x) { return 3; }
int which(half x) { return 4; }
int which(uint64_t x) { return 5; }

void test(uint u, int i, float f) {
    // Unsuffixed literals are computed in 64 bits, and take the type of their use.
    put(uint(0x100000000 >> 4));                    //= u32 0x10000000
    put(float(16777217.0 - 16777216.0));            //= f32 1
    put(float(sqrt(2.0) * sqrt(2.0) - 2.0 + 1.0));  //= 1
    put(float(sqrt(1.0 + 0x1p-40) - 1.0) > 0);      //= u32 1
    put(u > -1);                                    //= u32 0
    put(f * (i > 0 ? 0.5 : 2));                     //= f32 0.5

    put(f * 0x1.8p-2f);                             //= 0.375

    half h = f;
    put(int4(which(u + 1), which(i * 1.5), which(h * 2), which(h * i)));    //= i32 2 3 4 3
    put(int4(which(1l), which(1ul), which(1ull), which(true + true)));      //= 1 2 5 1

    // A shift takes its amount modulo the width, and a remainder has the dividend's sign.
    put(u << (33 * u));                             //= u32 2
    put(-8 * i >> u);                               //= i32 -4
    put(int2(-7 * i % 3, 7 * i % -3));              //= -1 1

    int scaled = 7 * i;
    scaled *= 0.5;
    put(scaled);                                    //= 3
}
