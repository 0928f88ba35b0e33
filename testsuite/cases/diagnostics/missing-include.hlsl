//@ snapshot messages
#include "missing.h"                        //~ error include-not-found

[numthreads(1, 1, 1)]
void main() {}
