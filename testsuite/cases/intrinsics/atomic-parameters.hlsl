// An `inout` parameter that reaches an atomic function stands for the argument itself.
//@ storage 0: u32 0 0 0 0
//@ storage 1: u64 0 i64 0 f32 0 0

struct Pair { uint count, most; };
struct Wide { uint64_t sum; int64_t least; float swapped, before; };

RWStructuredBuffer<Pair> pairs : register(u0);      //= u32 64 63 128 2016
RWStructuredBuffer<Wide> wide : register(u1);       //@ expect 1: u64 0x4000000000 i64 -63 f32 2.5 0
groupshared uint total;

void add(inout uint place, uint amount) { InterlockedAdd(place, amount); }

void note(inout Pair pair, uint value) {
    add(pair.count, 1);
    InterlockedMax(pair.most, value);
}

template <typename T> void addTwice(inout T place) {
    add(place, 1);
    InterlockedAdd(place, 1);
}

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
    if (index == 0) total = 0;
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    note(pairs[0], index);
    addTwice(pairs[1].count);
    add(total, index);
    InterlockedAdd(wide[0].sum, 0x100000000ull);
    InterlockedMin(wide[0].least, -int(index));
    AllMemoryBarrierWithGroupSync();
    if (index == 0) {
        pairs[1].most = total;
        InterlockedExchange(wide[0].swapped, 2.5, wide[0].before);
    }
}
