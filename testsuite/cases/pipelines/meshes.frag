#version 460
#extension GL_EXT_mesh_shader : require
#extension GL_GOOGLE_include_directive : require
//@ after task.hlsl mesh.hlsl
//@ target 30 r32f 1x1: f32 0
//@ storage 1: u32 0
//@ tolerance 1e-5
#include "../textures/report.h"
layout(binding = 1) buffer Counter { uint fragments; };
layout(location = 0) in vec2 value;
layout(location = 1) perprimitiveEXT flat in ivec2 tag;

void main() {
    put2(value);                        //= f32 7 0.25
    put3(vec3(tag, gl_PrimitiveID));    //= -5 1 41
    put(float(gl_FrontFacing));         //= 1
    atomicAdd(fragments, 1);            //@ expect 1: u32 1
}
