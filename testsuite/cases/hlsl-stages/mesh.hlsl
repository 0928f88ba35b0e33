//@ option stage mesh
//@ option invert-y
//@ snapshot spvasm
// Threads share the outputs, so each write stores only what it names, and nothing is read back.
struct Vertex {
    float4 position : SV_Position;
    float2 clip : SV_ClipDistance;
    bool2 flags : FLAGS;
};

struct Primitive {
    uint isCulled : SV_CullPrimitive;
    int layer : SV_RenderTargetArrayIndex;
};

struct Payload {
    float heights[64];
};

void lift(out vertices Vertex all[64], uint index, float height) {
    all[index].position.y = height;
}

void fill(out Primitive primitive, uint index) {
    primitive.isCulled = index;
    primitive.layer = 3;
}

[numthreads(64, 1, 1)]
[outputtopology("line")]
void main(
    uint thread : SV_GroupIndex,
    in payload Payload data,
    out vertices Vertex corners[64],
    out indices uint2 lines[32],
    out primitives Primitive faces[32])
{
    SetMeshOutputCounts(64, 32);
    lift(corners, thread, data.heights[thread]);
    corners[thread].clip[thread & 1] = 5;
    corners[thread + 1].flags.y = true;
    lines[thread / 2] = uint2(0, 1);
    fill(faces[thread / 2], thread);
}
