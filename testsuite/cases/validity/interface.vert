#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_bfloat16 : require
layout(buffer_reference) buffer Node { float value; };
layout(location = 0) in Node node;                  //~ error invalid-interface
layout(location = 0) out bfloat16_t shade;          //~ error invalid-interface
layout(binding = 0) uniform sampler2DRect picture;  //~ error unsupported

void main() {
    shade = bfloat16_t(node.value + texelFetch(picture, ivec2(0)).x);
}
