//! Declares variables: local, static, shared, and those that the host provides.

use wavec_ir::Flags;
use wavec_ir::spirv::StorageClass;
use wavec_sema::tree::{Body, ExprId, Global, StmtKind, Storage, Traits, Variable, VariableId};
use wavec_sema::{Component, Rules, Ty, TyKind};
use wavec_source::Code;
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::lookup::{Entity, Wanted};
use crate::modifiers::Modifiers;
use crate::types::Qualified;
use crate::{intrinsics, resources};

/// Ray tracing subobjects and the effect framework's objects, which only Direct3D's host reads.
#[rustfmt::skip]
fn is_host_object(ty: &str) -> bool {
    matches!(ty,
        "GlobalRootSignature" | "LocalRootSignature" | "StateObjectConfig" | "TriangleHitGroup"
        | "ProceduralPrimitiveHitGroup" | "SubobjectToExportsAssociation" | "RaytracingShaderConfig"
        | "RaytracingPipelineConfig" | "RaytracingPipelineConfig1"
        | "BlendState" | "DepthStencilState" | "RasterizerState" | "DepthStencilView"
        | "RenderTargetView" | "VertexShader" | "HullShader" | "DomainShader" | "GeometryShader"
        | "PixelShader" | "ComputeShader" | "texture")
}

