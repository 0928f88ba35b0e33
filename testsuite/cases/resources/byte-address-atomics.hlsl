//@ storage 0: i32 0 5 5 0xff 0 7 1  f32 1.5 0  u32 0  u64 1  i64 3
//= i32 8 -7 5 0 0xff 9 1  f32 2.5 1.5  u32 7  u64 0x800000001  i64 -4
RWByteAddressBuffer words;

void widen(RWByteAddressBuffer buffer) {
    buffer.InterlockedAdd64(40, 0x100000000ull);
    buffer.InterlockedMin64(48, int64_t(-4));
}

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    words.InterlockedAdd(0, 1);
    words.InterlockedMin(4, -int(i));
    words.InterlockedMin(8, ~i);
    words.InterlockedAnd(12, ~(1u << i));
    words.InterlockedOr(16, 1u << i);
    words.InterlockedCompareStore(24, 2, 3);
    widen(words);
    if (i == 0) {
        uint before;
        float earlier;
        words.InterlockedCompareExchange(20, 7, 9, before);
        words.InterlockedExchangeFloat(28, 2.5, earlier);
        words.Store(32, earlier);
        words.Store(36, before);
    }
}
