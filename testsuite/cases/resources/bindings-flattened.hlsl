//@ snapshot bindings
//@ option stage frag
//@ option preserve-bindings
//@ option flatten-arrays
//@ option auto-shift
//@ option shift t 100
struct Material { Texture2D layers[2]; SamplerState filter; globallycoherent RWBuffer<uint> hits; };

Texture2D taken : register(t2);
Texture2D tooLongForTheGap[3];
Texture2D fitsTheGap[2][1];
[[vk::binding(7)]] Material material;
RWByteAddressBuffer unshifted;

void main() {}
