#version 450
//@ option target vulkan1.1
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require

layout(binding = 0) buffer Data { uint x; };

void main() {
    x = subgroupAdd(x);                     //~ error needs-extension
    x = subgroupClusteredAdd(x, 3u);        //~ error invalid-argument
    x = subgroupClusteredAdd(x, x);         //~ error not-constant
}
