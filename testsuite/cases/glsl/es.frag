#version 310 es

layout(location = 0) in vec4 color;                             //~ error invalid-qualifier
layout(location = 1) in int count;                              //~ error invalid-interface
layout(location = 0) out mat2 matrix;                           //~ error invalid-interface
layout(location = 2) in Block { vec4 member; };                 //~ error needs-extension
layout(binding = 0) uniform sampler3D volume;                   //~ error invalid-qualifier
layout(binding = 1, rgba8) uniform highp image2D both;          //~ error invalid-qualifier
layout(binding = 2) buffer Open { int values[]; } buffers[];    //~ error invalid-type
vec4 copied = color;                                            //~ error needs-extension

float sin(int a);                                               //~ error invalid-function

void main() {
    float converted = 1;                                        //~ error type-mismatch
    int listed[] = { 1 };                                       //~ error needs-extension
    double wide;                                                //~ error needs-extension
    converted.x;                                                //~ error needs-extension
    gl_FragColor;                                               //~ error undeclared-name
}
