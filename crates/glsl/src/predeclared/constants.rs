//! The built-in constants.

use wavec_ir::spirv::Capability;
use wavec_sema::Component::{self, I32, U32};
use wavec_sema::Ty;
use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::Checker;
use crate::extension::Extension::*;
use crate::gate::Gate;

/// Constants that are named `gl_`, the prefix, a member's name, and the suffix.
struct Family {
    prefix: &'static str,
    suffix: &'static str,
    component: Component,
    gate: Gate,
    members: &'static [(&'static str, i32)],
}

const SCOPES: Gate = Gate::since(450, 310).or(&[GL_KHR_memory_scope_semantics]);
const RAYS: Gate = Gate::desktop(460).or(&[GL_EXT_ray_tracing, GL_EXT_ray_query]);
const CULLING: Gate = Gate::extension(&[GL_EXT_ray_flags_primitive_culling]);
const MICROMAPS: Gate = Gate::extension(&[GL_EXT_opacity_micromap]);
const RATES: Gate = Gate::extension(&[GL_EXT_fragment_shading_rate]);
const MATRICES: Gate = Gate::extension(&[GL_KHR_cooperative_matrix]);

#[rustfmt::skip]
static FAMILIES: &[Family] = &[
    Family { prefix: "Scope", suffix: "", component: I32, gate: SCOPES, members: &[
        ("Device", 1), ("Workgroup", 2), ("Subgroup", 3), ("Invocation", 4), ("QueueFamily", 5),
        ("ShaderCallEXT", 6),
    ] },
    Family { prefix: "Semantics", suffix: "", component: I32, gate: SCOPES, members: &[
        ("Relaxed", 0), ("Acquire", 2), ("Release", 4), ("AcquireRelease", 8),
        ("MakeAvailable", 0x2000), ("MakeVisible", 0x4000), ("Volatile", 0x8000),
    ] },
    Family { prefix: "StorageSemantics", suffix: "", component: I32, gate: SCOPES, members: &[
        ("None", 0), ("Buffer", 0x40), ("Shared", 0x100), ("Image", 0x800), ("Output", 0x1000),
    ] },
    Family { prefix: "RayFlags", suffix: "EXT", component: U32, gate: RAYS, members: &[
        ("None", 0), ("Opaque", 1), ("NoOpaque", 2), ("TerminateOnFirstHit", 4),
        ("SkipClosestHitShader", 8), ("CullBackFacingTriangles", 16), ("CullFrontFacingTriangles", 32),
        ("CullOpaque", 64), ("CullNoOpaque", 128),
    ] },
    Family { prefix: "RayFlags", suffix: "EXT", component: U32, gate: CULLING, members: &[
        ("SkipTriangles", 256), ("SkipAABB", 512),
    ] },
    Family { prefix: "RayFlags", suffix: "EXT", component: U32, gate: MICROMAPS, members: &[
        ("ForceOpacityMicromap2State", 1024),
    ] },
    Family { prefix: "HitKind", suffix: "TriangleEXT", component: U32, gate: RAYS, members: &[
        ("FrontFacing", 254), ("BackFacing", 255),
    ] },
    Family { prefix: "RayQuery", suffix: "EXT", component: U32, gate: RAYS, members: &[
        ("CandidateIntersection", 0), ("CommittedIntersection", 1), ("CommittedIntersectionNone", 0),
        ("CommittedIntersectionTriangle", 1), ("CommittedIntersectionGenerated", 2),
        ("CandidateIntersectionTriangle", 0), ("CandidateIntersectionAABB", 1),
    ] },
    Family { prefix: "ShadingRateFlag", suffix: "PixelsEXT", component: I32, gate: RATES, members: &[
        ("2Vertical", 1), ("4Vertical", 2), ("2Horizontal", 4), ("4Horizontal", 8),
    ] },
    Family { prefix: "Matrix", suffix: "", component: I32, gate: MATRICES, members: &[
        ("UseA", 0), ("UseB", 1), ("UseAccumulator", 2), ("OperandsSaturatingAccumulation", 0x10),
    ] },
    Family { prefix: "CooperativeMatrixLayout", suffix: "", component: I32, gate: MATRICES, members: &[
        ("RowMajor", 0), ("ColumnMajor", 1),
    ] },
    Family { prefix: "CooperativeMatrixLayout", suffix: "ARM", component: I32, gate: MATRICES,
        members: &[("RowBlockedInterleaved", 4202), ("ColumnBlockedInterleaved", 4203)] },
    Family { prefix: "", suffix: "", component: I32, gate: Gate::ALWAYS, members: LIMITS },
];

