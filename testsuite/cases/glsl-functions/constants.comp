#version 460
// Calls with constant arguments are constant expressions.
const vec2 blended = mix(vec2(0, 10), vec2(4, 20), 0.25);
const mat2 turned = transpose(outerProduct(vec2(1, 2), vec2(3, 4)));
const uint packed = packUnorm4x8(clamp(vec4(2, -1, 0, 1), 0.0, 1.0));
const int count = max(bitCount(0xf0u), int(dot(2.0, 1.5)));

layout(binding = 0) buffer Results { vec2 first, second; uint third; int fourth; };

void main() {
    float sized[count];
    first = blended;            //= f32 1 12.5
    second = turned[1];         //= 6 8
    third = packed;             //= u32 0xff0000ff
    fourth = sized.length();    //= 4
}
