#version 450
//@ snapshot spvasm

layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out Patch { vec4 centre; };
layout(vertices = 3) out;

// `gl_in` and `gl_out` are first named inside a function.
void main() {
    passed[gl_InvocationID] = normals[passed.length() - 1];
    gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
    centre = vec4(gl_in[1].gl_ClipDistance[2]);
    gl_TessLevelOuter[0] = 4.0;
}
