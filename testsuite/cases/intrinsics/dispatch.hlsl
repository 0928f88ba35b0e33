// A payload that comes through a parameter is copied to a variable of its own.
//@ option stage task
//@ snapshot ir
struct Payload { uint count, indices[32]; };
groupshared Payload payload;

void launch(inout Payload visible) {
    DispatchMesh(visible.count, 1, 1, visible);
}

[numthreads(32, 1, 1)]
void main(uint index : SV_GroupIndex) {
    uint slot;
    InterlockedAdd(payload.count, 1, slot);
    payload.indices[slot] = index;
    printf("slot %u", slot);
    launch(payload);
}
