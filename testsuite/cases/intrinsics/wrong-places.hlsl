// These are only errors where an entry point reaches them.
static uint own;

void add(inout uint place) {
    InterlockedAdd(place, 1);               //~ error invalid-argument
}

void unused() {
    IgnoreHit();
    abort();
}

[numthreads(1, 1, 1)]
void main() {
    add(own);
    clip(own);                              //~ error wrong-stage
    own = DispatchRaysIndex().x;            //~ error wrong-stage
    own = ddx(own);                         //~ error invalid-entry-point
    own = GetRenderTargetSampleCount();     //~ error unsupported
}
