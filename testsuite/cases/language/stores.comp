#version 460
// Stores convert from the layout of a local value, and leave padding and other components alone.

struct Item { bool flag; vec2 position; float list[2]; };

layout(binding = 0, std140) buffer Output {
    Item item;                          //= u32 1 0xcdcdcdcd f32 2 3  4 _ _ _  5 _ _ _
    layout(row_major) mat2 turned;      //= 1 3 _ _  2 9 _ _
    vec4 partial;                       //= 7 0xcdcdcdcd 6 0xcdcdcdcd
};

void main() {
    item = Item(true, vec2(2, 3), float[](4, 5));
    turned = mat2(1, 2, 3, 4);
    turned[gl_NumWorkGroups.x].y = 9;
    partial.zx = vec2(6, 7);
}
