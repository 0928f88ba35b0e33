//@ snapshot bindings
//@ option reflect
//@ option preserve-bindings
AppendStructuredBuffer<float2> sink;
Texture2DMS<float2, 4> samples;
cbuffer Constants { int2 at; };

[numthreads(1, 1, 1)]
void main() {
    sink.Append(samples[at]);
}
