#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#include "twice.h"

struct Pair { int first; vec2 rest[2]; };

int shadow;

void swap(inout int a, inout int b) { int old = a; a = b; b = old; }
void split(float x, out int whole, out float rest) { whole = int(x); rest = x - float(whole); }
void scale(inout vec2 v) { v *= vec2(10.0, 100.0); }
int spoil(int values[3]) { values[0] = 9; return values[0] + values[1]; }
Pair shifted(Pair pair) { pair.rest[1].y += float(pair.first++); return pair; }
int peek(inout int x) { x = 5; return shadow; }
void leaveEarly(out int x, bool early) { x = 1; if (early) return; x = 2; }

void test(uint u, int i, float f) {
    int values[3] = int[](i, 2, 3);
    swap(values[0], values[2 * i]);
    put(ivec3(values[0], values[1], values[2]));    //= i32 3 2 1
    put(spoil(values) + 100 * values[0]);           //= 311

    // The place of an argument is worked out once, before the call.
    int next = 0;
    swap(values[next++], values[next++]);
    put(ivec3(values[0], values[1], next));         //= 2 3 2
    swap(next, values[next]);
    put(ivec2(next, values[2]));                    //= 1 2

    // An argument is a copy until the function returns.
    shadow = i;
    put(peek(shadow));                              //= 1
    put(shadow);                                    //= 5
    leaveEarly(next, i > 0);
    put(next);                                      //= 1

    vec4 v = vec4(1.0, 2.0, 3.0, 4.0) * f;
    scale(v.wy);
    put(v);                                         //= f32 1 200 3 40
    split(2.75 * f, v.x, v[i]);
    put(v.xy);                                      //= 2 0.75

    Pair pair = Pair(7 * i, vec2[](vec2(0.0), vec2(1.0, 2.0)));
    Pair other = shifted(pair);
    scale(pair.rest[i]);
    put(vec4(pair.rest[1], other.rest[1]));         //= 10 200 1 9
    put(bvec2(pair == other, shifted(pair).first == 8));    //= u32 0 1
}
