#version 460
//@ snapshot spvasm
//@ option target vulkan1.3
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
layout(descriptor_heap, r32ui) uniform uimage2D counters[];
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) uniform accelerationStructureEXT scenes[];
layout(descriptor_heap) uniform View { uint first; } views[];
layout(descriptor_heap) buffer Data { vec4 color; uint words[]; } data[];

vec4 shade(texture2D image, sampler filtering) {
    return textureLod(sampler2D(image, filtering), vec2(0.5), 0.0);
}

void main() {
    uint slot = nonuniformEXT(views[1].first + gl_LocalInvocationIndex);
    data[slot].color = shade(textures[slot + 2], samplers[3]);
    data[4].words[slot] = imageAtomicAdd(counters[5], ivec2(0), data[6].words.length());
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scenes[7], 0u, 0xff, vec3(0), 0.0, vec3(1), 1.0);
}
