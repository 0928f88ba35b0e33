//@ option library
[shader("compute")]
void no_size() {}    //~ error invalid-entry-point

[shader("compute")]
[numthreads(0, 1, 1)]    //~ error invalid-attribute
[WaveSize(24)]    //~ error invalid-attribute
[earlydepthstencil]    //~ warning invalid-attribute
void sizes() {}

[shader("compute")]
[numthreads(1, 1, 1)]
[WaveSize(16, 32, 64)]    //~ error invalid-attribute
void preferred() {}

[shader("fragment")]    //~ error invalid-attribute
void stage() {}

[shader("pixel")]
[[vk::depth_unchanged]]
float depth() : SV_DepthLessEqual { return 0; }    //~ error invalid-entry-point

[shader("hull")]
[domain("cube")]    //~ error invalid-attribute
[partitioning("pow2")]    //~ error invalid-attribute
[patchconstantfunc("missing")]    //~ error invalid-entry-point
void hull() {}    //~ error invalid-entry-point
