//! What qualifiers say about the whole shader, and the entry point that is made of it.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{Capability, ExecutionMode as Mode};
use wavec_ir::{ConstId, ConstantKind, ExecutionMode, Inlining, Op, Operand, TypeId};
use wavec_sema::Ty;
use wavec_sema::tree::{EntryPoint, Function, FunctionId, VariableId};
use wavec_source::{Code, Span, Stage};

use crate::extension::Extension::*;
use crate::layout::{Id, Item, LINEAR_GROUPS, Layout, Packing, Places, QUAD_GROUPS};
use crate::qualifier::{Qualifiers, Words};
use crate::{Checker, builtins, directive};

#[derive(Default)]
pub(crate) struct EntryState {
    pub(crate) main: Option<FunctionId>,
    pub(crate) local_prototypes: Vec<FunctionId>,
    /// What attributes have asked for.
    pub(crate) inlining: FxHashMap<FunctionId, Inlining>,
    /// From `layout(…) in;` and `layout(…) out;`.
    pub(crate) settings: Layout,
    /// Beside those that follow from the settings.
    pub(crate) modes: Vec<ExecutionMode>,
    pub(crate) kept: Vec<VariableId>,
    pub(crate) ray_locations: FxHashMap<(bool, u32), Span>,
    /// What a ray stage is handed, each with its storage qualifier.
    pub(crate) incoming: Vec<(Words, VariableId)>,
    /// Whether the first `shared` variable is a block.
    pub(crate) shares_blocks: Option<bool>,
    /// The first call that needs a workgroup to be arranged in quads.
    pub(crate) first_derivative: Option<Span>,
    /// The storage qualifiers of things that a shader can have only one of.
    claimed: Vec<(Words, Span)>,
}

