#version 460
//@ groups 2 1 3

layout(local_size_x = 2, local_size_y = 3) in;
layout(binding = 0) buffer Results { uint results[][36]; };

uint digits(uvec3 v) { return v.x + 10u * v.y + 100u * v.z; }

void main() {
    uint i = gl_LocalInvocationIndex + 6u * (gl_WorkGroupID.x + 2u * gl_WorkGroupID.z);
    results[0][i] = digits(gl_LocalInvocationID);   //= u32 36*{i % 2 + i % 6 / 2 * 10}
    results[1][i] = digits(gl_GlobalInvocationID);
    //= 36*{i % 2 + i / 6 % 2 * 2 + i % 6 / 2 * 10 + i / 12 * 100}
    results[2][i] = digits(gl_NumWorkGroups);       //= 36*312
}
