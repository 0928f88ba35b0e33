//@ option library
[shader("pixel")]
void pixel(
    [[vk::builtin("HelperInvocation")]]     //~ error invalid-interface
    int helper : HELPER,
    [[vk::builtin("BaseVertex")]]           //~ error invalid-interface
    int base : BASE,
    [[vk::index(1)]]                        //~ error invalid-interface
    out float4 unplaced : SV_Target0,
    [[vk::location(0), vk::index(2)]]       //~ error invalid-interface
    out float4 third : SV_Target1
) {}

struct Vertex { float4 position : SV_Position; };

[shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]
void mesh(
    out vertices Vertex grid[3][2],         //~ error invalid-interface
    out indices uint3 triangles[1]
) {}
