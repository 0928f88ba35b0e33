#version 450
layout(location = 0) out float value;

void main() { value = 2.0 * float(gl_VertexIndex) + 1.0; }

precise value;  //~ error invalid-qualifier
