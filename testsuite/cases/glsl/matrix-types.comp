#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
//@ option target vulkan1.3
//@ snapshot spvasm

#define MATRIX(T) coopmat<T, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>

layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { int data[]; };

// No single instruction widens unsigned components to signed ones.
void main() {
    MATRIX(int) wide = MATRIX(int)(MATRIX(uint8_t)(data[0]));
    data[1] = (2 * wide)[wide.length() - 1];
}
