#version 460
layout(vertices = 4) out;
layout(location = 0) in vec2 before[];
layout(location = 0) out vec2 after[];
layout(location = 1) patch out vec2 sums;

void main() {
    after[gl_InvocationID] = before[gl_InvocationID % gl_PatchVerticesIn];
    if (gl_InvocationID < 3) after[gl_InvocationID] *= gl_in[gl_InvocationID].gl_Position.w;
    barrier();
    if (gl_InvocationID != 0) return;
    gl_TessLevelOuter = float[](1, 1, 1, 1);
    gl_TessLevelInner = float[](1, 1);
    sums = vec2(before[2].y + gl_PrimitiveID, 0);
    for (int i = 0; i < after.length(); i++) sums.y += after[i].x;
}
