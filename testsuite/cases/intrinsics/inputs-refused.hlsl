//@ option stage frag
float4 main(float4 smooth : A, nointerpolation float4 flat : B) : SV_Target {
    return GetAttributeAtVertex(smooth, 1)          //~ error invalid-argument
        + GetAttributeAtVertex(flat * smooth, 1)    //~ error invalid-argument
        + EvaluateAttributeCentroid(sin(smooth));   //~ error invalid-argument
}
