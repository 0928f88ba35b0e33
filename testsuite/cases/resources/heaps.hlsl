//@ snapshot bindings
//@ storage 1.0: u32 1 2
//@ storage 1.1: f32 3 4
//@ storage 2.0: i32 0
//@ storage 2.1: i32 9
RWStructuredBuffer<uint> results;

uint second(ByteAddressBuffer buffer) { return buffer.Load(4); }
void unused() { SamplerState takesNoBinding = SamplerDescriptorHeap[0]; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    StructuredBuffer<float> floats = ResourceDescriptorHeap[NonUniformResourceIndex(zero + 1)];
    globallycoherent RWStructuredBuffer<int> counted = ResourceDescriptorHeap[1];
    results[0] = floats[1];                             //= u32 4
    results[1] = second(ResourceDescriptorHeap[zero]);  //= 2
    results[2] = counted.IncrementCounter();            //= 9
}
