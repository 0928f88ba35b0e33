#version 450
//@ snapshot spvasm
layout(binding = 0, size4x32) uniform image2D colors;
layout(binding = 1, size1x32) uniform uimage2D counts;

void main() {
    imageStore(colors, ivec2(0), vec4(imageAtomicAdd(counts, ivec2(0), 1u)));
}
