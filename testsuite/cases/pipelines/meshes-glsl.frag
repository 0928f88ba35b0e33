// The same fragment shader and results, after the stages in GLSL.
//@ after task.task mesh.mesh
//@ compile meshes.frag
//@ target 30 r32f 1x1: f32 0
//@ storage 1: u32 0
//@ tolerance 1e-5
//= f32 7 0.25
//= -5 1 41
//= 1
//@ expect 1: u32 1
