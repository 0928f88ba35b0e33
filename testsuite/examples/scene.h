// What the host and the shaders of both languages agree on.
#ifndef SCENE_H
#define SCENE_H

#ifdef __HLSL_VERSION
#define vec3 float3
#define vec4 float4
#endif

#define GROUP_SIZE 64
#define MIN_WAVE_SIZE 4

struct Instance {
    vec3 center;
    float radius;
    vec4 color;
};

#endif
