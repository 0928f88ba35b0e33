#version 460
layout(quads, equal_spacing, cw) in;
layout(location = 0) in vec2 points[];
layout(location = 1) patch in vec2 sums;
layout(location = 0) out Corner { vec4 values; vec2 at; };

void main() {
    // The pixel is well inside one of the two triangles.
    at = gl_TessCoord.xy;
    gl_Position = vec4(at * vec2(4, 8) - 1, 0, 1);
    values = vec4(sums, points[1].y, points[3].y);
    values.x += gl_TessLevelOuter[3] + gl_TessLevelInner[1];
}
