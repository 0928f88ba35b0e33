#version 450
//@ groups 4 1 1
//@ storage 0: u32 19*0
//@ expect 0: u32 19*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#include "compare.h"

double doubleAt(uint j) { return double(intAt(j)) / 4.0lf; }

void compare() {
    uint anywhere = noise(lane, 9u) % lanes, chosen = noise(0u, 9u) % lanes;
    READS(vec3, subgroupBroadcastFirst(vec3At(lane)), vec3At, firstLane())
    READS(bool, subgroupBroadcastFirst(boolAt(lane)), boolAt, firstLane())
    READS(int, subgroupBroadcast(intAt(lane), 2u), intAt, 2u)
    READS(uvec4, subgroupBroadcast(uvec4At(lane), chosen), uvec4At, chosen)
    READS(uint, subgroupShuffle(uintAt(lane), anywhere), uintAt, anywhere)
    READS(double, subgroupShuffle(doubleAt(lane), anywhere), doubleAt, anywhere)
    READS(bool, subgroupShuffle(boolAt(lane), anywhere), boolAt, anywhere)
    READS(ivec2, subgroupShuffleXor(ivec2At(lane), 3u), ivec2At, lane ^ 3u)
    READS(float, subgroupShuffleUp(floatAt(lane), 1u), floatAt, lane - 1u)
    READS(uint, subgroupShuffleDown(uintAt(lane), 2u), uintAt, lane + 2u)

    READS(uint, subgroupRotate(uintAt(lane), 3u), uintAt, (lane + 3u) % lanes)
    READS(vec3, subgroupRotate(vec3At(lane), chosen), vec3At, (lane + chosen) % lanes)
    READS(int, subgroupClusteredRotate(intAt(lane), 1u, 4u), intAt, (lane & ~3u) + (lane + 1u) % 4u)

    READS(uint, subgroupQuadSwapHorizontal(uintAt(lane)), uintAt, lane ^ 1u)
    READS(vec3, subgroupQuadSwapVertical(vec3At(lane)), vec3At, lane ^ 2u)
    READS(int, subgroupQuadSwapDiagonal(intAt(lane)), intAt, lane ^ 3u)
    READS(bool, subgroupQuadSwapDiagonal(boolAt(lane)), boolAt, lane ^ 3u)
    READS(uint, subgroupQuadBroadcast(uintAt(lane), 1u), uintAt, (lane & ~3u) + 1u)
    READS(uint, subgroupQuadBroadcast(uintAt(lane), group), uintAt, (lane & ~3u) + group)
}
