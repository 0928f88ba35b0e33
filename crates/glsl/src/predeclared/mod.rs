//! The built-in variables, blocks and constants. Each is declared when the shader first names it.

mod constants;
mod variables;

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{self, BuiltIn, ExecutionMode as Mode, StorageClass};
use wavec_ir::{Decoration, Op};
use wavec_sema::tree::{ExprId, ExprKind, Precision, Storage, Variable, VariableId};
use wavec_sema::{Component, Field, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Stage, Symbol};
use wavec_syntax::ast;

use crate::Checker;
use crate::block::{Header, Member};
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::layout::{Id, Layout};
use crate::qualifier::Words;
use crate::variable::Declaration;
use variables::{BLOCKS, BlockRow, Extent, Row, VARIABLES};

#[derive(Default)]
pub(crate) struct Predeclared {
    variables: FxHashMap<Symbol, VariableId>,
    /// The blocks that have been used or redeclared.
    blocks: Vec<(&'static str, Words)>,
}

/// The most elements of a built-in array whose length the shader chooses.
pub(crate) fn longest_array(name: Symbol) -> Option<u32> {
    match name.as_str() {
        "gl_ClipDistance" | "gl_CullDistance" | "gl_FragData" => Some(8),
        _ => None,
    }
}

impl Checker<'_> {
    /// `None` if nothing here has the name.
    pub(crate) fn predeclared_name(&mut self, name: Symbol, span: Span) -> Option<ExprId> {
        let text = name.as_str();
        if !text.starts_with("gl_") {
            return None;
        }
        if text == "gl_FragDepthEXT" {
            self.require(const { Gate::extension(&[GL_EXT_frag_depth]) }, text, span);
            return self.predeclared_name(Symbol::new("gl_FragDepth"), span);
        }
        if let Some(&id) = self.predeclared.variables.get(&name) {
            if matches!(self.sema.tree.variables[id].storage, Storage::Alias(_)) {
                self.check_built_in_member(name, span);
            }
            return Some(self.sema.variable(id, span));
        }
        if let Some(block) = self.block_providing(text) {
            if self.predeclared.blocks.contains(&(block.name, block.words.storage())) {
                let message = format!("`{name}` isn't in the shader's `{}`", block.name);
                return Some(self.sema.error(Code::UndeclaredName, span, message));
            }
            self.declare_default_block(block, span);
            return self.predeclared_name(name, span);
        }
        let mut rows = VARIABLES.iter().filter(|row| row.name == text);
        if let Some(row) =
            rows.clone().find(|row| row.gate.stages.contains(self.stage())).or(rows.next())
        {
            if !self.require(row.gate, text, span) {
                return Some(self.sema.poison(span));
            }
            let id = self.declare_built_in(row, name, span);
            return Some(self.sema.variable(id, span));
        }
        self.computed_name(text, span).or_else(|| self.built_in_constant(text, span))
    }

    /// Built-ins that SPIR-V has no variable for.
    fn computed_name(&mut self, name: &str, span: Span) -> Option<ExprId> {
        let untransposed = match name {
            "gl_ObjectToWorld3x4EXT" => "gl_ObjectToWorldEXT",
            "gl_WorldToObject3x4EXT" => "gl_WorldToObjectEXT",
            "gl_FragColor" | "gl_FragData" => return Some(self.legacy_color(name, span)),
            "gl_WorkGroupSize" => return Some(self.workgroup_size_value(span)),
            _ if self.is_member_anywhere(name) => {
                let message = format!("`{name}` isn't available in {} shaders", self.stage());
                return Some(self.sema.error(Code::WrongStage, span, message));
            }
            _ => return None,
        };
        let matrix = self.predeclared_name(Symbol::new(untransposed), span)?;
        let ty = Ty::new(Component::F32, Shape::Matrix { count: 3, size: 4 });
        Some(self.sema.op(Op::Transpose, ty, &[matrix], span))
    }

    /// `gl_FragColor` or `gl_FragData`, which stand for outputs from location 0.
    fn legacy_color(&mut self, name: &str, span: Span) -> ExprId {
        if self.is_es() || self.version.number >= 420 || self.stage() != Stage::Fragment {
            let message =
                format!("`{name}` is only in desktop fragment shaders before version 420");
            self.sema.report(Code::UndeclaredName, span, message).help("declare an `out` variable");
            return self.sema.poison(span);
        }
        let color = Ty::vector(Component::F32, 4);
        let ty = if name == "gl_FragData" { self.sema.array(color, None) } else { color };
        let location = Decoration::number(spirv::Decoration::Location, 0);
        let storage = Storage::global(StorageClass::Output, vec![location]);
        let variable = Variable::new(Symbol::new(name), ty, span, storage);
        let id = self.sema.tree.variables.push(Variable { precision: Precision::High, ..variable });
        self.note_implicit_size(id);
        self.interface.variables.push(id);
        self.predeclared.variables.insert(Symbol::new(name), id);
        self.sema.variable(id, span)
    }

