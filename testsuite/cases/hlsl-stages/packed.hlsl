//@ option stage vert
//@ option pack-signatures
//@ snapshot spvasm
struct Output {
    float a : A;
    float2 b[2] : B;
    float2x2 c : C;
    float3 d : D;
    float e : E;
};

Output main() {
    Output output = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
    return output;
}
