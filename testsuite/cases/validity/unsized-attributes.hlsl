struct Payload { float value; };

[shader("closesthit")]
void main(inout Payload payload, Payload hits[]) {  //~ error invalid-type, error invalid-type
    payload = hits[0];
}
