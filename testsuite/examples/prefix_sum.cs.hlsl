// The exclusive prefix sum of each block of GROUP_SIZE counts, and the blocks' totals.
#include "scene.h"

struct Constants {
    uint count;
};

[[vk::push_constant]] Constants constants;
StructuredBuffer<uint> counts : register(t0);
RWStructuredBuffer<uint> offsets : register(u1);
RWStructuredBuffer<uint> blockTotals : register(u2);

groupshared uint waveCount;
groupshared uint waveTotals[GROUP_SIZE / MIN_WAVE_SIZE];

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint thread : SV_GroupIndex, uint block : SV_GroupID) {
    if (thread == 0)
        waveCount = 0;
    GroupMemoryBarrierWithGroupSync();

    // Lanes need not follow the order of threads, so each wave draws its place in the block.
    uint wave = 0;
    if (WaveIsFirstLane())
        InterlockedAdd(waveCount, 1, wave);
    wave = WaveReadLaneFirst(wave);
    uint place = wave * WaveGetLaneCount() + WaveGetLaneIndex();
    uint index = block * GROUP_SIZE + place;

    uint value = index < constants.count ? counts[index] : 0;
    uint offset = WavePrefixSum(value);
    uint total = WaveActiveSum(value);
    if (WaveIsFirstLane())
        waveTotals[wave] = total;
    GroupMemoryBarrierWithGroupSync();

    for (uint earlier = 0; earlier < wave; ++earlier)
        offset += waveTotals[earlier];
    if (index < constants.count)
        offsets[index] = offset;
    if (place == GROUP_SIZE - 1)
        blockTotals[block] = offset + value;
}
