// Instructions, built-ins and types that are spelled by number.
RWStructuredBuffer<uint> results : register(u0);
//@ groups 1 1 1

[[vk::ext_builtin_input(24)]] static const uint3 groupCount;

[[vk::ext_instruction(37, "GLSL.std.450")]] float smaller(float a, float b);
[[vk::ext_instruction(61)]] uint load([[vk::ext_reference]] uint place, [[vk::ext_literal]] int access);
template <typename To, typename From> [[vk::ext_instruction(124)]] To bits(From value);

// Nothing calls this, so the module doesn't ask for the extension.
[[vk::ext_capability(5055), vk::ext_extension("SPV_MISSING_clock"), vk::ext_instruction(5056)]]
uint2 clock(uint scope);

typedef vk::SpirvType<21, 4, 4, vk::Literal<vk::integral_constant<uint, 32> >,
                      vk::Literal<vk::integral_constant<bool, true> > > Word;

[numthreads(1, 1, 1)]
void main() {
    results[0] = groupCount.x + 6;                      //= u32 7
    results[1] = load(results[0], 0) + 1;               //= 8
    Word word = bits<Word>(smaller(groupCount.y, 2));
    results[2] = bits<uint>(word);                      //= f32 1
}
