#version 450
//@ groups 4 1 1
//@ storage 0: u32 39*0
//@ expect 0: u32 39*256
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_shader_subgroup_partitioned : require
#include "../cases/wave/compare.h"

// `waves.rs` runs this with the partitions emulated, as lavapipe doesn't have them.

uint keyAt(uint j) { return noise(j, 8u) % 3u; }

#define AMONG(T, NAME, AT, OP, IDENTITY, RANGE) \
    FOLDS(T, NAME(AT(lane), subgroupPartitionNV(keyAt(lane))), AT(j), OP, IDENTITY, \
          keyAt(j) == keyAt(lane) && (RANGE))

#define SCANS(T, NAME, AT, OP, IDENTITY) \
    AMONG(T, subgroupPartitioned##NAME##NV, AT, OP, IDENTITY, true) \
    AMONG(T, subgroupPartitionedInclusive##NAME##NV, AT, OP, IDENTITY, j <= lane) \
    AMONG(T, subgroupPartitionedExclusive##NAME##NV, AT, OP, IDENTITY, j < lane)

void compare() {
    SCANS(vec3, Add, vec3At, PLUS, 0)
    SCANS(int, Mul, intAt, TIMES, 1)
    SCANS(int, Min, intAt, min, 0x7fffffff)
    SCANS(uint, Min, uintAt, min, 0xffffffffu)
    SCANS(float, Min, floatAt, min, INFINITY)
    SCANS(ivec2, Max, ivec2At, max, 0x80000000u)
    SCANS(uint, Max, uintAt, max, 0)
    SCANS(float, Max, floatAt, max, -INFINITY)
    SCANS(int, And, intAt, AND, -1)
    SCANS(bool, And, mostlyAt, BOTH, true)
    SCANS(uint, Or, uintAt, OR, 0)
    SCANS(uint, Xor, uintAt, XOR, 0)
    SCANS(bool, Xor, boolAt, DIFFER, false)
}
