// Compares wave operations with plain loops over the lanes, in either language.
//
// Any lane can compute what another one holds, and whether it takes part. All lanes take part in
// the first of four workgroups, and ever fewer in the others. Each comparison has one counter of
// the invocations that agree, which must come to 256.

#ifdef __HLSL_VERSION
#define PRIVATE static
#define AS(T, x) ((T)(x))
#define SAME(a, b) all((a) == (b))
#define ATOMIC_ADD InterlockedAdd
#define uvec4 uint4
#define ivec2 int2
#define vec3 float3
RWStructuredBuffer<uint> agreed : register(u0);
#else
#define PRIVATE
#define AS(T, x) T(x)
#define SAME(a, b) ((a) == (b))
#define ATOMIC_ADD atomicAdd
layout(binding = 0) buffer Agreed { uint agreed[]; };
#endif

PRIVATE uint lane, lanes, group, wave, counter;

uint noise(uint j, uint salt) {
    uint x = (j + 131u * wave + 17011u * group + 1u) * 2654435761u + salt * 40503u;
    x = (x ^ (x >> 15)) * 2246822519u;
    return x ^ (x >> 13);
}

bool takesPart(uint j) { return j < lanes && noise(j, 0u) % 4u >= group; }

uint uintAt(uint j) { return noise(j, 1u) | 1u; }
int intAt(uint j) { return int(noise(j, 2u) | 1u); }
bool boolAt(uint j) { return noise(j, 3u) % 3u == 0u; }
bool mostlyAt(uint j) { return noise(j, 4u) % 8u != 0u; }
// Sums and products of these are exact in any order.
float floatAt(uint j) { return float(1u << (noise(j, 5u) % 3u)) * (boolAt(j) ? -0.5 : 0.5); }
ivec2 ivec2At(uint j) { return ivec2(intAt(j), intAt(j + 200u)); }
vec3 vec3At(uint j) { return vec3(floatAt(j), floatAt(j + 200u), floatAt(j + 400u)); }
uvec4 uvec4At(uint j) { return uvec4(uintAt(j), j, noise(j, 6u), noise(j, 7u)); }

uint firstLane() {
    uint j = 0u;
    while (j < lanes && !takesPart(j)) ++j;
    return j;
}

uvec4 bitOf(uint j) {
    uvec4 mask = uvec4(0u, 0u, 0u, 0u);
    mask[j / 32u] = 1u << (j % 32u);
    return mask;
}

void tally(bool same) {
    ATOMIC_ADD(agreed[counter], same ? 1u : 0u);
    ++counter;
}

#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))
#define BOTH(a, b) ((a) && (b))
#define EITHER(a, b) ((a) || (b))
#define DIFFER(a, b) ((a) != (b))

// CALL gives WANTED wherever DEFINED holds.
#define GIVES_IF(T, CALL, WANTED, DEFINED) { \
    T got = AS(T, 0), want = AS(T, 0); \
    if (takesPart(lane)) got = CALL; \
    if (takesPart(lane)) want = WANTED; \
    tally(!(DEFINED) || SAME(got, want)); \
}

#define GIVES(T, CALL, WANTED) GIVES_IF(T, CALL, WANTED, true)

// CALL gives what the lane SOURCE holds, if that lane takes part.
#define READS(T, CALL, AT, SOURCE) GIVES_IF(T, CALL, AT(SOURCE), takesPart(SOURCE))

// CALL combines VALUE over each lane `j` that takes part and meets the condition AMONG.
#define FOLDS(T, CALL, VALUE, OP, IDENTITY, AMONG) { \
    T folded = AS(T, IDENTITY); \
    for (uint j = 0u; j < lanes; ++j) \
        if (takesPart(j) && (AMONG)) folded = OP(folded, VALUE); \
    GIVES(T, CALL, folded) \
}

void compare();

#ifdef __HLSL_VERSION
#define INFINITY asfloat(0x7f800000u)

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex, uint3 id : SV_GroupID) {
    lane = WaveGetLaneIndex();
    lanes = WaveGetLaneCount();
    wave = WaveReadLaneFirst(index);
    group = id.x;
    counter = 0u;
    compare();
}
#else
#define INFINITY uintBitsToFloat(0x7f800000u)

layout(local_size_x = 64) in;

void main() {
    lane = gl_SubgroupInvocationID;
    lanes = gl_SubgroupSize;
    wave = gl_SubgroupID;
    group = gl_WorkGroupID.x;
    counter = 0u;
    compare();
}
#endif
