// Checking goes on after an error, and one error causes no others.
//@ snapshot messages

struct Light { float3 color; };
StructuredBuffer<Light> lights;

float twice(float x) { return 2 * x; }

[numthreads(1, 1, 1)]
void main() {
    float2 pair = lights[0].color;          //~ warning truncation
    float3 triple = pair;                   //~ error type-mismatch
    float sum = missing + triple.x;         //~ error undeclared-name
    sum += lights[0].power;                 //~ error no-such-member
    lights[0].color = sum;                  //~ error not-assignable
    sum += twice(sum, sum);                 //~ error no-matching-overload
    break;                                  //~ error invalid-statement
}
