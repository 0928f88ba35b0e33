//@ constant 1: i32 -3
//@ constant 2: u32 1
//@ constant 3: f32 0.25

[[vk::constant_id(1)]] const int offset = 100;
[[vk::constant_id(2)]] const bool doubled = false;
[[vk::constant_id(3)]] const float scale = 1.0;
[[vk::constant_id(4)]] const uint untouched = 9;
static const int derived = doubled ? 2 * offset : offset;

RWStructuredBuffer<float> results : register(u0);

[numthreads(1, 1, 1)]
void main() {
    results[0] = derived;               //= f32 -6
    results[1] = scale * offset;        //= -0.75
    results[2] = untouched;             //= 9
}
