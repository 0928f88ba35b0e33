//@ snapshot ir
RWByteAddressBuffer viaLocal;
RWByteAddressBuffer viaParameter;
RWByteAddressBuffer plain;

uint read(globallycoherent RWByteAddressBuffer source) { return source.Load(0); }

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWByteAddressBuffer local = viaLocal;
    plain.Store(0, local.Load(0) + read(viaParameter));
}
