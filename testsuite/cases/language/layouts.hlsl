#include "twice.h"

// Each word of the inputs holds its own number, so a value that is read tells its offset.
//@ repeats 2
//@ uniform 1: f32 64*{i}
//@ storage 2: f32 64*{i}
//@ storage 3: f32 64*{i}
//@ uniform 4: f32 16*{i}
//@ push: f32 8*{i}

struct Record {
    float a;
    float3 b;
    float c;
    float list[2];
    float2x3 m;
    row_major float2x3 r;
};

struct Pushed { float a; [[vk::offset(16)]] float2 b; };

ConstantBuffer<Record> padded : register(b1);
StructuredBuffer<Record> records : register(t2);
ByteAddressBuffer bytes : register(t3);
cbuffer Placed : register(b4) {
    float2 early : packoffset(c0.z);
    float late : packoffset(c2.y);
};
[[vk::push_constant]] Pushed pushed;

void put(Record record, int i) {
    put(float3(record.b.x, record.c, record.list[i]));
    put(record.m[i]);
    put(record.r[i]);
}

void test(uint u, int i, float f) {
    put(padded, i);                                 //= f32 1 4 12  17 21 25  32 33 34
    put(records[i], i);                             //= 25 28 30  33 35 37  44 45 46
    put(float3(early, late));                       //= 2 3 9
    put(pushed.b);                                  //= 4 5
    put(asfloat(bytes.Load3(8 * u)));               //= 2 3 4
    put(bytes.Load<float3>(24 * u));                //= 6 7 8
    uint size, count, stride;
    bytes.GetDimensions(size);
    records.GetDimensions(count, stride);
    put(uint3(size, count, stride));                //= u32 256 2 96
}
