//@ compile ../../examples/cull.comp.glsl
// The frustum is a cube from -10 to 10. The last instance is outside but reaches into it.
//@ uniform 0: f32 1 0 0 10  -1 0 0 10  0 1 0 10  0 -1 0 10  0 0 1 10  0 0 -1 10
//@ storage 1: f32 20 0 0 1 4*1   0 0 0 1 4*1   0 -12 0 1 4*1   0 0 12 3 4*1
//@ expect 2: u32 1 3 0xcdcdcdcd 0xcdcdcdcd
//@ storage 3: u32 36 0 0 0
//@ expect 3: u32 36 2 0 0
