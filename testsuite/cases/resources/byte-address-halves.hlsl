// Neighbours write the two halves of one word.
//@ option 16-bit-types
RWByteAddressBuffer results;

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
    results.Store<uint16_t>(2 * i, i);  //= u16 32*{i}
}
