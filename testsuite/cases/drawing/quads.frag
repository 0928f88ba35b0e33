#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
//@ after ../textures/cover.vert
//@ target 30 r32f 2x2: f32 4*-1
//@ target 31 depth 2x2: f32 1 1 1 0
//@ storage 3: u32 0 0
// As `quads.hlsl`. The last pixel fails the depth test, so it only helps.
#include "../textures/report.h"
layout(early_fragment_tests) in;
layout(binding = 3) buffer Seen { uint seen[2]; };
layout(location = 0) out float color;

void main() {
    uint index = uint(gl_FragCoord.x) + 2 * uint(gl_FragCoord.y);
    float value = exp2(index + 1) - 1;                          // 1, 3, 7 and 15

    bool before = helperInvocationEXT();
    atomicOr(seen[0], 1u << index);
    if (index == 1) demote;
    atomicOr(seen[1], 1u << index);                             //@ expect 3: u32 7 5
    vec2 helpers = subgroupQuadSwapHorizontal(vec2(before, helperInvocationEXT()));

    vec3 fine = vec3(dFdxFine(value), dFdyFine(value), fwidthFine(-value));
    vec2 coarse = vec2(dFdxCoarse(gl_FragCoord.x * 3), dFdyCoarse(gl_FragCoord.y * -2));
    vec3 quad = vec3(subgroupQuadSwapVertical(value), subgroupQuadSwapDiagonal(value), subgroupQuadBroadcast(value, 1));
    color = value;
    if (index != 0) return;
    put2(helpers);                                              //= f32 0 1
    put3(fine);                                                 //= 2 6 8
    put2(coarse);                                               //= 3 -2
    put3(quad);                                                 //= 7 15 3
    put2(vec2(gl_PrimitiveID, gl_SampleMaskIn[0]));             //= 0 1
    color += 1;                                                 //@ expect 30: f32 2 -1 7 -1
}
