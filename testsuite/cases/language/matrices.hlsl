//@ repeats 2
#include "twice.h"

void putRows(float2x2 m) { put(m[0]); put(m[1]); }

void test(uint u, int i, float f) {
    // Constructors fill one row after another, and an index picks a row.
    float2x3 wide = float2x3(f, 2, 3, 4, 5, 6);
    float2x2 square = { f, 2, 3, 4 };
    put(wide[i]);                                   //= f32 4 5 6
    put(mul(wide, float3(1, 10, 100)));             //= 321 654
    put(mul(float2(1, 10), wide));                  //= 41 52 63
    put(mul(square, wide)[1]);                      //= 19 26 33
    putRows(mul(wide, transpose(wide)));            //= 14 32 32 77
    putRows(square * square);                       //= 1 4 9 16
    putRows(mul(2, square) - 1);                    //= 1 3 5 7
    put(determinant(square));                       //= -2
    put(wide._m12_m00_m01);                         //= 6 1 2
    put(wide._21_13);                               //= 4 3
    putRows((float2x2)wide);                        //= 1 2 4 5
    put((float4)square);                            //= 1 2 3 4
    putRows(abs(square - 3));                       //= 2 1 0 1

    square._m01_m10 = square._m10_m01;
    square[i][i] += 10;
    putRows(square);                                //= 1 3 2 14
    put((square > 2)[0]);                           //= u32 0 1

    int2x2 whole = int2x2(i, 2, 3, 4);
    put(mul(whole, whole)[1]);                      //= i32 15 22
    put(mul(int2(1, -1), whole));                   //= -2 -2
    float1x3 thin = float1x3(f, 2, 3);
    put(mul(thin, transpose(wide))[0]);             //= f32 14 32
}
