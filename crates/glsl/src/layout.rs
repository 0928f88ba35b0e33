//! The qualifiers inside `layout(…)`: one table of what each means and where it may stand.

use smallvec::SmallVec;
use wavec_ir::Decoration;
use wavec_ir::spirv::{ExecutionMode as Mode, ImageFormat, StorageClass};
use wavec_source::Stage::*;
use wavec_source::{Code, Span, Stage, Symbol};
use wavec_syntax::ast;

use crate::Checker;
use crate::extension::Extension::{self, *};
use crate::extension::NEVER;
use crate::gate::{Gate, Stages};
use crate::qualifier::Qualifiers;

bitflags::bitflags! {
    /// What a layout qualifier is written on.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Places: u32 {
        const INPUT = 1;
        const OUTPUT = 1 << 1;
        const INPUT_BLOCK = 1 << 2;
        const OUTPUT_BLOCK = 1 << 3;
        const UNIFORM_BLOCK = 1 << 4;
        const BUFFER_BLOCK = 1 << 5;
        const SHARED_BLOCK = 1 << 6;
        /// A member of one of those three blocks. Other members count as inputs or outputs.
        const MEMBER = 1 << 7;
        const RESOURCE = 1 << 8;
        const RAY_DATA = 1 << 9;
        const CONSTANT = 1 << 10;
        const PARAMETER = 1 << 11;
        /// A redeclared built-in variable.
        const BUILT_IN = 1 << 12;
        /// `layout(…) in;`, and so on.
        const ALL_INPUTS = 1 << 13;
        const ALL_OUTPUTS = 1 << 14;
        const ALL_BLOCKS = 1 << 15;
        /// `layout(…);`
        const SHADER = 1 << 16;
    }
}

/// What a qualifier sets. Words that exclude each other set one thing to different values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Id {
    Binding,
    Set,
    Location,
    Component,
    Index,
    Offset,
    Align,
    /// A [`Packing`].
    Packing,
    RowMajor,
    DescriptorHeap,
    PushConstant,
    ShaderRecord,
    Reference,
    ReferenceAlign,
    Constant,
    InputAttachment,
    /// An `ImageFormat`.
    Format,
    /// An older way to give a format: a row of [`SIZED_FORMATS`].
    FormatSize,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    Stream,
    LocalSize(u8),
    SpecializedSize(u8),
    PrimitiveCulling,
    /// In Vulkan the pipeline chooses the equation, so the module says nothing of it.
    BlendSupport,
    /// An execution mode that takes the value as its operand.
    Count(Mode),
    /// An execution mode that stands alone.
    Flag(Mode),
    /// For these and the rest, the value is an execution mode.
    InputPrimitive,
    OutputPrimitive,
    Spacing,
    Winding,
    Depth,
    Interlock,
    DerivativeGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Std140,
    Std430,
    Scalar,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Item {
    pub(crate) id: Id,
    pub(crate) value: u32,
    pub(crate) name: Symbol,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) items: SmallVec<[Item; 3]>,
    /// From `spirv_decorate` and its like.
    pub(crate) decorations: Vec<Decoration>,
    /// From `spirv_storage_class`.
    pub(crate) class: Option<StorageClass>,
}

impl Layout {
    /// The last one counts.
    pub(crate) fn item(&self, id: Id) -> Option<Item> {
        self.items.iter().rfind(|item| item.id == id).copied()
    }

    pub(crate) fn get(&self, id: Id) -> Option<u32> {
        Some(self.item(id)?.value)
    }

    pub(crate) fn packing(&self) -> Option<Packing> {
        Some([Packing::Std140, Packing::Std430, Packing::Scalar][self.get(Id::Packing)? as usize])
    }
}

struct Row {
    name: &'static str,
    id: Id,
    /// `None` if the shader gives it.
    value: Option<u32>,
    places: Places,
    gate: Gate,
}

const fn number(name: &'static str, id: Id, places: Places, gate: Gate) -> Row {
    Row { name, id, value: None, places, gate }
}

const fn word(name: &'static str, id: Id, value: u32, places: Places, gate: Gate) -> Row {
    Row { name, id, value: Some(value), places, gate }
}

const fn input(name: &'static str, id: Id, mode: Mode, gate: Gate) -> Row {
    word(name, id, mode as u32, Places::ALL_INPUTS, gate)
}

