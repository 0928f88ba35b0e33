#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_ACME_teleport : require                           //~ error unsupported
#extension GL_ACME_levitate : enable                            //~ warning unsupported

layout(local_size_x = 8) in;
layout(local_size_x = 4) in;                                    //~ error invalid-qualifier
layout(local_size_z = 0) in;                                    //~ error invalid-qualifier
in vec3 position;                                               //~ error wrong-stage

uniform Unbound { int a; };                                     //~ error invalid-binding
layout(binding = 0) uniform float loose;                        //~ error invalid-type
layout(binding = 0) uniform sampler2D grid[2][2];               //~ error invalid-type
layout(binding = 0) uniform image2D formatless;                 //~ error needs-extension
layout(binding = 0, rgba8) uniform iimage2D mismatched;         //~ error invalid-qualifier
layout(binding = 0, std430) uniform Tight { int b; };           //~ error needs-extension
layout(binding = 0, packed) uniform Packed { int c; };          //~ error invalid-qualifier
layout(binding = 0) uniform Holder { sampler2D inner; };        //~ error invalid-type
layout(binding = 0) uniform Clash { int a; };                   //~ error redefinition
layout(binding = 0) buffer Offsets {
    layout(offset = 0) vec2 first;
    layout(offset = 4) int overlapping;                         //~ error invalid-layout
    layout(offset = 20) vec2 misaligned;                        //~ warning invalid-layout
    layout(binding = 1) int bound;                              //~ error invalid-qualifier
};
layout(binding = 0) buffer Huge { mat4 many[1 << 27]; };        //~ error limit-exceeded
layout(push_constant) uniform First { int d; };
layout(push_constant) uniform Second { int e; };                //~ error invalid-interface
shared Common { int f; };
shared int apart;                                               //~ error invalid-interface

layout(constant_id = 0) const int COUNT = 2;
layout(constant_id = 0) const int SAME = 2;                     //~ error invalid-qualifier
layout(constant_id = 1) const vec2 PAIR = vec2(1.0);            //~ error invalid-qualifier
const int LOADED = d;                                           //~ error not-constant
layout(binding = 0) uniform sampler2D pictures[];
int growing[];

void main() {
    a = 1;                                                      //~ error not-assignable
    pictures[d];                                                //~ error needs-extension
    growing[d];                                                 //~ error invalid-type
    growing.length();                                           //~ error invalid-operands
    growing[5] = 1;
}

int growing[3];                                                 //~ error index-out-of-range
