//@ option stage tese
#include "patch.hlsli"

[domain("quad")]
Corner main(Constants data, const OutputPatch<Point, 4> patch, float2 uv : SV_DomainLocation) {
    // The pixel is well inside one of the two triangles.
    Corner corner = { uv * float2(4, 8) - 1, 0, 1, data.sums, patch[1].value.y, patch[3].value.y, uv };
    corner.values.x += data.edges[3] + data.inside[1];
    return corner;
}
