// Inputs are found through structs, calls and swizzles.
//@ option stage frag
//@ snapshot ir
struct Pixel {
    float3 colour : COLOR;
    nointerpolation float2 corner : CORNER;
    float2x2 basis : BASIS;
};

float edge(float2 corner) {
    return GetAttributeAtVertex(corner.y, 2) - corner.y;
}

float4 main(Pixel pixel) : SV_Target {
    clip(pixel.colour.xy);
    float2 centre = EvaluateAttributeCentroid(pixel.colour.zx);
    float shifted = EvaluateAttributeSnapped(pixel.colour, int2(4, -8)).y;
    return float4(centre + EvaluateAttributeAtSample(pixel.basis, 1)[1], shifted, edge(pixel.corner));
}
