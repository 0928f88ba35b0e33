#version 450
#extension GL_EXT_null_initializer : require
//@ constant 0: f32 5

layout(constant_id = 0) const float SCALE = 1.0;
layout(binding = 0) buffer Results { float results[]; };

const float HALF = SCALE / 2.0;
shared float cleared = {};
float counter = 1.0;

float next() { return counter++; }
float max(float a, float b, float c) { return max(a, max(b, c)); }
float floor(double a) { return 7.0; }
float pick(float a) { return 1.0; }
float pick(double a) { return 2.0; }

void main() {
    results[0] = HALF + cleared;                        //= f32 2.5
    results[1] = (next() * vec2(next() + 10.0)).x;      //= 12
    results[2] = max(1, 3, 2) + max(1, 2);              //= 5
    // A built-in that fits exactly wins over an overload that needs a conversion.
    results[3] = floor(1.5) + floor(1.5lf);             //= 8
    results[4] = pick(1);                               //= 1
    mat3 grown = mat3(mat2(1, 2, 3, 4));
    results[5] = grown[1][0] + grown[2][2] + grown[2][0]; //= 4
    float open[];
    open[2] = 6.0;
    results[6] = open[2];                               //= 6
    float table[][2] = { { 1, 2 }, float[](3, 4), { 5, 6 } };
    results[7] = table.length() * table[1][1];          //= 12
    results[8] = float(vec2(1, 2) != vec2(1, 3));       //= 1
}
