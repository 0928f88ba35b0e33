#version 450
// A read-only view sees what is written through another view at its binding.
//@ storage 1: u32 1 2 3 4
layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1) readonly buffer Reader { uint values[4]; } reader;
layout(binding = 1) buffer Writer { uint values[4]; } writer;

void main() {
    results[0] = reader.values[0];                  //= u32 1
    uint earlier[4] = reader.values;
    writer.values[0] = 5;
    writer.values[1] = 6;
    memoryBarrierBuffer();
    barrier();
    results[1] = reader.values[0];                  //= 5
    results[2] = earlier[gl_NumWorkGroups.x];       //= 2
}