const fn flag(name: &'static str, mode: Mode, gate: Gate) -> Row {
    input(name, Id::Flag(mode), mode, gate)
}

const fn output(name: &'static str, mode: Mode, gate: Gate) -> Row {
    word(name, Id::OutputPrimitive, mode as u32, Places::ALL_OUTPUTS, gate)
}

const fn depth(name: &'static str, mode: Mode) -> Row {
    let gate = Gate::desktop(420).or(&[GL_ARB_conservative_depth, GL_EXT_conservative_depth]);
    word(name, Id::Depth, mode as u32, Places::BUILT_IN, gate.only(Stages::FRAGMENT))
}

const fn blend(name: &'static str) -> Row {
    let gate = Gate::since(NEVER, 320).or(&[GL_KHR_blend_equation_advanced]);
    word(name, Id::BlendSupport, 1, Places::ALL_OUTPUTS, gate.only(Stages::FRAGMENT))
}

const fn interlock(name: &'static str, mode: Mode) -> Row {
    input(name, Id::Interlock, mode, fragment(&[GL_ARB_fragment_shader_interlock]))
}

const fn derivatives(name: &'static str, mode: Mode, extension: Extension) -> Row {
    input(name, Id::DerivativeGroup, mode, Gate::extension(&[extension]).only(Stages::WORKGROUPS))
}

const fn format(name: &'static str, format: ImageFormat, gate: Gate) -> Row {
    word(name, Id::Format, format as u32, Places::RESOURCE.union(Places::PARAMETER), gate)
}

const fn size(name: &'static str, row: u32) -> Row {
    word(name, Id::FormatSize, row, Places::RESOURCE, DESKTOP)
}

/// For images of floats, of signed integers and of unsigned ones.
pub(crate) const SIZED_FORMATS: [[Option<ImageFormat>; 3]; 5] = {
    use ImageFormat::*;
    [
        [None, Some(R8i), Some(R8ui)],
        [Some(R16f), Some(R16i), Some(R16ui)],
        [Some(R32f), Some(R32i), Some(R32ui)],
        [Some(Rg32f), Some(Rg32i), Some(Rg32ui)],
        [Some(Rgba32f), Some(Rgba32i), Some(Rgba32ui)],
    ]
};

const fn fragment(extensions: &[Extension]) -> Gate {
    Gate::extension(extensions).only(Stages::FRAGMENT)
}

const fn stage(stages: &[Stage]) -> Gate {
    Gate::ALWAYS.only(Stages::of(stages))
}

const fn any(mut places: &[Places]) -> Places {
    let mut all = Places::empty();
    while let [first, rest @ ..] = places {
        all = all.union(*first);
        places = rest;
    }
    all
}

type P = Places;

const ALWAYS: Gate = Gate::ALWAYS;
const DESKTOP: Gate = Gate::desktop(0);
const BINDING: Gate = Gate::since(420, 310).or(&[GL_ARB_shading_language_420pack]);
const LOCATION: Gate =
    Gate::since(330, 310).or(&[GL_ARB_separate_shader_objects, GL_ARB_explicit_attrib_location]);
const ENHANCED: Gate = Gate::desktop(440).or(&[GL_ARB_enhanced_layouts]);
const XFB: Gate = ENHANCED.only(Stages::of(&[Vertex, TessControl, TessEvaluation, Geometry]));
const DUAL_SOURCE: Gate = Gate { es: NEVER, ..LOCATION }.or(&[GL_EXT_blend_func_extended]);
const HEAP: Gate = Gate::extension(&[GL_EXT_descriptor_heap]);
const SCALAR: Gate = Gate::extension(&[GL_EXT_scalar_block_layout]);
const REFERENCES: Gate = Gate::extension(&[GL_EXT_buffer_reference]);
const RECORD: Gate = Gate::extension(&[GL_EXT_ray_tracing]).only(Stages::RAY_TRACING);
const CULLING: Gate = Gate::extension(&[GL_EXT_ray_flags_primitive_culling]);
const QUADS: Gate = Gate::extension(&[GL_EXT_shader_quad_control]);
const EARLY: Gate = Gate::since(420, 310).or(&[GL_ARB_shader_image_load_store]);
const COVERAGE: Gate = fragment(&[GL_ARB_post_depth_coverage, GL_EXT_post_depth_coverage]);
const INT64: Gate = Gate::extension(&[GL_EXT_shader_image_int64]);
const WORKGROUPS: Gate =
    Gate::since(430, 310).or(&[GL_ARB_compute_shader]).only(Stages::WORKGROUPS);
