//@ repeats 2
#include "twice.h"

struct Pair { int first, second; };
struct Bits { uint low : 3; int high : 5; };
struct Late { static int doubled; static int base; };

static int ticks;
int tick() { return ++ticks; }

// Initializers run in the order of the definitions.
static int seed = tick() + 6;
int Late::base = seed + 1;
int Late::doubled = 2 * Late::base;

static Pair pairs[2];
groupshared int4 slots;

void setFirst(out Pair pair) { pair.first = 1; }
void setIf(bool wanted, out float x) { if (wanted) x = 1; }
void setY(out int2 v) { v.y = 1; }
void addBoth(inout int a, inout int b) { a += 1; b += 10; }
void addTwice(inout int x) { addBoth(x, x); }

void test(uint u, int i, float f) {
    put(int2(Late::base, Late::doubled));           //= i32 8 16

    // What a function leaves of an `out` argument stays as it was.
    pairs[i] = (Pair)7;
    setFirst(pairs[i]);
    put((int2)pairs[i]);                            //= 1 7
    int converted = 7 * i;
    setIf(i == 0, converted);
    put(converted);                                 //= 7
    slots = 7 * i;
    setY(slots.wx);
    put(slots);                                     //= 1 7 7 7

    // Arguments that overlap are copies, and the last is copied back last.
    addTwice(slots.y);
    put(slots.y);                                   //= 17

    // An assignment gives what the bit field keeps.
    Bits bits = (Bits)0;
    put(int2(bits.low = 13 * u, bits.high = 29 * i));   //= 5 -3
    put(bits.low += 2 * u);                         //= 7
    put(++bits.low);                                //= 0
    put(bits.low--);                                //= 0
    put(bits.low);                                  //= 7
}
