//! The rules for a stage's inputs and outputs, and what transform feedback captures of them.

use wavec_ir::Decoration;
use wavec_ir::spirv::{self, ExecutionMode as Mode, StorageClass};
use wavec_sema::layout::LayoutRules;
use wavec_sema::tree::{Traits, Variable, VariableId};
use wavec_sema::{Component, Field, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Stage};

use crate::Checker;
use crate::block::{Header, Member};
use crate::layout::{Id, Layout};
use crate::qualifier::Words;

/// `gl_MaxPatchVertices`
const PATCH_VERTICES: u32 = 32;
/// `gl_MaxDrawBuffers`
const DRAW_BUFFERS: u32 = 8;

const MUST_BE_FLAT: &str = "a fragment input that holds integers or doubles must be `flat`";

#[derive(Default)]
pub(crate) struct Interface {
    /// The inputs and outputs in the order of their declarations, but for built-ins.
    pub(crate) variables: Vec<VariableId>,
    /// Those with an element for each vertex or primitive.
    arrayed: Vec<(VariableId, ArrayedBy)>,
    pub(crate) is_all_invariant: bool,
    /// What `layout(…) out;` has set for later outputs.
    xfb_buffer: u32,
    stream: u32,
    buffers: [XfbBuffer; 4],
    /// Each output that is captured or has a member that is, with its buffer.
    captured: Vec<(VariableId, u32)>,
}

#[derive(Default)]
struct XfbBuffer {
    stride: Option<(u32, Span)>,
    ranges: Vec<std::ops::Range<u32>>,
    alignment: u32,
}

/// What gives the length of an arrayed input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArrayedBy {
    Fixed(u32),
    Setting(Id),
}

