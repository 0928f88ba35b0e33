#version 460
// With no derivatives, a texture is sampled at level 0.
layout(binding = 1) uniform sampler2D maps[2];
layout(location = 0) flat out vec2 sampled;

void main() {
    sampled = vec2(texture(maps[0], vec2(0.375, 0.625)).x, textureProj(maps[0], vec3(3, 5, 8)).x);
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
