struct Varyings {
    float corrected : CORRECTED;
    float4 position : SV_Position;
    noperspective float straight : STRAIGHT;
    nointerpolation float2x3 turn : TURN;
    nointerpolation float2 products[3] : PRODUCTS;
    int4 ids : IDS;
    centroid float inside : INSIDE;
};
