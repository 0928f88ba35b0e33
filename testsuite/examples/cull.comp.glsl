#version 460
// Lists the instances that touch the view frustum, with one atomic operation for each subgroup.
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#include "scene.h"

layout(local_size_x = GROUP_SIZE) in;

layout(binding = 0) uniform Frustum { vec4 planes[6]; };
layout(binding = 1) readonly buffer Instances { Instance instances[]; };
layout(binding = 2) writeonly buffer Visible { uint visible[]; };
layout(binding = 3) buffer Draw {
    uint vertexCount, instanceCount, firstVertex, firstInstance;
} draw;

bool touchesFrustum(Instance instance) {
    for (int i = 0; i < planes.length(); ++i)
        if (dot(planes[i], vec4(instance.center, 1.0)) < -instance.radius)
            return false;
    return true;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    bool keep = id < instances.length() && touchesFrustum(instances[id]);
    uvec4 kept = subgroupBallot(keep);

    uint first = 0;
    if (subgroupElect())
        first = atomicAdd(draw.instanceCount, subgroupBallotBitCount(kept));
    first = subgroupBroadcastFirst(first);
    if (keep)
        visible[first + subgroupBallotExclusiveBitCount(kept)] = id;
}
