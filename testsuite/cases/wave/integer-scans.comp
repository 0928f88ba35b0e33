#version 450
//@ groups 4 1 1
//@ storage 0: u32 33*0
//@ expect 0: u32 33*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "compare.h"

#include "scans.h"

void compare() {
    SCANS(uint, Add, uintAt, PLUS, 0)
    SCANS(uint, Mul, uintAt, TIMES, 1)
    SCANS(uint, Min, uintAt, min, 0xffffffffu)
    SCANS(uint, Max, uintAt, max, 0)
    SCANS(uint, And, uintAt, AND, 0xffffffffu)
    SCANS(uint, Or, uintAt, OR, 0)
    SCANS(int, Xor, intAt, XOR, 0)
    SCANS(int, Min, intAt, min, 0x7fffffff)
    SCANS(ivec2, Max, ivec2At, max, 0x80000000)
    SCANS(ivec2, Mul, ivec2At, TIMES, 1)
    SCANS(uvec4, Add, uvec4At, PLUS, 0)
}
