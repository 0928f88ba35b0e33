//@ snapshot bindings
//@ option stage frag
//@ option preserve-bindings
//@ option shift t 10
//@ option shift s 20
Texture2D loose;
float firstGlobal;
[[vk::binding(2)]] RWTexture2D<half2> attributed : register(u9);
Texture2DArray shifted : register(t1);
SamplerState filter : register(s0, space2);
Buffer<int> spaced : register(space2);
cbuffer Empty {};
cbuffer Outer { float member; RWBuffer<float3> inner; };
[[vk::binding(4, 1), vk::counter_binding(0)]] AppendStructuredBuffer<uint> sink;
[[vk::input_attachment_index(1)]] SubpassInputMS<uint2> attachment;
TextureCubeArray cubes[8];
[[vk::image_format("rgba8")]] RWTexture3D<unorm float4> volume;

void main() {}