    /// Reports built-in outputs that contradict the shader's other declarations.
    pub(crate) fn check_built_in_outputs(&mut self) {
        let settings = &self.entry.settings;
        let is_other =
            |mode: Mode| settings.get(Id::OutputPrimitive).is_some_and(|it| it != mode as u32);
        let is_early = self.is_es() && settings.get(Id::Flag(Mode::EarlyFragmentTests)).is_some();
        let has_own_outputs = !self.entry.kept.is_empty();
        let (primitive, own) = ("the output primitive", "the shader's own outputs");
        let conflicts = [
            ("gl_PrimitivePointIndicesEXT", is_other(Mode::OutputPoints), primitive),
            ("gl_PrimitiveLineIndicesEXT", is_other(Mode::OutputLinesEXT), primitive),
            ("gl_PrimitiveTriangleIndicesEXT", is_other(Mode::OutputTrianglesEXT), primitive),
            ("gl_FragDepth", is_early, "`early_fragment_tests`"),
            ("gl_FragColor", has_own_outputs, own),
            ("gl_FragData", has_own_outputs, own),
        ];
        for (name, _, rival) in conflicts.into_iter().filter(|it| it.1) {
            let variable = self.used_built_in(name).map(|id| &self.sema.tree.variables[id]);
            if let Some(span) = variable.filter(|it| it.is_written).map(|it| it.span) {
                self.report(
                    Code::InvalidInterface,
                    span,
                    format!("`{name}` doesn't go with {rival}"),
                );
            }
        }
    }

    pub(crate) fn used_built_in(&self, name: &str) -> Option<VariableId> {
        self.predeclared.variables.get(&Symbol::new(name)).copied()
    }

    fn workgroup_size_value(&mut self, span: Span) -> ExprId {
        let Some(size) = self.workgroup_size() else {
            let message = "`gl_WorkGroupSize` needs a `local_size_…` layout before it";
            return self.sema.error(Code::UndeclaredName, span, message);
        };
        let extents = size.map(|extent| self.sema.constant(extent, Ty::UINT, span));
        let value = self.sema.construct(Ty::vector(Component::U32, 3), &extents, span);
        self.sema.tree.exprs[value].precision = Precision::High;
        value
    }

