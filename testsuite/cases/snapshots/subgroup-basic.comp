#version 450
// The barriers' semantics are 3400, 3400, 72, 264 and 2056, all at subgroup scope.
//@ option target vulkan1.1
//@ snapshot spvasm
#extension GL_KHR_shader_subgroup_basic : require

layout(binding = 0) buffer Data { uvec4 place; };

void main() {
    if (subgroupElect())
        place = uvec4(gl_SubgroupInvocationID, gl_SubgroupSize, gl_SubgroupID, gl_NumSubgroups);
    subgroupBarrier();
    subgroupMemoryBarrier();
    subgroupMemoryBarrierBuffer();
    subgroupMemoryBarrierShared();
    subgroupMemoryBarrierImage();
}
