//@ option stage frag
//@ option dx-position-w
//@ after inputs.vert
//@ draw 3 1 from 1 5
// Positions, with w of 1, 2 and 4. At the pixel the vertices weigh 1/2, 1/4 and 1/4.
//@ input 20 rgba32f: f32 4*_  -1 -1 0.5 1  6 -2 1 2  -4 12 2 4
//@ input 21 rgba32f: f32 4*_  1 2 3 0  8*0
//@ input 22 rgba32f: f32 4*_  4 5 6 0  8*0
//@ input 23 r32f: f32 _ 11 22 33
//@ input 24 rg32i: i32 2*_  -7 1  4*0
//@ uniform 1: f32 28*{i}
//@ target 30 r32f 1x1: f32 0
//@ tolerance 1e-5
#include "../textures/report.h"
#include "varyings.hlsli"

void main(Varyings v, bool front : SV_IsFrontFace) {
    put4(v.position);                                       //= f32 0.5 0.5 0.5 1.454545
    put(front);                                             //= 0
    put3(float3(v.corrected, v.straight, v.inside));        //= 15 19.25 15
    put2(float2(ddx(v.straight), ddy(v.straight)));         //= 5.5 11
    put3(v.turn[0]);                                        //= 1 2 3
    put3(v.turn[v.ids.x]);                                  //= 4 5 6
    put(v.turn._m12);                                       //= 6
    for (int i = 0; i < 3; i++) put2(v.products[i]);        //= 32 38  80 104  260 271
    put4(v.ids);                                            //= 1 5 -7 6
}
