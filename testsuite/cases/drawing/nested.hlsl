//@ option stage frag
//@ after nested-out.hlsl
//@ input 20 rgba32f: f32 12*{i % 4}
//@ target 30 rg32f 1x1: f32 0 0
//@ target 31 rg32f 1x1: f32 0 0
//@ target 32 r32ui 1x1: u32 0
//@ tolerance 1e-5
#include "../textures/report.h"
#include "nested.hlsli"

void main(float4 tint : TINT, Nested v, out bool flag : SV_Target2, out float2 pair[2] : SV_Target0) {
    put4(tint);                                     //= f32 3 2 1 0
    put2(v.uv);                                     //= 1 2
    put4(float4(v.light.color, v.light.kind));      //= 3 4 5 6
    put2(v.flags);                                  //= 0 1
    for (int i = 0; i < 3; i++) put2(v.rows[i]);    //= 7 8 9 10 11 12
    put2(v.small);                                  //= 13 14
    put2((float2)v.weights);                        //= 15 16
    put4((int4)v.integers);                         //= 17 18 19 20
    put3(v.planes);                                 //= 21 22 23
    put2(v.culls);                                  //= 24 25
    put(v.last);                                    //= 26
    pair[0] = v.uv;                                 //@ expect 30: f32 1 2
    pair[1] = -v.uv;                                //@ expect 31: f32 -1 -2
    flag = v.flags.y;                               //@ expect 32: u32 1
}
