#version 450
//@ option target vulkan1.1
//@ snapshot messages
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_quad_control : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

void unused(uint x, mat2 m) {
    x = gl_SubgroupID;                      //~ error wrong-stage
    subgroupMemoryBarrierShared();          //~ error wrong-stage
    gl_SubgroupSize = 4u;                   //~ error not-assignable
    subgroupBroadcast(x, x);                //~ error not-constant
    subgroupClusteredRotate(x, x, 0u);      //~ error invalid-argument
    subgroupAdd(int16_t(x));                //~ error needs-extension
    subgroupAdd(m);                         //~ error no-matching-overload
    subgroupAnd(1.5);                       //~ error no-matching-overload
    subgroupQuadAny(true);                  //~ error needs-extension
    anyInvocation(true);                    //~ error needs-extension
    float weights[subgroupAdd(1)];          //~ error not-constant
}

void main() {}
