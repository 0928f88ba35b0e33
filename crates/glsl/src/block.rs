//! Declares interface blocks, and lays out those that live in memory.

use wavec_ir::BlockKind;
use wavec_ir::spirv::StorageClass;
use wavec_sema::layout::LayoutRules;
use wavec_sema::tree::{Storage, Traits, Variable, VariableId};
use wavec_sema::{Block, Field, Record, RecordId, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Stage, Symbol};
use wavec_syntax::ast;

use crate::Checker;
use crate::array::Owner;
use crate::checker::Meaning;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::layout::{Id, Layout, Packing, Places};
use crate::opaque::OpaqueType;
use crate::qualifier::{Qualifiers, Words};

/// What a reference promises of its address unless `buffer_reference_align` says otherwise.
const REFERENCE_ALIGNMENT: u32 = 16;

/// What `layout(…) uniform;`, `layout(…) buffer;` and `layout(…) shared;` have set.
#[derive(Default)]
pub(crate) struct BlockDefaults {
    uniform: Layout,
    buffer: Layout,
    shared: Layout,
}

impl BlockDefaults {
    pub(crate) fn of(&mut self, storage: Words) -> Option<&mut Layout> {
        match storage {
            Words::UNIFORM => Some(&mut self.uniform),
            Words::BUFFER => Some(&mut self.buffer),
            Words::SHARED => Some(&mut self.shared),
            _ => None,
        }
    }
}

/// A block's member, with what it says itself and what it inherits.
pub(crate) struct Member {
    pub(crate) field: Field,
    pub(crate) words: Words,
    pub(crate) layout: Layout,
}

/// What stands before a block's braces.
pub(crate) struct Header {
    pub(crate) name: Symbol,
    pub(crate) span: Span,
    pub(crate) words: Words,
    pub(crate) layout: Layout,
}

impl<'a> Checker<'a> {
    pub(crate) fn block(&mut self, source: &'a ast::Block) {
        let (name, span) = self.name(source.name);
        let qualifiers = self.qualifiers(&source.qualifiers);
        let Some((allowed, place, member_place)) = self.block_rules(qualifiers.words, span) else {
            return self.abandon_block(source);
        };
        let of_members = Words::INTERPOLATION | Words::CENTROID | Words::SAMPLE | Words::INVARIANT;
        self.allow_only(&qualifiers, (allowed | Words::PRECISE) - of_members, "this block");
        self.refuse_precision(&qualifiers, "a block", span);
        let layout = self.layout(&qualifiers, place, "this block");
        let header = Header { name, span, words: qualifiers.words, layout };
        let is_reference = header.layout.get(Id::Reference).is_some();
        let record = if is_reference {
            self.reference_record(name, span)
        } else {
            self.new_record(name, span)
        };

        let mut members = Vec::new();
        let is_whole = self.members(&source.members, |this, qualifiers, mut field| {
            this.allow_only(
                qualifiers,
                (allowed | Words::PRECISE) - Words::NON_UNIFORM,
                "this block's member",
            );
            let layout = this.layout(qualifiers, member_place, "this block's member");
            if this.contains_opaque(field.ty, |it| !matches!(it, OpaqueType::Spirv(_))) {
                let message = format!("a block can't hold `{}`", this.sema.type_name(field.ty));
                field.ty = this.type_error(Code::InvalidType, field.span, message);
            }
            let words = qualifiers.words | header.words;
            field.traits = words.traits();
            field.decorations = words.decorations();
            field.decorations.extend_from_slice(&layout.decorations);
            members.push(Member { field, words, layout });
        });
        if !is_whole {
            return self.abandon_block(source);
        }
        if self.is_built_in_block(name) {
            return self.redeclare_built_in_block(&header, members, source.instance.as_ref());
        }
        if let Some(Member { field, .. }) =
            members.iter().find(|it| it.field.name.as_str().starts_with("gl_"))
        {
            self.check_name(field.name, field.span);
        }
        if !is_reference {
            self.declare_block_name(&header);
        }
        self.define_block(&header, record, members);
        if !is_reference || source.instance.is_some() {
            self.block_variable(&header, record, source.instance.as_ref());
        }
    }

