//@ groups 4 1 1
//@ storage 0: u32 22*0
//@ expect 0: u32 22*256
#include "compare.h"

double doubleAt(uint j) { return intAt(j); }
uint64_t wideAt(uint j) { return (uint64_t)uintAt(j) * 1000003; }

#define REDUCES(T, NAME, AT, OP, IDENTITY) FOLDS(T, NAME(AT(lane)), AT(j), OP, IDENTITY, true)
#define PREFIX(T, NAME, AT, OP, IDENTITY) FOLDS(T, NAME(AT(lane)), AT(j), OP, IDENTITY, j < lane)

void compare() {
    REDUCES(uint, WaveActiveSum, uintAt, PLUS, 0)
    REDUCES(float3, WaveActiveSum, vec3At, PLUS, 0)
    REDUCES(double, WaveActiveSum, doubleAt, PLUS, 0)
    REDUCES(uint64_t, WaveActiveSum, wideAt, PLUS, 0)
    REDUCES(int2, WaveActiveProduct, ivec2At, TIMES, 1)
    REDUCES(float, WaveActiveProduct, floatAt, TIMES, 1)
    REDUCES(uint, WaveActiveMin, uintAt, min, 0xffffffffu)
    REDUCES(int2, WaveActiveMin, ivec2At, min, 0x7fffffff)
    REDUCES(float, WaveActiveMin, floatAt, min, 9)
    REDUCES(uint4, WaveActiveMax, uvec4At, max, 0)
    REDUCES(int, WaveActiveMax, intAt, max, 0x80000000u)
    REDUCES(float3, WaveActiveMax, vec3At, max, -9)
    REDUCES(uint, WaveActiveBitAnd, uintAt, AND, 0xffffffffu)
    REDUCES(uint4, WaveActiveBitOr, uvec4At, OR, 0)
    REDUCES(uint64_t, WaveActiveBitXor, wideAt, XOR, 0)

    PREFIX(uint, WavePrefixSum, uintAt, PLUS, 0)
    PREFIX(float3, WavePrefixSum, vec3At, PLUS, 0)
    PREFIX(double, WavePrefixSum, doubleAt, PLUS, 0)
    PREFIX(int2, WavePrefixProduct, ivec2At, TIMES, 1)
    PREFIX(float, WavePrefixProduct, floatAt, TIMES, 1)

    // A constant operand still depends on which lanes take part.
    FOLDS(uint, WaveActiveSum(3u), 3u, PLUS, 0, true)
    FOLDS(uint, WavePrefixSum(1u), 1u, PLUS, 0, j < lane)
}
