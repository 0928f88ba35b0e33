//@ option stage mesh
//@ option invert-y
#include "payload.hlsli"
struct Vertex {
    float4 position : SV_Position;
    float2 value : A;
};
struct Face {
    uint id : SV_PrimitiveID;
    int2 tag : B;
};

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint thread : SV_GroupIndex, uint3 group : SV_GroupID, in payload Payload data,
          out vertices Vertex corners[3], out indices uint3 triangles[2], out primitives Face faces[2]) {
    SetMeshOutputCounts(3, 2 * group.y);
    if (group.y == 0) return;
    corners[thread].position = float4(thread == 1 ? 3 : -1, 0, 0, 1);
    corners[thread].position.y = thread == 2 ? -3 : 1;
    corners[thread].value = float2(data.values[thread], thread == 2);
    if (thread == 2) return;
    triangles[thread] = thread == data.empty ? 0 : uint3(0, 2, 1);
    Face face = { 40 + thread, -5, thread };
    faces[thread] = face;
}
