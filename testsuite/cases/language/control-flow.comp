#version 460
//@ repeats 2
#extension GL_GOOGLE_include_directive : require
#include "twice.h"

uint classify(int n) {
    uint trace = 0u;
    switch (n) {
    case -1: trace += 1u;
    case 0:
    case 1: trace += 10u; break;
    default: trace += 100u;
    case 7: trace += 1000u; if (n != 7) return 5u; break;
    case 8: trace = 2u;
    }
    return trace;
}

int findProduct(int product) {
    for (int a = 2; a < 10; ++a)
        for (int b = a; ; ++b) {
            if (a * b > product) break;
            if (a * b == product) return 10 * a + b;
        }
    return -1;
}

bool note(inout uint log, uint digit, bool result) {
    log = 10u * log + digit;
    return result;
}

void test(uint u, int i, float f) {
    put(classify(-i));              //= u32 11
    put(classify(i));               //= 10
    put(classify(3 * i));           //= 5
    put(classify(7 * i));           //= 1000
    put(classify(8 * i));           //= 2
    put(findProduct(35 * i));       //= i32 57
    put(findProduct(13 * i));       //= -1

    // In a switch, `continue` belongs to the loop and `break` doesn't.
    uint trace = 0u;
    for (uint n = 0u; n < 4u * u; ++n) {
        switch (n) {
        case 1u: continue;
        case 2u: break;
        default: trace = 10u * trace + 9u;
        }
        trace = 10u * trace + n;
    }
    put(trace);                     //= u32 90293

    // In a do loop, `continue` goes to the condition.
    uint runs = 0u, odd = 0u;
    do {
        if (++runs % 2u == 0u) continue;
        odd += runs;
    } while (runs < 6u * u);
    put(odd);                       //= 9
    do runs += 10u; while (u == 0u);
    put(runs);                      //= 16

    // The two variables trade places in each round.
    uint a = u, b = 2u;
    for (int round = 0; round < 3 * i; ++round) { uint old = a; a = b; b = old; }
    put(10u * a + b);               //= 21

    uint steps = 0u;
    for (uint n = 27u * u; n != 1u; n = n % 2u == 0u ? n / 2u : 3u * n + 1u) ++steps;
    put(steps);                     //= 111
    int left = 3 * i;
    while (left-- > 0) {}
    put(left);                      //= i32 -1

    uint log = 0u;
    put(note(log, 1u, i < 0) && note(log, 2u, true) || note(log, 3u, true));    //= u32 1
    put(note(log, 4u, i > 0) ? note(log, 5u, false) : note(log, 6u, true));     //= 0
    put(log);                       //= 1345
}
