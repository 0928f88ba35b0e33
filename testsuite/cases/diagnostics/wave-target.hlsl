//@ option target vulkan1.0
//@ snapshot messages
RWStructuredBuffer<uint> data;

// Headers are full of these, and they cost nothing unless they are called.
uint unused() { return WaveActiveSum(1u); }

[numthreads(8, 1, 1)]
void main() {
    data[0] = WaveGetLaneIndex();           //~ error needs-target
}
