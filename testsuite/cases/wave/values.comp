#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

layout(local_size_x = 64) in;
layout(binding = 0) buffer Results { uint results[][64]; };
shared uint slots[64];

void main() {
    uint lane = gl_SubgroupInvocationID, i = gl_SubgroupID * gl_SubgroupSize + lane;
    results[0][i] = gl_SubgroupSize;                    //= u32 64*{lanes}
    results[1][i] = gl_NumSubgroups;                    //= 64*{64 / lanes}
    results[2][i] = lane;                               //= 64*{lane}
    results[3][i] = uint(subgroupElect());              //= 64*{lane == 0}
    results[4][i] = subgroupAdd(lane);                  //= 64*{lanes * (lanes - 1) / 2}
    results[5][i] = subgroupInclusiveAdd(lane);         //= 64*{lane * (lane + 1) / 2}
    results[6][i] = subgroupExclusiveAdd(2u);           //= 64*{2 * lane}
    results[7][i] = subgroupBroadcastFirst(i);          //= 64*{i - lane}
    results[8][i] = subgroupBallot(lane % 4u == 1u).x;  //= 64*{2 * (2 ** lanes - 1) / 15 % 2 ** 32}

    slots[i] = 3u * i;
    subgroupMemoryBarrierShared();
    subgroupBarrier();
    results[9][i] = slots[i ^ 1u];                      //= 64*{3 * (i + 1 - i % 2 * 2)}
    subgroupMemoryBarrierBuffer();
    subgroupMemoryBarrierImage();
    subgroupMemoryBarrier();
}
