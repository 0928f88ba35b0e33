//@ option library
struct Unnamed {
    float value;    //~ error invalid-interface
};

struct Bits {
    uint low : 4;    //~ error invalid-interface
};

[shader("vertex")]
void semantics(
    Unnamed unnamed,
    Bits bits : BITS,
    float first : A,
    float second : A,    //~ error invalid-interface
    float unknown : SV_Nothing,    //~ error invalid-interface
    uint misplaced : SV_GroupIndex,    //~ error invalid-interface
    float vertex : SV_VertexID,    //~ error invalid-interface
    [[vk::builtin("Nothing")]] int builtin : B,    //~ error invalid-interface
    [[vk::index(1)]] out float blended : C,    //~ error invalid-interface
    out float3 position : SV_Position,    //~ error invalid-interface
    out int clip : SV_ClipDistance,    //~ error invalid-interface
    triangle float corners[3] : D)    //~ error invalid-interface
{}

[shader("pixel")]
void locations(
    [[vk::location(0)]] float2x2 rows : A,
    [[vk::location(1)]] float overlapping : B,    //~ error invalid-interface
    float without : C,    //~ error invalid-interface
    out float first : SV_Target,
    out float second : SV_Target0)    //~ error invalid-interface
{}

[shader("pixel")]
void pixel(
    centroid int index : A,    //~ error invalid-qualifier
    [[vk::binding(0)]] float bound : B,    //~ error invalid-attribute
    out float color : COLOR,    //~ error invalid-interface
    out float depth : SV_Depth,
    out float again : SV_DepthLessEqual)    //~ error invalid-interface
{}

[shader("geometry")]
[maxvertexcount(1)]
void geometry(
    triangle float corners[2] : A,    //~ error invalid-interface
    inout LineStream<float> lines : A,
    inout PointStream<float> points : B)    //~ error invalid-interface
{
    LineStream<float> copy;    //~ error invalid-type
    lines.Append();    //~ error no-matching-overload
}

[shader("mesh")]
[numthreads(1, 1, 1)]
[outputtopology("triangle")]
void mesh(
    out vertices float4 one : SV_Position,    //~ error invalid-interface
    out indices uint2 pairs[1],    //~ error invalid-interface
    in primitives float faces[1] : A)    //~ error invalid-interface
{}

struct Corner {
    float4 position;
    void reset() { position = 0; }
};

void read_back(out vertices Corner corners[3]) {
    corners[0].position += 1;    //~ error not-readable
    corners[1].reset();    //~ error not-readable
}

[shader("miss")]
void miss(Unnamed notWritten) {}    //~ error invalid-interface
