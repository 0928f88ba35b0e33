RWStructuredBuffer<uint> results : register(u0);
groupshared uint claimed;

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    if (index == 0) claimed = 0;
    GroupMemoryBarrierWithGroupSync();
    // Nothing relates a lane to its thread, so each wave claims a range of the results.
    uint base = 0, lane = WaveGetLaneIndex();
    if (WaveIsFirstLane()) InterlockedAdd(claimed, WaveGetLaneCount(), base);
    uint i = WaveReadLaneFirst(base) + lane;

    results[i] = WaveGetLaneCount();                     //= u32 64*{lanes}
    results[64 + i] = lane;                              //= 64*{lane}
    results[128 + i] = WaveActiveSum(lane);              //= 64*{lanes * (lanes - 1) / 2}
    results[192 + i] = WavePrefixSum(lane + 1);          //= 64*{lane * (lane + 1) / 2}
    results[256 + i] = WavePrefixProduct(2u);            //= 64*{2 ** lane % 2 ** 32}
    results[320 + i] = WavePrefixCountBits(lane & 1);    //= 64*{lane / 2}
    results[384 + i] = WaveActiveMax(i);                 //= 64*{i - lane + lanes - 1}
}
