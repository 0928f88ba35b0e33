#version 460
//@ snapshot spvasm
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_debug_printf : require
layout(local_size_x = 32) in;

layout(binding = 0) buffer Data { uint words[]; };
shared uvec4 tile[16];

void main() {
    coopmat<int8_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
    coopmat<uint8_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b;
    coopmat<int, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sum;
    coopMatLoad(a, words, 8, 4, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, tile, 0, 1, gl_CooperativeMatrixLayoutColumnMajor);
    coopMatLoad(sum, words, 128, 16, gl_CooperativeMatrixLayoutRowMajor);
    sum = coopMatMulAdd(a, b, sum, gl_MatrixOperandsSaturatingAccumulation);
    coopMatStore(sum, words, 128, 16, gl_CooperativeMatrixLayoutRowMajor);
    sum = coopmat<int, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(
        coopmat<uint8_t, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator>(sum));
    debugPrintfEXT("first of %d: %d\n", sum.length(), sum[0]);
}
