[WaveSize(16, 16)]                          //~ error invalid-attribute
[numthreads(16, 1, 1)]
void main() {}
