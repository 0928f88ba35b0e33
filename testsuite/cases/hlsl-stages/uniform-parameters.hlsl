//@ uniform 1: u32 7
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, RWStructuredBuffer<uint> results : register(u0), uniform uint step) {
    results[i] = (i + 1) * step;    //= u32 7 14
}
