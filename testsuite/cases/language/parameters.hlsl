//@ repeats 2
#include "twice.h"

struct Counter {
    int count;
    int2 history[2];

    int advance(int step = 1) { history[count & 1].y = step; return count += step; }
};

static int shadow;

template <typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }
void split(float x, out int whole, out float rest) { whole = (int)x; rest = x - whole; }
void scale(inout float2 v) { v *= float2(10, 100); }
int spoil(int values[3]) { values[0] = 9; return values[0] + values[1]; }
void setIf(bool wanted, out int2 v) { if (wanted) v.y = 8; }
int peek(inout int x) { x = 5; return shadow; }
void putThrough(RWStructuredBuffer<uint> target, uint x) { target[cursor++] = x; }

void test(uint u, int i, float f) {
    int values[3] = { i, 2, 3 };
    swap(values[0], values[2 * i]);
    put(int3(values[0], values[1], values[2]));     //= i32 3 2 1
    put(spoil(values) + 100 * values[0]);           //= 311

    // An argument is a copy until the function returns.
    shadow = i;
    put(peek(shadow));                              //= 1
    put(shadow);                                    //= 5

    int2 kept = int2(6, 7);
    setIf(i > 0, kept);
    put(kept);                                      //= 6 8

    float4 v = float4(1, 2, 3, 4) * f;
    scale(v.wy);
    put(v);                                         //= f32 1 200 3 40
    float whole;
    split(2.75 * f, whole, v.z);
    put(float2(whole, v.z));                        //= 2 0.75

    Counter counter = (Counter)0;
    counter.advance();
    Counter copy = counter;
    put(counter.advance(4 * i));                    //= i32 5
    swap(counter, copy);
    put(int4(counter.count, counter.history[1].y, copy.count, copy.history[1].y));  //= 1 0 5 4

    RWStructuredBuffer<uint> alias = results;
    putThrough(alias, 6 * u);                       //= u32 6
}
