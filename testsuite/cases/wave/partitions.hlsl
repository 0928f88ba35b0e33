// These are emulated unless the partitioned extension is asked for, so any device runs them.
//@ groups 4 1 1
//@ storage 0: u32 9*0
//@ expect 0: u32 9*256
#include "compare.h"

uint keyAt(uint j) { return noise(j, 8u) % 3u; }
float2 pairAt(uint j) { return float2(keyAt(j), boolAt(j)); }

#define PREFIX(T, NAME, AT, OP, IDENTITY) \
    FOLDS(T, NAME(AT(lane), alike), AT(j), OP, IDENTITY, j < lane && keyAt(j) == keyAt(lane))

void compare() {
    FOLDS(uint4, WaveMatch(keyAt(lane)), bitOf(j), OR, 0, keyAt(j) == keyAt(lane))
    FOLDS(uint4, WaveMatch(pairAt(lane)), bitOf(j), OR, 0, all(pairAt(j) == pairAt(lane)))

    // The mask has the bits of lanes that don't take part, too.
    uint4 alike = 0;
    for (uint other = 0u; other < lanes; ++other)
        if (keyAt(other) == keyAt(lane)) alike |= bitOf(other);
    PREFIX(uint, WaveMultiPrefixSum, uintAt, PLUS, 0)
    PREFIX(float3, WaveMultiPrefixSum, vec3At, PLUS, 0)
    PREFIX(int2, WaveMultiPrefixProduct, ivec2At, TIMES, 1)
    PREFIX(float, WaveMultiPrefixProduct, floatAt, TIMES, 1)
    PREFIX(int, WaveMultiPrefixBitAnd, intAt, AND, -1)
    PREFIX(uint, WaveMultiPrefixBitOr, uintAt, OR, 0)
    PREFIX(uint4, WaveMultiPrefixBitXor, uvec4At, XOR, 0)
}
