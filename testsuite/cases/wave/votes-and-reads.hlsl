//@ groups 4 1 1
//@ storage 0: u32 16*0
//@ expect 0: u32 16*256
#include "compare.h"

void compare() {
    GIVES(bool, WaveIsFirstLane(), lane == firstLane())
    FOLDS(bool, WaveActiveAnyTrue(boolAt(lane)), boolAt(j), EITHER, false, true)
    FOLDS(bool, WaveActiveAllTrue(mostlyAt(lane)), mostlyAt(j), BOTH, true, true)
    FOLDS(bool, WaveActiveAllEqual((uint)mostlyAt(lane)),
          mostlyAt(j) == mostlyAt(lane), BOTH, true, true)
    FOLDS(uint4, WaveActiveBallot(boolAt(lane)), bitOf(j), OR, 0, boolAt(j))
    FOLDS(uint, WaveActiveCountBits(boolAt(lane)), 1u, PLUS, 0, boolAt(j))
    FOLDS(uint, WavePrefixCountBits(mostlyAt(lane)), 1u, PLUS, 0, mostlyAt(j) && j < lane)

    uint anywhere = noise(lane, 9u) % lanes;
    READS(float3, WaveReadLaneFirst(vec3At(lane)), vec3At, firstLane())
    READS(bool, WaveReadLaneFirst(boolAt(lane)), boolAt, firstLane())
    READS(int2, WaveReadLaneAt(ivec2At(lane), 2), ivec2At, 2u)
    READS(uint, WaveReadLaneAt(uintAt(lane), anywhere), uintAt, anywhere)
    READS(bool, WaveReadLaneAt(boolAt(lane), anywhere), boolAt, anywhere)
    READS(uint, QuadReadAcrossX(uintAt(lane)), uintAt, lane ^ 1u)
    READS(float3, QuadReadAcrossY(vec3At(lane)), vec3At, lane ^ 2u)
    READS(int, QuadReadAcrossDiagonal(intAt(lane)), intAt, lane ^ 3u)
    READS(uint, QuadReadLaneAt(uintAt(lane), 3), uintAt, lane | 3u)
}
