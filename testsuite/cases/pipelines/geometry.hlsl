//@ option stage geom
#include "patch.hlsli"

void send(inout TriangleStream<Corner> stream, Corner corner, uint instance) {
    corner.values.w += 100 * instance;
    stream.Append(corner);
}

[instance(2)]
[maxvertexcount(5)]
void main(triangle Corner corners[3], uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream) {
    if (instance == 0) return;
    // A strip of two vertices draws nothing.
    send(stream, corners[1], 7);
    send(stream, corners[2], 7);
    stream.RestartStrip();
    for (int i = 0; i < 3; i++) send(stream, corners[i], instance);
}
