#version 450
// SPIR-V 1.0 with its extension, masks cast from words 0 and 1, and a read for each component.
//@ option target vulkan1.0
//@ snapshot spvasm
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_ballot : require

layout(binding = 0) buffer Data { uint64_t earlier; vec2 point; ivec2 cell; };

void main() {
    earlier = ballotARB(point.x > 0.0) & gl_SubGroupLtMaskARB;
    point = readInvocationARB(point, gl_SubGroupSizeARB - 1u);
    cell = readFirstInvocationARB(cell);
}
