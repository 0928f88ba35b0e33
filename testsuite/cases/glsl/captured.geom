#version 450
//@ snapshot spvasm

in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(lines) in;
layout(points, max_vertices = 1) out;

layout(xfb_buffer = 1) out;
layout(location = 0, xfb_offset = 0) out Captured { float weight; double total; };
layout(stream = 1) out Placed {
    layout(location = 2, component = 1) vec2 middle;
    layout(location = 2, component = 3) float last;
};

void main() {
    weight = gl_in[gl_in.length() - 1].gl_Position.w;
    EmitStreamVertex(0);
}
