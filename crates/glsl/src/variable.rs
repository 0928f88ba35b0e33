//! Declares variables and constants outside blocks.

use wavec_ir::spirv::StorageClass;
use wavec_ir::{ConstId, ConstantKind, Decoration};
use wavec_sema::tree::{ExprId, Global, Precision, Storage, Traits, Variable, VariableId};
use wavec_sema::{Shape, Ty};
use wavec_source::{Code, Span, Stage, Symbol};
use wavec_syntax::ast;

use crate::checker::Meaning;
use crate::expression::PACK_420;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::layout::{Id, Item, Layout, Places};
use crate::opaque::OpaqueType;
use crate::qualifier::{Qualifiers, Words};
use crate::{Checker, builtins};

/// What the declarators of one declaration share.
pub(crate) struct Declaration<'a> {
    pub(crate) qualifiers: Qualifiers<'a>,
    pub(crate) layout: Layout,
    pub(crate) precision: Precision,
}

impl<'a> Checker<'a> {
    pub(crate) fn variables(&mut self, ty: &'a ast::Type, declarators: &[ast::Declarator]) {
        let qualifiers = self.qualifiers(&ty.qualifiers);
        let base = self.resolve_type(ty);
        let is_built_in = self.is_global()
            && !qualifiers.words.contains(Words::SPIRV_DECORATE)
            && declarators
                .first()
                .is_some_and(|it| self.is_redeclarable(self.sema.ast.symbol(it.name)));
        let (allowed, place, what) = self.variable_rules(qualifiers.words);
        self.allow_only(&qualifiers, allowed, what);
        let Some(first) = declarators.first() else { return self.ignore_layout(&qualifiers) };
        let layout =
            self.layout(&qualifiers, if is_built_in { Places::BUILT_IN } else { place }, what);
        let precision = self.precision_of(&qualifiers, base, self.span(first.name));
        let declaration = Declaration { qualifiers, layout, precision };
        for declarator in declarators {
            let (name, span) = self.name(declarator.name);
            let ty = self.with_extents(base, &declarator.extents, span);
            let ty = self.require_value_type(ty, span);
            if is_built_in {
                self.redeclare_built_in(&declaration, name, ty, span);
            } else {
                self.variable(&declaration, (name, span), ty, declarator.initializer);
            }
        }
    }

    /// As in `layout(std140) struct S { … };`, which glslang lets pass.
    fn ignore_layout(&mut self, qualifiers: &Qualifiers) {
        for item in self.layout(qualifiers, Places::all(), "a type").items {
            let message = format!("`{}` has no effect, as this declares no variable", item.name);
            self.sema.diagnostics.warning(Code::InvalidQualifier, item.span, message);
        }
    }

    /// The qualifiers that such a variable may have, its place for layouts, and what to call it.
    fn variable_rules(&self, words: Words) -> (Words, Places, &'static str) {
        let plain = Words::PRECISE | Words::NON_UNIFORM | Words::MEMORY;
        if !self.is_global() {
            let allowed =
                if words.contains(Words::CONST) { Words::CONST | Words::PRECISE } else { plain };
            return (allowed, Places::empty(), "a local variable");
        }
        let (more, place, what) = match words.storage() {
            Words::CONST => (Words::PRECISE, Places::CONSTANT, "a constant"),
            Words::IN => (self.interface_words(Words::IN), Places::INPUT, "this input"),
            Words::OUT => (self.interface_words(Words::OUT), Places::OUTPUT, "this output"),
            Words::UNIFORM => (Words::MEMORY, Places::RESOURCE, "a uniform variable"),
            Words::SHARED | Words::TASK_PAYLOAD | Words::HIT_ATTRIBUTE => {
                (Words::PRECISE | Words::MEMORY, Places::empty(), "this variable")
            }
            Words::SPIRV_STORAGE => (Words::PRECISE, Places::RAY_DATA, "this variable"),
            storage
                if storage.storage_class() == StorageClass::Private || storage == Words::BUFFER =>
            {
                return (
                    plain | Words::SPIRV_DECORATE,
                    Places::empty(),
                    "a global variable outside a block",
                );
            }
            _ => (Words::PRECISE, Places::RAY_DATA, "a ray's data"),
        };
        (more | words.storage() | Words::SPIRV_DECORATE, place, what)
    }

