//! The table of built-in variables and blocks. The subgroup variables are with their functions.

use wavec_ir::spirv::BuiltIn;
use wavec_sema::tree::Precision;
use wavec_sema::{Component, Shape, Ty};
use wavec_source::Stage::{self, *};

use crate::extension::Extension::{self, *};
use crate::gate::{Gate, Stages};
use crate::qualifier::Words;

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) name: &'static str,
    /// `None` if Vulkan makes no use of the variable.
    pub(super) built_in: Option<BuiltIn>,
    pub(super) words: Words,
    pub(super) ty: Ty,
    pub(super) extent: Extent,
    pub(super) es_precision: Precision,
    pub(super) gate: Gate,
}

#[derive(Clone, Copy)]
pub(super) enum Extent {
    None,
    Fixed(u32),
    Open,
}

pub(super) struct BlockRow {
    pub(super) name: &'static str,
    /// Empty if the members stand alone. Otherwise it is an array.
    pub(super) instance: &'static str,
    pub(super) words: Words,
    pub(super) stages: Stages,
    pub(super) members: &'static [Row],
}

const fn input(name: &'static str, built_in: BuiltIn, ty: Ty, gate: Gate) -> Row {
    let (extent, es_precision) = (Extent::None, Precision::High);
    Row { name, built_in: Some(built_in), words: Words::IN, ty, extent, es_precision, gate }
}

const fn output(name: &'static str, built_in: BuiltIn, ty: Ty, gate: Gate) -> Row {
    Row { words: Words::OUT, ..input(name, built_in, ty, gate) }
}

const fn bounding_box(name: &'static str, gate: Gate) -> Row {
    let row = output(name, BuiltIn::Position, VEC4, gate.only(Stages::of(&[TessControl])));
    Row { built_in: None, ..row.array(2) }
}

impl Row {
    const fn array(self, length: u32) -> Row {
        Row { extent: Extent::Fixed(length), ..self }
    }

    const fn open_array(self) -> Row {
        Row { extent: Extent::Open, ..self }
    }

    const fn with(self, words: Words) -> Row {
        Row { words: self.words.union(words), ..self }
    }

    const fn precision(self, es_precision: Precision) -> Row {
        Row { es_precision, ..self }
    }
}

const fn only(gate: Gate, stages: &[Stage]) -> Gate {
    gate.only(Stages::of(stages))
}

const fn extension(extension: Extension, stages: &[Stage]) -> Gate {
    only(Gate::extension(&[extension]), stages)
}

pub(super) fn point_size_gate(stage: Stage) -> Gate {
    Gate::desktop(0).or(match stage {
        Geometry => &[GL_EXT_geometry_point_size, GL_OES_geometry_point_size],
        TessControl | TessEvaluation => {
            &[GL_EXT_tessellation_point_size, GL_OES_tessellation_point_size]
        }
        _ => return Gate::ALWAYS,
    })
}

const BOOL: Ty = Ty::BOOL;
const INT: Ty = Ty::INT;
const UINT: Ty = Ty::UINT;
const FLOAT: Ty = Ty::FLOAT;
const VEC2: Ty = Ty::vector(Component::F32, 2);
const VEC3: Ty = Ty::vector(Component::F32, 3);
const VEC4: Ty = Ty::vector(Component::F32, 4);
const IVEC2: Ty = Ty::vector(Component::I32, 2);
const UVEC2: Ty = Ty::vector(Component::U32, 2);
const UVEC3: Ty = Ty::vector(Component::U32, 3);
const MAT4X3: Ty = Ty::new(Component::F32, Shape::Matrix { count: 4, size: 3 });

const ALWAYS: Gate = Gate::ALWAYS;
const VERTEX: Gate = only(ALWAYS, &[Vertex]);
const CONTROL: Gate = only(ALWAYS, &[TessControl]);
const EVALUATION: Gate = only(ALWAYS, &[TessEvaluation]);
const TESSELLATION: Gate = only(ALWAYS, &[TessControl, TessEvaluation]);
const GEOMETRY: Gate = only(ALWAYS, &[Geometry]);
const FRAGMENT: Gate = only(ALWAYS, &[Fragment]);
const MESH: Gate = only(ALWAYS, &[Mesh]);
const WORKGROUPS: Gate = ALWAYS.only(Stages::WORKGROUPS);

