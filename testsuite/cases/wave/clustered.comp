#version 450
//@ groups 4 1 1
//@ storage 0: u32 10*0
//@ expect 0: u32 10*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_clustered : require
#include "compare.h"

#define CLUSTERS(T, NAME, AT, OP, IDENTITY, SIZE) \
    FOLDS(T, subgroupClustered##NAME(AT(lane), SIZE), AT(j), OP, IDENTITY, j / SIZE == lane / SIZE)

const uint pair = 2u;

void compare() {
    CLUSTERS(uint, Add, uintAt, PLUS, 0, 4u)
    CLUSTERS(uint, Add, uintAt, PLUS, 0, 1u)
    CLUSTERS(vec3, Add, vec3At, PLUS, 0, pair)
    CLUSTERS(float, Mul, floatAt, TIMES, 1, 4u)
    CLUSTERS(int, Min, intAt, min, 0x7fffffff, 4u)
    CLUSTERS(uint, Max, uintAt, max, 0, pair)
    CLUSTERS(uint, And, uintAt, AND, 0xffffffffu, pair)
    CLUSTERS(ivec2, Or, ivec2At, OR, 0, 4u)
    CLUSTERS(uint, Xor, uintAt, XOR, 0, 4u)
    CLUSTERS(bool, Xor, boolAt, DIFFER, false, 4u)
}
