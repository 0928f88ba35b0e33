//@ snapshot spvasm
struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { float4 value; Link next; };
struct Derived : Node { uint extra; };
struct Arguments { Link first; uint64_t raw; };
[[vk::push_constant]] Arguments arguments;

[numthreads(1, 1, 1)]
void main() {
    [[vk::aliased_pointer]] Link node = arguments.first;
    if ((bool)node.Get().next) {
        node = node.Get().next;
    }
    vk::BufferPointer<Derived, 16> derived = vk::BufferPointer<Derived, 16>(arguments.raw);
    node.Get().value.y = vk::static_pointer_cast<Node, 16>(derived).Get().value.x;
    vk::reinterpret_pointer_cast<uint>(node).Get() = vk::RawBufferLoad<bool>(arguments.raw);
    vk::RawBufferStore((uint64_t)node + 32, vk::RawBufferLoad<double>(arguments.raw, 8));
}
