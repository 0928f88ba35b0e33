// Calls `test` twice, in either language, with arguments that are all one. The optimiser knows
// them in the first call, and only the device does in the second. `put` appends to buffer 0.

#ifdef __HLSL_VERSION
RWStructuredBuffer<uint> results : register(u0);
static uint cursor = 0u;
#define BITS asuint
#define VECTORS(T, GLSL) PUT_VECTORS(T##2, T##3, T##4)
#else
layout(binding = 0) buffer Results { uint results[]; };
uint cursor = 0u;
#define BITS floatBitsToUint
#define VECTORS(HLSL, T) PUT_VECTORS(T##2, T##3, T##4)
#endif

void put(uint x) { results[cursor++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(BITS(x)); }

#define PUT_VECTORS(T2, T3, T4) \
    void put(T2 v) { put(v.x); put(v.y); } \
    void put(T3 v) { put(v.xy); put(v.z); } \
    void put(T4 v) { put(v.xy); put(v.zw); }

VECTORS(uint, uvec)
VECTORS(int, ivec)
VECTORS(bool, bvec)
VECTORS(float, vec)

void test(uint u, int i, float f);

void testTwice(uint one) {
    test(1u, 1, 1.0);
    test(one, int(one), float(one));
}

#ifdef __HLSL_VERSION
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) { testTwice(group.x + 1u); }
#else
layout(local_size_x = 1) in;
void main() { testTwice(gl_NumWorkGroups.x); }
#endif
