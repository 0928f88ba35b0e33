struct Pair { uint a, b; };

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Pair pair = { i, i };
    WaveReadLaneFirst(pair);                //~ error no-matching-overload
    WaveActiveBitAnd(0.5 * i);              //~ error no-matching-overload
    WaveActiveSum(i, i);                    //~ error no-matching-overload
    GetGroupWaveIndex();                    //~ warning needs-extension
}
