struct Light {
    float3 colour;
    float colour;                           //~ error redefinition
    Light next;                             //~ error invalid-type
    float level : 3;                        //~ error invalid-type
};

template <int N> struct Row { float cells[N]; };
template <typename T> T doubled(T value) { return value * 2; }      //~ error invalid-operands

int twice(int x) { return 2 * x; }
int twice(int y) { return y + y; }          //~ error redefinition
row_major float4 plain();                   //~ error invalid-qualifier
static const int LIMIT = 4;
_Static_assert(LIMIT == 5, "five");         //~ error static-assertion

[numthreads(1, 1, 1)]
void main() {
    Row<float> row;                         //~ error invalid-template
    Row<2> two = { 1, 2, 3 };               //~ error invalid-constructor
    doubled(two);
    float3 wide = float2(1, 2);             //~ error type-mismatch
    float2 narrow = float3(1, 2, 3);        //~ warning truncation
    LIMIT = 5;                              //~ error not-assignable
    narrow.xx = 1;                          //~ error not-assignable
    narrow.z;                               //~ error no-such-member
    narrow[2];                              //~ error index-out-of-range
    narrow > 0 ? 1 : 2;                     //~ error invalid-operands
    float values[];                         //~ error invalid-type
    missing::name;                          //~ error undeclared-name
    continue;                               //~ error invalid-statement
}
