#version 310 es
precision highp float;
layout(blend_support_screen) out; //~ error needs-extension
in vec4 gl_FragCoord; //~ error reserved-name, error invalid-interface
layout(location = 0) out vec4 colors[2];
float sin; //~ error redefinition
int image1D; //~ error reserved-name
int samplerBuffer; //~ error reserved-name

void main() {
    for (int i = 0; i < 2; i++) {
        colors[i] = vec4(0); //~ error not-constant
    }
}
