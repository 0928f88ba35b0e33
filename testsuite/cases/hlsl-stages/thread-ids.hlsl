//@ groups 2 1 1
//@ constant 0: i32 2
RWStructuredBuffer<int> results : register(u0);
[[vk::constant_id(0)]] const int width = 1;

struct Ids {
    int2 local : SV_GroupThreadID;
    uint group : SV_GroupID;
};

[numthreads(width, 2, 1)]
void main(Ids ids, uint index : SV_GroupIndex, uint1 global : SV_DispatchThreadID) {
    ids.local.y *= 10;
    results[4 * ids.group + index] = 100 * global.x + ids.local.x + ids.local.y;
    //= i32 0 101 10 111 200 301 210 311
}
