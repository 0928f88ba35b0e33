#version 460
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_GOOGLE_include_directive : require
//@ after sampling.vert
//@ target 30 r32f 1x1: f32 0
//@ texture 1.0 2d r32f 4x4 levels 3: f32 21*{i}
//@ texture 1.1 2d r32f 4x4 levels 3: f32 21*{100 + i}
//@ sampler 1 nearest
//@ constant 0: i32 1
// Textures that are chosen and passed around, and clamps on the level.
#include "report.h"
layout(binding = 1) uniform sampler2D maps[2];
layout(constant_id = 0) const int SHIFT = 0;
layout(location = 0) flat in vec2 sampled;

float last(sampler2D list[2], vec2 uv) { return texture(list[list.length() - 1], uv).x; }

void main() {
    vec2 pixel = gl_FragCoord.xy - 0.5, uv = vec2(0.375, 0.625) + pixel / 4;

    put2(sampled);                                              //= f32 9 9
    put(last(maps, uv));                                        //= 109
    put(textureOffset(maps[SHIFT], uv, ivec2(SHIFT, 0)).x);     //= 110

    put(textureClampARB(maps[0], uv, 1).x);                     //= 18
    put(textureOffsetClampARB(maps[0], uv, ivec2(1, -1), 0, 1).x);  //= 17
    put(textureGradClampARB(maps[0], uv, vec2(0), vec2(0), 2).x);   //= 20
}
