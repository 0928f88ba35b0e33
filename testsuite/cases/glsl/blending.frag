#version 310 es
#extension GL_KHR_blend_equation_advanced : require
#extension GL_EXT_frag_depth : require
//@ snapshot spvasm
precision highp float;
layout(blend_support_multiply, blend_support_hsl_hue) out;
layout(location = 0) out vec4 color;
const float FLAT = dFdx(3.0);

void main() {
    color = vec4(FLAT);
    gl_FragDepthEXT = 0.5;
}
