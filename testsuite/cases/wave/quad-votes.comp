#version 450
//@ groups 4 1 1
//@ storage 0: u32 2*0
//@ expect 0: u32 2*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_quad_control : require
#include "compare.h"

void compare() {
    FOLDS(bool, subgroupQuadAny(boolAt(lane)), boolAt(j), EITHER, false, j / 4u == lane / 4u)
    FOLDS(bool, subgroupQuadAll(mostlyAt(lane)), mostlyAt(j), BOTH, true, j / 4u == lane / 4u)
}
