//! The built-in constants. All are `uint`s.

use wavec_ir::spirv::Scope;
use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::checker::Checker;

pub(super) const UAV_MEMORY: u32 = 1;
pub(super) const GROUP_SHARED_MEMORY: u32 = 2;
pub(super) const ALL_MEMORY: u32 = 0xf;
pub(super) const GROUP_SYNC: u32 = 1;
pub(super) const GROUP_SCOPE: u32 = 2;
pub(super) const DEVICE_SCOPE: u32 = 4;
const SKIP_TRIANGLES: u32 = 0x100;
const SKIP_PROCEDURAL_PRIMITIVES: u32 = 0x200;

/// A built-in constant such as `RAY_FLAG_NONE` or `vk::DeviceScope`.
pub(crate) fn constant(checker: &mut Checker<'_>, name: Symbol, span: Span) -> Option<ExprId> {
    Some(checker.sema.uint(value(name.as_str())?, span))
}

fn value(name: &str) -> Option<u32> {
    Some(match name {
        "RAY_FLAG_NONE" | "RAYQUERY_FLAG_NONE" => 0,
        "RAY_FLAG_FORCE_OPAQUE" => 0x1,
        "RAY_FLAG_FORCE_NON_OPAQUE" => 0x2,
        "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
        "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
        "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
        "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
        "RAY_FLAG_CULL_OPAQUE" => 0x40,
        "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
        "RAY_FLAG_SKIP_TRIANGLES" => SKIP_TRIANGLES,
        "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => SKIP_PROCEDURAL_PRIMITIVES,

        "COMMITTED_NOTHING" => 0,
        "COMMITTED_TRIANGLE_HIT" => 1,
        "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,
        "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
        "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,
        "HIT_KIND_NONE" => 0,
        "SAMPLER_FEEDBACK_MIN_MIP" => 0,
        "SAMPLER_FEEDBACK_MIP_REGION_USED" => 1,
        "HIT_KIND_TRIANGLE_FRONT_FACE" => 0xfe,
        "HIT_KIND_TRIANGLE_BACK_FACE" => 0xff,

        "RAYTRACING_PIPELINE_FLAG_NONE" => 0,
        "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => SKIP_TRIANGLES,
        "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => SKIP_PROCEDURAL_PRIMITIVES,
        "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => 1,
        "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => 2,

        "UAV_MEMORY" => UAV_MEMORY,
        "GROUP_SHARED_MEMORY" => GROUP_SHARED_MEMORY,
        "NODE_INPUT_MEMORY" => 4,
        "NODE_OUTPUT_MEMORY" => 8,
        "ALL_MEMORY" => ALL_MEMORY,
        "GROUP_SYNC" => GROUP_SYNC,
        "GROUP_SCOPE" => GROUP_SCOPE,
        "DEVICE_SCOPE" => DEVICE_SCOPE,

        "vk::CrossDeviceScope" => Scope::CrossDevice as u32,
        "vk::DeviceScope" => Scope::Device as u32,
        "vk::WorkgroupScope" => Scope::Workgroup as u32,
        "vk::SubgroupScope" => Scope::Subgroup as u32,
        "vk::InvocationScope" => Scope::Invocation as u32,
        "vk::QueueFamilyScope" => Scope::QueueFamily as u32,
        _ => return None,
    })
}
