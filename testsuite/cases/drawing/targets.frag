#version 460
#extension GL_EXT_demote_to_helper_invocation : require
//@ after clipped.hlsl
//@ draw 3 2 from 0 0
//@ target 0 rgba32f 4x2: f32 32*-1
//@ target 1 rg32i 4x2: i32 16*-1
//@ target 2 depth 4x2: f32 8*1
// The derivatives of x * y, though a neighbour is discarded, and two clip distances.
//@ expect 0: f32 0.5 0.5 8 1.25  4*-1  0.5 2.5 8 0.25  4*-1
//@ expect 0:     1.5 0.5 8 1.25  1.5 1.5 8 0.75  4*-1  4*-1
// The front face is nearer, except in the second row. Then the width of 2 * x - 3 * y.
//@ expect 1: i32 1 5  -1 -1  1 5  -1 -1  0 5  0 5  -1 -1  -1 -1
//@ expect 2: f32 0.25 1 0.25 1  0.5 0.5 1 1
//@ tolerance 1e-5
in float gl_ClipDistance[3];
layout(location = 1) out ivec2 second;
layout(location = 0) out vec4 first;

void drop(bool wanted) { if (wanted) discard; }

void main() {
    vec2 at = gl_FragCoord.xy;
    if (at == vec2(1.5, 0.5)) demote;
    first.xy = vec2(dFdxFine(at.x * at.y), dFdyFine(at.x * at.y));
    first.zw = vec2(gl_ClipDistance[1], gl_ClipDistance[2]);
    second = ivec2(gl_FrontFacing, fwidth(2 * at.x - 3 * at.y));
    gl_FragDepth = gl_FrontFacing ? at.y / 2 : gl_FragCoord.z;
    drop(at == vec2(2.5, 1.5));
}