    fn variable(
        &mut self,
        declaration: &Declaration,
        (name, span): (Symbol, Span),
        mut ty: Ty,
        initializer: Option<ast::ExprId>,
    ) {
        let words = declaration.qualifiers.words;
        if initializer.is_none() && self.redeclare_array(name, ty, span) {
            return;
        }
        if self.is_es() && self.is_global() && builtins::exists(self, name) {
            let message = format!("in GLSL ES, a global can't be named like the built-in `{name}`");
            self.report(Code::Redefinition, span, message);
        }
        let first_expr = self.sema.tree.exprs.len();
        let value = initializer.map(|id| self.initial_value(id, ty, words));
        if let Some(value) = value.filter(|_| self.is_unsized(ty) || self.has_unsized_element(ty)) {
            ty = self.sema.ty(value);
        }
        let ty = self.check_variable_type(ty, words, span);
        let mut variable = Variable {
            precision: declaration.precision,
            traits: self.variable_traits(&declaration.qualifiers, ty),
            ..Variable::new(name, ty, span, Storage::Local)
        };
        if words.contains(Words::CONST) {
            variable.traits |= Traits::READ_ONLY;
            match self.constant_value(declaration, &variable, value) {
                Some(constant) => variable.storage = Storage::Constant(constant),
                None if value.is_none_or(|it| self.sema.ty(it).is_error()) => {
                    return self.declare(name, span, Meaning::Unknown);
                }
                None => {}
            }
        }
        let is_constant = matches!(variable.storage, Storage::Constant(_));
        let id = self.sema.tree.variables.push(variable);
        self.declare(name, span, Meaning::Variable(id));
        match (is_constant, self.is_global()) {
            (true, _) => {}
            (false, false) => self.sema.push_declaration(id, value),
            (false, true) => {
                self.global_variable(declaration, id, value);
                self.note_code(None, first_expr);
            }
        }
        self.note_implicit_size(id);
    }

    fn initial_value(&mut self, id: ast::ExprId, ty: Ty, words: Words) -> ExprId {
        let span = self.span(self.sema.ast.expr(id).range);
        let is_plain = (words.storage() - Words::CONST).is_empty();
        if self.contains_handle(ty) || !is_plain && words.storage() != Words::SHARED {
            return self.sema.error(
                Code::InvalidConstructor,
                span,
                "this can't have an initializer",
            );
        }
        match self.null_initializer(id, ty) {
            Some(zeros) => zeros,
            None if is_plain => self.initializer(id, ty),
            None => {
                let message = "a `shared` variable can only be initialized with `{}`";
                self.sema.error(Code::InvalidConstructor, span, message)
            }
        }
    }

    fn check_variable_type(&mut self, ty: Ty, words: Words, span: Span) -> Ty {
        let storage = words.storage();
        if !storage.intersects(Words::IN | Words::OUT | Words::UNIFORM) {
            self.require_arithmetic(ty, span);
        }
        if ty.numeric().is_some() {
            return ty;
        }
        let is_plain = (storage - Words::CONST).is_empty();
        let is_misplaced = |opaque: OpaqueType| match opaque {
            OpaqueType::RayQuery | OpaqueType::CooperativeMatrix(_) => !is_plain,
            OpaqueType::Spirv(_) => false,
            _ => storage != Words::UNIFORM,
        };
        if self.contains_opaque(ty, is_misplaced) {
            let rule = match self.contains_opaque(ty, OpaqueType::is_resource) {
                true => "must be `uniform` or a parameter",
                false => "can't have a storage qualifier",
            };
            let message = format!("a `{}` {rule}", self.sema.type_name(ty));
            return self.type_error(Code::InvalidType, span, message);
        }
        self.require_lengths(ty, words, span)
    }

    /// `None` if a `const` variable is merely read-only, or has been reported.
    fn constant_value(
        &mut self,
        declaration: &Declaration,
        variable: &Variable,
        value: Option<ExprId>,
    ) -> Option<ConstId> {
        let Some(value) = value else {
            let message = format!("the constant `{}` needs a value", variable.name);
            self.report(Code::InvalidConstructor, variable.span, message);
            return None;
        };
        if let Some(id) = declaration.layout.item(Id::Constant) {
            return self.specialization_constant(id, variable, value);
        }
        let constant = self.sema.evaluate(value);
        let expr = self.sema.tree.exprs[value];
        // SPIR-V can't compute with floats while it specializes, so the shader does that itself.
        if constant.is_none() && !expr.ty.is_error() && !expr.traits.contains(Traits::CONSTANT) {
            if self.is_global() && !self.has(GL_EXT_shader_non_constant_global_initializers) {
                self.sema.require_constant(value, "a global constant's value");
            } else if !self.is_global() {
                self.require_feature(PACK_420, "a `const` whose value isn't constant", expr.span);
            }
        }
        constant
    }

