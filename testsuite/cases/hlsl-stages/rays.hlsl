//@ option library
//@ snapshot spvasm
// The payload's write reaches the caller although `IgnoreHit` never returns.
struct Payload {
    float2 weights;
    bool isHit;
};

[shader("anyhit")]
void any_hit(inout Payload result, BuiltInTriangleIntersectionAttributes hit) {
    result.weights = hit.barycentrics;
    IgnoreHit();
}

[shader("miss")]
void miss(inout Payload result : SV_RayPayload) {
    result.isHit = false;
}

[shader("callable")]
void callable(inout Payload data) {
    data.weights.x = 1;
}

[shader("pixel")]
uint pixel(uint primitive : SV_PrimitiveID) : SV_Target {
    return primitive;
}

[shader("raygeneration")]
void generate() {}
