#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Light { float power; } lights[2];
layout(binding = 1, size1x8) uniform image2D tiny; //~ error invalid-qualifier
layout(binding = 2, std140) uniform Named { layout(offset = 4) vec4 off; }; //~ error invalid-layout

float early() { return color.x + gl_FragCoord.x + gl_FragDepth; }

invariant color; //~ error invalid-qualifier
invariant gl_PointCoord; //~ error invalid-qualifier
layout(origin_upper_left) in vec4 gl_FragCoord; //~ error invalid-qualifier
layout(depth_any) out float gl_FragDepth; //~ error invalid-qualifier
layout(std430) uniform; //~ error needs-extension

void main() {
    bool same = lights[0] == lights[1]; //~ error invalid-operands
    [[dependency_length(0)]] while (same) {} //~ error invalid-attribute
}
