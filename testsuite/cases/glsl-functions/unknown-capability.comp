#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

// An extension that is newer than the compiler's own tables of SPIR-V.
spirv_instruction(
    extensions = ["SPV_VALVE_mixed_float_dot_product"], capabilities = [6912], id = 6916)
float mixedDot(f16vec2 left, f16vec2 right, float sum);

layout(binding = 0) buffer Data { f16vec2 halves; float sum; };

void main() { sum = mixedDot(halves, halves, sum); }