    fn specialization_constant(
        &mut self,
        id: Item,
        variable: &Variable,
        value: ExprId,
    ) -> Option<ConstId> {
        let default = self.sema.require_constant(value, "a specialization constant's default")?;
        let Some(number) = self.sema.module.number(default) else {
            let message = match variable.ty.shape() {
                Some(Shape::Scalar) => "a specialization constant's default can't be specialized",
                _ => "a specialization constant must be a scalar",
            };
            self.report(Code::InvalidQualifier, variable.span, message);
            return Some(default);
        };
        if let Some(earlier) = self.constant_ids.insert(id.value, id.span) {
            let message = format!("`constant_id` {} is taken", id.value);
            self.sema.report(Code::InvalidQualifier, id.span, message).label(earlier, "first here");
        }
        let (id, name) = (id.value, Some(variable.name));
        let kind = ConstantKind::Specialization { id, default: number.bits(), name };
        Some(self.sema.module.constant(self.sema.module[default].ty, kind))
    }

    fn global_variable(
        &mut self,
        declaration: &Declaration,
        id: VariableId,
        value: Option<ExprId>,
    ) {
        let words = declaration.qualifiers.words;
        let class = declaration.layout.class.unwrap_or(words.storage_class());
        let decorations = declaration.layout.decorations.clone();
        let global = Global { class, decorations, initializer: value, descriptor: None };
        self.sema.tree.variables[id].storage = Storage::Global(Box::new(global));
        if let Some(value) = value {
            self.sema.require_readable(value);
            let expr = self.sema.tree.exprs[value];
            if !expr.traits.contains(Traits::CONSTANT) && !expr.ty.is_error() {
                let gate = Gate::desktop(0).or(&[GL_EXT_shader_non_constant_global_initializers]);
                self.require_feature(gate, "a global initializer that isn't constant", expr.span);
            }
        }
        match words.storage() {
            Words::IN | Words::OUT => {
                self.interface_variable(id, words, &declaration.layout);
            }
            Words::UNIFORM => self.resource_variable(id, words, &declaration.layout),
            _ => self.stage_data(id, words, &declaration.layout),
        }
    }

    /// Checks a variable that a workgroup shares, or that a task or ray stage hands on.
    pub(crate) fn stage_data(&mut self, id: VariableId, words: Words, layout: &Layout) {
        let (storage, span) = (words.storage(), self.sema.tree.variables[id].span);
        let is_read_only = match storage {
            Words::TASK_PAYLOAD => self.stage() == Stage::Mesh,
            Words::HIT_ATTRIBUTE => self.stage() != Stage::Intersection,
            _ => false,
        };
        if is_read_only {
            self.sema.tree.variables[id].traits |= Traits::READ_ONLY;
        }
        if let Some(location) = layout.get(Id::Location) {
            self.decorate(id, Decoration::number(wavec_ir::spirv::Decoration::Location, location));
            self.claim_ray_location(storage, location, span);
        }
        match storage {
            Words::SHARED => {
                let element = self.sema.tree.types.innermost(self.sema.tree.variables[id].ty);
                let is_block = self.block_of(element).is_some();
                if *self.entry.shares_blocks.get_or_insert(is_block) != is_block {
                    self.report(
                        Code::InvalidInterface,
                        span,
                        "either all or none of the `shared` variables must be in blocks",
                    );
                }
            }
            Words::TASK_PAYLOAD => self.claim_only(storage, span, "task payload"),
            Words::HIT_ATTRIBUTE | Words::RAY_PAYLOAD_IN | Words::CALLABLE_DATA_IN => {
                self.entry.incoming.push((storage, id))
            }
            _ => {}
        }
    }

    pub(crate) fn global(&self, id: VariableId) -> Option<&Global> {
        match &self.sema.tree.variables[id].storage {
            Storage::Global(global) => Some(global),
            _ => None,
        }
    }

