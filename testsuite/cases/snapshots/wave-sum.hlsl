//@ snapshot tree ir spvasm

RWStructuredBuffer<uint> values : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    uint value = values[id.x];
    if (value != 0)
        values[id.x] = WavePrefixSum(value);
}
