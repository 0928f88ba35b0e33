#version 450
//@ snapshot tree ir spvasm
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
    uint value = values[gl_GlobalInvocationID.x];
    if (value != 0u)
        values[gl_GlobalInvocationID.x] = subgroupExclusiveAdd(value);
}
