#version 450

layout(binding = 0, rgba8) uniform coherent image2D canvas;
layout(binding = 1) uniform texture2D picture;
layout(binding = 2) uniform sampler filtering;

void again(int depth);
void once() { again(1); }                   //~ error recursion
void again(int depth) { once(); }

int result(int a);
float result(int a);                        //~ error invalid-function
void mode(int a);
void mode(out int a);                       //~ error invalid-function
void twice() {}
void twice() {}                             //~ error redefinition
int silent() {}                             //~ error invalid-function
void open(int values[]) {}                  //~ error invalid-type
void fixes(const out int a) {}              //~ error invalid-qualifier
const int constant() { return 1; }          //~ error invalid-qualifier

void either(uint a) {}
void either(float a) {}
void plain(image2D image) {}
void other(layout(r32f) coherent image2D image) {}
void samples(sampler2D combined) {}

void main() {
    either(1);                              //~ error ambiguous-call
    either(true);                           //~ error no-matching-overload
    plain(canvas);                          //~ error invalid-argument
    other(canvas);                          //~ error invalid-argument
    samples(sampler2D(picture, filtering)); //~ error invalid-argument
};                                          //~ error needs-extension
