#version 450
//@ groups 4 1 1
//@ storage 0: u32 12*0
//@ expect 0: u32 12*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
#include "compare.h"

void compare() {
    FOLDS(uint64_t, ballotARB(boolAt(lane)), 1ul << j, OR, 0, boolAt(j))
    READS(vec3, readFirstInvocationARB(vec3At(lane)), vec3At, firstLane())
    READS(ivec2, readInvocationARB(ivec2At(lane), group), ivec2At, group)
    FOLDS(bool, anyInvocationARB(boolAt(lane)), boolAt(j), EITHER, false, true)
    FOLDS(bool, allInvocationsARB(mostlyAt(lane)), mostlyAt(j), BOTH, true, true)
    FOLDS(bool, allInvocationsEqualARB(boolAt(lane)), boolAt(j) == boolAt(lane), BOTH, true, true)
    GIVES(uvec2, uvec2(gl_SubGroupInvocationARB, gl_SubGroupSizeARB), uvec2(lane, lanes))

    // Only the low words: with 16 lanes, lavapipe crashes on a whole mask.
    uint own = uint(1ul << lane), existing = uint(~0ul >> (64u - lanes));
    GIVES(uint, uint(gl_SubGroupEqMaskARB), own)
    GIVES(uint, uint(gl_SubGroupLtMaskARB), own - 1u)
    GIVES(uint, uint(gl_SubGroupLeMaskARB), own | (own - 1u))
    GIVES(uint, uint(gl_SubGroupGeMaskARB) & existing, existing & ~(own - 1u))
    GIVES(uint, uint(gl_SubGroupGtMaskARB) & existing, existing & ~(own | (own - 1u)))
}
