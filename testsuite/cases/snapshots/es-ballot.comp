#version 320 es
// The wave's size and the lane's number are relaxed, with what follows from them. Masks never are.
//@ option target vulkan1.1
//@ snapshot spvasm
#extension GL_KHR_shader_subgroup_ballot : require
precision mediump int;

layout(binding = 0) buffer Data { highp uvec4 mask; highp uint count; highp uint bit; uint small; };

void main() {
    small = subgroupBroadcast(gl_SubgroupSize - gl_SubgroupInvocationID, 3u);
    mask = subgroupBallot(small > 1u) & gl_SubgroupGeMask;
    count = subgroupBallotBitCount(mask);
    bit = 1u << gl_SubgroupInvocationID;
}
