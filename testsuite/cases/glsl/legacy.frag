#version 330
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_enhanced_layouts : require
//@ snapshot spvasm

layout(location = 0) in Varyings {
    mediump vec4 color;
    int index;                              //~ warning invalid-interface
};

void main() {
    gl_FragData[1] = color * color + index;
}
