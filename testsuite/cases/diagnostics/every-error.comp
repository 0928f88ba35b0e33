#version 450
// Checking goes on after an error, and one error causes no others.
//@ snapshot messages

layout(binding = 0) readonly buffer Input { float values[4]; };

float twice(float x) { return 2.0 * x; }

void main() {
    int count = 1.5;                        //~ error type-mismatch
    float sum = missing + float(count);     //~ error undeclared-name
    values[0] = sum;                        //~ error not-assignable
    sum += values[4];                       //~ error index-out-of-range
    sum += vec2(sum).z;                     //~ error no-such-member
    sum += twice(sum, sum);                 //~ error no-matching-overload
    break;                                  //~ error invalid-statement
}
