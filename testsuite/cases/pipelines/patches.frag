#version 460
#extension GL_GOOGLE_include_directive : require
//@ after points.hlsl hull.hlsl domain.hlsl geometry.hlsl
//@ target 30 r32f 1x1: f32 0
//@ storage 1: u32 0
//@ tolerance 1e-5
#include "../textures/report.h"
layout(binding = 1) buffer Counter { uint fragments; };
layout(location = 0) in vec4 values;
layout(location = 1) in vec2 at;

void main() {
    put4(values);                   //= f32 32 13 40 110
    put2(at);                       //= 0.25 0.125
    put(float(gl_FrontFacing));     //= 0
    atomicAdd(fragments, 1);        //@ expect 1: u32 1
}
