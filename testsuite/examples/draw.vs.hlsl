// Places the mesh once for each instance that the culling pass kept.
#include "scene.h"

cbuffer Camera : register(b0) {
    float4x4 viewProjection;
};

StructuredBuffer<Instance> instances : register(t1);
StructuredBuffer<uint> visible : register(t2);

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Surface {
    float4 position : SV_Position;
    [[vk::location(0)]] float3 normal : NORMAL;
    [[vk::location(1)]] float2 uv : TEXCOORD0;
    [[vk::location(2)]] nointerpolation float4 color : COLOR;
};

Surface main(Vertex vertex, uint slot : SV_InstanceID) {
    Instance instance = instances[visible[slot]];
    float3 world = instance.center + instance.radius * vertex.position;

    Surface surface;
    surface.position = mul(viewProjection, float4(world, 1));
    surface.normal = vertex.normal;
    surface.uv = vertex.uv;
    surface.color = instance.color;
    return surface;
}
