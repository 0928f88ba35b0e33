// `mul` and `transpose` for every kind of shape, as floats and as integers.
//@ repeats 4
#include "../language/twice.h"

template <typename T> void products(T one) {
    matrix<T, 2, 3> wide = matrix<T, 2, 3>(1, 2, 3, 4, 5, 6) * one;
    matrix<T, 3, 2> tall = transpose(wide);
    matrix<T, 1, 3> row = matrix<T, 1, 3>(1, 10, 100) * one;
    matrix<T, 3, 1> column = transpose(row);
    vector<T, 2> pair = vector<T, 2>(1, -1) * one;

    put(int4(tall[0], tall[2]));                        //= i32 1 4 3 6
    put(int4(mul(wide, tall)));                         //= 14 32 32 77
    put(int3(mul(tall, wide)[2]));                      //= 27 36 45
    put(int3(mul(pair, wide)));                         //= -3 -3 -3
    put(int3(mul(tall, pair)));                         //= -3 -3 -3
    put(int2(mul(row, tall)));                          //= 321 654
    put(int2(mul(wide, column)));                       //= 321 654
    put(int(mul(row, column)));                         //= 10101
    put(int3(mul(column, matrix<T, 1, 2>(pair))._m00_m11_m21));     //= 1 -10 -100
    put(int3(mul(matrix<T, 1, 1>(2 * one), row)));      //= 2 20 200
    put(int3(mul(column, vector<T, 1>(3 * one))));      //= 3 30 300
    put(int(mul(pair, pair)));                          //= 2
    put(int3(mul(wide, 2 * one)[1]));                   //= 8 10 12
    put(int3(mul(-one, wide)[0]));                      //= -1 -2 -3
    put(int2(mul(3 * one, pair)));                      //= 3 -3
    put(int(mul(2 * one, 3 * one)));                    //= 6
    // The longer operand is cut.
    put(int2(mul(wide, pair)));                         //~ warning truncation, warning truncation
                                                        //= -1 -1
}

void test(uint u, int i, float f) {
    products(f);
    products(i);
}
