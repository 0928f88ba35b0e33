#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_GOOGLE_include_directive : require
//@ after cover.vert
//@ target 30 r32f 1x1: f32 0
// Each texel holds its index, counted through the layers and then the levels.
//@ texture 1 2d r32f 4x4 levels 3: f32 21*{i}
//@ texture 2 2d-array r32f 4x4x2 levels 3: f32 42*{i}
//@ texture 3 3d r32f 4x4x2 levels 2: f32 36*{i}
//@ texture 4 cube r32f 2x2x6 levels 2: f32 30*{i}
//@ texture 5 cube-array r32f 2x2x12 levels 2: f32 60*{i}
//@ texture 6 1d r32f 4 levels 3: f32 7*{i}
//@ texture 7 1d-array r32f 4x1x2 levels 3: f32 14*{i}
//@ texture 8 2d rgba32f 4x4: f32 64*{i}
//@ texture 9 2d rg32i 4x4: i32 32*{0 - i}
//@ texture 10 2d-array rgba32f 4x2x3 samples 4: f32 1 2 3 4
//@ sampler 20 nearest
//@ sampler 21 linear
#include "report.h"
layout(binding = 1) uniform texture2D plain;
layout(binding = 2) uniform texture2DArray layers;
layout(binding = 3) uniform texture3D volume;
layout(binding = 4) uniform textureCube cube;
layout(binding = 5) uniform textureCubeArray cubes;
layout(binding = 6) uniform texture1D line;
layout(binding = 7) uniform texture1DArray lines;
layout(binding = 8) uniform texture2D colors;
layout(binding = 9) uniform itexture2D integers;
layout(binding = 10) uniform texture2DMSArray samples;
layout(binding = 20) uniform sampler nearest;
layout(binding = 21) uniform sampler linear;
#define PLAIN sampler2D(plain, nearest)
#define LAYERS sampler2DArray(layers, nearest)
#define VOLUME sampler3D(volume, nearest)
#define CUBE samplerCube(cube, nearest)
#define CUBES samplerCubeArray(cubes, nearest)
#define LINE sampler1D(line, nearest)
#define LINES sampler1DArray(lines, nearest)
#define COLORS sampler2D(colors, nearest)

float through(texture2D t, sampler s, vec2 uv) { return textureLod(sampler2D(t, s), uv, 0.5).x; }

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
    vec3 uvw = vec3(uv, 0.75);
    ivec2 at = ivec2(pixel) + ivec2(0, 1);

    put(texture(PLAIN, uv).x);                                  //= f32 9
    put(texture(PLAIN, uv + pixel / 4).x);                      //= 18
    put(texture(PLAIN, uv, 2).x);                               //= 20
    put(textureLod(PLAIN, uv, 1).x);                            //= 18
    put(textureGrad(PLAIN, uv, dx, dy).x);                      //= 18
    put(textureOffset(PLAIN, uv, by).x);                        //= 6
    put(textureOffset(PLAIN, uv, by, 1).x);                     //= 17
    put(textureLodOffset(PLAIN, uv, 1, by).x);                  //= 17
    put(textureGradOffset(PLAIN, uv, dx, dy, by).x);            //= 17
    put(through(plain, linear, middle));                        //= 12.5
    put4(texture(COLORS, uv));                                  //= 36 37 38 39
    put4(texture(isampler2D(integers, nearest), uv));           //= -18 -19 0 1
    put(texture(LAYERS, layered).x);                            //= 25
    put(textureGradOffset(LAYERS, layered, dx, dy, by).x);      //= 37
    put(textureOffset(VOLUME, uvw, ivec3(by, -1)).x);           //= 6
    put(textureLod(VOLUME, uvw, 1).x);                          //= 34
    put(texture(CUBE, ray).x);                                  //= 17
    put(textureGrad(CUBE, ray, vec3(2, 0, 0), vec3(0, 2, 0)).x);    //= 28
    put(texture(CUBES, vec4(ray, 1), 1).x);                     //= 58
    put(textureOffset(LINE, uv.x, 1).x);                        //= 2
    put(textureGradOffset(LINES, row, 0.5, 0.0, 1).x);          //= 11

    // The last component divides, however many there are.
    put(textureProj(PLAIN, vec3(uv * 2, 2)).x);                 //= 9
    put(textureProj(PLAIN, vec4(uv * 2, 7, 2), 1).x);           //= 18
    put(textureProjOffset(PLAIN, vec4(uv * 2, 7, 2), by).x);    //= 6
    put(textureProjLod(PLAIN, vec4(uv * 2, 7, 2), 1).x);        //= 18
    put(textureProjLodOffset(PLAIN, vec3(uv * 2, 2), 1, by).x); //= 17
    put(textureProjGrad(PLAIN, vec3(uv * 2, 2), dx, dy).x);     //= 18
    put(textureProjGradOffset(PLAIN, vec4(uv * 2, 7, 2), dx, dy, by).x);    //= 17
    put(textureProj(LINE, vec4(uv.x * 2, 7, 9, 2)).x);          //= 1
    put(textureProj(VOLUME, vec4(uvw * 2, 2)).x);               //= 25

    put4(textureGather(PLAIN, middle));                         //= 9 10 6 5
    put4(textureGather(COLORS, middle, 2));                     //= 38 42 26 22
    put4(textureGatherOffset(COLORS, middle, by, 3));           //= 27 31 15 11
    put4(textureGatherOffset(PLAIN, middle, at));               //= 13 14 10 9
    put4(textureGatherOffsets(COLORS, middle, four, 1));        //= 21 25 33 9
    put4(textureGather(LAYERS, vec3(middle, 1)));               //= 25 26 22 21
    put4(textureGather(CUBES, vec4(pixel, 1, 1)));              //= 42 43 41 40
    put4(textureGather(isampler2D(integers, nearest), middle, 1));  //= -19 -21 -13 -11

    put(texelFetch(PLAIN, at, 1).x);                            //= 18
    put(texelFetchOffset(plain, at, 1, by).x);                  //= 17
    put(texelFetch(layers, ivec3(at, 1), 1).x);                 //= 38
    put(texelFetchOffset(volume, ivec3(at, 0), 0, ivec3(by, 1)).x); //= 17
    put(texelFetch(lines, at, 1).x);                            //= 10
    put4(texelFetch(samples, ivec3(at, 2), 3));                 //= 1 2 3 4

    put2(textureSize(PLAIN, 1));                                //= 2 2
    put3(textureSize(layers, 2));                               //= 1 1 2
    put3(textureSize(volume, 1));                               //= 2 2 1
    put2(textureSize(cube, 0));                                 //= 2 2
    put3(textureSize(cubes, 1));                                //= 1 1 2
    put(textureSize(line, 0));                                  //= 4
    put2(textureSize(lines, 2));                                //= 1 2
    put3(textureSize(samples));                                 //= 4 2 3
    put(textureSamples(samples));                               //= 4
    put(textureQueryLevels(PLAIN));                             //= 3
    put2(round(textureQueryLod(LAYERS, uv * 16)));              //= 2 4
}
