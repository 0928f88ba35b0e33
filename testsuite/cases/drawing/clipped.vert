#version 460
// Covers a target of 4 by 2 pixels, less its last column. The second instance faces the front.
out float gl_ClipDistance[3];

void main() {
    vec2 corner = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
    gl_Position = vec4(gl_InstanceIndex == 0 ? corner : corner.yx, 0.5, 1);
    gl_ClipDistance = float[](7, 8, 0.5 - gl_Position.x);
}
