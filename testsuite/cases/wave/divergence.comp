#version 450
//@ groups 4 1 1
//@ storage 0: u32 10*0
//@ expect 0: u32 10*256
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_maximal_reconvergence : require

void main() [[maximally_reconverges]];

#include "compare.h"

#define COUNT() subgroupAdd(1u)
#define FIRST subgroupBroadcastFirst
#include "divergence.h"
