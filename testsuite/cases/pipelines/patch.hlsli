struct Point {
    float2 value : A;
};
struct Constants {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float2 sums : B;
};
struct Corner {
    float4 position : SV_Position;
    float4 values : A;
    float2 at : B;
};