impl Checker<'_> {
    /// Qualifiers with no variable, such as `layout(local_size_x = 8) in;`.
    pub(crate) fn default_qualifiers(&mut self, qualifiers: &Qualifiers, span: Span) {
        let storage = qualifiers.words.storage();
        let (place, what) = match storage {
            Words::IN => (Places::ALL_INPUTS, "`in` alone"),
            Words::OUT => (Places::ALL_OUTPUTS, "`out` alone"),
            Words::UNIFORM | Words::BUFFER | Words::SHARED => (Places::ALL_BLOCKS, "all blocks"),
            _ if Words::SPIRV_MODE.contains(qualifiers.words) => {
                (Places::SHADER, "the whole shader")
            }
            _ => return self.report(Code::InvalidQualifier, span, "this declares nothing"),
        };
        self.allow_only(qualifiers, storage | Words::SPIRV_MODE, what);
        self.refuse_precision(qualifiers, what, span);
        let layout = self.layout(qualifiers, place, what);
        if storage == Words::UNIFORM && layout.packing() == Some(Packing::Std430) {
            self.require_std430_uniforms(span);
        }
        if let Some(defaults) = self.block_defaults.of(storage) {
            defaults.items.retain(|earlier| layout.get(earlier.id).is_none());
            return defaults.items.extend(layout.items);
        }
        self.output_defaults(&layout);
        for &item in &layout.items {
            // Within one declaration, a later value replaces an earlier one.
            let is_replaced =
                item.id != Id::DerivativeGroup && layout.get(item.id) != Some(item.value);
            if !is_replaced && !matches!(item.id, Id::XfbBuffer | Id::XfbStride | Id::Stream) {
                self.set(item);
            }
        }
    }

    pub(crate) fn set(&mut self, item: Item) {
        match self.entry.settings.item(item.id) {
            Some(earlier) if earlier.value == item.value => {}
            Some(earlier) => {
                let message = format!("`{}` contradicts an earlier qualifier", item.name);
                self.sema
                    .report(Code::InvalidQualifier, item.span, message)
                    .label(earlier.span, "this one");
            }
            None => {
                self.entry.settings.items.push(item);
                self.size_all_arrayed(item.id, item.span);
            }
        }
    }

    /// Reports a second `what` of this storage.
    pub(crate) fn claim_only(&mut self, storage: Words, span: Span, what: &str) {
        match self.entry.claimed.iter().find(|(claimed, _)| *claimed == storage) {
            Some(&(_, first)) => {
                let message = format!("a shader can have only one {what}");
                self.sema.report(Code::InvalidInterface, span, message).label(first, "the first");
            }
            None => self.entry.claimed.push((storage, span)),
        }
    }

    /// `None` until some extent has been declared.
    pub(crate) fn workgroup_size(&mut self) -> Option<[ConstId; 3]> {
        let (settings, module) = (&self.entry.settings, &mut self.sema.module);
        settings
            .items
            .iter()
            .find(|it| matches!(it.id, Id::LocalSize(_) | Id::SpecializedSize(_)))?;
        Some([0, 1, 2].map(|axis| {
            let default = settings.get(Id::LocalSize(axis)).unwrap_or(1).into();
            let kind = match settings.get(Id::SpecializedSize(axis)) {
                Some(id) => ConstantKind::Specialization { id, default, name: None },
                None => ConstantKind::Scalar(default),
            };
            module.constant(TypeId::U32, kind)
        }))
    }

    /// `end` is the shader's last token.
    pub(crate) fn finish(&mut self, end: Span) {
        self.settle_implicit_sizes();
        self.settle_locations();
        self.finish_outputs();
        self.check_built_in_outputs();
        self.refuse_recursion();
        let Some(function) = self.entry.main else {
            if !self.sema.diagnostics.has_errors() {
                self.report(Code::InvalidEntryPoint, end, "the shader has no `main`");
            }
            return;
        };
        let (stage, span) = (self.stage(), self.sema.tree.functions[function].span);
        if !self.is_open(directive::stage_gate(stage)) {
            self.require_feature(directive::stage_gate(stage), &format!("a {stage} shader"), span);
        }
        self.check_settings(span);
        builtins::check_placement(self, function);
        self.check_incoming(function);
        self.bind_automatically(function);
        let is_inverted = self.options.settings.invert_y && stage == Stage::Vertex;
        let function = if is_inverted { self.with_inverted_position(function) } else { function };
        // Ray flags may be computed, so the extension is all that tells of this one.
        if self.has(GL_EXT_opacity_micromap) {
            self.sema.module.capabilities.push(Capability::RayTracingOpacityMicromapEXT);
        }
        let entry = EntryPoint {
            name: self.options.output_name,
            stage,
            function,
            workgroup_size: self.workgroup_size(),
            wave_size: None,
            modes: self.execution_modes(),
            kept: std::mem::take(&mut self.entry.kept),
        };
        self.sema.tree.entry_points.push(entry);
    }

    /// A shared header may declare several payloads, but a shader can use only one.
    fn check_incoming(&mut self, main: FunctionId) {
        if self.entry.incoming.len() < 2 {
            return;
        }
        let used = self.used_variables(main, &[]);
        for (storage, id) in std::mem::take(&mut self.entry.incoming) {
            if used.contains(&id) {
                let span = self.sema.tree.variables[id].span;
                self.claim_only(storage, span, "variable in use with this storage qualifier");
            }
        }
    }

    /// A function that calls `main` and then negates the position's `y`.
    fn with_inverted_position(&mut self, main: FunctionId) -> FunctionId {
        let Some(position) = self.used_built_in("gl_Position") else { return main };
        let sema = &mut self.sema;
        let Function { name, span, .. } = sema.tree.functions[main];
        let start = sema.start_body();
        let (call, position) = (sema.call(main, &[], span), sema.variable(position, span));
        let y = sema.part(position, 1, span);
        let negated = sema.op(Op::Neg, Ty::FLOAT, &[y], span);
        for step in [call, sema.store(y, negated, span)] {
            sema.push_expr(step);
        }
        let body = Some(sema.end_body(start));
        sema.tree
            .functions
            .push(Function { body, ..Function::new(name, span, Vec::new(), Ty::VOID) })
    }

    fn check_settings(&mut self, main: Span) {
        const VERTICES: Id = Id::Count(Mode::OutputVertices);
        let output = (Id::OutputPrimitive, "an output primitive, such as `layout(points) out;`");
        let input = (Id::InputPrimitive, "an input primitive, such as `layout(triangles) in;`");
        let vertices = (VERTICES, "`layout(max_vertices = N) out;`");
        let primitives =
            (Id::Count(Mode::OutputPrimitivesEXT), "`layout(max_primitives = N) out;`");
        let required: &[(Id, &str)] = match self.stage() {
            Stage::TessControl => &[(VERTICES, "`layout(vertices = N) out;`")],
            Stage::TessEvaluation => &[input],
            Stage::Geometry => &[input, output, vertices],
            Stage::Mesh => &[output, vertices, primitives],
            _ => &[],
        };
        for &(id, what) in required {
            if self.entry.settings.get(id).is_none() && !self.sema.diagnostics.has_errors() {
                let message = format!("a {} shader needs {what}", self.stage());
                self.report(Code::InvalidEntryPoint, main, message);
            }
        }
        let settings = &self.entry.settings;
        let [x, y, z] = [0, 1, 2].map(|axis| settings.get(Id::LocalSize(axis)).unwrap_or(1));
        let is_specialized = (0..3).any(|axis| settings.get(Id::SpecializedSize(axis)).is_some());
        let (span, problem) = match settings.item(Id::DerivativeGroup) {
            Some(_) if is_specialized => return,
            Some(item) if item.value == QUAD_GROUPS as u32 && (x | y) % 2 != 0 => {
                (item.span, "quads need a workgroup of even width and height")
            }
            Some(item) if item.value == LINEAR_GROUPS as u32 && x * y * z % 4 != 0 => {
                (item.span, "linear groups need a workgroup whose size is a multiple of 4")
            }
            None if self.has(GL_KHR_compute_shader_derivatives)
                && self.stage().has_workgroups() =>
            {
                (
                    self.entry.first_derivative.unwrap_or(main),
                    "`GL_KHR_compute_shader_derivatives` needs a `derivative_group_…KHR` layout",
                )
            }
            _ => return,
        };
        self.report(Code::InvalidEntryPoint, span, problem);
    }

    fn execution_modes(&mut self) -> Vec<ExecutionMode> {
        let mut modes = std::mem::take(&mut self.entry.modes);
        let settings = &self.entry.settings;
        let count =
            |mode, value| ExecutionMode { mode, operands: [Operand::Literal(value)].into() };
        for item in &settings.items {
            match item.id {
                Id::LocalSize(_) | Id::SpecializedSize(_) | Id::BlendSupport => {}
                Id::PrimitiveCulling => {
                    self.sema.module.capabilities.push(Capability::RayTraversalPrimitiveCullingKHR);
                }
                Id::Count(mode) => modes.push(count(mode, item.value)),
                Id::Flag(mode) => modes.push(mode.into()),
                _ => modes.extend(Mode::from_u32(item.value).map(ExecutionMode::from)),
            }
        }
        let lacks = |id| settings.get(id).is_none();
        match self.stage() {
            Stage::Geometry if lacks(Id::Count(Mode::Invocations)) => {
                modes.push(count(Mode::Invocations, 1));
            }
            Stage::TessEvaluation => {
                modes.extend(lacks(Id::Spacing).then(|| Mode::SpacingEqual.into()));
                modes.extend(lacks(Id::Winding).then(|| Mode::VertexOrderCcw.into()));
            }
            Stage::Fragment if !lacks(Id::Flag(Mode::PostDepthCoverage)) => {
                modes.push(Mode::EarlyFragmentTests.into());
            }
            _ => {}
        }
        modes
    }
}