const FRAGMENT: Gate = stage(&[Fragment]);
const ORIGIN: Gate = DESKTOP.only(Stages::FRAGMENT);
const GEOMETRY: Gate = stage(&[Geometry]);
const INSTANCED: Gate = Gate::since(400, 310).or(&[GL_ARB_gpu_shader5]).only(GEOMETRY.stages);
const EVALUATION: Gate = stage(&[TessEvaluation]);
const MESH: Gate = stage(&[Mesh]);

const BOUND: P = any(&[P::UNIFORM_BLOCK, P::BUFFER_BLOCK, P::RESOURCE]);
const LOCATED: P = any(&[P::INPUT, P::OUTPUT, P::INPUT_BLOCK, P::OUTPUT_BLOCK, P::RAY_DATA]);
const BLOCKS: P = any(&[P::UNIFORM_BLOCK, P::BUFFER_BLOCK, P::SHARED_BLOCK]);
const PACKED: P = BLOCKS.union(P::ALL_BLOCKS);
const CAPTURED: P = any(&[P::OUTPUT, P::OUTPUT_BLOCK, P::BUILT_IN]);
const OUTPUTS: P = CAPTURED.union(P::ALL_OUTPUTS);
const VERTICES: Id = Id::Count(Mode::OutputVertices);

