//@ option stage vert
//@ option invert-y
//@ option nonzero-base
// Has the same interface as `inputs.vert`. Each is drawn with the other language's fragment shader.
#include "varyings.hlsli"
struct Vertex {
    float4 position : POSITION;
    float2x3 turn : TURN;
    float value : VALUE;
};
cbuffer Frame : register(b1) {
    float2x3 columns;
    row_major float2x3 rows;
    row_major float2x2 square;
};

Varyings main(Vertex vertex, uint id : SV_VertexID, int2 codes : CODES, uint instance : SV_InstanceID) {
    Varyings o = (Varyings)0;
    o.position = vertex.position;
    o.corrected = o.straight = o.inside = vertex.value;
    o.turn = vertex.turn;
    o.products[0] = mul(columns, vertex.turn[0]);
    o.products[1] = mul(rows, vertex.turn[0]);
    o.products[2] = mul(float2(1, 10), square);
    o.ids = int4(id, instance, codes);
    return o;
}
