#version 460
// Has the same interface as `inputs.hlsl`. Each is drawn with the other language's fragment shader.
layout(location = 0) in vec4 position;
layout(location = 1) in mat2x3 turn;
layout(location = 3) in float value;
layout(location = 4) in ivec2 codes;
layout(binding = 1) uniform Frame {
    mat3x2 columns;
    layout(row_major) mat3x2 rows;
    layout(row_major) mat2 square;
};
layout(location = 0) out Varyings {
    float corrected;
    noperspective float straight;
    flat mat2x3 turn;
    flat vec2 products[3];
    flat ivec4 ids;
    centroid float inside;
} varyings;

void main() {
    gl_Position = position;
    varyings.corrected = varyings.straight = varyings.inside = value;
    varyings.turn = turn;
    varyings.products = vec2[](columns * turn[0], rows * turn[0], vec2(1, 10) * square);
    varyings.ids = ivec4(gl_VertexIndex, gl_InstanceIndex, codes.x, gl_BaseVertex + gl_BaseInstance);
}
