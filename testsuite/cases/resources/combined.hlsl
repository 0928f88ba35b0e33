// A combined sampler and an explicit format survive variables, structs and results.
//@ snapshot bindings
//@ texture 1 2d r32f 2x2: f32 1 2 3 4
//@ sampler 1 linear
//@ image 2 2d r32ui 1x1: u32 7
RWStructuredBuffer<float> results : register(u0);
[[vk::combinedImageSampler]] Texture2D<float> grid : register(t1);
[[vk::combinedImageSampler]] SamplerState smooth : register(s1);
[[vk::image_format("r32ui")]] RWTexture2D<uint4> image : register(u2);

struct Pair {
    Texture2D<float> texels;
    SamplerState filter;
    float at(float2 uv) { return texels.SampleLevel(filter, uv, 0); }
};

RWTexture2D<uint4> chosen() { return image; }

[numthreads(1, 1, 1)]
void main() {
    Pair pair;
    pair.texels = grid;
    pair.filter = smooth;
    results[0] = grid.SampleLevel(smooth, 0.5, 0);  //= f32 2.5
    results[1] = pair.at(0.75);                     //= 4
    results[2] = pair.texels[uint2(0, 1)];          //= 3
    results[3] = chosen()[uint2(0, 0)].x;           //= 7
}
