#version 460
#extension GL_GOOGLE_include_directive : require
//@ after components.vert
//@ input 20 rgba32f: f32 12*{i % 4}
//@ target 30 rgba32f 1x1: f32 4*0
//@ target 31 rgba32f 1x1: f32 4*0
//@ tolerance 1e-5
// Reads what the vertex shader wrote under other declarations, so that each location is checked.
#include "../textures/report.h"
layout(location = 0) in vec4 whole;
layout(location = 1) flat in vec3 color;
layout(location = 2) flat in vec2 turn[2];
layout(location = 4) flat in int kinds[2];
layout(location = 6) flat in dvec3 wide;
layout(location = 8) in float before;
layout(location = 9) in vec4 joined;
layout(location = 10) in float pairs[4];
in float gl_CullDistance[2];
layout(location = 0, component = 3) out float alpha[2];
layout(location = 0) out vec3 rest[2];

void main() {
    put4(whole);                                    //= f32 2 6 3 1
    put3(color);                                    //= 1 2 3
    put4(vec4(turn[0], turn[1]));                   //= 4 5 6 7
    put2(vec2(kinds[0], kinds[1]));                 //= 8 9
    put3(vec3(wide));                               //= 10 11 12
    put(before);                                    //= 13
    put4(joined);                                   //= 14 15 16 17
    for (int i = 0; i < 4; i++) put(pairs[i]);      //= 18 19 20 21
    put(gl_CullDistance[1]);                        //= 23
    rest = vec3[](color, -color);                   //@ expect 30: f32 1 2 3 4
    alpha = float[](4, 5);                          //@ expect 31: f32 -1 -2 -3 5
}
