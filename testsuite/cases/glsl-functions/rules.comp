#version 460
#extension GL_KHR_memory_scope_semantics : require

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform texture2D bare;
layout(binding = 2) uniform samplerCubeShadow shadows;
layout(binding = 3, rgba8ui) uniform uimage2D colors;
layout(binding = 4, r32ui) uniform readonly uimage2D inputs;
layout(binding = 5, r32ui) uniform writeonly uimage2D outputs;
layout(binding = 6) uniform Constants { uint fixedValue; };
layout(binding = 7) buffer Data { uint word; float real; readonly uint locked; int n; };

void main() {
    textureOffset(source, vec2(0), ivec2(n));       //~ error not-constant
    textureOffset(source, vec2(0), ivec2(0, 8));    //~ error invalid-argument
    textureGather(source, vec2(0), 4);              //~ error invalid-argument
    texture(source, vec3(0));                       //~ error no-matching-overload
    texture(source, vec2(0), 1.0);                  //~ error needs-extension
    textureLod(shadows, vec4(0), 1.0);              //~ error needs-extension
    texelFetch(bare, ivec2(0), 0);                  //~ error needs-extension
    imageAtomicAdd(colors, ivec2(0), 1u);           //~ error invalid-argument
    imageStore(inputs, ivec2(0), uvec4(0));         //~ error not-assignable
    imageLoad(outputs, ivec2(0));                   //~ error not-readable

    uint local = 0u;
    atomicAdd(local, 1u);                           //~ error invalid-argument
    atomicAdd(fixedValue, 1u);                      //~ error invalid-argument
    atomicAdd(locked, 1u);                          //~ error not-assignable
    atomicAdd(real, 1.0);                           //~ error needs-extension
    atomicOr(real, 1.0);                            //~ error no-matching-overload
    atomicLoad(word, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);   //~ error invalid-argument
    atomicLoad(word, n, 0, 0);                      //~ error not-constant
    memoryBarrier(gl_ScopeDevice, 0, 0);            //~ error invalid-argument

    EmitVertex();                                   //~ error wrong-stage
    dFdx(real);                                     //~ error needs-extension
    clockARB();                                     //~ error needs-extension
    sin(1.0lf);                                     //~ error no-matching-overload
}
