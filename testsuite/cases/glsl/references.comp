#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define SIZE(T) uint64_t(T(uint64_t(0)) + 1)

layout(buffer_reference) buffer Wide { uint values[5]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Tight { uint values[5]; };
layout(binding = 0) buffer Results { uint results[]; };

const uint64_t WIDE = SIZE(Wide);
uint tight[uint(SIZE(Tight))];

void main() {
    results[0] = uint(WIDE);                                        //= u32 32
    results[1] = tight.length();                                    //= 20
    results[2] = uint(Tight(uint64_t(100)) - Tight(uint64_t(40)));  //= 3
}
