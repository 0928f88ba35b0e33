//@ option layout dx
//@ validate --scalar-block-layout
//@ uniform 1: f32 1 2 _ _ 3 4 5 _ 6 7 _ _ 8 9 _ _ 10 11 _ _ 12 13 14 _
RWStructuredBuffer<float> results : register(u0);

// Each scalar lies in the last row of the matrices before it.
cbuffer Packed : register(b1) {
    row_major float2x2 turn;
    float afterOne;
    row_major float2x2 turns[2];
    float afterTwo;
};

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    float2 turned = mul(turn, float2(1, 10));
    results[0] = turned.x;                          //= f32 21
    results[1] = turned.y;                          //= 43
    results[2] = afterOne;                          //= 5
    results[3] = turns[zero + 1][1][zero];          //= 12
    results[4] = afterTwo;                          //= 14
}
