#version 460
//@ groups 2 1 1
//@ storage 0: i32 5 0 0 u32 99 0 0xffffffff 0 0 0 0 0 f32 0 u64 0xffffffff
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(local_size_x = 32) in;
layout(binding = 0) buffer Totals {
    int sum, least, most;               //= i32 -2011 -10 53
    uint unsignedLeast, unsignedMost;   //= u32 0 0xffffffff
    uint cleared, set, toggled;         //= 0xffff0000 0x55555555 64
    uint owner, winners, exchanged;     //= 7 1 2
    float weight;                       //= f32 32
    uint64_t wide;                      //= u64 0x10000003f
};
layout(binding = 1) buffer Tickets { uint tickets[]; };     //@ expect 1: u32 64*{i % 32}

shared uint nextTicket, token;

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (gl_LocalInvocationIndex == 0u) nextTicket = token = 0u;
    barrier();
    uint ticket = atomicAdd(nextTicket, 1u);
    tickets[32u * gl_WorkGroupID.x + ticket] = ticket;

    atomicAdd(sum, -int(id));
    atomicMin(least, int(id) - 10);
    atomicMax(most, int(id) - 10);
    atomicMin(unsignedLeast, id - 10u);
    atomicMax(unsignedMost, id - 10u);
    atomicAnd(cleared, ~(1u << id % 16u));
    atomicOr(set, 1u << id % 16u * 2u);
    atomicXor(toggled, id + 1u);
    if (atomicCompSwap(owner, 0u, 7u) == 0u) atomicAdd(winners, 1u);
    if (atomicExchange(token, 1u) == 0u) atomicAdd(exchanged, 1u);
    atomicAdd(weight, 0.5);
    atomicAdd(wide, 1ul);
}
