#version 320 es
layout(location = 0) out Corner { float shade; } corners[2][2]; //~ error invalid-interface

void main() {}
