#version 460
//@ snapshot spvasm
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_ARB_shader_clock : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_expect_assume : require
layout(binding = 0) coherent buffer Times { uvec2 local, global; };

void main() {
    beginInvocationInterlockARB();
    assumeEXT(local.x > 0u);
    if (expectEXT(global.x == 0u, true)) global = clockRealtime2x32EXT();
    local = clock2x32ARB() - clock2x32ARB();
    memoryBarrierBuffer();
    endInvocationInterlockARB();
}
