#version 450
// The device's own partitions, with no arithmetic or clustered capability beside them.
//@ option target vulkan1.1
//@ snapshot spvasm
#extension GL_NV_shader_subgroup_partitioned : require

layout(binding = 0) buffer Data { dvec2 sum; int least; uint most; bool odd; };

void main() {
    uvec4 alike = subgroupPartitionNV(sum);
    sum = subgroupPartitionedAddNV(sum, alike);
    least = subgroupPartitionedInclusiveMinNV(least, alike);
    most = subgroupPartitionedExclusiveMaxNV(most, alike);
    odd = subgroupPartitionedXorNV(odd, alike);
}
