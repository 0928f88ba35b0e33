#version 450

struct Pair { int first; float second; };
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) writeonly buffer Sink { int sunk; };

void main() {
    int i = 1.5;                            //~ error type-mismatch
    uint wide = 4294967296;                 //~ error invalid-literal
    float bare = 1f;                        //~ error invalid-literal
    double precise_ = 0.5lF;
    i = 1l;                                 //~ error needs-extension
    vec3 v = vec3(1.0, 2.0);                //~ error invalid-constructor
    v = vec3(v, 1.0);                       //~ error invalid-constructor
    mat2 m = mat2(mat3(1.0), 1.0);          //~ error invalid-constructor
    v = v * m;                              //~ error invalid-operands
    v.xx = vec2(1.0);                       //~ error not-assignable
    v.xg;                                   //~ error no-such-member
    v[3];                                   //~ error index-out-of-range
    v[1.0];                                 //~ error type-mismatch
    v % 2.0;                                //~ error invalid-operands
    1 << ivec2(1);                          //~ error invalid-operands
    !bvec2(true);                           //~ error invalid-operands
    true ? v : 1.0;                         //~ error invalid-operands
    (true ? i : i) = 1;                     //~ error not-assignable
    picture = picture;                      //~ error not-assignable
    sampler2D copy;                         //~ error invalid-type
    i = sunk;                               //~ error not-readable
    Pair pair = { 1, 2.0, 3 };              //~ error invalid-constructor
    pair = Pair(1);                         //~ error invalid-constructor
    pair.third;                             //~ error no-such-member
    int lengths[(1, 2)];                    //~ error not-constant
    int half;                               //~ error reserved-name
    int gl_mine;                            //~ error reserved-name
    int sampler;                            //~ error reserved-name
    int i;                                  //~ error redefinition
    if (i) {}                               //~ error type-mismatch
    discard;                                //~ error wrong-stage
    missing + missing;                      //~ error undeclared-name
}