const CLIP: Gate = Gate::desktop(0).or(&[GL_EXT_clip_cull_distance]);
const CULL: Gate = Gate::desktop(450).or(&[GL_ARB_cull_distance, GL_EXT_clip_cull_distance]);
const DRAW: Gate = Gate::desktop(460);
const DRAW_ARB: Gate = Gate::extension(&[GL_ARB_shader_draw_parameters]);
const LAYERED: Gate = only(crate::directive::stage_gate(Geometry), &[Fragment]);
const VIEWPORTS: Gate = Gate::desktop(410).or(&[GL_ARB_viewport_array]);
const EARLY_LAYER: Gate = extension(GL_ARB_shader_viewport_layer_array, &[Vertex, TessEvaluation]);
const INSTANCED: Gate = only(Gate::since(400, 310).or(&[GL_ARB_gpu_shader5]), &[Geometry]);
const SAMPLES: Gate = Gate::since(400, 320)
    .or(&[GL_ARB_sample_shading, GL_ARB_gpu_shader5, GL_OES_sample_variables])
    .only(Stages::FRAGMENT);
const HELPER: Gate = only(Gate::since(450, 310), &[Fragment]);
const STENCIL: Gate = extension(GL_ARB_shader_stencil_export, &[Fragment]);
const DENSITY: Gate = extension(GL_EXT_fragment_invocation_density, &[Fragment]);
const BARYCENTRIC: Gate = extension(GL_EXT_fragment_shader_barycentric, &[Fragment]);
const RATE: Gate = Gate::extension(&[GL_EXT_fragment_shading_rate]);
const VIEWS: Gate = extension(
    GL_EXT_multiview,
    &[Vertex, TessControl, TessEvaluation, Geometry, Fragment, Task, Mesh],
);
const LAUNCH: Gate = Gate::extension(&[GL_EXT_ray_tracing]).only(Stages::RAY_TRACING);
const RAY: Gate = only(LAUNCH, &[Intersection, AnyHit, ClosestHit, Miss]);
const OBJECT: Gate = only(LAUNCH, &[Intersection, AnyHit, ClosestHit]);
const HIT: Gate = only(LAUNCH, &[AnyHit, ClosestHit]);
const CULL_MASK: Gate = Gate::extension(&[GL_EXT_ray_cull_mask]).only(RAY.stages);
const FETCH: Gate = Gate::extension(&[GL_EXT_ray_tracing_position_fetch]).only(HIT.stages);

