#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#include "twice.h"
//@ tolerance 1e-6

void put(mat2 m) { put(m[0]); put(m[1]); }

void test(uint u, int i, float f) {
    // Constructors fill one column after another.
    mat3x2 wide = mat3x2(f, 2, 3, 4, 5, 6);
    mat2 square = mat2(vec3(f, 2, 3), 4);
    put(wide[2 * i]);                               //= f32 5 6
    put(wide * vec3(1, 10, 100));                   //= 531 642
    put(vec2(1, 10) * wide);                        //= 21 43 65
    put((square * wide)[2]);                        //= 23 34
    put(wide * transpose(wide));                    //= 35 44 44 56
    put(matrixCompMult(square, square));            //= 1 4 9 16
    put(outerProduct(vec2(f, 2), vec3(3, 4, 5))[2]);    //= 5 10
    put(determinant(square));                       //= -2
    put(inverse(square));                           //= -2 1 1.5 -0.5
    put(1.0 - square / 2.0);                        //= 0.5 0 -0.5 -1
    put(-square + mat2(10.0 * f));                  //= 9 -2 -3 6

    // A larger matrix is filled up from the identity.
    mat3 grown = mat3(wide);
    put(grown[2]);                                  //= 5 6 1
    put(mat2(grown));                               //= 1 2 3 4
    put(inverse(grown) * vec3(9, 12, 1));           //= 1 1 1

    vec2 row = vec2(1, 10);
    row *= square;
    put(row);                                       //= 21 43
    square[i][0] = 7.0;
    square *= mat2(0, 1, 1, 0);
    put(square++);                                  //= 7 4 1 2
    put(square == mat2(8, 5, 2, 3));                //= u32 1
}
