// A compute shader's derivatives are across squares of four threads.
//@ repeats 8
RWStructuredBuffer<float2> results : register(u0);

[numthreads(4, 2, 1)]
void main(uint2 id : SV_GroupThreadID, uint index : SV_GroupIndex) {
    float height = 3 * id.x + 10 * id.y;
    results[index] = float2(ddx(height), ddy_fine(height));    //= f32 3 10
}