    /// The qualifiers that such a block may have, and the places of its and its members' layouts.
    fn block_rules(&mut self, words: Words, span: Span) -> Option<(Words, Places, Places)> {
        const IO_BLOCKS: Gate = Gate::since(150, 320).or(&[
            GL_ARB_separate_shader_objects,
            GL_EXT_shader_io_blocks,
            GL_OES_shader_io_blocks,
        ]);
        let storage = words.storage();
        let (more, place, member_place) = match (storage, self.stage()) {
            (Words::UNIFORM, _) => (Words::MEMORY, Places::UNIFORM_BLOCK, Places::MEMBER),
            (Words::BUFFER, _) => (Words::MEMORY, Places::BUFFER_BLOCK, Places::MEMBER),
            (Words::SHARED, _) => {
                let gate = const { Gate::extension(&[GL_EXT_shared_memory_block]) };
                self.require_feature(gate, "a `shared` block", span);
                (Words::MEMORY, Places::SHARED_BLOCK, Places::MEMBER)
            }
            (Words::IN, Stage::Vertex) | (Words::OUT, Stage::Fragment) => {
                let message = "vertex inputs and fragment outputs can't be blocks";
                self.report(Code::InvalidInterface, span, message);
                return None;
            }
            (Words::IN | Words::OUT, _) => {
                self.require_feature(IO_BLOCKS, "an input or output block", span);
                match storage {
                    Words::IN => {
                        (self.interface_words(storage), Places::INPUT_BLOCK, Places::INPUT)
                    }
                    _ => (self.interface_words(storage), Places::OUTPUT_BLOCK, Places::OUTPUT),
                }
            }
            (Words::HIT_ATTRIBUTE, _) => (Words::empty(), Places::empty(), Places::empty()),
            (Words::RAY_PAYLOAD | Words::RAY_PAYLOAD_IN, _)
            | (Words::CALLABLE_DATA | Words::CALLABLE_DATA_IN, _) => {
                (Words::empty(), Places::RAY_DATA, Places::empty())
            }
            _ => {
                let message = "a block must be `uniform`, `buffer`, `in` or `out`";
                self.report(Code::InvalidQualifier, span, message);
                return None;
            }
        };
        Some((more | storage | Words::SPIRV_DECORATE, place, member_place))
    }

    /// Keeps the uses of a block that has been reported from being reported too.
    fn abandon_block(&mut self, source: &ast::Block) {
        if let Some(instance) = &source.instance {
            return self.declare_unknown(&[instance.name]);
        }
        for member in &source.members {
            match &member.kind {
                ast::DeclKind::Variables { declarators, .. } => {
                    declarators.iter().for_each(|it| self.declare_unknown(&[it.name]));
                }
                ast::DeclKind::Error(names) => self.declare_unknown(names),
                _ => {}
            }
        }
    }

    pub(crate) fn new_record(&mut self, name: Symbol, span: Span) -> RecordId {
        self.sema.tree.types.add_record(Record { name: Some(name), span, ..Record::default() }).1
    }

    /// The block that references of this name point to, which may have been declared ahead.
    fn reference_record(&mut self, name: Symbol, span: Span) -> RecordId {
        if let Some(&Meaning::Type(ty)) = self.scopes.get(name)
            && let TyKind::Reference(record) = self.sema.kind(ty)
            && self.sema.tree.types[record].fields.is_empty()
        {
            return record;
        }
        let record = self.new_record(name, span);
        let rules = Some(LayoutRules::STD430);
        self.sema.tree.types[record].block =
            Some(Block { kind: BlockKind::Storage, rules, alignment: REFERENCE_ALIGNMENT });
        let ty = self.sema.tree.types.intern(TyKind::Reference(record));
        self.declare(name, span, Meaning::Type(ty));
        record
    }

    /// `layout(buffer_reference) buffer Name;`
    pub(crate) fn forward_reference(&mut self, qualifiers: &Qualifiers, name: ast::Tok) {
        let (name, span) = self.name(name);
        if self.layout(qualifiers, Places::BUFFER_BLOCK, "a block").get(Id::Reference).is_none() {
            let message = "only a `buffer_reference` block can be declared ahead of its members";
            self.report(Code::InvalidQualifier, span, message);
        }
        self.reference_record(name, span);
    }

    /// Blocks of different storage may share a name, and nothing else can have it.
    fn declare_block_name(&mut self, &Header { name, span, words, .. }: &Header) {
        let is_new = self.block_names.insert((name, words.storage()));
        if !is_new || !matches!(self.scopes.get(name), Some(Meaning::Block)) {
            self.declare(name, span, Meaning::Block);
        }
    }

    pub(crate) fn block_of(&self, ty: Ty) -> Option<Block> {
        self.sema.tree.types[self.sema.tree.types.record_id(ty)?].block
    }

