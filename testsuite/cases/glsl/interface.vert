#version 450

in vec4 nowhere;                                                //~ error invalid-interface
layout(location = 0) flat in int early;                         //~ error invalid-qualifier
layout(location = 0) out bool truth;                            //~ error invalid-interface
layout(location = 1) out dvec4 wide;
layout(location = 2) out float under;                           //~ error invalid-interface
layout(location = 3) out vec2 low;
layout(location = 3, component = 2) out ivec2 high;             //~ error invalid-interface
layout(location = 4, component = 2) out vec3 past;              //~ error invalid-interface
layout(location = 6) flat out Whole { int a; };                 //~ error invalid-qualifier
out Many { layout(location = 7) vec4 b; } many[2];              //~ error invalid-interface
layout(location = 9, xfb_offset = 0) out vec2 captured;
layout(location = 10, xfb_offset = 4) out float inside;         //~ error invalid-layout
layout(xfb_buffer = 0, xfb_stride = 4) out;                     //~ error invalid-layout

out gl_PerVertex { vec4 gl_Position; };

void main() {
    gl_PointSize = 1.0;                                         //~ error undeclared-name
    gl_VertexID;                                                //~ error undeclared-name
    gl_BaseVertex;                                              //~ error needs-extension
    gl_FragCoord;                                               //~ error wrong-stage
    gl_VertexIndex = 0;                                         //~ error not-assignable
    gl_Position = vec4(0.0);
}

invariant gl_Position;                                          //~ error invalid-qualifier
