#version 460
layout(location = 0) out vec2 value;
void main() {
    value = vec2(1, 10) * (gl_VertexIndex + 1);
    gl_Position = vec4(2);
}
