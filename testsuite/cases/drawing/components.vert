#version 460
struct Light { vec3 color; mat2 turn; int kinds[2]; };
layout(location = 0, component = 1) in vec2 middle;
layout(location = 0, component = 3) in float end;
layout(location = 0) out vec4 whole;
layout(location = 1) flat out Light light;
layout(location = 6) flat out dvec3 wide;
out Placed {
    layout(location = 9, component = 2) vec2 high;
    layout(location = 8) float before;
    layout(location = 9) vec2 low;
} placed;
layout(location = 10) out Pair { float first, second; } pairs[2];
out gl_PerVertex { invariant vec4 gl_Position; float gl_CullDistance[2]; };

void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    whole.wx = middle;
    whole.yz = whole.xw * end;
    light = Light(vec3(1, 2, 3), mat2(4, 5, 6, 7), int[](8, 9));
    wide = dvec3(10, 11, 12);
    placed.before = 13;
    placed.low = vec2(14, 15);
    placed.high = placed.low + 2;
    for (int i = 0; i < 2; i++) {
        pairs[i].first = 18 + 2 * i;
        pairs[i].second = pairs[i].first + 1;
        gl_CullDistance[i] = 22 + i;
    }
}
