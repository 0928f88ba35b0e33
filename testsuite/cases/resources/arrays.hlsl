//@ storage 1.0: u32 10
//@ storage 1.1: u32 20
//@ storage 1.2: u32 30
//@ storage 2.0: u32 1
//@ storage 2.1: u32 2
//@ storage 3.0: i32 5
//@ storage 3.1: i32 6
RWStructuredBuffer<uint> results : register(u0);
ByteAddressBuffer three[3] : register(t1);
RWStructuredBuffer<uint> counted[] : register(u2);

uint pick(ByteAddressBuffer from[3], uint i) { return from[NonUniformResourceIndex(i)].Load(0); }
uint forward(ByteAddressBuffer from[3], uint i) { return pick(from, i); }
uint peek(RWStructuredBuffer<uint> from[], uint i) { return from[i][0] * 100 + from[i].IncrementCounter(); }

uint rotated(ByteAddressBuffer from[3], uint i) {
    from[0] = from[2];
    return from[i].Load(0);
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    results[0] = forward(three, zero + 1);  //= u32 20
    results[1] = rotated(three, zero);      //= 30
    ByteAddressBuffer local[2] = { three[1], three[zero] };
    results[2] = local[zero + 1].Load(0);   //= 10
    results[3] = peek(counted, zero + 1);   //= 206
}
