#version 460
#extension GL_EXT_texture_shadow_lod : require
#extension GL_GOOGLE_include_directive : require
//@ after cover.vert
//@ target 30 r32f 1x1: f32 0
//@ texture 1 2d depth 4x4 levels 3: u32 21*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 2 2d-array depth 4x4x2 levels 3: u32 42*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 4 cube depth 2x2x6 levels 2: u32 30*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 5 cube-array depth 2x2x12 levels 2: u32 60*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 6 1d depth 4 levels 3: u32 7*{126 * 2 ** 23 + i * 2 ** 17}
//@ texture 7 1d-array depth 4x1x2 levels 3: u32 14*{126 * 2 ** 23 + i * 2 ** 17}
//@ sampler 1 less
//@ sampler 2 less
//@ sampler 4 less
//@ sampler 5 less
//@ sampler 6 less
//@ sampler 7 less
#include "report.h"
layout(binding = 1) uniform sampler2DShadow plain;
layout(binding = 2) uniform sampler2DArrayShadow layers;
layout(binding = 4) uniform samplerCubeShadow cube;
layout(binding = 5) uniform samplerCubeArrayShadow cubes;
layout(binding = 6) uniform sampler1DShadow line;
layout(binding = 7) uniform sampler1DArrayShadow lines;

void main() {
    // From one pixel to the next, each coordinate moves by a texel of level 0.
    vec2 pixel = gl_FragCoord.xy - 0.5;
    vec2 uv = vec2(0.375, 0.625) + pixel / 4;
    vec3 layered = vec3(uv, 1), ray = vec3(0.25 - pixel, 1);
    vec2 row = vec2(uv.x, 1), middle = pixel + 0.5;
    // These gradients select level 1.
    vec2 dx = vec2(0.5, 0), dy = vec2(0, 0.5);
    const ivec2 by = ivec2(1, -1);
    const ivec2 four[4] = { ivec2(0, 0), ivec2(1, 0), ivec2(-1, 1), by };

    DEPTH(texture(plain, vec3(uv, z)))                          //= f32 9
    DEPTH(textureOffset(plain, vec3(uv, z), by, 1))             //= 17
    DEPTH(textureLod(plain, vec3(uv, z), 2))                    //= 20
    DEPTH(textureGradOffset(plain, vec3(uv, z), dx, dy, by))    //= 17
    DEPTH(textureProj(plain, vec4(uv, z, 1) * 2))               //= 9
    DEPTH(textureProjLodOffset(plain, vec4(uv, z, 1) * 2, 1, by))   //= 17
    DEPTH(texture(layers, vec4(layered, z)))                    //= 25
    DEPTH(textureGrad(layers, vec4(layered, z), dx, dy))        //= 38
    DEPTH(textureLodOffset(layers, vec4(layered, z), 1, by))    //= 37
    DEPTH(texture(cube, vec4(ray, z), 1))                       //= 28
    DEPTH(texture(cubes, vec4(ray, 1), z))                      //= 41
    DEPTH(texture(cubes, vec4(ray, 1), z, 1))                   //= 58
    DEPTH(textureLod(cubes, vec4(ray, 0), z, 1))                //= 52
    // In one dimension the second component is unused.
    DEPTH(texture(line, vec3(uv.x, 7, z)))                      //= 1
    DEPTH(textureProj(line, vec4(uv.x, 7, z, 1) * 2, 1))        //= 4
    DEPTH(textureOffset(lines, vec3(row, z), 1))                //= 6

    DEPTH4(textureGather(plain, middle, z))                     //= 9 10 6 5
    DEPTH4(textureGatherOffset(layers, vec3(middle, 1), z, by)) //= 22 23 19 18
    DEPTH4(textureGatherOffsets(plain, middle, z, four))        //= 5 6 8 2
    DEPTH4(textureGather(cubes, vec4(pixel, 1, 1), z))          //= 42 43 41 40
    put3(textureSize(layers, 0));                               //= 4 4 2
}
