groupshared uint counter;
groupshared float level;
StructuredBuffer<uint> fixedValues;

[numthreads(1, 1, 1)]
void main() {
    asuint(1.0L);                           //~ error no-matching-overload
    asfloat16(1);                           //~ error needs-extension
    transpose(float3(1, 2, 3));             //~ error no-matching-overload
    determinant((float2x3)0);               //~ error no-matching-overload
    mul(1);                                 //~ error no-matching-overload
    select(true, 1);                        //~ error no-matching-overload
    InterlockedAdd(level, 1);               //~ error no-matching-overload
    InterlockedAdd(counter, 1, 2);          //~ error not-assignable
    InterlockedExchange(counter, 1);        //~ error no-matching-overload
    InterlockedOr(fixedValues[0], 1);       //~ error not-assignable
    Barrier(counter, GROUP_SYNC);           //~ error not-constant
    vk::ReadClock(vk::WorkgroupScope);      //~ error invalid-argument
    RayQuery<float> query;                  //~ error invalid-template
}
