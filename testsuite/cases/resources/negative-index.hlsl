// Unrolling leaves a negative constant index in code that never runs.
//@ storage 1: i32 0 10 20
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> values : register(t1);

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int i = 0; i < 3; ++i) {
        results[i] = i > values[0] ? values[i - 1] : 7;    //= i32 7 0 10
    }
}
