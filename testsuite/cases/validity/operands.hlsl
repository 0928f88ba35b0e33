// Each statement needs something of the module that no other one brings.
//@ option reflect
Texture2D picture : register(t0);
SamplerState bilinear : register(s1);
RWByteAddressBuffer bytes : register(u2);
RWStructuredBuffer<float> floats : register(u3);
RaytracingAccelerationStructure scene : register(t4);

float4 main(float2 uv : UV) : SV_Target {
    floats[floats.IncrementCounter()] = 1;
    bytes.InterlockedMin64(0, -1);
    [unroll] for (int i = 0; i < 2; i++) {
        if (uv.x > i) floats[i - 1] = 2;
    }
    RayQuery<0> query;
    query.TraceRayInline(scene, 0x400, 1, (RayDesc)0);
    return picture.SampleBias(bilinear, uv, 0.5, int2(1, 1), uv.y);
}
