#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 16) in;

//@ storage 0: u64 0 f32 0.5 u32 7 7 0
layout(binding = 0) buffer Results {
    uint64_t wide;          //= u64 0x1000000000
    float sum;              //= f32 32.5
    volatile uint swapped;  //= u32 9
    uint kept;              //= 7
    uint counted;           //= 16
};
shared uint count;

void main() {
    if (gl_LocalInvocationIndex == 0u)
        atomicStore(count, 0u, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsRelease);
    barrier();
    atomicAdd(wide, 1ul << 32);
    atomicAdd(sum, 2);
    atomicCompSwap(swapped, 7u, 9u);
    atomicCompSwap(kept, 9u, 1u, gl_ScopeQueueFamily,
        gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease,
        gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    atomicAdd(count, 1u, gl_ScopeWorkgroup, 0, gl_SemanticsRelaxed);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared,
        gl_SemanticsAcquireRelease);
    atomicMax(counted, atomicLoad(count, gl_ScopeWorkgroup, 0, 0));
}
