#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_null_initializer : require
layout(buffer_reference) buffer Node { float value; };
shared Node nodes[2] = {};                          //~ error unsupported

void main() { nodes[1].value = 1.0; }
