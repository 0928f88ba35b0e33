RaytracingAccelerationStructure scene : register(t0);

struct Payload { float3 colour; };
struct Sphere { float radius; };

void reject(inout Payload payload) {
    payload.colour = 0;
    IgnoreHit();
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    if (attributes.barycentrics.x > 0.5) reject(payload);
    if (HitKind() == HIT_KIND_TRIANGLE_BACK_FACE) AcceptHitAndEndSearch();
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectToWorld3x4()[0].w };
    ReportHit(RayTMin(), PrimitiveIndex(), sphere);
}

[shader("closesthit")]
void bounce(inout Payload payload, Sphere sphere) {
    RayDesc ray = { WorldRayOrigin(), RayTCurrent(), WorldRayDirection(), sphere.radius };
    TraceRay(scene, RayFlags(), 0xff, 0, 1, 0, ray, payload);
    CallShader(InstanceID(), payload);
}
