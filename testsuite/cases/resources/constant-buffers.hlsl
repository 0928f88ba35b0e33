//@ uniform 1: f32 1 _ _ _  _ 2 3 _  4 _ _ _  5 _ _ _
//@ uniform 2: f32 _ _ _ _  6 7 _ _
//@ uniform 3: f32 1 2 _ _  3 4 _ _  u32 5 _ _ _  i32 1 2 _ _  3 4 _ _
//@ storage 4: f32 8 9
//@ push: f32 10 _ 11 12
RWStructuredBuffer<float> results : register(u0);

cbuffer Packed : register(b1) {
    float list[2] : packoffset(c2);
    float first : packoffset(c0);
    float2 pair : packoffset(c1.y);
};

float later;
float placed : register(c1);

struct Scene { row_major float2x2 rows; bool flag; int2x2 columns; float sum() { return rows[0][1] + 1; } };
ConstantBuffer<Scene> scene : register(b3);

tbuffer Tight { float tight[2]; };

struct Push { float a; [[vk::offset(8)]] float b[2]; };
[[vk::push_constant]] ConstantBuffer<Push> push;

float corner(Scene copy) { return copy.rows[1][0]; }
float last(ConstantBuffer<Push> constants) { return constants.b[1]; }

[numthreads(1, 1, 1)]
void main() {
    results[0] = first + 10 * pair.y + 100 * list[1];   //= f32 531
    results[1] = placed + 10 * later;                   //= 76
    results[2] = corner(scene) + 10 * scene.sum();      //= 33
    results[3] = scene.flag + 10 * scene.columns[1][0]; //= 21
    results[4] = tight[1];                              //= 9
    results[5] = push.a + 100 * last(push);             //= 1210
}
