#version 450
//@ groups 4 1 1
//@ storage 0: u32 21*0
//@ expect 0: u32 21*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
#include "compare.h"

#include "scans.h"

int8_t i8At(uint j) { return int8_t(intAt(j)); }
uint16_t u16At(uint j) { return uint16_t(uintAt(j)); }
int64_t i64At(uint j) { return int64_t(intAt(j)) * 1000003l; }
float16_t f16At(uint j) { return float16_t(floatAt(j)); }

void compare() {
    SCANS(int8_t, Add, i8At, PLUS, 0)
    SCANS(int8_t, Min, i8At, min, 127)
    SCANS(uint16_t, Mul, u16At, TIMES, 1)
    SCANS(uint16_t, Max, u16At, max, 0)
    SCANS(int64_t, Add, i64At, PLUS, 0)
    SCANS(int64_t, Xor, i64At, XOR, 0)
    SCANS(float16_t, Add, f16At, PLUS, 0)
    // Lavapipe crashes on the minimum and maximum of 16-bit floats.
}