    pub(crate) fn define_block(
        &mut self,
        header: &Header,
        record: RecordId,
        mut members: Vec<Member>,
    ) {
        let storage = header.words.storage();
        let may_end_open = storage == Words::BUFFER
            || storage == Words::UNIFORM
                && self.has(GL_EXT_uniform_buffer_unsized_array)
                && header.layout.get(Id::PushConstant).is_none();
        for (index, member) in members.iter().enumerate() {
            let Field { ty, span, .. } = member.field;
            let is_runtime = may_end_open && index + 1 == members.len();
            let is_built_in = member.field.name.as_str().starts_with("gl_");
            match self.sema.tree.types.array(ty) {
                Some((element, None)) if is_runtime || is_built_in || !self.is_es() => {
                    self.require_sized(element, span);
                    if !is_runtime {
                        self.implicit_sizes.add(Owner::Member(record, index));
                    }
                }
                _ => drop(self.require_sized(ty, span)),
            }
        }
        let mut block = Block { kind: BlockKind::Plain, rules: None, alignment: 0 };
        if let Words::IN | Words::OUT = storage {
            self.interface_members(header, &mut members);
        } else if let Some(defaults) = self.block_defaults.of(storage).cloned() {
            block = self.memory_block(header, &defaults, &mut members);
        }
        let record_data = &mut self.sema.tree.types[record];
        record_data.fields = members.into_iter().map(|member| member.field).collect();
        record_data.block = Some(block);
        if let Some(rules) = block.rules {
            self.check_offsets(record, rules);
        }
    }

    fn memory_block(
        &mut self,
        header: &Header,
        defaults: &Layout,
        members: &mut [Member],
    ) -> Block {
        let (layout, storage) = (&header.layout, header.words.storage());
        let is_pushed = layout.get(Id::PushConstant).is_some();
        let packing = layout.packing().or(defaults.packing().filter(|_| !is_pushed));
        let is_uniform = storage == Words::UNIFORM && !is_pushed;
        if is_uniform && layout.packing() == Some(Packing::Std430) {
            self.require_std430_uniforms(header.span);
        }
        let rules = match packing {
            Some(Packing::Scalar) => LayoutRules::SCALAR,
            Some(Packing::Std140) => LayoutRules::STD140,
            None if is_uniform => LayoutRules::STD140,
            Some(Packing::Std430) | None => LayoutRules::STD430,
        };
        let relaxed_vectors = self.options.settings.hlsl_offsets && !rules.component_aligned;
        let rules = LayoutRules { relaxed_vectors, ..rules };
        let is_strict = is_pushed || layout.packing().is_some();
        for Member { field, layout: own, .. } in members {
            let row_major = [own, layout, defaults].iter().find_map(|it| it.get(Id::RowMajor));
            field.transposed = Some(row_major == Some(1));
            field.offset = own.get(Id::Offset);
            field.alignment = own.get(Id::Align).or(layout.get(Id::Align));
            self.align_offset(field, rules, is_strict);
        }
        Block {
            kind: if storage == Words::BUFFER { BlockKind::Storage } else { BlockKind::Plain },
            rules: Some(rules),
            alignment: match layout.get(Id::Reference) {
                Some(_) => layout.get(Id::ReferenceAlign).unwrap_or(REFERENCE_ALIGNMENT),
                None => 0,
            },
        }
    }

    pub(crate) fn require_std430_uniforms(&mut self, span: Span) {
        let gate = const { Gate::extension(&[GL_EXT_scalar_block_layout]) };
        self.require_feature(gate, "a `std430` uniform block", span);
    }

    /// What a member's offset must be a multiple of.
    fn member_alignment(&mut self, field: &Field, rules: LayoutRules) -> u32 {
        match field.ty.numeric() {
            Some(ty) if rules.relaxed_vectors && !ty.shape.is_matrix() => {
                ty.component.scalar().bits() / 8
            }
            _ => {
                let packing = wavec_sema::layout::Packing::from(rules).within(field.transposed);
                self.sema.layouter().of(field.ty, packing).alignment
            }
        }
    }

    /// glslang rounds an offset up unless the block names its packing, and hosts rely on that.
    fn align_offset(&mut self, field: &mut Field, rules: LayoutRules, is_strict: bool) {
        let Some(given) = field.offset else { return };
        let (name, alignment) = (field.name, self.member_alignment(field, rules));
        let aligned = given.next_multiple_of(alignment);
        if aligned == given {
            return;
        }
        field.offset = Some(aligned);
        let message = format!("the offset of `{name}` must be a multiple of {alignment}");
        if is_strict {
            self.report(Code::InvalidLayout, field.span, message);
        } else {
            let message = format!("{message}, so it becomes {aligned}");
            self.sema.diagnostics.warning(Code::InvalidLayout, field.span, message);
        }
    }

