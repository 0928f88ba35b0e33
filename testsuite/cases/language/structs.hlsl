//@ repeats 2
#include "twice.h"

namespace shapes {
    enum class Kind : uint { Point = 2, Line, Mesh = Line * 4 };
    enum { HIDDEN = 1, SOLID = HIDDEN << 2 };

    struct Base {
        int id;
        int twice() { return 2 * id; }
        void rename(int to) { id = to; }
    };

    struct Box : Base {
        float2 size;
        static int made;

        static Box make(int id);
        int twice() { return Base::twice() + 1; }
        Box operator+(Box other) { Box sum = this; sum.size += other.size; return sum; }
        float operator[](int axis) { return size[axis]; }
        int operator()(int scale) { return id * scale; }
    };

    int Box::made = 40;
    Box Box::make(int id) { Box box = { id, 1, 2 }; ++made; return box; }
}

struct Packed {
    uint low : 4;
    uint high : 12;
    int offset : 5;
    float weight;
};

struct Gaps { uint : 3; uint middle : 4; uint : 1; uint last : 2; };
RWStructuredBuffer<Gaps> asGaps : register(u0);

int ticket(int first) {
    static int next = first;
    return next++;
}

void test(uint u, int i, float f) {
    using namespace shapes;
    put(uint3((uint)Kind::Line, (uint)Kind::Mesh, SOLID | HIDDEN));     //= u32 3 12 5

    int before = Box::made;
    Box box = Box::make(3 * i) + Box::make(9);
    put(Box::made - before);                        //= i32 2
    box.rename(box.id + 1);
    put(int3(box.twice(), ((Base)box).twice(), box(10)));   //= 9 8 40
    put(box[i]);                                    //= f32 4

    Packed packed = { 3 * u, 4095, -3, 0.5 };
    packed.low += 14;
    packed.offset -= i;
    put(int3(packed.low, packed.high, packed.offset));      //= i32 1 4095 -4

    Gaps gaps = { 0, 9 * u, 0, 2 };
    asGaps[cursor++] = gaps;                        //= u32 0x248

    // Braces mean nothing: the scalars are dealt out in order.
    float2 pair = float2(f, 2);
    struct { int a; float3 b; bool c; } mixed = { pair, { 3, pair } };
    put(float4(mixed.a, mixed.b));                  //= f32 1 2 3 1
    put(mixed.c);                                   //= u32 1
    float2 pairs[] = { 1, pair, pair.yx, 6 };
    put(pairs[2 * i]);                              //= f32 1 6
    put((int3)box);                                 //= i32 4 2 4
    Box filled = (Box)(7 * i);
    put(filled.size);                               //= f32 7 7

    int first = ticket(5 * i);
    put(ticket(100) - first);                       //= i32 1
}
