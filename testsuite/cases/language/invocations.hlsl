//@ groups 2 1 3

struct Thread {
    uint3 local : SV_GroupThreadID;
    uint index : SV_GroupIndex;
};

RWStructuredBuffer<uint> results : register(u0);

uint digits(uint3 v) { return v.x + 10 * v.y + 100 * v.z; }

[numthreads(2, 3, 1)]
void main(Thread thread, uint3 group : SV_GroupID, int2 global : SV_DispatchThreadID) {
    uint i = thread.index + 6 * (group.x + 2 * group.z);
    results[i] = digits(thread.local);              //= u32 36*{i % 2 + i % 6 / 2 * 10}
    results[36 + i] = digits(uint3(global, 0));     //= 36*{i % 2 + i / 6 % 2 * 2 + i % 6 / 2 * 10}
}
