#version 460
#extension GL_GOOGLE_include_directive : require
//@ after inputs.hlsl
//@ draw 3 1 from 1 5
// Positions, with w of 1, 2 and 4. At the pixel the vertices weigh 1/2, 1/4 and 1/4.
//@ input 20 rgba32f: f32 4*_  -1 1 0.5 1  6 2 1 2  -4 -12 2 4
//@ input 21 rgba32f: f32 4*_  1 2 3 0  8*0
//@ input 22 rgba32f: f32 4*_  4 5 6 0  8*0
//@ input 23 r32f: f32 _ 11 22 33
//@ input 24 rg32i: i32 2*_  -7 1  4*0
//@ uniform 1: f32 28*{i}
//@ target 30 r32f 1x1: f32 0
//@ tolerance 1e-5
#include "../textures/report.h"
layout(location = 0) in float corrected;
layout(location = 1) noperspective in float straight;
layout(location = 2) flat in mat2x3 turn;
layout(location = 4) flat in vec2 products[3];
layout(location = 7) flat in ivec4 ids;
layout(location = 8) centroid in float inside;

void main() {
    put4(gl_FragCoord);                                     //= f32 0.5 0.5 0.5 0.6875
    put(float(gl_FrontFacing));                             //= 0
    put3(vec3(corrected, straight, inside));                //= 15 19.25 15
    put(interpolateAtOffset(straight, vec2(0.25, 0)));      //= 20.625
    put(interpolateAtCentroid(corrected));                  //= 15
    put2(vec2(dFdx(straight), dFdy(straight)));             //= 5.5 11
    put3(turn[0]);                                          //= 1 2 3
    put3(turn[ids.w]);                                      //= 4 5 6
    for (int i = 0; i < 3; i++) put2(products[i]);          //= 32 38  80 104  260 271
    put4(ids);                                              //= 0 0 -7 1
}
