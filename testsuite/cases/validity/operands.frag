#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(buffer_reference) buffer Node { float value; };
layout(push_constant) uniform Roots { Node roots[2]; };
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in float16_t shade;
layout(location = 0) out vec4 color;

float second(Node nodes[2]) { return nodes[1].value; }

void main() {
    ivec2 unset;
    color = textureGatherOffset(picture, vec2(0.5), unset);
    color.x += second(roots) + float(interpolateAtCentroid(shade));
}
