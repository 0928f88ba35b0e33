//@ groups 2 1 1
//@ storage 0: i32 5 0 0 u32 99 0 0xffffffff 0 0 0 0 0 0
//@ storage 2: u32 0 0 3

struct Totals {
    int sum, least, most;               //= i32 -2011 -10 53
    uint unsignedLeast, unsignedMost;   //= u32 0 0xffffffff
    uint cleared, set, toggled;         //= 0xffff0000 0x55555555 64
    uint owner, winners, exchanged;     //= 7 1 2
    uint stored;                        //= 9
};

RWStructuredBuffer<Totals> totals : register(u0);
RWStructuredBuffer<uint> tickets : register(u1);    //@ expect 1: u32 64*{i % 32}
RWByteAddressBuffer bytes : register(u2);           //@ expect 2: u32 64 63 4

groupshared uint nextTicket, token;

[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint index : SV_GroupIndex, uint group : SV_GroupID) {
    if (index == 0) nextTicket = token = 0;
    GroupMemoryBarrierWithGroupSync();
    uint before;
    InterlockedAdd(nextTicket, 1, before);
    tickets[32 * group + before] = before;

    InterlockedAdd(totals[0].sum, -(int)id);
    InterlockedMin(totals[0].least, (int)id - 10);
    InterlockedMax(totals[0].most, (int)id - 10);
    InterlockedMin(totals[0].unsignedLeast, id - 10);
    InterlockedMax(totals[0].unsignedMost, id - 10);
    InterlockedAnd(totals[0].cleared, ~(1u << id % 16));
    InterlockedOr(totals[0].set, 1u << id % 16 * 2);
    InterlockedXor(totals[0].toggled, id + 1);
    InterlockedCompareExchange(totals[0].owner, 0, 7, before);
    if (before == 0) InterlockedAdd(totals[0].winners, 1);
    InterlockedExchange(token, 1, before);
    if (before == 0) InterlockedAdd(totals[0].exchanged, 1);
    InterlockedCompareStore(totals[0].stored, 0, 9);

    bytes.InterlockedAdd(0, 1);
    bytes.InterlockedMax(4, id);
    bytes.InterlockedCompareExchange(8, 3, 4, before);
}
