#version 460
//@ snapshot spvasm
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform mediump sampler2D flat2D;
layout(binding = 1) uniform sampler1DShadow lineShadow;
layout(binding = 2) uniform sampler2DShadow flatShadow;
layout(binding = 3) uniform samplerCubeArrayShadow cubeShadows;
layout(binding = 4) uniform texture2DMS samples;
layout(binding = 5) uniform texture2D many[];
layout(binding = 6) uniform sampler nearest;
layout(binding = 7, r32ui) uniform uimageCubeArray counters;
layout(binding = 8, input_attachment_index = 0) uniform subpassInputMS previous;

layout(location = 0) in vec4 p;
layout(location = 1) flat in int n;
layout(location = 0) out vec4 color[8];

void main() {
    // The divisor is `w`, and the coordinate keeps its full precision.
    color[0] = textureProjOffset(flat2D, p, ivec2(1, -2), 0.5);
    // The reference is `z` in the first two, and comes apart in the third.
    color[1] = vec4(
        texture(lineShadow, p.xyz), textureProj(flatShadow, p), texture(cubeShadows, p, 0.25), 0);
    color[2] = textureGatherOffset(flatShadow, p.xy, 0.25, ivec2(n));
    int code = sparseTextureGradClampARB(flat2D, p.xy, vec2(1), vec2(2), 3.0, color[3]);
    color[4] = sparseTexelsResidentARB(code) ? texelFetch(samples, ivec2(4), n) : vec4(0);
    color[5] = texture(nonuniformEXT(sampler2D(many[n], nearest)), p.xy);
    color[6] = vec4(imageSize(counters), imageAtomicCompSwap(counters, ivec3(n), 5u, 6u));
    color[7] = subpassLoad(previous, 2) + interpolateAtSample(p.wx, n).xyxy;
}
