#version 450
#extension GL_EXT_texture_offset_non_const : require
//@ validate --allow-offset-texture-operand

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) flat in ivec2 offset;
layout(location = 0) out vec4 color;

void main() {
    color = textureOffset(picture, vec2(0.5), offset);
}
