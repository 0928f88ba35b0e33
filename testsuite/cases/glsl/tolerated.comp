#version 460
// What the specification forbids and glslang takes gets a warning and glslang's meaning.
//@ storage 1: u32 1 2 3 4 5 6
//@ constant 3: i32 21
layout(std140) struct Pair { uint first, second; }; //~ warning invalid-qualifier
layout(constant_id = 3) gl_MaxImageUnits;

layout(binding = 0) precise buffer Results { uint results[]; };
layout(binding = 1) buffer Values {
    uint head;
    layout(offset = 4) uvec2 rounded; //~ warning invalid-layout
    uint tail;
};

void main() {
    results[0] = rounded.x; //= u32 3
    results[1] = tail; //= u32 5
    results[2] = gl_MaxImageUnits; //= u32 21
    results[3] = gl_MaxTextureCoords; //= u32 8
}