    pub(crate) fn global_mut(&mut self, id: VariableId) -> Option<&mut Global> {
        match &mut self.sema.tree.variables[id].storage {
            Storage::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Decorates a global variable, or the member of an unnamed block that `id` names.
    pub(crate) fn decorate(&mut self, id: VariableId, decoration: Decoration) {
        if let Some((record, index)) = self.aliased_member(id) {
            self.sema.tree.types[record].fields[index].decorations.push(decoration);
        } else if let Some(global) = self.global_mut(id) {
            global.decorations.push(decoration);
        }
    }

    /// `layout(…) in;`, `invariant a, b;` or `layout(buffer_reference) buffer Name;`.
    pub(crate) fn lone_qualifiers(
        &mut self,
        written: &'a [ast::Qualifier],
        names: &[ast::Tok],
        span: Span,
    ) {
        let qualifiers = self.qualifiers(written);
        match (names, qualifiers.words.storage()) {
            ([], _) => self.default_qualifiers(&qualifiers, span),
            (&[name], Words::BUFFER) => self.forward_reference(&qualifiers, name),
            (&[name], _) if self.is_limit(self.sema.ast.symbol(name)) => {
                self.specialize_limit(&qualifiers, name);
            }
            _ => names.iter().for_each(|&name| self.requalify(&qualifiers, name)),
        }
    }

    /// `layout(constant_id = 1) gl_MaxImageUnits;`
    fn specialize_limit(&mut self, qualifiers: &Qualifiers, name: ast::Tok) {
        let ((name, span), what) = (self.name(name), "a built-in constant");
        self.allow_only(qualifiers, Words::empty(), what);
        self.refuse_precision(qualifiers, what, span);
        let Some(id) = self.layout(qualifiers, Places::CONSTANT, what).item(Id::Constant) else {
            return;
        };
        let value = self.named(name, span);
        let mut variable = Variable::new(name, Ty::INT, span, Storage::Local);
        if let Some(constant) = self.specialization_constant(id, &variable, value) {
            (variable.storage, variable.traits) = (Storage::Constant(constant), Traits::READ_ONLY);
            let id = self.sema.tree.variables.push(variable);
            self.scopes.declare(name, Meaning::Variable(id));
        }
    }

    pub(crate) fn requalify(&mut self, qualifiers: &Qualifiers, name: ast::Tok) {
        let what = "a variable that is already declared";
        self.allow_only(qualifiers, Words::INVARIANT | Words::PRECISE, what);
        self.layout(qualifiers, Places::empty(), what);
        let (name, span) = self.name(name);
        self.refuse_precision(qualifiers, what, span);
        let named = self.named(name, span);
        let Some(id) = self.sema.root_variable(named) else { return };
        if qualifiers.words.contains(Words::PRECISE) {
            let is_output = self.storage_class_of(id) == Some(StorageClass::Output);
            if is_output && self.sema.tree.variables[id].is_written {
                let message = format!("`precise` must come before `{name}` is written");
                return self.report(Code::InvalidQualifier, span, message);
            }
            self.sema.tree.variables[id].traits |= Traits::PRECISE;
        }
        if !qualifiers.words.contains(Words::INVARIANT) {
            return;
        }
        match self.storage_class_of(id) {
            _ if self.sema.tree.variables[id].is_named => self.report(
                Code::InvalidQualifier,
                span,
                format!("`invariant` must come before `{name}` is used"),
            ),
            Some(class)
                if class == StorageClass::Output
                    || class == StorageClass::Input && self.has_invariant_inputs() =>
            {
                self.decorate(id, Decoration::flag(wavec_ir::spirv::Decoration::Invariant));
            }
            _ => self.report(Code::InvalidQualifier, span, "only an output can be `invariant`"),
        }
    }

    /// Where a global variable, or a member of an unnamed block, lives.
    pub(crate) fn storage_class_of(&self, id: VariableId) -> Option<StorageClass> {
        Some(self.global(self.whole_variable(id))?.class)
    }

    /// For a member of an unnamed block the block's variable, and otherwise the variable itself.
    pub(crate) fn whole_variable(&self, id: VariableId) -> VariableId {
        match self.sema.tree.variables[id].storage {
            Storage::Alias(place) => self.sema.root_variable(place).unwrap_or(id),
            _ => id,
        }
    }
}
