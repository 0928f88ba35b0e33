struct Huge { float4 values[1 << 28]; int last; };
RWStructuredBuffer<Huge> huge;                      //~ error limit-exceeded

[numthreads(1, 1, 1)]
void main() { huge[0].last = 1; }