/// A name has several rows if its meaning depends on the stage.
#[rustfmt::skip]
pub(super) static VARIABLES: &[Row] = {
    use BuiltIn::*;
    use Precision::{Low, Medium};
    const PRIMITIVE: Words = Words::PER_PRIMITIVE;
    &[
        input("gl_GlobalInvocationID", GlobalInvocationId, UVEC3, WORKGROUPS),
        input("gl_LocalInvocationID", LocalInvocationId, UVEC3, WORKGROUPS),
        input("gl_LocalInvocationIndex", LocalInvocationIndex, UINT, WORKGROUPS),
        input("gl_WorkGroupID", WorkgroupId, UVEC3, WORKGROUPS),
        input("gl_NumWorkGroups", NumWorkgroups, UVEC3, WORKGROUPS),

        input("gl_VertexIndex", VertexIndex, INT, VERTEX),
        input("gl_InstanceIndex", InstanceIndex, INT, VERTEX),
        input("gl_BaseVertex", BaseVertex, INT, only(DRAW, &[Vertex])),
        input("gl_BaseInstance", BaseInstance, INT, only(DRAW, &[Vertex])),
        input("gl_DrawID", DrawIndex, INT, only(DRAW, &[Vertex, Task, Mesh])),
        input("gl_BaseVertexARB", BaseVertex, INT, only(DRAW_ARB, &[Vertex])),
        input("gl_BaseInstanceARB", BaseInstance, INT, only(DRAW_ARB, &[Vertex])),
        input("gl_DrawIDARB", DrawIndex, INT, only(DRAW_ARB, &[Vertex, Task, Mesh])),
        input("gl_ViewIndex", ViewIndex, INT, VIEWS),
        input("gl_DeviceIndex", DeviceIndex, INT, Gate::extension(&[GL_EXT_device_group])),
        output("gl_Layer", Layer, INT, EARLY_LAYER),
        output("gl_ViewportIndex", ViewportIndex, INT, EARLY_LAYER),
        output("gl_PrimitiveShadingRateEXT", PrimitiveShadingRateKHR, INT, only(RATE, &[Vertex, Geometry])),

        input("gl_PatchVerticesIn", PatchVertices, INT, TESSELLATION),
        input("gl_PrimitiveID", PrimitiveId, INT, TESSELLATION),
        input("gl_InvocationID", InvocationId, INT, CONTROL),
        output("gl_TessLevelOuter", TessLevelOuter, FLOAT, CONTROL).array(4).with(Words::PATCH),
        output("gl_TessLevelInner", TessLevelInner, FLOAT, CONTROL).array(2).with(Words::PATCH),
        input("gl_TessLevelOuter", TessLevelOuter, FLOAT, EVALUATION).array(4).with(Words::PATCH),
        input("gl_TessLevelInner", TessLevelInner, FLOAT, EVALUATION).array(2).with(Words::PATCH),
        input("gl_TessCoord", TessCoord, VEC3, EVALUATION),
        bounding_box("gl_BoundingBox", Gate::since(u16::MAX, 320)),
        bounding_box("gl_BoundingBoxEXT", Gate::extension(&[GL_EXT_primitive_bounding_box])),
        bounding_box("gl_BoundingBoxOES", Gate::extension(&[GL_OES_primitive_bounding_box])),

        input("gl_PrimitiveIDIn", PrimitiveId, INT, GEOMETRY),
        input("gl_InvocationID", InvocationId, INT, INSTANCED),
        output("gl_PrimitiveID", PrimitiveId, INT, GEOMETRY),
        output("gl_Layer", Layer, INT, GEOMETRY),
        output("gl_ViewportIndex", ViewportIndex, INT, only(VIEWPORTS, &[Geometry])),

        input("gl_FragCoord", FragCoord, VEC4, FRAGMENT),
        input("gl_FrontFacing", FrontFacing, BOOL, FRAGMENT),
        input("gl_PointCoord", PointCoord, VEC2, FRAGMENT).precision(Medium),
        output("gl_FragDepth", FragDepth, FLOAT, FRAGMENT),
        input("gl_PrimitiveID", PrimitiveId, INT, LAYERED),
        input("gl_Layer", Layer, INT, LAYERED),
        input("gl_ViewportIndex", ViewportIndex, INT, only(VIEWPORTS, &[Fragment])),
        input("gl_ClipDistance", ClipDistance, FLOAT, only(CLIP, &[Fragment])).open_array(),
        input("gl_CullDistance", CullDistance, FLOAT, only(CULL, &[Fragment])).open_array(),
        input("gl_SampleID", SampleId, INT, SAMPLES).precision(Low),
        input("gl_SamplePosition", SamplePosition, VEC2, SAMPLES).precision(Medium),
        input("gl_SampleMaskIn", SampleMask, INT, SAMPLES).open_array(),
        output("gl_SampleMask", SampleMask, INT, SAMPLES).open_array(),
        input("gl_HelperInvocation", HelperInvocation, BOOL, HELPER),
        output("gl_FragStencilRefARB", FragStencilRefEXT, INT, STENCIL),
        input("gl_FragSizeEXT", FragSizeEXT, IVEC2, DENSITY),
        input("gl_FragInvocationCountEXT", FragInvocationCountEXT, INT, DENSITY),
        input("gl_BaryCoordEXT", BaryCoordKHR, VEC3, BARYCENTRIC),
        input("gl_BaryCoordNoPerspEXT", BaryCoordNoPerspKHR, VEC3, BARYCENTRIC),
        input("gl_ShadingRateEXT", ShadingRateKHR, INT, only(RATE, &[Fragment])),

        output("gl_PrimitivePointIndicesEXT", PrimitivePointIndicesEXT, UINT, MESH)
            .open_array().with(PRIMITIVE),
        output("gl_PrimitiveLineIndicesEXT", PrimitiveLineIndicesEXT, UVEC2, MESH)
            .open_array().with(PRIMITIVE),
        output("gl_PrimitiveTriangleIndicesEXT", PrimitiveTriangleIndicesEXT, UVEC3, MESH)
            .open_array().with(PRIMITIVE),

        input("gl_LaunchIDEXT", LaunchIdKHR, UVEC3, LAUNCH),
        input("gl_LaunchSizeEXT", LaunchSizeKHR, UVEC3, LAUNCH),
        input("gl_WorldRayOriginEXT", WorldRayOriginKHR, VEC3, RAY),
        input("gl_WorldRayDirectionEXT", WorldRayDirectionKHR, VEC3, RAY),
        input("gl_RayTminEXT", RayTminKHR, FLOAT, RAY),
        input("gl_RayTmaxEXT", RayTmaxKHR, FLOAT, RAY),
        input("gl_IncomingRayFlagsEXT", IncomingRayFlagsKHR, UINT, RAY),
        input("gl_CullMaskEXT", CullMaskKHR, UINT, CULL_MASK),
        input("gl_PrimitiveID", PrimitiveId, INT, OBJECT),
        input("gl_InstanceID", InstanceId, INT, OBJECT),
        input("gl_InstanceCustomIndexEXT", InstanceCustomIndexKHR, INT, OBJECT),
        input("gl_GeometryIndexEXT", RayGeometryIndexKHR, INT, OBJECT),
        input("gl_ObjectRayOriginEXT", ObjectRayOriginKHR, VEC3, OBJECT),
        input("gl_ObjectRayDirectionEXT", ObjectRayDirectionKHR, VEC3, OBJECT),
        input("gl_ObjectToWorldEXT", ObjectToWorldKHR, MAT4X3, OBJECT),
        input("gl_WorldToObjectEXT", WorldToObjectKHR, MAT4X3, OBJECT),
        input("gl_HitTEXT", RayTmaxKHR, FLOAT, HIT),
        input("gl_HitKindEXT", HitKindKHR, UINT, HIT),
        input("gl_HitTriangleVertexPositionsEXT", HitTriangleVertexPositionsKHR, VEC3, FETCH).array(3),
    ]
};

