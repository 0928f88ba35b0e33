//@ compile ../../examples/prefix_sum.cs.hlsl
//@ groups 2 1 1
//@ push: u32 100
//@ storage 0: u32 128*{i}
//@ expect 1: u32 64*{i * (i - 1) / 2} 36*{64 * i + i * (i - 1) / 2} 28*0xcdcdcdcd
//@ expect 2: u32 2016 2934
