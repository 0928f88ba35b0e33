#version 460
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 5) out;
layout(location = 0) in Corner { vec4 values; vec2 at; } corners[];
layout(location = 0) out Sent { vec4 values; vec2 at; };

void send(int index, int instance) {
    gl_Position = gl_in[index].gl_Position;
    values = corners[index].values;
    values.w += 100 * instance;
    at = corners[index].at;
    EmitVertex();
}

void main() {
    if (gl_InvocationID == 0) return;
    // A strip of two vertices draws nothing.
    send(1, 7);
    send(2, 7);
    EndPrimitive();
    for (int i = 0; i < gl_in.length(); i++) send(i, gl_InvocationID);
}
