#version 460
#define FOUR(Whole, Part) struct Whole { Part a, b, c, d; };
FOUR(S1, int) FOUR(S2, S1) FOUR(S3, S2) FOUR(S4, S3) FOUR(S5, S4) FOUR(S6, S5) FOUR(S7, S6)
struct Largest { S7 a, b, c, d; };
struct TooLarge { Largest a; int b; };              //~ error limit-exceeded
struct Outer { TooLarge a; };

void main() {
    int a[1000][1000], b[1000][1000];
    bool same = a == b;                             //~ error limit-exceeded
}