    /// The block of this stage that is named so, or that has no name and such a member.
    fn block_providing(&self, name: &str) -> Option<&'static BlockRow> {
        BLOCKS.iter().filter(|block| block.stages.contains(self.stage())).find(|block| {
            block.instance == name
                || block.instance.is_empty() && block.members.iter().any(|row| row.name == name)
        })
    }

    fn is_member_anywhere(&self, name: &str) -> bool {
        BLOCKS
            .iter()
            .any(|block| block.instance == name || block.members.iter().any(|row| row.name == name))
    }

    /// Whether a declaration of this name redeclares a built-in variable.
    pub(crate) fn is_redeclarable(&self, name: Symbol) -> bool {
        let name = name.as_str();
        let may_be = match name.strip_prefix("gl_") {
            None => false,
            Some("Position" | "PointSize") => self.version.number < 150,
            Some("FragCoord") => {
                !self.is_es()
                    || self.version.number >= 320
                    || self.has(GL_EXT_shader_io_blocks)
                    || self.has(GL_OES_shader_io_blocks)
            }
            Some(
                "FragDepth"
                | "FragStencilRefARB"
                | "ClipDistance"
                | "CullDistance"
                | "Layer"
                | "SampleMask"
                | "ShadingRateEXT"
                | "PrimitiveShadingRateEXT",
            ) => true,
            Some(rest) => rest.ends_with("IndicesEXT"),
        };
        may_be
            && (self.block_providing(name).is_some()
                || VARIABLES.iter().any(|row| row.name == name && self.is_open(row.gate)))
    }

    fn row_type(&mut self, row: &Row) -> (Ty, Precision) {
        let ty = match row.extent {
            Extent::None => row.ty,
            Extent::Fixed(length) => self.sema.fixed_array(row.ty, length),
            Extent::Open => self.sema.array(row.ty, None),
        };
        let precision = match row.ty {
            Ty::BOOL => Precision::None,
            _ if self.is_es() => row.es_precision,
            _ => Precision::High,
        };
        (ty, precision)
    }

    fn declare_built_in(&mut self, row: &Row, name: Symbol, span: Span) -> VariableId {
        let (mut ty, precision) = self.row_type(row);
        // glslc's `gl_MaxSamples` needs one word.
        if row.built_in == Some(BuiltIn::SampleMask) {
            ty = self.sema.fixed_array(row.ty, 1);
        }
        let storage = match row.built_in {
            Some(built_in) => {
                let mut decorations = (row.words - Words::PER_PRIMITIVE).decorations();
                decorations.push(Decoration::builtin(built_in));
                Storage::global(row.words.storage_class(), decorations)
            }
            None => Storage::global(StorageClass::Private, Vec::new()),
        };
        let traits = self.interface_traits(row.words);
        let variable = Variable { precision, traits, ..Variable::new(name, ty, span, storage) };
        let id = self.sema.tree.variables.push(variable);
        if row.words.contains(Words::PER_PRIMITIVE)
            && let Some(by) = self.arrayed_by(row.words)
        {
            self.add_arrayed(id, by);
        }
        self.note_implicit_size(id);
        self.predeclared.variables.insert(name, id);
        id
    }

    /// The built-in that an expression names directly.
    pub(crate) fn built_in_of(&self, expr: ExprId) -> Option<BuiltIn> {
        let ExprKind::Variable(id) = self.sema.tree.exprs[expr].kind else { return None };
        BuiltIn::from_u32(Decoration::find(
            &self.global(id)?.decorations,
            spirv::Decoration::BuiltIn,
        )?)
    }

    /// Some members of built-in blocks need an extension of their own.
    #[inline]
    pub(crate) fn check_built_in_member(&mut self, name: Symbol, span: Span) {
        if name.as_str() == "gl_PointSize" {
            self.require(variables::point_size_gate(self.stage()), "gl_PointSize", span);
        }
    }

    fn declare_default_block(&mut self, block: &'static BlockRow, span: Span) {
        let header = Header {
            name: Symbol::new(block.name),
            span,
            words: block.words,
            layout: Layout::default(),
        };
        let mut members = Vec::new();
        for row in block.members {
            if !self.is_open(row.gate) {
                continue;
            }
            let (ty, precision) = self.row_type(row);
            let decorations = block.words.decorations();
            let field =
                Field { precision, decorations, ..Field::new(Symbol::new(row.name), ty, span) };
            members.push(Member { field, words: block.words, layout: Layout::default() });
        }
        self.declare_built_in_block(block, &header, members, &[None]);
    }

    fn declare_built_in_block(
        &mut self,
        block: &'static BlockRow,
        header: &Header,
        mut members: Vec<Member>,
        extents: &[Option<ast::ExprId>],
    ) {
        for Member { field, .. } in &mut members {
            let row = block.members.iter().find(|row| row.name == field.name.as_str());
            field.decorations.extend(row.and_then(|row| row.built_in).map(Decoration::builtin));
        }
        self.predeclared.blocks.push((block.name, block.words.storage()));
        let record = self.new_record(header.name, header.span);
        self.define_block(header, record, members);
        let (mut ty, name) =
            (self.sema.tree.types.intern(TyKind::Record(record)), Symbol::new(block.instance));
        if !block.instance.is_empty() {
            ty = self.with_extents(ty, extents, header.span);
        }
        let id = self.block_instance(header, name, ty);
        let named =
            if block.instance.is_empty() { self.member_aliases(id, record) } else { vec![id] };
        for id in named {
            self.predeclared.variables.insert(self.sema.tree.variables[id].name, id);
        }
    }

    pub(crate) fn is_built_in_block(&self, name: Symbol) -> bool {
        BLOCKS.iter().any(|block| block.name == name.as_str())
    }

    pub(crate) fn redeclare_built_in_block(
        &mut self,
        header: &Header,
        mut members: Vec<Member>,
        instance: Option<&ast::Declarator>,
    ) {
        let &Header { name, span, words, .. } = header;
        let instance_name = instance.map_or("", |it| self.sema.ast.text(it.name));
        let Some(block) = BLOCKS.iter().find(|block| {
            (block.name, block.instance, block.words.storage())
                == (name.as_str(), instance_name, words.storage())
                && block.stages.contains(self.stage())
        }) else {
            let message = format!("{} shaders have no such `{name}`", self.stage());
            return self.report(Code::InvalidInterface, span, message);
        };
        if self.predeclared.blocks.contains(&(block.name, words.storage())) {
            let message = format!("`{name}` can only be redeclared once, and before it is used");
            return self.report(Code::Redefinition, span, message);
        }
        let position = |member: &Member| {
            block.members.iter().position(|row| row.name == member.field.name.as_str())
        };
        for member in &members {
            let Field { name: member_name, ty, span, .. } = member.field;
            match position(member) {
                Some(index) => drop(self.check_redeclared_type(&block.members[index], ty, span)),
                None => self.report(
                    Code::NoSuchMember,
                    span,
                    format!("`{name}` has no member `{member_name}`"),
                ),
            }
            if let Some(item) =
                member.layout.item(Id::Location).or(header.layout.item(Id::Location))
            {
                self.report(Code::InvalidQualifier, item.span, "a built-in has no location");
            }
        }
        members
            .retain(|it| position(it).is_some_and(|index| self.is_open(block.members[index].gate)));
        // Stages match these blocks member by member, so transform feedback alone keeps the order.
        if header.layout.get(Id::XfbOffset).is_none() {
            members.sort_by_key(position);
        }
        for member in &mut members {
            member.field.decorations.extend(block.words.decorations());
        }
        let header =
            Header { words: words | block.words, layout: header.layout.clone(), ..*header };
        self.declare_built_in_block(
            block,
            &header,
            members,
            instance.map_or(&[], |it| &it.extents),
        );
    }

    fn check_redeclared_type(&mut self, row: &Row, ty: Ty, span: Span) -> bool {
        let (expected, _) = self.row_type(row);
        let length = self.sema.tree.types.part_count(ty, &self.sema.module);
        let message = match longest_array(Symbol::new(row.name)) {
            _ if ty.is_error() => return false,
            _ if self.with_lengths_of(expected, ty) != self.with_lengths_of(ty, expected) => {
                format!("`{}` has the type `{}`", row.name, self.sema.type_name(expected))
            }
            Some(most) if length.is_some_and(|length| length > most) => {
                format!("`{}` has at most {most} elements", row.name)
            }
            _ => return true,
        };
        self.report(Code::InvalidType, span, message);
        false
    }

    /// A declaration such as `layout(depth_less) out float gl_FragDepth;`.
    pub(crate) fn redeclare_built_in(
        &mut self,
        declaration: &Declaration,
        name: Symbol,
        ty: Ty,
        span: Span,
    ) {
        let was_used = self
            .used_built_in(name.as_str())
            .is_some_and(|id| self.sema.tree.variables[id].is_named);
        let Some(id) = self.predeclared_name(name, span).and_then(|it| self.sema.root_variable(it))
        else {
            return self.check_name(name, span);
        };
        let words = declaration.qualifiers.words;
        let members = BLOCKS.iter().flat_map(|block| block.members);
        let row = members.chain(VARIABLES).find(|row| row.name == name.as_str());
        if self.storage_class_of(id) != Some(words.storage_class()) {
            let message = format!("`{name}` can't be redeclared with another storage qualifier");
            return self.report(Code::InvalidQualifier, span, message);
        }
        if row.is_some_and(|row| self.check_redeclared_type(row, ty, span))
            && self.is_unsized(self.sema.tree.variables[id].ty)
        {
            self.resize(id, ty, span);
        }
        let allowed =
            Words::STORAGE | Words::INVARIANT | Words::PRECISE | Words::FLAT | Words::PER_PRIMITIVE;
        self.allow_only(&declaration.qualifiers, allowed, "a built-in variable");
        self.sema.tree.variables[id].traits |= words.traits();
        (words & (Words::INVARIANT | Words::FLAT))
            .decorations()
            .into_iter()
            .for_each(|it| self.decorate(id, it));
        for &item in &declaration.layout.items {
            let problem = match (item.id, name.as_str()) {
                (Id::Flag(Mode::PixelCenterInteger), _) => "isn't available in Vulkan".into(),
                (Id::Depth, "gl_FragDepth") | (Id::Flag(_), "gl_FragCoord")
                    if was_used && self.entry.settings.get(item.id).is_none() =>
                {
                    format!("must come before `{name}` is used")
                }
                (Id::Depth, "gl_FragDepth") | (Id::Flag(_), "gl_FragCoord") => {
                    self.set(item);
                    continue;
                }
                _ => format!("doesn't apply to `{name}` here"),
            };
            self.report(Code::InvalidQualifier, item.span, format!("`{}` {problem}", item.name));
        }
    }
}
