//@ option stage vert
float2 main(uint id : SV_VertexID) : A { return float2(id + 1, 10 * (id + 1)); }
