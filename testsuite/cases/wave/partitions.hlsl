// These are emulated unless the partitioned extension is asked for, so any device runs them.
//@ groups 4 1 1
//@ storage 0: u32 13*0
//@ expect 0: u32 13*256
#include "compare.h"

uint keyAt(uint j) { return noise(j, 8u) % 3u; }
float2 pairAt(uint j) { return float2(keyAt(j), boolAt(j)); }
int2x2 squareAt(uint j) { return int2x2(1, keyAt(j), boolAt(j), 2); }
float zeroAt(uint j) { return boolAt(j) ? 0.0 : asfloat(0x80000000u); }
float nanAt(uint j) { return boolAt(j) ? asfloat(0x7fc00000u) : 1.0; }

#define PREFIX(T, NAME, AT, OP, IDENTITY) \
    FOLDS(T, NAME(AT(lane), alike), AT(j), OP, IDENTITY, j < lane && keyAt(j) == keyAt(lane))

void compare() {
    FOLDS(uint4, WaveMatch(keyAt(lane)), bitOf(j), OR, 0, keyAt(j) == keyAt(lane))
    FOLDS(uint4, WaveMatch(pairAt(lane)), bitOf(j), OR, 0, all(pairAt(j) == pairAt(lane)))
    FOLDS(uint4, WaveMatch(squareAt(lane)), bitOf(j), OR, 0, all(squareAt(j) == squareAt(lane)))
    // Values are compared, not bits.
    FOLDS(uint4, WaveMatch(zeroAt(lane)), bitOf(j), OR, 0, true)
    FOLDS(uint4, WaveMatch(nanAt(lane)), bitOf(j), OR, 0, j == lane || !boolAt(j) && !boolAt(lane))

    // The mask has the bits of lanes that don't take part, too.
    uint4 alike = 0;
    for (uint other = 0u; other < lanes; ++other)
        if (keyAt(other) == keyAt(lane)) alike |= bitOf(other);
    PREFIX(uint, WaveMultiPrefixSum, uintAt, PLUS, 0)
    PREFIX(float3, WaveMultiPrefixSum, vec3At, PLUS, 0)
    PREFIX(int2x2, WaveMultiPrefixSum, squareAt, PLUS, 0)
    PREFIX(int2, WaveMultiPrefixProduct, ivec2At, TIMES, 1)
    PREFIX(float, WaveMultiPrefixProduct, floatAt, TIMES, 1)
    PREFIX(int, WaveMultiPrefixBitAnd, intAt, AND, -1)
    PREFIX(uint, WaveMultiPrefixBitOr, uintAt, OR, 0)
    PREFIX(uint4, WaveMultiPrefixBitXor, uvec4At, XOR, 0)
}
