//@ option stage vert
//@ option invert-y
//@ option nonzero-base
//@ snapshot spvasm
// The distances are ordered by index: near is 0, sides are 1 and 2.
struct Base {
    float4 position : SV_Position;
};

struct Output : Base {
    float2 sides : SV_ClipDistance3;
    bool isFirst : FIRST;
    float2x3 basis : BASIS;
    noperspective float fade : FADE;
};

Output main(
    float4 position : POSITION,
    double3 wide : WIDE,
    uniform float2x3 basis : BASIS,
    uint vertex : SV_VertexID,
    int instance : SV_InstanceID,
    inout float2 uv : TEXCOORD,
    out float near : SV_ClipDistance1)
{
    Output output;
    output.position = position;
    output.sides = float2(1, 2);
    output.isFirst = vertex == 0;
    output.basis = basis;
    output.fade = instance;
    near = 0;
    return output;
}
