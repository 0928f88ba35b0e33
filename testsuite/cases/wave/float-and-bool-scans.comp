#version 450
//@ groups 4 1 1
//@ storage 0: u32 27*0
//@ expect 0: u32 27*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "compare.h"

#include "scans.h"

double doubleAt(uint j) { return double(intAt(j)); }

void compare() {
    SCANS(float, Add, floatAt, PLUS, 0)
    SCANS(vec3, Mul, vec3At, TIMES, 1)
    SCANS(float, Min, floatAt, min, INFINITY)
    SCANS(vec3, Max, vec3At, max, -INFINITY)
    SCANS(double, Add, doubleAt, PLUS, 0)
    SCANS(double, Min, doubleAt, min, INFINITY)
    SCANS(bool, And, mostlyAt, BOTH, true)
    SCANS(bool, Or, boolAt, EITHER, false)
    SCANS(bool, Xor, boolAt, DIFFER, false)
}
