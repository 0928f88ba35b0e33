//@ image 1 2d r32ui 2x2: u32 10 20 30 40
RWStructuredBuffer<uint> results : register(u0);
globallycoherent RWTexture2D<uint> image : register(u1);

void twice(inout uint value) { value *= 2; }
void bump(inout RWTexture2D<uint> target, uint2 at) { target[at]++; }

[numthreads(1, 1, 1)]
void main() {
    uint x = 0, before;
    image[uint2(x++, 0)] += 5;
    twice(image[uint2(1, 0)]);
    bump(image, uint2(0, 1));
    InterlockedAdd(image[uint2(x++, 1)].x, 2, before);
    DeviceMemoryBarrier();
    for (uint i = 0; i < 4; ++i) {
        results[i] = image.Load(int2(i % 2, i / 2));    //= u32 15 40 31 42
    }
    results[4] = before * 10 + x;                       //= 402
    image.GetDimensions(results[5], results[6]);        //= 2 2
}
