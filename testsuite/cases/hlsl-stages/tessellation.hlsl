//@ option library
//@ snapshot spvasm
// Both stages give A, M and Z locations 0, 1 and 2, in whichever order they declare them.
struct Point {
    float z : Z;
    float a : A;
};

struct Constants {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float middle : M;
};

template <typename T, int N>
float last(OutputPatch<T, N> patch) {
    return patch[patch.Length - 1].a;
}

Constants constants(InputPatch<Point, 4> before, const OutputPatch<Point, 3> after) {
    Constants result = {1, 2, 3, before[3].z, last(after)};
    return result;
}

[shader("hull")]
[domain("tri")]
[partitioning("fractional_even")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
[maxtessfactor(16)]
Point hull(InputPatch<Point, 4> patch, uint id : SV_OutputControlPointID) {
    return patch[id + 1];
}

[shader("domain")]
[domain("tri")]
float4 domain(Constants data, OutputPatch<Point, 3> patch, float2 uv : SV_DomainLocation)
    : SV_Position
{
    return float4(uv, data.middle + data.edges[2], last(patch));
}
