//@ groups 4 1 1
//@ storage 0: u32 10*0
//@ expect 0: u32 10*256
//@ option maximal-reconvergence
#include "compare.h"

#define COUNT() WaveActiveCountBits(true)
#define FIRST WaveReadLaneFirst
#include "divergence.h"
