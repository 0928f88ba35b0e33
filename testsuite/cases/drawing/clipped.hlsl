//@ option stage vert
// Covers a target of 4 by 2 pixels, less its last column. The second instance faces the front.
float4 main(uint id : SV_VertexID, uint instance : SV_InstanceID,
            out float side : SV_ClipDistance1, out float2 far : SV_ClipDistance0) : SV_Position {
    float2 corner = select(uint2(1, 2) == id, 3.0, -1.0);
    corner = instance ? corner.yx : corner;
    far = float2(7, 8);
    side = 0.5 - corner.x;
    return float4(corner, 0.5, 1);
}
