#version 440
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) readonly buffer Point { ivec2 place; };
layout(push_constant) uniform Root { Point point; };
layout(binding = 0) uniform sampler2DMS picture;

void main() {
    point.place.xx = ivec2(1); //~ error not-assignable
    textureSamples(picture); //~ error needs-extension
}
