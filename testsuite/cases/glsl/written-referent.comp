#version 460
// Only the member that is never written keeps `NonWritable`.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nontemporal_keyword : require
//@ snapshot spvasm
layout(buffer_reference) readonly buffer Node { nontemporal int kept; int stored; int counts[]; };
layout(push_constant) uniform Root { Node node; };

void main() {
    node.stored = node.kept; //~ warning not-assignable
    atomicAdd(node.counts[1], 1); //~ warning not-assignable
}
