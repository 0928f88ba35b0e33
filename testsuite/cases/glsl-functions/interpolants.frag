#version 320 es
precision highp float;
struct Pair { float first, second; };
layout(location = 0) in Pair pair;
layout(location = 2) in Block { vec2 points[2]; };
layout(location = 0) out vec2 color;

void main() {
    color = interpolateAtCentroid(points[1]);
    interpolateAtCentroid(points[1].x);     //~ error needs-extension
    interpolateAtCentroid(pair.second);     //~ error needs-extension
    interpolateAtCentroid(color);           //~ error invalid-argument
}
