// Each type picks its own instruction, the bitwise ones take signed operands, and a bool is summed
// as a float.
//@ option target vulkan1.1
//@ snapshot spvasm
struct Totals { double2 d; float2 f; int2 i; uint2 u; };
RWStructuredBuffer<Totals> totals;

[numthreads(32, 1, 1)]
void main() {
    Totals t = totals[0];
    t.d = WaveActiveProduct(WaveActiveMax(t.d));
    t.f = WaveActiveMin(t.f) + WaveActiveSum(t.u.x > 1);
    t.i = WaveActiveBitXor(WaveActiveMin(t.i));
    t.u = WaveActiveMax(t.u) + WaveActiveCountBits(t.u.y > 1);
    totals[0] = t;
}
