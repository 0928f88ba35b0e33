#version 450
//@ groups 4 1 1
//@ storage 0: u32 18*0
//@ expect 0: u32 18*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#include "compare.h"

ivec2 similarAt(uint j) { return ivec2(7, mostlyAt(j)); }

// Bits past the last lane may be anything.
uvec4 ofLanes(uvec4 mask) {
    uvec4 existing = uvec4(0u);
    for (uint j = 0u; j < lanes; ++j) existing |= bitOf(j);
    return mask & existing;
}

#define MASK(VALUE, AMONG) { \
    uvec4 mask = uvec4(0u); \
    for (uint j = 0u; j < lanes; ++j) if (AMONG) mask |= bitOf(j); \
    GIVES(uvec4, ofLanes(VALUE), mask) \
}

void compare() {
    GIVES(bool, subgroupElect(), lane == firstLane())
    FOLDS(bool, subgroupAny(boolAt(lane)), boolAt(j), EITHER, false, true)
    FOLDS(bool, subgroupAll(mostlyAt(lane)), mostlyAt(j), BOTH, true, true)
    FOLDS(bool, subgroupAllEqual(similarAt(lane)),
          similarAt(j) == similarAt(lane), BOTH, true, true)
    FOLDS(uvec4, subgroupBallot(boolAt(lane)), bitOf(j), OR, 0, boolAt(j))
    FOLDS(uvec4, subgroupBallot(true), bitOf(j), OR, 0, true)

    FOLDS(uint, subgroupBallotBitCount(subgroupBallot(boolAt(lane))), 1u, PLUS, 0, boolAt(j))
    FOLDS(uint, subgroupBallotInclusiveBitCount(subgroupBallot(true)), 1u, PLUS, 0, j <= lane)
    FOLDS(uint, subgroupBallotExclusiveBitCount(subgroupBallot(true)), 1u, PLUS, 0, j < lane)
    FOLDS(uint, subgroupBallotFindLSB(subgroupBallot(true)), j, min, 128, true)
    FOLDS(uint, subgroupBallotFindMSB(subgroupBallot(true)), j, max, 0, true)
    GIVES(bool, subgroupInverseBallot(uvec4(0x44444444u)), lane % 4u == 2u)
    GIVES(bool, subgroupBallotBitExtract(subgroupBallot(true), lane ^ 3u), takesPart(lane ^ 3u))

    MASK(gl_SubgroupEqMask, j == lane)
    MASK(gl_SubgroupGeMask, j >= lane)
    MASK(gl_SubgroupGtMask, j > lane)
    MASK(gl_SubgroupLeMask, j <= lane)
    MASK(gl_SubgroupLtMask, j < lane)
}
