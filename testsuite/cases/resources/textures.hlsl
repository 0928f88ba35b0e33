//@ texture 1 2d r32f 4x4: f32 16*{i}
//@ sampler 1 linear
//@ tolerance 0.01
RWStructuredBuffer<float4> results : register(u0);
Texture2D<float> grid : register(t1);
SamplerState smooth : register(s1);

float shifted(Texture2D<float> from, int2 offset) { return from.Load(int3(1, 1, 0), offset); }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    results[0] = float4(grid[uint2(3, 0)], grid.Load(int3(0, 2, zero)), grid.mips[zero][uint2(1, 3)],
        shifted(grid, int2(1, -1)));                                    //= f32 3 8 13 2
    results[1] = float4(grid.SampleLevel(smooth, 0.25, 0), grid.SampleLevel(smooth, 0.125, 0, int2(1, 2)),
        grid.SampleGrad(smooth, float2(0.5, 0.125), 0, 0), 0);          //= 2.5 9 1.5 0
    results[2] = grid.Gather(smooth, 0.25);                             //= 4 5 1 0
    results[3] = grid.GatherRed(smooth, 0.25, int2(1 + zero, 0));       //= 5 6 2 1
    results[4] = grid.GatherAlpha(smooth, 0.25);                        //= 1 1 1 1
    // Each offset moves its own corner.
    results[5] = grid.GatherRed(smooth, 0.25, int2(0, 0), int2(1, 0), int2(0, 1), int2(2, 2));
                                                                        //= 4 6 5 10
    float width, height;
    uint levels;
    grid.GetDimensions(0, width, height, levels);
    results[6] = float4(width, height, levels, 0);                      //= 4 4 1 0
}