impl<'a> Checker<'a> {
    /// Calls `declare` for each declarator that isn't a `typedef`.
    pub(crate) fn for_each_declarator(
        &mut self,
        attributes: &'a [ast::Attribute],
        ty: &'a ast::Type,
        declarators: &'a [ast::Declarator],
        mut declare: impl FnMut(&mut Self, Declaration, &'a ast::Declarator),
    ) {
        let base = if self.is_auto(ty) {
            Qualified { ty: Ty::VOID, modifiers: self.modifiers(&ty.qualifiers) | Modifiers::AUTO }
        } else {
            self.resolve_type(ty)
        };
        let attributes = self.attributes(attributes);
        for declarator in declarators {
            let ty = Qualified { ty: self.with_extents(base.ty, &declarator.extents), ..base };
            let declaration =
                self.declaration(declarator.name, ty, attributes.clone(), &declarator.annotations);
            if ty.modifiers.contains(Modifiers::TYPEDEF) {
                self.require_for_module(&declaration.attributes);
                let alias = Qualified { modifiers: ty.modifiers & Modifiers::OF_TYPES, ..ty };
                self.define(declaration.name, Entity::Type(alias), declaration.span);
            } else {
                declare(self, declaration, declarator);
            }
        }
    }

    fn is_auto(&self, ty: &ast::Type) -> bool {
        matches!(ty.kind, ast::TypeKind::Name(name) if self.sema.ast.text(name) == "auto")
    }

    pub(crate) fn declare_variables(
        &mut self,
        attributes: &'a [ast::Attribute],
        ty: &'a ast::Type,
        declarators: &'a [ast::Declarator],
    ) {
        if matches!(ty.kind, ast::TypeKind::Name(name)
            if is_host_object(self.sema.ast.text(name)) && self.lookup(self.sema.ast.symbol(name)).is_none())
        {
            return;
        }
        self.for_each_declarator(attributes, ty, declarators, |this, declaration, declarator| {
            match &declarator.owner {
                Some(owner) => {
                    this.define_static_member(owner, declaration, declarator.initializer)
                }
                None => this.declare_variable(declaration, declarator.initializer),
            }
        });
    }

    pub(crate) fn declare_variable(
        &mut self,
        mut declaration: Declaration,
        initializer: Option<ast::ExprId>,
    ) {
        let (name, span) = (declaration.name, declaration.span);
        let is_local = self.in_function();
        self.forbid(&declaration, Modifiers::OF_PARAMETERS | Modifiers::INLINE, "a variable");
        if is_local {
            let global_only =
                Modifiers::GROUPSHARED | Modifiers::UNIFORM | Modifiers::EXTERN | Modifiers::SHARED;
            self.forbid(&declaration, global_only, "a local variable");
        } else if declaration.modifiers.contains(Modifiers::STATIC) {
            self.forbid(&declaration, Modifiers::UNIFORM | Modifiers::EXTERN, "a static variable");
        }
        let is_external = !is_local
            && !declaration.modifiers.intersects(Modifiers::STATIC | Modifiers::GROUPSHARED);
        if let Some(initializer) = initializer
            && intrinsics::is_ray_query(self, declaration.ty)
        {
            let id = intrinsics::initialized_query(self, &declaration, initializer);
            return self.define(name, Entity::Variable(id), span);
        }
        let value = self.initial_value(&mut declaration, initializer, is_external);
        declaration.ty = crate::entry::forbid_stream(self, declaration.ty, span);
        let spelled = self.take_spirv_attributes(&mut declaration);
        let id = match declaration.ty {
            Ty::ERROR => return self.define(name, Entity::Unknown, span),
            Ty::STRING => match self.named_constant(&declaration, value) {
                Some(id) => id,
                None => {
                    self.sema.report(
                        Code::NotConstant,
                        span,
                        "a string needs a literal as its value",
                    );
                    return self.define(name, Entity::Unknown, span);
                }
            },
            _ if is_external => resources::declare_global(self, declaration, value),
            _ => self.shader_variable(&declaration, value),
        };
        let id = self.apply_spirv_attributes(id, &spelled);
        self.define(name, Entity::Variable(id), span);
    }

    /// Checks the initializer, and completes the declaration's type from it.
    fn initial_value(
        &mut self,
        declaration: &mut Declaration,
        initializer: Option<ast::ExprId>,
        may_be_unsized: bool,
    ) -> Option<ExprId> {
        let span = declaration.span;
        if let (true, Some(initializer)) =
            (declaration.modifiers.contains(Modifiers::AUTO), initializer)
        {
            let value = self.expression(initializer);
            let value = self.concrete(value);
            declaration.ty = self.require_complete(self.sema.ty(value), span);
            return Some(value);
        }
        if declaration.ty != Ty::STRING {
            declaration.ty = self.require_complete(declaration.ty, span);
        }
        let outer = self.initializing.replace((declaration.name, declaration.ty));
        let value = initializer.map(|initializer| self.initializer(initializer, declaration.ty));
        self.initializing = outer;
        if let Some((_, None)) = self.sema.tree.types.array(declaration.ty) {
            match value {
                Some(value) => declaration.ty = self.sema.ty(value),
                None if may_be_unsized => {}
                None => {
                    self.sema.report(
                        Code::InvalidType,
                        span,
                        "this array needs a length or an initializer",
                    );
                    declaration.ty = Ty::ERROR;
                }
            }
        }
        value
    }

    pub(crate) fn new_variable(
        &mut self,
        declaration: &Declaration,
        storage: Storage,
    ) -> VariableId {
        let variable = Variable::new(declaration.name, declaration.ty, declaration.span, storage);
        self.sema.tree.variables.push(Variable { traits: declaration.traits(), ..variable })
    }

    /// A variable that is only a name for `value`, if that is a constant.
    fn named_constant(
        &mut self,
        declaration: &Declaration,
        value: Option<ExprId>,
    ) -> Option<VariableId> {
        let constant = self.sema.evaluate(value?)?;
        Some(self.new_variable(declaration, Storage::Constant(constant)))
    }

    /// A variable that lives in the shader's own memory.
    fn shader_variable(&mut self, declaration: &Declaration, value: Option<ExprId>) -> VariableId {
        let modifiers = declaration.modifiers;
        if let Some(value) = value {
            resources::pass_coherence_back(self, modifiers, value);
        }
        for attribute in declaration.attributes.iter().filter(|it| it.name != "vk::aliased_pointer")
        {
            let message =
                format!("`{}` doesn't apply to a local, static or shared variable", attribute.name);
            // These would fit the same variable without its `static`.
            if !self.in_function()
                && matches!(attribute.name, "vk::constant_id" | "vk::input_attachment_index")
            {
                let error = self.sema.report(Code::InvalidAttribute, declaration.span, message);
                error.label(attribute.span, "given here");
            } else {
                self.sema.report(Code::InvalidAttribute, attribute.span, message);
            }
        }
        if modifiers.contains(Modifiers::GROUPSHARED) {
            if self.sema.tree.types.contains(declaration.ty, |it| matches!(it, TyKind::Opaque(_))) {
                let message = "shared memory can't hold a resource";
                self.sema.report(Code::InvalidType, declaration.span, message);
            }
            if let Some(value) = value {
                let message = "shared memory has no initial value, so this is ignored";
                self.sema.diagnostics.warning(
                    Code::InvalidQualifier,
                    self.sema.span(value),
                    message,
                );
            }
            return self
                .new_variable(declaration, Storage::global(StorageClass::Workgroup, Vec::new()));
        }
        if modifiers.contains(Modifiers::CONST)
            && let Some(constant) = self.named_constant(declaration, value)
        {
            return constant;
        }
        if !modifiers.contains(Modifiers::STATIC) {
            let id = self.new_variable(declaration, Storage::Local);
            self.sema.push_declaration(id, value);
            return id;
        }
        let late = value.filter(|&it| self.in_function() && self.sema.evaluate(it).is_none());
        let storage = self.static_storage(declaration, value.filter(|_| late.is_none()));
        let id = self.new_variable(declaration, storage);
        if let Some(value) = late {
            self.initialize_on_first_pass(id, value);
        }
        id
    }

    /// With no initializer, a static variable starts as zero.
    fn static_storage(&mut self, declaration: &Declaration, value: Option<ExprId>) -> Storage {
        let has_zero = !self
            .sema
            .tree
            .types
            .contains(declaration.ty, |kind| matches!(kind, TyKind::Opaque(_)));
        let initializer =
            value.or_else(|| has_zero.then(|| self.sema.zero(declaration.ty, declaration.span)));
        let class = StorageClass::Private;
        Storage::Global(Box::new(Global {
            class,
            decorations: Vec::new(),
            initializer,
            descriptor: None,
        }))
    }

    fn initialize_on_first_pass(&mut self, id: VariableId, value: ExprId) {
        let Variable { name, span, .. } = self.sema.tree.variables[id];
        let flag = self.plain_declaration(
            format!("{name}.is_pending").as_str().into(),
            span,
            Ty::BOOL.into(),
        );
        let [done, pending] = [0, 1].map(|it| self.sema.integer(it, Component::Bool, span));
        let storage = self.static_storage(&flag, Some(pending));
        let flag = self.new_variable(&flag, storage);
        let (flag, target) = (self.sema.variable(flag, span), self.sema.variable(id, span));
        let start = self.sema.start_body();
        for (target, value) in [(target, value), (flag, done)] {
            let store = self.sema.store(target, value, span);
            self.sema.push_expr(store);
        }
        let then = self.sema.end_body(start);
        let once =
            StmtKind::If { condition: flag, then, otherwise: Body::EMPTY, hints: Flags::empty() };
        self.sema.push_stmt(once, span);
    }

    /// `int S::count = 1;`
    fn define_static_member(
        &mut self,
        owner: &'a ast::Path,
        mut declaration: Declaration,
        initializer: Option<ast::ExprId>,
    ) {
        let Ok(Some(scope)) = self.qualifying_scope(owner.from_root, &owner.segments) else {
            return;
        };
        let Some(Entity::Variable(id)) =
            self.declared_in(scope, declaration.name, Wanted::Anything)
        else {
            return self.undeclared(declaration.name, declaration.span);
        };
        let site = crate::checker::Site { scope, ..self.site() };
        let value = self.at(site, |this| this.initial_value(&mut declaration, initializer, false));
        let Some(value) = value else { return };
        let value = self.convert(value, self.sema.tree.variables[id].ty);
        let variable = &self.sema.tree.variables[id];
        let is_constant = variable.traits.contains(Traits::READ_ONLY);
        self.sema.tree.variables[id].storage = match self.sema.evaluate(value) {
            Some(constant) if is_constant => Storage::Constant(constant),
            _ => self.static_storage(&declaration, Some(value)),
        };
    }

    /// A `cbuffer` or `tbuffer`. Only its plain variables lie in the buffer; whatever else it holds
    /// is declared as if it stood outside.
    pub(crate) fn declare_buffer(
        &mut self,
        attributes: &'a [ast::Attribute],
        block: &'a ast::Block,
    ) {
        let ty = Qualified { ty: Ty::VOID, modifiers: self.modifiers(&block.qualifiers) };
        let attributes = self.attributes(attributes);
        let declaration = self.declaration(block.name, ty, attributes, &block.annotations);
        let is_texture = block.qualifiers.iter().any(|it| self.sema.ast.text(it.word) == "tbuffer");
        let buffer = resources::open_buffer(self, declaration, is_texture);
        for decl in &block.members {
            self.reach(decl.range.first);
            let ast::DeclKind::Variables { ty, declarators } = &decl.kind else {
                wavec_source::with_stack(|| self.declare(decl));
                continue;
            };
            self.for_each_declarator(
                &decl.attributes,
                ty,
                declarators,
                |this, mut member, declarator| {
                    if member.modifiers.contains(Modifiers::STATIC) {
                        return this.declare_variable(member, declarator.initializer);
                    }
                    let value = this.initial_value(&mut member, declarator.initializer, true);
                    let (name, span) = (member.name, member.span);
                    let entity = match member.ty {
                        Ty::ERROR => Entity::Unknown,
                        _ => Entity::Variable(resources::declare_buffer_member(
                            this, buffer, member, value,
                        )),
                    };
                    this.define(name, entity, span);
                },
            );
        }
    }
}
