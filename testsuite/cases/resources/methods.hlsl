// Every method of every image type gives a valid module.
//@ option stage frag
//@ option 16-bit-types
[[vk::binding(0)]] SamplerState s;
[[vk::binding(1)]] SamplerComparisonState c;
struct Texel { float2 a; float b; };

Texture1D t1; Texture1DArray t1a; Texture2D<half4> t2; Texture2DArray t2a; Texture3D t3;
TextureCube tc; TextureCubeArray tca; Texture2DMS<float4, 4> ms; Texture2DMSArray<float4> msa;
RWTexture1D<float4> w1; RWTexture2DArray<bool> w2a; RWTexture3D<int16_t3> w3; RWTexture2DMS<float4> wms;
Buffer<Texel> typed; RWBuffer<Texel> typedOut;
[[vk::input_attachment_index(0)]] SubpassInput input;
[[vk::input_attachment_index(1)]] SubpassInputMS<float> samples;
RasterizerOrderedTexture2D<uint> ordered; RasterizerOrderedStructuredBuffer<float> orderedList;
RasterizerOrderedByteAddressBuffer orderedBytes;

static uint status;

template <typename T> float4 filtered(T t) {
    return t.Sample(s, 0.5) + t.SampleBias(s, 0.5, 1) + t.SampleLevel(s, 0.5, 1) + t.SampleGrad(s, 0.5, 1, 2)
        + t.CalculateLevelOfDetail(s, 0.5) + t.CalculateLevelOfDetailUnclamped(c, 0.5);
}

template <typename T> float4 offset(T t) {
    return t.Sample(s, 0.5, 1, 2.0, status) + t.SampleBias(s, 0.5, 1, 1, 2.0) + t.SampleLevel(s, 0.5, 1, 1, status)
        + t.SampleGrad(s, 0.5, 1, 2, 1, 2.0, status) + t.Load(1, 1, status);
}

template <typename T> float compared(T t) {
    return t.SampleCmp(c, 0.5, 1) + t.SampleCmpLevelZero(c, 0.5, 1) + t.SampleCmpLevel(c, 0.5, 1, 2)
        + t.SampleCmpBias(c, 0.5, 1, 2) + t.SampleCmpGrad(c, 0.5, 1, 2, 3);
}

template <typename T> float4 gathered(T t) {
    return t.Gather(s, 0.5) + t.GatherGreen(s, 0.5) + t.GatherBlue(s, 0.5) + t.GatherCmp(c, 0.5, 1);
}

float4 main(int2 at : AT) : SV_Target {
    float4 sum = filtered(t1) + filtered(t1a) + filtered(t2) + filtered(t2a) + filtered(t3) + filtered(tc)
        + filtered(tca) + offset(t1) + offset(t1a) + offset(t2) + offset(t2a) + offset(t3)
        + compared(t1) + compared(t1a) + compared(t2) + compared(t2a) + compared(tc) + compared(tca)
        + gathered(t2) + gathered(t2a) + gathered(tc) + gathered(tca);
    sum += tc.Sample(s, 0.5, 2.0, status) + t2a.GatherCmpRed(c, 0.5, 1, at, 1, 2, 3, status);
    sum += ms.Load(at, 1, 1) + msa.sample[2][int3(at, 1)] + ms[at] + ms.GetSamplePosition(at.x).xyxy;
    sum += input.SubpassLoad() + samples.SubpassLoad(1) + typed.Load(1, status).b + w1.Load(1, status);

    uint4 size;
    tca.GetDimensions(1, size.x, size.y, size.z, size.w);
    msa.GetDimensions(size.x, size.y, size.z, size.w);
    w3.GetDimensions(size.x, size.y, size.z);
    typed.GetDimensions(size.x);

    w2a[uint3(at, 0)] = !w2a[uint3(at, 1)];
    w3[size.xyz].yx += 1;
    wms.sample[1][at] = wms.Load(at, 0);
    typedOut[0].b = typed[0].a.y;
    if (at.x > 0) {
        ordered[at] += orderedBytes.Load(0);
        orderedList[0] += 1;
    }
    return sum + size + CheckAccessFullyMapped(status);
}
