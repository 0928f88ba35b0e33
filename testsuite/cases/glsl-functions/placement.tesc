#version 460
layout(vertices = 3) out;

void wait() { barrier(); }                  //~ error invalid-statement

void main() {
    barrier();
    { barrier(); }
    if (gl_InvocationID == 0) barrier();    //~ error invalid-statement
    if (gl_InvocationID == 1) return;
    barrier();                              //~ error invalid-statement
}