const PER_VERTEX: &[Row] = &[
    output("gl_Position", BuiltIn::Position, VEC4, ALWAYS),
    output("gl_PointSize", BuiltIn::PointSize, FLOAT, ALWAYS),
    output("gl_ClipDistance", BuiltIn::ClipDistance, FLOAT, CLIP).open_array(),
    output("gl_CullDistance", BuiltIn::CullDistance, FLOAT, CULL).open_array(),
];

const PER_PRIMITIVE: &[Row] = &[
    output("gl_PrimitiveID", BuiltIn::PrimitiveId, INT, ALWAYS),
    output("gl_Layer", BuiltIn::Layer, INT, ALWAYS),
    output("gl_ViewportIndex", BuiltIn::ViewportIndex, INT, ALWAYS),
    output("gl_CullPrimitiveEXT", BuiltIn::CullPrimitiveEXT, BOOL, ALWAYS),
    output("gl_PrimitiveShadingRateEXT", BuiltIn::PrimitiveShadingRateKHR, INT, RATE),
];

const fn per_vertex(instance: &'static str, words: Words, stages: &[Stage]) -> BlockRow {
    BlockRow {
        name: "gl_PerVertex",
        instance,
        words,
        stages: Stages::of(stages),
        members: PER_VERTEX,
    }
}

pub(super) static BLOCKS: &[BlockRow] = &[
    per_vertex("", Words::OUT, &[Vertex, TessEvaluation, Geometry]),
    per_vertex("gl_in", Words::IN, &[TessControl, TessEvaluation, Geometry]),
    per_vertex("gl_out", Words::OUT, &[TessControl]),
    BlockRow {
        name: "gl_MeshPerVertexEXT",
        ..per_vertex("gl_MeshVerticesEXT", Words::OUT, &[Mesh])
    },
    BlockRow {
        name: "gl_MeshPerPrimitiveEXT",
        instance: "gl_MeshPrimitivesEXT",
        words: Words::OUT.union(Words::PER_PRIMITIVE),
        stages: MESH.stages,
        members: PER_PRIMITIVE,
    },
];