/// A name has several rows if its meaning depends on the stage or the place.
#[rustfmt::skip]
static ROWS: &[Row] = &[
    number("location", Id::Location, LOCATED, LOCATION),
    number("binding", Id::Binding, BOUND, BINDING),
    number("set", Id::Set, BOUND, ALWAYS),
    word("std140", Id::Packing, Packing::Std140 as u32, PACKED, ALWAYS),
    word("std430", Id::Packing, Packing::Std430 as u32, PACKED, ALWAYS),
    word("scalar", Id::Packing, Packing::Scalar as u32, PACKED, SCALAR),
    word("descriptor_heap", Id::DescriptorHeap, 1, BOUND, HEAP),
    word("push_constant", Id::PushConstant, 1, P::UNIFORM_BLOCK, ALWAYS),
    number("constant_id", Id::Constant, P::CONSTANT, ALWAYS),
    number("local_size_x", Id::LocalSize(0), P::ALL_INPUTS, WORKGROUPS),
    number("local_size_y", Id::LocalSize(1), P::ALL_INPUTS, WORKGROUPS),
    number("local_size_z", Id::LocalSize(2), P::ALL_INPUTS, WORKGROUPS),
    number("local_size_x_id", Id::SpecializedSize(0), P::ALL_INPUTS, WORKGROUPS),
    number("local_size_y_id", Id::SpecializedSize(1), P::ALL_INPUTS, WORKGROUPS),
    number("local_size_z_id", Id::SpecializedSize(2), P::ALL_INPUTS, WORKGROUPS),
    number("offset", Id::Offset, P::MEMBER, ALWAYS),
    number("align", Id::Align, BLOCKS.union(P::MEMBER), ALWAYS),
    word("row_major", Id::RowMajor, 1, PACKED.union(P::MEMBER), ALWAYS),
    word("column_major", Id::RowMajor, 0, PACKED.union(P::MEMBER), ALWAYS),
    word("buffer_reference", Id::Reference, 1, P::BUFFER_BLOCK, REFERENCES),
    number("buffer_reference_align", Id::ReferenceAlign, P::BUFFER_BLOCK, REFERENCES),
    word("shaderRecordEXT", Id::ShaderRecord, 1, P::BUFFER_BLOCK, RECORD),
    number("input_attachment_index", Id::InputAttachment, P::RESOURCE, FRAGMENT),
    number("component", Id::Component, P::INPUT.union(P::OUTPUT), ENHANCED),
    number("index", Id::Index, P::OUTPUT, DUAL_SOURCE.only(Stages::FRAGMENT)),
    number("xfb_buffer", Id::XfbBuffer, OUTPUTS, XFB),
    number("xfb_stride", Id::XfbStride, OUTPUTS, XFB),
    number("xfb_offset", Id::XfbOffset, CAPTURED, XFB),
    number("stream", Id::Stream, OUTPUTS, DESKTOP.only(GEOMETRY.stages)),
    word("primitive_culling", Id::PrimitiveCulling, 1, P::SHADER, CULLING),

    number("vertices", VERTICES, P::ALL_OUTPUTS, stage(&[TessControl])),
    number("max_vertices", VERTICES, P::ALL_OUTPUTS, stage(&[Geometry, Mesh])),
    number("max_primitives", Id::Count(Mode::OutputPrimitivesEXT), P::ALL_OUTPUTS, MESH),
    number("invocations", Id::Count(Mode::Invocations), P::ALL_INPUTS, INSTANCED),
    input("points", Id::InputPrimitive, Mode::InputPoints, GEOMETRY),
    input("lines", Id::InputPrimitive, Mode::InputLines, GEOMETRY),
    input("lines_adjacency", Id::InputPrimitive, Mode::InputLinesAdjacency, GEOMETRY),
    input("triangles", Id::InputPrimitive, Mode::Triangles, stage(&[Geometry, TessEvaluation])),
    input("triangles_adjacency", Id::InputPrimitive, Mode::InputTrianglesAdjacency, GEOMETRY),
    input("quads", Id::InputPrimitive, Mode::Quads, EVALUATION),
    input("isolines", Id::InputPrimitive, Mode::Isolines, EVALUATION),
    output("points", Mode::OutputPoints, stage(&[Geometry, Mesh])),
    output("line_strip", Mode::OutputLineStrip, GEOMETRY),
    output("triangle_strip", Mode::OutputTriangleStrip, GEOMETRY),
    output("lines", Mode::OutputLinesEXT, MESH),
    output("triangles", Mode::OutputTrianglesEXT, MESH),
    input("equal_spacing", Id::Spacing, Mode::SpacingEqual, EVALUATION),
    input("fractional_even_spacing", Id::Spacing, Mode::SpacingFractionalEven, EVALUATION),
    input("fractional_odd_spacing", Id::Spacing, Mode::SpacingFractionalOdd, EVALUATION),
    input("cw", Id::Winding, Mode::VertexOrderCw, EVALUATION),
    input("ccw", Id::Winding, Mode::VertexOrderCcw, EVALUATION),
    flag("point_mode", Mode::PointMode, EVALUATION),

    flag("early_fragment_tests", Mode::EarlyFragmentTests, EARLY.only(Stages::FRAGMENT)),
    flag("post_depth_coverage", Mode::PostDepthCoverage, COVERAGE),
    flag("full_quads", Mode::RequireFullQuadsKHR, QUADS.only(Stages::FRAGMENT)),
    flag("quad_derivatives", Mode::QuadDerivativesKHR, QUADS),
    word("origin_upper_left", Id::Flag(Mode::OriginUpperLeft), 1, P::BUILT_IN, ORIGIN),
    word("pixel_center_integer", Id::Flag(Mode::PixelCenterInteger), 1, P::BUILT_IN, ORIGIN),
    depth("depth_any", Mode::DepthReplacing),
    depth("depth_greater", Mode::DepthGreater),
    depth("depth_less", Mode::DepthLess),
    depth("depth_unchanged", Mode::DepthUnchanged),
    interlock("pixel_interlock_ordered", Mode::PixelInterlockOrderedEXT),
    interlock("pixel_interlock_unordered", Mode::PixelInterlockUnorderedEXT),
    interlock("sample_interlock_ordered", Mode::SampleInterlockOrderedEXT),
    interlock("sample_interlock_unordered", Mode::SampleInterlockUnorderedEXT),
    interlock("shading_rate_interlock_ordered", Mode::ShadingRateInterlockOrderedEXT),
    interlock("shading_rate_interlock_unordered", Mode::ShadingRateInterlockUnorderedEXT),
    blend("blend_support_multiply"),
    blend("blend_support_screen"),
    blend("blend_support_overlay"),
    blend("blend_support_darken"),
    blend("blend_support_lighten"),
    blend("blend_support_colordodge"),
    blend("blend_support_colorburn"),
    blend("blend_support_hardlight"),
    blend("blend_support_softlight"),
    blend("blend_support_difference"),
    blend("blend_support_exclusion"),
    blend("blend_support_hsl_hue"),
    blend("blend_support_hsl_saturation"),
    blend("blend_support_hsl_color"),
    blend("blend_support_hsl_luminosity"),
    blend("blend_support_all_equations"),
    derivatives("derivative_group_quadsKHR", QUAD_GROUPS, GL_KHR_compute_shader_derivatives),
    derivatives("derivative_group_linearKHR", LINEAR_GROUPS, GL_KHR_compute_shader_derivatives),
    derivatives("derivative_group_quadsNV", QUAD_GROUPS, GL_NV_compute_shader_derivatives),
    derivatives("derivative_group_linearNV", LINEAR_GROUPS, GL_NV_compute_shader_derivatives),

    format("rgba32f", ImageFormat::Rgba32f, ALWAYS),
    format("rgba16f", ImageFormat::Rgba16f, ALWAYS),
    format("rg32f", ImageFormat::Rg32f, DESKTOP),
    format("rg16f", ImageFormat::Rg16f, DESKTOP),
    format("r11f_g11f_b10f", ImageFormat::R11fG11fB10f, DESKTOP),
    format("r32f", ImageFormat::R32f, ALWAYS),
    format("r16f", ImageFormat::R16f, DESKTOP),
    format("rgba16", ImageFormat::Rgba16, DESKTOP),
    format("rgb10_a2", ImageFormat::Rgb10A2, DESKTOP),
    format("rgba8", ImageFormat::Rgba8, ALWAYS),
    format("rg16", ImageFormat::Rg16, DESKTOP),
    format("rg8", ImageFormat::Rg8, DESKTOP),
    format("r16", ImageFormat::R16, DESKTOP),
    format("r8", ImageFormat::R8, DESKTOP),
    format("rgba16_snorm", ImageFormat::Rgba16Snorm, DESKTOP),
    format("rgba8_snorm", ImageFormat::Rgba8Snorm, ALWAYS),
    format("rg16_snorm", ImageFormat::Rg16Snorm, DESKTOP),
    format("rg8_snorm", ImageFormat::Rg8Snorm, DESKTOP),
    format("r16_snorm", ImageFormat::R16Snorm, DESKTOP),
    format("r8_snorm", ImageFormat::R8Snorm, DESKTOP),
    format("rgba32i", ImageFormat::Rgba32i, ALWAYS),
    format("rgba16i", ImageFormat::Rgba16i, ALWAYS),
    format("rgba8i", ImageFormat::Rgba8i, ALWAYS),
    format("rg32i", ImageFormat::Rg32i, DESKTOP),
    format("rg16i", ImageFormat::Rg16i, DESKTOP),
    format("rg8i", ImageFormat::Rg8i, DESKTOP),
    format("r32i", ImageFormat::R32i, ALWAYS),
    format("r16i", ImageFormat::R16i, DESKTOP),
    format("r8i", ImageFormat::R8i, DESKTOP),
    format("r64i", ImageFormat::R64i, INT64),
    format("rgba32ui", ImageFormat::Rgba32ui, ALWAYS),
    format("rgba16ui", ImageFormat::Rgba16ui, ALWAYS),
    format("rgb10_a2ui", ImageFormat::Rgb10a2ui, DESKTOP),
    format("rgba8ui", ImageFormat::Rgba8ui, ALWAYS),
    format("rg32ui", ImageFormat::Rg32ui, DESKTOP),
    format("rg16ui", ImageFormat::Rg16ui, DESKTOP),
    format("rg8ui", ImageFormat::Rg8ui, DESKTOP),
    format("r32ui", ImageFormat::R32ui, ALWAYS),
    format("r16ui", ImageFormat::R16ui, DESKTOP),
    format("r8ui", ImageFormat::R8ui, DESKTOP),
    format("r64ui", ImageFormat::R64ui, INT64),
    size("size1x8", 0),
    size("size1x16", 1),
    size("size1x32", 2),
    size("size2x32", 3),
    size("size4x32", 4),
];