    fn check_offsets(&mut self, record: RecordId, rules: LayoutRules) {
        let fields = &self.sema.tree.types[record].fields;
        if fields.iter().all(|field| field.offset.is_none() && field.ty.numeric().is_some()) {
            return;
        }
        let mut placed = Vec::with_capacity(fields.len());
        let mut layouter = self.sema.layouter();
        layouter.fields(record, rules.into(), |offset, layout| {
            placed.push((offset, placed.len(), layout))
        });
        placed.sort_unstable_by_key(|&(offset, index, _)| (offset, index));
        let mut end = 0;
        for (offset, index, layout) in placed {
            let Field { name, span, .. } = self.sema.tree.types[record].fields[index];
            let problem = if offset < end {
                format!("`{name}` overlaps another member")
            } else if offset.saturating_add(layout.size) == u32::MAX {
                return self.report(
                    Code::LimitExceeded,
                    span,
                    "a block must be smaller than 4 GiB",
                );
            } else {
                end = offset + layout.size;
                continue;
            };
            self.report(Code::InvalidLayout, span, problem);
        }
    }

    /// Declares the block's instance, or else each member as a name of its own.
    pub(crate) fn block_variable(
        &mut self,
        header: &Header,
        record: RecordId,
        instance: Option<&ast::Declarator>,
    ) {
        let mut ty = self.sema.tree.types.intern(TyKind::Record(record));
        let mut name = Symbol::new("");
        if let Some(instance) = instance {
            name = self.sema.ast.symbol(instance.name);
            ty = self.with_extents(ty, &instance.extents, self.span(instance.name));
        }
        let id = self.block_instance(header, name, ty);
        let Some(instance) = instance else {
            for alias in self.member_aliases(id, record) {
                let name = self.sema.tree.variables[alias].name;
                self.declare(name, header.span, Meaning::Variable(alias));
            }
            return;
        };
        self.declare(name, header.span, Meaning::Variable(id));
        if let Some(initializer) = instance.initializer {
            let is_shared = header.words.storage() == Words::SHARED;
            match (self.null_initializer(initializer, ty), self.global_mut(id)) {
                (Some(zeros), Some(global)) if is_shared => global.initializer = Some(zeros),
                _ => self.report(
                    Code::InvalidConstructor,
                    header.span,
                    "this can't have an initializer",
                ),
            }
        }
    }

    pub(crate) fn block_instance(&mut self, header: &Header, name: Symbol, ty: Ty) -> VariableId {
        let &Header { span, words, ref layout, .. } = header;
        let class = match (layout.get(Id::PushConstant), layout.get(Id::ShaderRecord)) {
            (Some(_), _) => StorageClass::PushConstant,
            (_, Some(_)) => StorageClass::ShaderRecordBufferKHR,
            _ => words.storage_class(),
        };
        let mut decorations = (words & Words::MEMORY).decorations();
        decorations.extend_from_slice(&layout.decorations);
        let mut variable = Variable::new(name, ty, span, Storage::global(class, decorations));
        variable.ty = self.require_lengths(ty, words, span);
        if words.contains(Words::UNIFORM) || class == StorageClass::ShaderRecordBufferKHR {
            variable.traits = Traits::READ_ONLY;
        }
        let id = self.sema.tree.variables.push(variable);
        match class {
            StorageClass::Input | StorageClass::Output => {
                self.interface_variable(id, words, layout)
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                self.bound_block(id, class, layout)
            }
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR => {
                self.unbound_block(id, header);
            }
            _ => self.stage_data(id, words, layout),
        }
        self.note_implicit_size(id);
        id
    }

    /// A variable for each member of an unnamed block.
    pub(crate) fn member_aliases(
        &mut self,
        block: VariableId,
        record: RecordId,
    ) -> Vec<VariableId> {
        let whole = self.sema.variable(block, self.sema.tree.variables[block].span);
        let count = self.sema.tree.types[record].fields.len();
        let alias = |index: usize| {
            let Field { name, ty, span, precision, .. } =
                self.sema.tree.types[record].fields[index];
            let storage = Storage::Alias(self.sema.field(whole, index as u32, span));
            self.sema
                .tree
                .variables
                .push(Variable { precision, ..Variable::new(name, ty, span, storage) })
        };
        (0..count).map(alias).collect()
    }
}
