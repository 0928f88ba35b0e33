//@ snapshot ir
RaytracingAccelerationStructure scene : register(t1);
RWStructuredBuffer<float3> results : register(u0);

typedef RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> Query;

template <uint flags> void finish(RayQuery<flags> query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
        else if (query.CandidateProceduralPrimitiveNonOpaque()) query.Abort();
    }
}

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { results[0], 0.5, results[1], 100 };
    Query query = Query();
    Query same = query;
    same.TraceRayInline(scene, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES, 0xff, ray);
    finish(query);
    COMMITTED_STATUS status = query.CommittedStatus();
    if (status == COMMITTED_TRIANGLE_HIT)
        results[query.CommittedInstanceID()] = mul(query.CommittedObjectToWorld3x4(), float4(ray.Origin, 1));
}
