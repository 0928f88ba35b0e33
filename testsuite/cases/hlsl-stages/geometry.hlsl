//@ option stage geom
//@ snapshot spvasm
struct Vertex {
    float4 position : SV_Position;
    float cull : SV_CullDistance;
};

struct Count {
    uint value : COUNT;
};

void emit(inout PointStream<Vertex> stream, Vertex vertex) {
    stream.Append(vertex);
    stream.RestartStrip();
}

[maxvertexcount(2)]
[instance(4)]
void main(
    line Vertex ends[2],
    uint instance : SV_GSInstanceID,
    inout PointStream<Vertex> points,
    inout PointStream<Count> counts)
{
    emit(points, ends[1]);
    counts.Append((Count)instance);
}