impl Checker<'_> {
    /// The qualifiers that this stage's inputs or outputs may have.
    pub(crate) fn interface_words(&self, storage: Words) -> Words {
        let is_input = storage == Words::IN;
        let refused = match (self.stage(), is_input) {
            (Stage::Vertex, true) => Words::INTERFACE,
            (Stage::Fragment, false) => Words::INTERFACE - Words::INVARIANT,
            (Stage::TessControl, true) | (Stage::TessEvaluation, false) => Words::PATCH,
            _ => Words::empty(),
        };
        let mut allowed = Words::INTERFACE | Words::PRECISE;
        allowed.set(Words::NON_UNIFORM, is_input);
        allowed.set(Words::INVARIANT, !is_input || self.has_invariant_inputs());
        allowed - refused
    }

    pub(crate) fn has_invariant_inputs(&self) -> bool {
        !self.is_es() && self.version.number < 420
    }

    pub(crate) fn interface_traits(&self, words: Words) -> Traits {
        match self.stage() {
            _ if words.contains(Words::IN) => Traits::READ_ONLY,
            Stage::Mesh => Traits::WRITE_ONLY,
            _ => Traits::empty(),
        }
    }

    pub(crate) fn arrayed_by(&self, words: Words) -> Option<ArrayedBy> {
        let count = |mode| ArrayedBy::Setting(Id::Count(mode));
        Some(match (self.stage(), words.storage()) {
            _ if words.contains(Words::PATCH) => return None,
            (Stage::TessControl | Stage::TessEvaluation, Words::IN) => {
                ArrayedBy::Fixed(PATCH_VERTICES)
            }
            (Stage::Fragment, Words::IN) if words.contains(Words::PER_VERTEX) => {
                ArrayedBy::Fixed(3)
            }
            (Stage::Geometry, Words::IN) => ArrayedBy::Setting(Id::InputPrimitive),
            (Stage::Mesh, Words::OUT) if words.contains(Words::PER_PRIMITIVE) => {
                count(Mode::OutputPrimitivesEXT)
            }
            (Stage::TessControl | Stage::Mesh, Words::OUT) => count(Mode::OutputVertices),
            _ => return None,
        })
    }

    pub(crate) fn is_arrayed(&self, id: VariableId) -> bool {
        self.interface.arrayed.iter().any(|&(arrayed, _)| arrayed == id)
    }

    pub(crate) fn is_arrayed_output(&self, id: VariableId) -> bool {
        self.storage_class_of(id) == Some(StorageClass::Output) && self.is_arrayed(id)
    }

    /// Checks and decorates an input or output, which may be a block.
    pub(crate) fn interface_variable(&mut self, id: VariableId, words: Words, layout: &Layout) {
        let Variable { name, ty, span, .. } = self.sema.tree.variables[id];
        let is_input = words.contains(Words::IN);
        let stage = self.stage();
        if stage.is_ray_tracing() || stage.has_workgroups() && (is_input || stage != Stage::Mesh) {
            let direction = if is_input { "inputs" } else { "outputs" };
            let message = format!("{stage} shaders can't declare {direction}");
            return self.report(Code::WrongStage, span, message);
        }
        let traits = self.interface_traits(words);
        self.sema.tree.variables[id].traits |= traits;
        let mut element = ty;
        match (self.arrayed_by(words), self.sema.tree.types.array(ty)) {
            (Some(by), Some((inner, _))) => {
                element = inner;
                self.add_arrayed(id, by);
            }
            (Some(_), None) if !ty.is_error() => {
                let message = "this must be an array, with an element for each vertex or primitive";
                self.report(Code::InvalidInterface, span, message);
            }
            _ => {}
        }
        let record = self.sema.tree.types.record_id(self.sema.tree.types.innermost(ty));
        let block = record.map(|id| &self.sema.tree.types[id]).filter(|it| it.block.is_some());
        let has = |field: &Field, kind| Decoration::find(&field.decorations, kind).is_some();
        let in_member =
            |kind| block.is_some_and(|it| it.fields.iter().any(|field| has(field, kind)));
        let is_built_in = in_member(spirv::Decoration::BuiltIn)
            || Decoration::find(&layout.decorations, spirv::Decoration::BuiltIn).is_some();
        let is_located = layout
            .get(Id::Location)
            .or(Decoration::find(&layout.decorations, spirv::Decoration::Location))
            .is_some();
        let members_have_locations = in_member(spirv::Decoration::Location);
        let members_are_captured = in_member(spirv::Decoration::Offset);
        let is_block = block.is_some();

        // A block's members carry the other qualifiers.
        let own = if is_block { words & Words::PER_VERTEX } else { words };
        let mut decorations = own.decorations();
        if !is_block {
            self.check_interface_type(element, words, span);
            let offset = layout.get(Id::XfbOffset);
            decorations.extend(offset.map(|offset| self.capture(ty, offset, layout, span).0));
        }
        if is_block && self.is_es() && self.has_array_element(element) {
            let message = "in GLSL ES, an array of blocks has one dimension";
            self.report(Code::InvalidInterface, span, message);
        }
        if !members_have_locations {
            decorations.extend(self.location_decorations(layout, element));
        } else if self.sema.tree.types.array(element).is_some() {
            self.report(
                Code::InvalidInterface,
                span,
                "the members of an array of blocks can't have locations",
            );
        }
        if !is_input {
            self.note_stride(layout);
            if members_are_captured || layout.get(Id::XfbOffset).is_some() {
                self.interface.captured.push((id, self.xfb_buffer(layout)));
            }
            let stream = layout.get(Id::Stream).unwrap_or(self.interface.stream);
            decorations.extend(
                (stream > 0).then(|| Decoration::number(spirv::Decoration::Stream, stream)),
            );
            self.entry.kept.push(id);
        }
        decorations.into_iter().for_each(|decoration| self.decorate(id, decoration));
        if let Some(item) = layout.item(Id::Location).filter(|it| it.value >= DRAW_BUFFERS)
            && stage == Stage::Fragment
            && !is_input
        {
            self.report(
                Code::InvalidInterface,
                item.span,
                format!("a fragment output's location must be less than {DRAW_BUFFERS}"),
            );
        }
        if is_built_in || ty.is_error() {
            return;
        }
        self.interface.variables.push(id);
        if !is_located && !members_have_locations && !self.options.settings.auto_locations {
            let subject = if is_block { "this block".into() } else { format!("`{name}`") };
            let error = self.sema.report(
                Code::InvalidInterface,
                span,
                format!("{subject} has no location"),
            );
            error.help("add `layout(location = N)`, or ask for automatic locations");
        }
    }

    fn check_interface_type(&mut self, ty: Ty, words: Words, span: Span) {
        let types = &self.sema.tree.types;
        let element = types.innermost(ty);
        let is_struct = types.record_id(element).is_some();
        let depth = std::iter::successors(Some(ty), |&ty| Some(types.array(ty)?.0)).count() - 1;
        let is_wide = |it: Component| it.scalar().bits() == 64;
        let is_nested = types
            .record_id(ty)
            .is_some_and(|id| types[id].fields.iter().any(|it| it.ty.numeric().is_none()));
        let problem = match (self.stage(), words.contains(Words::IN)) {
            _ if self.contains_component(ty, |it| it == Component::Bool) => {
                "an input or output can't hold a `bool`"
            }
            (Stage::Vertex, true) if is_struct => "a vertex input can't be a struct",
            (Stage::Vertex, true) if depth > 0 && self.is_es() => {
                "in GLSL ES, a vertex input can't be an array"
            }
            (Stage::Fragment, false)
                if is_struct || element.shape().is_some_and(Shape::is_matrix) =>
            {
                "a fragment output can't be a struct or a matrix"
            }
            (Stage::Fragment, false) if self.contains_component(ty, is_wide) => {
                "a fragment output can't have 64 bits"
            }
            _ if self.lacks_flat(ty, words) => MUST_BE_FLAT,
            (Stage::Vertex | Stage::Fragment, _)
                if self.is_es() && (is_nested || depth + usize::from(is_struct) > 1) =>
            {
                "in GLSL ES, this can't nest arrays or structs"
            }
            _ if words.contains(Words::PATCH) && words.intersects(Words::INTERPOLATION) => {
                "a `patch` variable isn't interpolated"
            }
            _ => return,
        };
        self.report(Code::InvalidInterface, span, problem);
    }

    /// Whether this is a fragment input that would be interpolated, and can't be.
    fn lacks_flat(&self, ty: Ty, words: Words) -> bool {
        let is_exact = |kind| match kind {
            TyKind::Numeric(it) => {
                !it.component.scalar().is_float() || it.component == Component::F64
            }
            TyKind::Reference(_) => true,
            _ => false,
        };
        self.stage() == Stage::Fragment
            && words & (Words::IN | Words::FLAT | Words::PER_VERTEX) == Words::IN
            && self.sema.tree.types.contains(ty, is_exact)
    }

    /// Checks and decorates the members of an input or output block.
    pub(crate) fn interface_members(&mut self, header: &Header, members: &mut [Member]) {
        let is_located = |member: &Member| member.layout.get(Id::Location).is_some();
        let mut next_location = header.layout.get(Id::Location);
        if !members.iter().any(is_located) {
            next_location = None;
        } else if next_location.is_none() && !members.iter().all(is_located) {
            let message = "either the block or all of its members need a location";
            self.report(Code::InvalidInterface, header.span, message);
        }
        let mut next_offset = header.layout.get(Id::XfbOffset);
        for Member { field, words, layout } in members {
            if !field.name.as_str().starts_with("gl_") {
                // glslang lets this pass in a block, so shaders rely on it.
                if self.lacks_flat(field.ty, *words) && !words.intersects(Words::INTERPOLATION) {
                    self.sema.diagnostics.warning(Code::InvalidInterface, field.span, MUST_BE_FLAT);
                    field.decorations.push(Decoration::flag(spirv::Decoration::Flat));
                    *words |= Words::FLAT;
                }
                self.check_interface_type(field.ty, *words, field.span);
            }
            field.decorations.extend(self.location_decorations(layout, field.ty));
            if let (None, Some(location)) = (layout.get(Id::Location), next_location) {
                field.decorations.push(Decoration::number(spirv::Decoration::Location, location));
            }
            let location = layout.get(Id::Location).or(next_location);
            next_location = location.map(|it| it.saturating_add(self.location_count(field.ty)));

            let inherited = [
                (Id::XfbBuffer, self.xfb_buffer(&header.layout)),
                (Id::Stream, header.layout.get(Id::Stream).unwrap_or(self.interface.stream)),
            ];
            for (id, value) in inherited {
                if let Some(item) = layout.item(id).filter(|item| item.value != value) {
                    let message = format!("a member's `{}` must be that of its block", item.name);
                    self.report(Code::InvalidQualifier, item.span, message);
                }
            }
            layout.items.extend(header.layout.item(Id::XfbBuffer));
            self.note_stride(layout);
            let alignment = self.captured_layout(field.ty).alignment;
            let following = next_offset.map(|offset| offset.next_multiple_of(alignment));
            if let Some(offset) = layout.get(Id::XfbOffset).or(following) {
                let (decoration, end) = self.capture(field.ty, offset, layout, field.span);
                field.decorations.push(decoration);
                next_offset = next_offset.and(Some(end));
            }
        }
    }

    pub(crate) fn add_arrayed(&mut self, id: VariableId, by: ArrayedBy) {
        self.interface.arrayed.push((id, by));
        self.size_arrayed(id, by, self.sema.tree.variables[id].span);
    }

    /// Gives lengths to the inputs or outputs that waited for this setting.
    pub(crate) fn size_all_arrayed(&mut self, setting: Id, span: Span) {
        for (id, by) in self.interface.arrayed.clone() {
            if by == ArrayedBy::Setting(setting) {
                self.size_arrayed(id, by, span);
            }
        }
    }

    fn size_arrayed(&mut self, id: VariableId, by: ArrayedBy, span: Span) {
        let length = match by {
            ArrayedBy::Fixed(length) => Some(length),
            ArrayedBy::Setting(Id::InputPrimitive) => self.input_vertices(),
            ArrayedBy::Setting(setting) => self.entry.settings.get(setting).map(|it| it.max(1)),
        };
        let Variable { name, ty, .. } = self.sema.tree.variables[id];
        let (Some(length), Some((element, _))) = (length, self.sema.tree.types.array(ty)) else {
            return;
        };
        match self.sema.tree.types.part_count(ty, &self.sema.module) {
            None => {
                let ty = self.sema.fixed_array(element, length);
                self.resize(id, ty, span);
            }
            Some(given) if given == length || given < length && self.stage() == Stage::Fragment => {
            }
            Some(given) => {
                let message = format!("`{name}` must have {length} elements, and has {given}");
                self.report(Code::InvalidInterface, span, message);
            }
        }
    }

    fn input_vertices(&self) -> Option<u32> {
        Some(match Mode::from_u32(self.entry.settings.get(Id::InputPrimitive)?)? {
            Mode::InputPoints => 1,
            Mode::InputLines => 2,
            Mode::InputLinesAdjacency => 4,
            Mode::InputTrianglesAdjacency => 6,
            _ => 3,
        })
    }

    /// Takes what `layout(…) out;` says about later outputs.
    pub(crate) fn output_defaults(&mut self, layout: &Layout) {
        self.note_stride(layout);
        self.interface.xfb_buffer = self.xfb_buffer(layout);
        self.interface.stream = layout.get(Id::Stream).unwrap_or(self.interface.stream);
    }

    fn xfb_buffer(&self, layout: &Layout) -> u32 {
        layout.get(Id::XfbBuffer).unwrap_or(self.interface.xfb_buffer)
    }

    fn note_stride(&mut self, layout: &Layout) {
        if [Id::XfbBuffer, Id::XfbStride, Id::XfbOffset].iter().any(|&id| layout.get(id).is_some())
        {
            self.entry.modes.push(Mode::Xfb.into());
        }
        let Some(item) = layout.item(Id::XfbStride) else { return };
        let buffer = self.xfb_buffer(layout) as usize;
        let (stride, first) =
            *self.interface.buffers[buffer].stride.get_or_insert((item.value, item.span));
        if stride != item.value {
            let message = format!("buffer {buffer} already has the stride {stride}");
            self.sema.report(Code::InvalidLayout, item.span, message).label(first, "set here");
        }
    }

    fn captured_layout(&mut self, ty: Ty) -> wavec_sema::layout::Layout {
        self.sema.layouter().of(ty, LayoutRules::C.into())
    }

    /// The decoration that captures an output at `offset`, and where the output ends.
    fn capture(&mut self, ty: Ty, offset: u32, layout: &Layout, span: Span) -> (Decoration, u32) {
        let captured = self.captured_layout(ty);
        let range = offset..offset.saturating_add(captured.size);
        let (is_unsized, index) = (self.is_unsized(ty), self.xfb_buffer(layout) as usize);
        let buffer = &mut self.interface.buffers[index];
        let problem = if is_unsized {
            Some("an array needs a length to be captured".into())
        } else if !offset.is_multiple_of(captured.alignment) {
            Some(format!("this `xfb_offset` must be a multiple of {}", captured.alignment))
        } else if buffer.ranges.iter().any(|it| it.start < range.end && range.start < it.end) {
            Some(format!("this overlaps another output in buffer {index}"))
        } else {
            None
        };
        buffer.alignment = buffer.alignment.max(captured.alignment);
        buffer.ranges.push(range.clone());
        if let Some(problem) = problem {
            self.report(Code::InvalidLayout, span, problem);
        }
        (Decoration::number(spirv::Decoration::Offset, offset), range.end.min(i32::MAX as u32))
    }

    /// Decorates the outputs with what is only known at the end of the shader.
    pub(crate) fn finish_outputs(&mut self) {
        for (id, index) in std::mem::take(&mut self.interface.captured) {
            let buffer = &mut self.interface.buffers[index as usize];
            let end = buffer.ranges.iter().map(|range| range.end).max().unwrap_or(0);
            let alignment = buffer.alignment.max(1);
            let mut stride = end.checked_next_multiple_of(alignment).unwrap_or(end);
            match buffer.stride {
                Some((given, span)) if given < end || given % alignment != 0 => {
                    buffer.stride = None;
                    let message = format!(
                        "this stride must be a multiple of {alignment}, and at least {end}"
                    );
                    self.report(Code::InvalidLayout, span, message);
                }
                Some((given, _)) => stride = given,
                None => {}
            }
            self.decorate(id, Decoration::number(spirv::Decoration::XfbBuffer, index));
            self.decorate(id, Decoration::number(spirv::Decoration::XfbStride, stride));
        }
        if self.interface.is_all_invariant {
            let invariant = Decoration::flag(spirv::Decoration::Invariant);
            for id in self.entry.kept.clone() {
                let types = &mut self.sema.tree.types;
                match types.record_id(types.innermost(self.sema.tree.variables[id].ty)) {
                    Some(record) if types[record].block.is_some() => {
                        types[record]
                            .fields
                            .iter_mut()
                            .for_each(|it| it.decorations.push(invariant.clone()));
                    }
                    _ => self.decorate(id, invariant.clone()),
                }
            }
        }
    }
}
