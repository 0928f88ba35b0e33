#version 460
//@ constant 0: u32 6
//@ constant 1: i32 -3
//@ constant 2: u32 1
//@ constant 3: f32 0.25

layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int offset = 100;
layout(constant_id = 2) const bool doubled = false;
layout(constant_id = 3) const float scale = 1.0;
layout(constant_id = 4) const uint untouched = 9u;

const uint threads = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
const ivec2 derived = ivec2(doubled ? 2 * offset : offset, int(untouched) + 1).yx;
shared uint slots[threads];

layout(binding = 0) buffer Results {
    ivec2 pair;                         //= i32 10 -6
    float scaled;                       //= f32 -0.75
    int count;                          //= i32 12
    uint reversed[];                    //= u32 12*{11 - i}
};

void main() {
    uint index = gl_LocalInvocationIndex;
    slots[index] = index;
    barrier();
    reversed[index] = slots[threads - 1u - index];
    if (index != 0u) return;
    pair = derived;
    scaled = scale * float(offset);
    count = int(slots.length());
}
