//@ groups 4 1 1
//@ storage 0: u32 10*0
//@ expect 0: u32 10*256
#include "compare.h"

// Each of these takes several SPIR-V operations, or a cast, to mean what HLSL says.

float2x3 matrixAt(uint j) { return float2x3(vec3At(j), vec3At(j + 1000u)); }
int2 similarAt(uint j) { return int2(7, mostlyAt(j)); }

void compare() {
    FOLDS(bool2, WaveActiveAllEqual(similarAt(lane)),
          similarAt(j) == similarAt(lane), and, true, true)
    FOLDS(float2x3, WaveActiveSum(matrixAt(lane)), matrixAt(j), PLUS, 0, true)
    FOLDS(float2x3, WavePrefixProduct(matrixAt(lane)), matrixAt(j), TIMES, 1, j < lane)
    READS(float2x3, WaveReadLaneFirst(matrixAt(lane)), matrixAt, firstLane())
    FOLDS(int, WaveActiveBitAnd(intAt(lane)), intAt(j), AND, -1, true)
    FOLDS(int2, WaveActiveBitXor(ivec2At(lane)), ivec2At(j), XOR, 0, true)

    uint corner = noise(lane, 9u) % 4u;
    READS(uint, QuadReadLaneAt(uintAt(lane), corner), uintAt, (lane & ~3u) + corner)

    // The mask has the bits of lanes that don't take part, too.
    uint4 alike = 0x55555555u << (lane & 1u);
    FOLDS(uint, WaveMultiPrefixCountBits(mostlyAt(lane), alike), 1u, PLUS, 0,
          mostlyAt(j) && j < lane && j % 2u == lane % 2u)

    uint quad = lane & ~3u;
    bool4 votes = bool4(boolAt(quad), boolAt(quad + 1u), boolAt(quad + 2u), boolAt(quad + 3u));
    tally(QuadAny(boolAt(lane)) == any(votes));
    tally(QuadAll(!boolAt(lane)) == !any(votes));
}
