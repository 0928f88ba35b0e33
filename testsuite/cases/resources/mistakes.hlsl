struct Data { float value; };
struct Mixed { Texture2D texels; float scale; };
struct Marked { [[vk::binding(0)]] float field; };          //~ error invalid-attribute

Texture2D<float4x4> tooLarge;                               //~ error invalid-type
Texture2D<double> tooWide;                                  //~ error unsupported
StructuredBuffer<Texture2D> nested;                         //~ error invalid-type
StructuredBuffer bare;                                      //~ error invalid-template
ConstantBuffer<float> notAStruct;                           //~ error invalid-type
struct Later;
StructuredBuffer<vk::BufferPointer<Later> > tooEarly;       //~ error unsupported
Mixed mixed;                                                //~ error unsupported
Texture2D square[2][2];                                     //~ error unsupported
Texture2D wrongClass : register(u0);                        //~ error invalid-binding
globallycoherent Texture2D notWritable;                     //~ error invalid-qualifier
[[vk::binding(1)]] float loose;                             //~ error invalid-attribute
[[vk::counter_binding(1)]] Texture2D uncounted;             //~ error invalid-attribute
[[vk::image_format("r32ui")]] RWTexture2D<float> signs;     //~ error invalid-attribute
[[vk::image_format("bgr7")]] RWTexture2D<float> unheardOf;  //~ error invalid-attribute
[[vk::constant_id(0)]] const int noDefault;                 //~ error invalid-attribute
[[vk::push_constant]] Data pushed;
[[vk::push_constant]] Data pushedAgain;                     //~ error invalid-binding
float initialized = 1;                                      //~ warning invalid-qualifier

cbuffer Overlapping {
    float4 whole : packoffset(c0);
    float inside : packoffset(c0.y);                        //~ error invalid-layout
    float3 across : packoffset(c1.z);                       //~ error invalid-layout
};

Texture2D texture;
SamplerState filter;
StructuredBuffer<Data> list;
ByteAddressBuffer bytes;

[numthreads(1, 1, 1)]
void main() {
    uint status;
    texture[uint2(0, 0)] = 1;                               //~ error not-assignable
    list[0].value = 1;                                      //~ error not-assignable
    whole = 1;                                              //~ error not-assignable
    texture[0];                                             //~ error type-mismatch
    texture.SampleLevel(filter, 0);                         //~ error no-matching-overload
    texture.SampleCmpLevelZero(filter, 0, 0);               //~ error type-mismatch
    bytes.Store(0, 1);                                      //~ error no-such-member
    bytes.Load<Mixed>(0);                                   //~ error invalid-type
    list.Load(0, status);                                   //~ error unsupported
    list.IncrementCounter();                                //~ error no-such-member
    SamplerState wrongHeap = ResourceDescriptorHeap[0];     //~ error type-mismatch
}
