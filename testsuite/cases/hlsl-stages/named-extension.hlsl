//@ option library
//@ option extension SPV_KHR_ray_tracing
// An extension that the source names needn't be on the list of allowed ones.
[[vk::ext_extension("SPV_KHR_ray_tracing_position_fetch")]]
[[vk::ext_capability(5336)]]
[[vk::ext_builtin_input(5335)]]
static const float3 corners[3];

struct Payload {
    float3 corner;
};

[shader("closesthit")]
void main(inout Payload result, BuiltInTriangleIntersectionAttributes hit) {
    result.corner = corners[1];
}
