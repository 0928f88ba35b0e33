//@ option maximal-reconvergence
struct Data { float value; };

[shader("raygeneration")]
void main() {
    Data data = { 1 };
    CallShader(0, data);                            //~ error invalid-option
}