/// A compiler can't know the device, so these are the values that glslc assumes.
#[rustfmt::skip]
const LIMITS: &[(&str, i32)] = &[
    ("MaxVertexAttribs", 16), ("MaxVertexUniformComponents", 4096), ("MaxVaryingFloats", 60),
    ("MaxVertexTextureImageUnits", 16), ("MaxCombinedTextureImageUnits", 80),
    ("MaxTextureImageUnits", 16), ("MaxFragmentUniformComponents", 1024), ("MaxDrawBuffers", 8),
    ("MaxVertexUniformVectors", 256), ("MaxVaryingVectors", 15), ("MaxFragmentUniformVectors", 256),
    ("MaxVertexOutputVectors", 16), ("MaxFragmentInputVectors", 15), ("MinProgramTexelOffset", -8),
    ("MaxProgramTexelOffset", 7), ("MaxClipDistances", 8), ("MaxComputeUniformComponents", 512),
    ("MaxComputeTextureImageUnits", 16), ("MaxComputeImageUniforms", 8),
    ("MaxComputeAtomicCounters", 8), ("MaxComputeAtomicCounterBuffers", 1),
    ("MaxVaryingComponents", 60), ("MaxVertexOutputComponents", 64),
    ("MaxGeometryInputComponents", 64), ("MaxGeometryOutputComponents", 128),
    ("MaxFragmentInputComponents", 128), ("MaxImageUnits", 8),
    ("MaxCombinedImageUnitsAndFragmentOutputs", 8), ("MaxCombinedShaderOutputResources", 8),
    ("MaxImageSamples", 0), ("MaxVertexImageUniforms", 0), ("MaxTessControlImageUniforms", 0),
    ("MaxTessEvaluationImageUniforms", 0), ("MaxGeometryImageUniforms", 0),
    ("MaxFragmentImageUniforms", 8), ("MaxCombinedImageUniforms", 8),
    ("MaxGeometryTextureImageUnits", 16), ("MaxGeometryOutputVertices", 256),
    ("MaxGeometryTotalOutputComponents", 1024), ("MaxGeometryUniformComponents", 512),
    ("MaxGeometryVaryingComponents", 60), ("MaxTessControlInputComponents", 128),
    ("MaxTessControlOutputComponents", 128), ("MaxTessControlTextureImageUnits", 16),
    ("MaxTessControlUniformComponents", 1024), ("MaxTessControlTotalOutputComponents", 4096),
    ("MaxTessEvaluationInputComponents", 128), ("MaxTessEvaluationOutputComponents", 128),
    ("MaxTessEvaluationTextureImageUnits", 16), ("MaxTessEvaluationUniformComponents", 1024),
    ("MaxTessPatchComponents", 120), ("MaxPatchVertices", 32), ("MaxTessGenLevel", 64),
    ("MaxViewports", 16), ("MaxVertexAtomicCounters", 0), ("MaxTessControlAtomicCounters", 0),
    ("MaxTessEvaluationAtomicCounters", 0), ("MaxGeometryAtomicCounters", 0),
    ("MaxFragmentAtomicCounters", 8), ("MaxCombinedAtomicCounters", 8),
    ("MaxAtomicCounterBindings", 1), ("MaxVertexAtomicCounterBuffers", 0),
    ("MaxTessControlAtomicCounterBuffers", 0), ("MaxTessEvaluationAtomicCounterBuffers", 0),
    ("MaxGeometryAtomicCounterBuffers", 0), ("MaxFragmentAtomicCounterBuffers", 0),
    ("MaxCombinedAtomicCounterBuffers", 1), ("MaxAtomicCounterBufferSize", 32),
    ("MaxTransformFeedbackBuffers", 4), ("MaxTransformFeedbackInterleavedComponents", 64),
    ("MaxCullDistances", 8), ("MaxCombinedClipAndCullDistances", 8), ("MaxSamples", 4),
    ("MaxDualSourceDrawBuffersEXT", 1), ("MaxLights", 8), ("MaxClipPlanes", 6),
    ("MaxTextureUnits", 2), ("MaxTextureCoords", 8),
];

impl Checker<'_> {
    pub(crate) fn is_limit(&self, name: Symbol) -> bool {
        name.as_str().strip_prefix("gl_").is_some_and(|name| LIMITS.iter().any(|it| it.0 == name))
    }

    pub(super) fn built_in_constant(&mut self, name: &str, span: Span) -> Option<ExprId> {
        let extents = match name {
            "gl_MaxComputeWorkGroupCount" => [65535; 3],
            "gl_MaxComputeWorkGroupSize" => [1024, 1024, 64],
            _ => return self.scalar_constant(name, span),
        };
        let extents = extents.map(|extent| self.sema.integer(extent, I32, span));
        Some(self.sema.construct(Ty::vector(I32, 3), &extents, span))
    }

    fn scalar_constant(&mut self, name: &str, span: Span) -> Option<ExprId> {
        let (family, value) = FAMILIES.iter().find_map(|family| {
            let member = name.strip_prefix("gl_")?.strip_prefix(family.prefix)?;
            let member = member.strip_suffix(family.suffix)?;
            Some((family, family.members.iter().find(|it| it.0 == member)?.1))
        })?;
        self.require(family.gate, name, span);
        if family.suffix.ends_with("ARM") {
            self.sema.module.capabilities.push(Capability::CooperativeMatrixLayoutsARM);
        }
        Some(self.sema.integer(value as u64, family.component, span))
    }
}
