#version 460
#pragma shader_stage(fragment)

#if defined(GL_COMPUTE_SHADER) || defined(GL_VERTEX_SHADER)
float wrong = missing;
#endif

#ifdef GL_FRAGMENT_SHADER
layout(location = 0) out float shade;
#endif

void main() { shade = 1.0; }
