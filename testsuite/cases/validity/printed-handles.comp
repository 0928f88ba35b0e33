#version 460
#extension GL_EXT_debug_printf : require
layout(binding = 0) uniform sampler2D pictures[2];

void main() { debugPrintfEXT("%d", pictures); }     //~ error invalid-argument
