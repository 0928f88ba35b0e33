//@ option stage task
#include "payload.hlsli"
groupshared Payload data;

[numthreads(3, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    data.values[thread] = 4 * (thread + 1);
    data.empty = 0;
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(1, 2, 1, data);
}
