//@ option stage tesc
#include "patch.hlsli"

// Sees what every invocation has returned.
Constants constants(InputPatch<Point, 3> before, const OutputPatch<Point, 4> after, uint patch : SV_PrimitiveID) {
    Constants result = { 1, 1, 1, 1, 1, 1, before[2].value.y + patch, 0 };
    for (int i = 0; i < 4; i++) result.sums.y += after[i].value.x;
    return result;
}

[domain("quad")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) {
    Point result = patch[id % 3];
    if (id == 3) return result;
    result.value *= 2;
    return result;
}
