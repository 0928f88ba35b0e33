//@ option stage frag
//@ after points.vert control.tesc evaluation.tese geometry.geom
//@ target 30 r32f 1x1: f32 0
//@ storage 1: u32 0
//@ tolerance 1e-5
#include "../textures/report.h"
#include "patch.hlsli"
RWByteAddressBuffer fragments : register(u1);

void main(Corner corner, bool front : SV_IsFrontFace) {
    put4(corner.values);            //= f32 32 13 40 110
    put2(corner.at);                //= 0.25 0.125
    put(front);                     //= 0
    fragments.InterlockedAdd(0, 1); //@ expect 1: u32 1
}
