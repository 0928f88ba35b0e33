// In a group of even width and height, a quad is two rows of two threads.
RWStructuredBuffer<uint> results : register(u0);

[numthreads(4, 2, 1)]
void main(uint i : SV_GroupIndex) {
    results[i] = QuadReadAcrossX(i);        //= u32 1 0 3 2 5 4 7 6
    results[8 + i] = QuadReadAcrossY(i);    //= u32 4 5 6 7 0 1 2 3
    results[16 + i] = QuadReadLaneAt(i, 2); //= u32 4 4 6 6 4 4 6 6
}
