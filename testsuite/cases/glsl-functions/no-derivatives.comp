#version 460
//@ snapshot spvasm
#extension GL_ARB_sparse_texture_clamp : require

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) buffer Results { vec4 first, clamped; };

void main() {
    first = texture(source, vec2(0.5));
    clamped = textureClampARB(source, vec2(0.5), 2.0);
}
