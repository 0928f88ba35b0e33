// Which declaration a name means. Each overload gives a number of its own.

namespace scalars { int pick(float x) { return 1; } }
namespace pairs { int pick(float2 x) { return 2; } }
namespace triples { int pick(float3 x) { return 3; } }
int pick(float4 x) { return 4; }
using namespace scalars;
using namespace pairs;
using triples::pick;

namespace shapes {
    struct Disc { int radius; };
    int area(Disc disc) { return 3 * disc.radius * disc.radius; }
    int max(Disc a, Disc b) { return 7; }
}
struct Ring : shapes::Disc {};

namespace hiding {
    int pick(int x) { return 5; }
    int nearest() { return pick(1.5); }
}

struct Base {
    int get(int x) { return 1; }
    int get(int2 x) { return 2; }
};
struct Derived : Base {
    using Base::get;
    int get(int2 x) { return 20; }
};

struct Nested {
    int first;
    struct { int second; struct { int third; }; };
    int sum() { return first + second + third; }
};

template <typename T> struct Box {
    T value;
    template <typename U> U plus(U more);
};
template <typename T> template <typename U> U Box<T>::plus(U more) { return value + more; }
template struct Box<int>;

template <typename T> int rank(T x);
template <typename T> int rank(Box<T> x);
template <typename T> int rank(Box<T> x) { return 2; }
template <typename T> int rank(T x) { return 1; }
template int rank<float>(float);

template <typename A, typename B> struct Match { static const int value = 0; };
template <typename A> struct Match<A, A> { static const int value = 1; };
template <typename A> struct Match<Box<A>, Box<A> > { static const int value = 2; };

namespace both { using namespace scalars; using namespace pairs; }

template <typename T> struct Late;
typedef Late<int> LateInt;
template <typename T> struct Late {
    T value;
    T tripled() { return times<3>(); }
    template <int N> T times() { return N * value; }
};
struct Counter { int times; };

namespace vk { static const uint scope = SubgroupScope; }
using namespace vk;

GlobalRootSignature signature = { "UAV(u0)" };
RaytracingPipelineConfig1 config = { 1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES };
BlendState blending { BlendEnable[0] = TRUE; };

RWStructuredBuffer<int> results : register(u0);
//@ expect 0: i32 1 2 3 4 5 12 12 7 1 20 11 9 1 2 2 6 3 1 7 1 0 2 15 1

[numthreads(1, 1, 1)]
void main() {
    float4 v = 0;
    results[0] = pick(v.x);
    results[1] = pick(v.xy);
    results[2] = pick(v.xyz);
    results[3] = pick(v);
    results[4] = hiding::nearest();

    Ring ring = { 2 };
    shapes::Disc disc = ring;
    results[5] = area(disc);
    results[6] = area(ring);
    results[7] = max(disc, disc);

    Derived derived;
    results[8] = derived.get(1);
    results[9] = derived.get(int2(1, 1));

    Nested nested = { 1, 2, 3 };
    nested.third += 5;
    results[10] = nested.sum();

    Box<int> box = { 4 };
    results[11] = box.plus(5);
    results[12] = rank(1);
    results[13] = rank(box);
    results[14] = Match<Box<int>, Box<int> >::value;

    const int count = 2;
    enum { Step = 4 };
    struct Local { int items[count]; int size() { return count + Step; } } local;
    results[15] = local.size();

    results[16] = scope;
    results[17] = DeviceScope;

    int untouched = 0;
    __decltype(untouched++ + 0.5f) real = 3.5;
    results[18] = (__decltype(untouched))(real * 2);
    results[19] = Match<__decltype(v.xy), float2>::value;
    results[20] = untouched;

    results[21] = both::pick(v.xy);
    LateInt late = { 5 };
    results[22] = late.tripled();
    Counter counter = { 1 };
    results[23] = counter.times < late.times<2>();
}
