#version 460
//@ storage 0: f32 3
layout(binding = 0) writeonly buffer Results { float result; };

// glslang accepts this, and shaders rely on it.
void main() { result *= 2.0; }  //= f32 6
