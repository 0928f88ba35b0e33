// Stores convert from the layout of a local value, and leave other components alone.
//@ option layout dx
//@ validate --scalar-block-layout

struct Item {
    bool flag;                          //= u32 1
    float3 position;                    //= f32 2 3 4
    float2x2 turned;                    //= 5 7 6 9
    float list[2];                      //= 10 11
};

RWStructuredBuffer<Item> items : register(u0);
RWStructuredBuffer<float4> partial : register(u1);  //@ expect 1: f32 7 0xcdcdcdcd 6 0xcdcdcdcd
RWByteAddressBuffer bytes : register(u2);           //@ expect 2: u32 0xcdcdcdcd 1 2 f32 0.5 1.5

[numthreads(1, 1, 1)]
void main(uint3 zero : SV_DispatchThreadID) {
    Item item = { 5, 2, 3, 4, 5, 6, 7, 8, 10, 11 };
    items[0] = item;
    items[0].turned[zero.x + 1].y = 9;
    partial[0].zx = float2(6, 7);
    bytes.Store2(4, uint2(1, 2));
    bytes.Store<float2>(12, float2(0.5, 1.5));
}
