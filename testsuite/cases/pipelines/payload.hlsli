struct Payload {
    float values[3];
    uint empty;
};
