// An attribute that doesn't fit is reported where it stands.

[[vk::push_constant]]                       //~ error invalid-type
float loose;
[[vk::constant_id(0)]]                      //~ error invalid-attribute
const float2 pair = 1;
[[vk::location(0)]]                         //~ error invalid-attribute
static float own;
[[vk::input_attachment_index(0)]]
SubpassInput<float2x2> square;              //~ error invalid-type

[numthreads(1, 1, 1)]
void main() {}
