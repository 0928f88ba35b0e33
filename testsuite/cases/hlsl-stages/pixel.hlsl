//@ option stage frag
//@ option dx-position-w
//@ snapshot spvasm
struct Pair {
    float first;
    int second;
};

struct Output {
    float4 normal : SV_Target2;
    float depth : SV_DepthLessEqual;
    uint coverage : SV_Coverage;
};

Output main(
    float4 position : SV_Position,
    centroid Pair pair : PAIR,
    bool isLit : LIT,
    uint isFront : SV_IsFrontFace,
    uint coverage : SV_Coverage,
    uint unreadSample : SV_SampleIndex,
    float unread : UNREAD,
    noperspective float2 weights : SV_Barycentrics,
    out float2 color : SV_Target)
{
    color = isLit ? weights : pair.first;
    Output output = {position, pair.second, coverage & isFront};
    return output;
}
