string title = "allowed";
groupshared Texture2D picture;                      //~ error invalid-type
groupshared string names[2];                        //~ error invalid-type
struct Named { string name; };                      //~ error invalid-type
void greet(string name) {}                          //~ error invalid-type

[numthreads(1, 1, 1)]
void main() {}