pub(crate) const QUAD_GROUPS: Mode = Mode::DerivativeGroupQuadsKHR;
pub(crate) const LINEAR_GROUPS: Mode = Mode::DerivativeGroupLinearKHR;

impl Checker<'_> {
    /// Reads the layout qualifiers of `what`, and reports those that don't belong in `place`.
    #[inline]
    pub(crate) fn layout(&mut self, qualifiers: &Qualifiers, place: Places, what: &str) -> Layout {
        let mut layout = Layout::default();
        for qualifier in qualifiers.written.iter().filter(|it| !it.arguments.is_empty()) {
            if self.sema.ast.text(qualifier.word) == "layout" {
                let items = qualifier.arguments.iter();
                layout.items.extend(items.filter_map(|it| self.layout_item(it, place, what)));
            } else {
                self.spirv_qualifier(qualifier, &mut layout);
            }
        }
        layout
    }

    fn layout_item(
        &mut self,
        argument: &ast::NamedArgument,
        place: Places,
        what: &str,
    ) -> Option<Item> {
        let value = self.sema.ast.expr(argument.value);
        let ((name, span), given) = match (argument.name, &value.kind) {
            (Some(name), _) => (self.name(name), Some(argument.value)),
            (None, &ast::ExprKind::Name(name)) => (self.name(name), None),
            (None, _) => return self.bad_layout(self.span(value.range), "expected a name".into()),
        };
        // As in glslang, case doesn't matter.
        let mut rows = ROWS.iter().filter(|row| row.name.eq_ignore_ascii_case(name.as_str()));
        let in_stage = |row: &&Row| row.gate.stages.contains(self.stage());
        let best = rows.clone().filter(in_stage).find(|row| row.places.intersects(place));
        let Some(row) = best.or_else(|| rows.clone().find(in_stage)).or_else(|| rows.next()) else {
            return self.bad_layout(
                span,
                match name.as_str() {
                    "shared" | "packed" => format!("Vulkan has no `{name}` layout"),
                    _ => format!("unknown layout qualifier `{name}`"),
                },
            );
        };
        if !self.require(row.gate, name.as_str(), span) && !row.gate.stages.contains(self.stage()) {
            return None;
        }
        if row.id == Id::Location && self.is_open(row.gate) {
            self.require_feature(
                self.location_gate(place),
                &format!("a `location` on {what}"),
                span,
            );
        }
        if !row.places.intersects(place) {
            return self.bad_layout(span, format!("`{name}` doesn't apply to {what}"));
        }
        let value = match (row.value, given) {
            (Some(value), None) => value,
            (None, Some(given)) => self.layout_number(given)?,
            (Some(_), Some(_)) => return self.bad_layout(span, format!("`{name}` takes no value")),
            (None, None) => return self.bad_layout(span, format!("`{name}` needs a value")),
        };
        match self.refusal(row.id, value) {
            Some(rule) => self.bad_layout(span, format!("`{name}` must be {rule}")),
            None => Some(Item { id: row.id, value, name, span }),
        }
    }

    /// Locations came to the ends of the pipeline first, then between stages, then to blocks.
    fn location_gate(&self, place: Places) -> Gate {
        match (place, self.stage()) {
            (Places::INPUT, Vertex) | (Places::OUTPUT, Fragment) => Gate::ALWAYS,
            (Places::INPUT | Places::OUTPUT, _) => {
                Gate::since(410, 310).or(&[GL_ARB_separate_shader_objects])
            }
            _ => Gate { es: 310, ..ENHANCED },
        }
    }

    fn layout_number(&mut self, id: ast::ExprId) -> Option<u32> {
        let expr = self.sema.ast.expr(id);
        if !matches!(expr.kind, ast::ExprKind::Number(_)) {
            self.require_feature(ENHANCED, "an expression in a layout", self.span(expr.range));
        }
        let value = self.integer_expression(id, "a layout's value");
        self.sema.require_u32(value, "a layout's value")
    }

    /// What the value must be, if it isn't. The limits are glslc's.
    fn refusal(&self, id: Id, value: u32) -> Option<String> {
        let (least, most) = match (id, self.stage()) {
            (Id::Align | Id::ReferenceAlign, _) => {
                return (!value.is_power_of_two()).then(|| "a power of two".into());
            }
            (Id::Location, _) => (0, crate::location::LOCATION_COUNT - 1),
            (Id::Component | Id::XfbBuffer, _) => (0, 3),
            (Id::Index, _) => (0, 1),
            (Id::XfbStride, _) => (0, 256),
            (Id::LocalSize(_), Task | Mesh) => (1, 128),
            (Id::LocalSize(2), _) => (1, 64),
            (Id::LocalSize(_), _) => (1, 1024),
            (VERTICES, TessControl) | (Id::Count(Mode::Invocations), _) => (1, 32),
            (Id::Count(_), _) => (0, 256),
            _ => (0, i32::MAX as u32),
        };
        (!(least..=most).contains(&value)).then(|| format!("from {least} to {most}"))
    }

    #[cold]
    fn bad_layout(&mut self, span: Span, message: String) -> Option<Item> {
        self.report(Code::InvalidQualifier, span, message);
        None
    }
}
