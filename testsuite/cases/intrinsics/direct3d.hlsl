// Results that Direct3D defines and SPIR-V's nearest instruction doesn't, and the odd functions.
//@ repeats 2
//@ tolerance 1e-4
#include "../language/twice.h"

void test(uint u, int i, float f) {
    float nan = asfloat(0x7fc00000 * u);
    put(float3(saturate(nan), clamp(nan, 2, 3), min(nan, 4)));      //= f32 0 2 4
    put(round(float4(0.5, 1.5, 2.5, -3.5) * f));        //= 0 2 2 -4
    put(pow(-3 * f, 2));                                //= 9
    put(ldexp(2 * f, 0.5));                             //= 2.828427
    put(lit(0.5 * f, 0.5, 3));                          //= 1 0.5 0.125 1
    put(lit(-0.5 * f, 0.5, 3));                         //= 1 0 0 1
    put(sign(uint2(0, 0x80000000) * u));                //= i32 0 1
    put(sign(nan));                                     //= 0
    put(D3DCOLORtoUBYTE4(float4(1, 0.2, 0, 0.5) * f));  //= 0 51 255 127
    put(msad4(0x04000201 * u, uint2(0x05040302, 0x09080706), uint4(0, 0, 0, 100)));
                                                        //= u32 3 6 9 112
    put(AddUint64(uint4(0xffffffff, 1, 1, 0xffffffff) * u, uint4(2, 1, 1, 1)));     //= 1 3 2 0
    put(f32tof16(float2(1, -2) * f));                   //= 0x3c00 0xc000
    put(f16tof32(0xffff3800 * u));                      //= f32 0.5
}
