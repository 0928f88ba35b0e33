// A shader appends its results to `results`. A fragment shader runs on one pixel, and the rest of
// the quad only serves the derivatives.
#ifdef __HLSL_VERSION
#define vec2 float2
#define vec3 float3
#define vec4 float4
RWStructuredBuffer<float> results : register(u0);
static int count = 0;
#else
layout(binding = 0) buffer Results { float results[]; };
int count = 0;
#endif

void put(float value) { results[count++] = value; }
void put2(vec2 value) { put(value.x); put(value.y); }
void put3(vec3 value) { put2(value.xy); put(value.z); }
void put4(vec4 value) { put2(value.xy); put2(value.zw); }

// Texel k of a depth texture holds 0.5 + k / 128, so k of these references `z` pass a comparison.
#define EACH_Z for (float z = 0.5 + 0.5 / 128.0; z < 1.0; z += 1.0 / 128.0)
#define DEPTH(compared) { float k = 0.0; EACH_Z k += compared; put(k); }
#define DEPTH4(compared) { vec4 k = vec4(0, 0, 0, 0); EACH_Z k += compared; put4(k); }
