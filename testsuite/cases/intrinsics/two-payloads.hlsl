//@ option stage task
struct Payload { uint count; };
groupshared Payload first, second;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
    if (group == 0) DispatchMesh(1, 1, 1, first);
    else DispatchMesh(1, 1, 1, second);     //~ error invalid-interface
}
