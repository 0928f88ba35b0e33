// `precise` reaches back through arguments, statics, methods and lists. Only the last product is
// left free.
//@ snapshot spvasm
StructuredBuffer<float> data;
RWStructuredBuffer<float3> results;
static float shared_term;

struct Sample { precise float exact; };
struct Cell { float value; void square(float x) { value = x * x; } };

float shifted(float x) { precise float sum = x + 1; return sum; }
void prepare() { shared_term = data[1] * 3; }

[numthreads(1, 1, 1)]
void main() {
    results[0].x = shifted(data[0] * 2);
    prepare();
    Cell cells[2];
    cells[1].square(data[2]);
    precise float total = shared_term + cells[1].value;
    Sample listed = { data[3] * 4 };
    float loose = data[4] * 5;
    results[1] = float3(total, listed.exact, loose);
}
