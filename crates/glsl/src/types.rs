//! Resolves written types, and declares structs.

use rustc_hash::FxHashSet;
use wavec_ir::ConstId;
use wavec_sema::{Component, Field, Record, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol, with_stack};
use wavec_syntax::ast;

use crate::Checker;
use crate::checker::Meaning;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::layout::Places;
use crate::opaque::{CooperativeMatrix, OpaqueType};
use crate::qualifier::{Qualifiers, Words};
use crate::type_name::{self, BuiltInType};

impl<'a> Checker<'a> {
    /// The type with the extents that follow its name. Its qualifiers aren't looked at.
    pub(crate) fn resolve_type(&mut self, ty: &'a ast::Type) -> Ty {
        let span = self.span(ty.range);
        let element = match &ty.kind {
            ast::TypeKind::Error => Ty::ERROR,
            &ast::TypeKind::Name(tok) => {
                let (name, span) = self.name(tok);
                self.named_type(name, span)
            }
            ast::TypeKind::Path(path) => self.parameterized_type(path),
            ast::TypeKind::Struct(record) => with_stack(|| self.struct_type(record)),
            ast::TypeKind::Spirv(arguments) => self.spirv_type(arguments, span),
            ast::TypeKind::Enum(_) => self.type_error(Code::Syntax, span, "GLSL has no such type"),
        };
        self.with_extents(element, &ty.extents, span)
    }

    #[cold]
    pub(crate) fn type_error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Ty {
        self.report(code, span, message);
        Ty::ERROR
    }

    fn named_type(&mut self, name: Symbol, span: Span) -> Ty {
        match self.scopes.get(name) {
            Some(&Meaning::Type(ty)) => ty,
            Some(Meaning::Unknown) => Ty::ERROR,
            Some(_) => self.type_error(Code::InvalidType, span, format!("`{name}` isn't a type")),
            None => self.built_in_type(name, span).unwrap_or_else(|| match name.as_str() {
                "atomic_uint" => {
                    self.type_error(Code::InvalidType, span, "Vulkan has no atomic counters")
                }
                _ => self.type_error(Code::UndeclaredName, span, format!("unknown type `{name}`")),
            }),
        }
    }

    /// `None` if no built-in type has the name.
    pub(crate) fn built_in_type(&mut self, name: Symbol, span: Span) -> Option<Ty> {
        let (ty, gate) = type_name::lookup(name.as_str())?;
        if !self.require(*gate, name.as_str(), span) {
            return Some(Ty::ERROR);
        }
        Some(match ty {
            BuiltInType::Plain(ty) => ty,
            BuiltInType::Opaque(opaque) => self.opaque_type(name, opaque),
        })
    }

    /// `coopmat<component, scope, rows, columns, use>`
    pub(crate) fn parameterized_type(&mut self, path: &'a ast::Path) -> Ty {
        let (name, span) = self.name(path.segments[0].name);
        if name.as_str() != "coopmat" {
            return self.type_error(Code::Unsupported, span, format!("wavec has no type `{name}`"));
        }
        if !self.require(const { Gate::extension(&[GL_KHR_cooperative_matrix]) }, "coopmat", span) {
            return Ty::ERROR;
        }
        let Some([component, scope, rows, columns, usage]) = path.segments[0].arguments.as_deref()
        else {
            let message = "`coopmat` takes a component type, a scope, rows, columns and a use";
            return self.type_error(Code::InvalidType, span, message);
        };
        let component = self.type_argument(component);
        let constants = [scope, rows, columns, usage].map(|it| self.matrix_parameter(it, span));
        let ([Some(scope), Some(rows), Some(columns), Some(usage)], false) =
            (constants, component.is_error())
        else {
            return Ty::ERROR;
        };
        let is_number = |it: &Component| *it != Component::Bool && component == Ty::scalar(*it);
        let Some(component) = component.component().filter(is_number) else {
            let message = "the components of a `coopmat` must be scalar numbers";
            return self.type_error(Code::InvalidType, span, message);
        };
        if self.sema.module.integer(usage).is_some_and(|usage| usage > 2) {
            return self.type_error(Code::InvalidType, span, "this isn't one of `gl_MatrixUse…`");
        }
        self.sema.module.vulkan_memory_model = true;
        let matrix = CooperativeMatrix { component, scope, rows, columns, usage };
        self.opaque_type(name, OpaqueType::CooperativeMatrix(matrix))
    }

    pub(crate) fn type_argument(&mut self, argument: &'a ast::TypeOrExpr) -> Ty {
        match *argument {
            ast::TypeOrExpr::Type(ref ty) => self.resolve_type(ty),
            ast::TypeOrExpr::Expr(id) => self.type_expression(id),
        }
    }

    /// A type where the grammar reads an expression.
    pub(crate) fn type_expression(&mut self, id: ast::ExprId) -> Ty {
        let expr = self.sema.ast.expr(id);
        match expr.kind {
            ast::ExprKind::Name(tok) => self.named_type(self.sema.ast.symbol(tok), self.span(tok)),
            ast::ExprKind::Path(ref path) => self.parameterized_type(path),
            _ => self.type_error(Code::InvalidType, self.span(expr.range), "expected a type"),
        }
    }

    fn matrix_parameter(&mut self, argument: &ast::TypeOrExpr, span: Span) -> Option<ConstId> {
        let &ast::TypeOrExpr::Expr(id) = argument else {
            self.report(Code::InvalidType, span, "only the first parameter is a type");
            return None;
        };
        let value = self.integer_expression(id, "a matrix's parameter");
        let value = self.sema.convert_components(value, Component::U32);
        self.sema.require_constant(value, "a matrix's parameter")
    }

    /// Makes arrays of `element`, of which the first extent is the outermost.
    #[inline]
    pub(crate) fn with_extents(
        &mut self,
        element: Ty,
        extents: &[Option<ast::ExprId>],
        span: Span,
    ) -> Ty {
        extents.iter().rev().fold(element, |element, &extent| self.array_of(element, extent, span))
    }

    fn array_of(&mut self, element: Ty, extent: Option<ast::ExprId>, span: Span) -> Ty {
        if element == Ty::VOID {
            return self.type_error(Code::InvalidType, span, "an array can't hold `void`");
        }
        if self.sema.tree.types.array(element).is_some() {
            let gate = const { Gate::since(430, 310).or(&[GL_ARB_arrays_of_arrays]) };
            self.require_feature(gate, "an array of arrays", span);
        }
        let Some(extent) = extent else { return self.sema.array(element, None) };
        let length = self.integer_expression(extent, "an array's length");
        match self.sema.array_length(length) {
            Some(length) => self.sema.array(element, Some(length)),
            None => Ty::ERROR,
        }
    }

    fn struct_type(&mut self, record: &'a ast::Struct) -> Ty {
        let name = record.name.as_ref().map(|path| self.name(path.segments[0].name));
        let span = name.map_or(self.span(record.keyword), |(_, span)| span);
        let mut fields = Vec::new();
        let is_whole =
            self.members(record.members.as_deref().unwrap_or(&[]), |this, words, field| {
                this.allow_only(words, Words::PRECISE | Words::SPIRV_DECORATE, "a struct's member");
                let decorations =
                    this.layout(words, Places::empty(), "a struct's member").decorations;
                let ty = this.require_sized(field.ty, field.span);
                fields.push(Field { ty, decorations, ..field });
            });
        let record = Record { name: name.map(|(name, _)| name), span, fields, block: None };
        let (ty, id) = self.sema.tree.types.add_record(record);
        self.sema.bound_struct(id);
        let ty = if is_whole { ty } else { Ty::ERROR };
        if let Some((name, span)) = name {
            self.declare(name, span, Meaning::Type(ty));
        }
        ty
    }

    /// Calls `add` with each member of a struct or block. Returns false if some didn't parse.
    pub(crate) fn members(
        &mut self,
        members: &'a [ast::Decl],
        mut add: impl FnMut(&mut Self, &Qualifiers<'a>, Field),
    ) -> bool {
        let mut names = FxHashSet::default();
        let mut is_whole = true;
        for member in members {
            self.reach(member.range.first);
            let ast::DeclKind::Variables { ty, declarators } = &member.kind else {
                is_whole = false;
                continue;
            };
            if let ast::TypeKind::Struct(_) = ty.kind {
                let message = "a struct can't be defined inside a struct or block";
                self.report(Code::InvalidType, self.span(ty.range), message);
            }
            let qualifiers = self.qualifiers(&ty.qualifiers);
            let base = self.resolve_type(ty);
            let precision = self.precision_of(&qualifiers, base, self.span(ty.range));
            for declarator in declarators {
                let (name, span) = self.name(declarator.name);
                if !names.insert(name) {
                    self.report(Code::Redefinition, span, format!("`{name}` is already a member"));
                } else if !name.as_str().starts_with("gl_") {
                    self.check_name(name, span);
                }
                let ty = self.with_extents(base, &declarator.extents, span);
                let ty = self.require_value_type(ty, span);
                let traits = qualifiers.words.traits();
                add(self, &qualifiers, Field { precision, traits, ..Field::new(name, ty, span) });
            }
        }
        is_whole
    }

    pub(crate) fn require_value_type(&mut self, ty: Ty, span: Span) -> Ty {
        match ty {
            Ty::VOID => self.type_error(Code::InvalidType, span, "only a function can be `void`"),
            _ => ty,
        }
    }

    /// Whether the type or any part of it is an opaque type for which `test` holds.
    pub(crate) fn contains_opaque(&self, ty: Ty, test: impl Fn(OpaqueType) -> bool) -> bool {
        ty.numeric().is_none()
            && !self.opaques.is_empty()
            && self.sema.tree.types.contains(
                ty,
                |kind| matches!(kind, TyKind::Opaque(it) if test(self.opaques[it.tag as usize])),
            )
    }

    /// Whether the type holds something that can't be copied: a resource or a ray query.
    pub(crate) fn contains_handle(&self, ty: Ty) -> bool {
        self.contains_opaque(ty, |it| it.is_resource() || it == OpaqueType::RayQuery)
    }

    pub(crate) fn contains_component(&self, ty: Ty, test: impl Fn(Component) -> bool) -> bool {
        let test = |kind| matches!(kind, TyKind::Numeric(it) if test(it.component));
        self.sema.tree.types.contains(ty, test)
    }

    /// Refuses a type of which the storage extensions only allow loads, stores and conversions.
    #[inline]
    pub(crate) fn require_arithmetic(&mut self, ty: Ty, span: Span) {
        if ty.component().is_none_or(|component| component.scalar().bits() < 32) {
            self.require_narrow_arithmetic(ty, span);
        }
    }

    fn require_narrow_arithmetic(&mut self, ty: Ty, span: Span) {
        use Component::*;
        if !self.has(GL_EXT_shader_16bit_storage) && !self.has(GL_EXT_shader_8bit_storage) {
            return;
        }
        for component in [F16, I16, U16, I8, U8] {
            let gate = Gate::arithmetic(component);
            if !self.is_open(gate) && self.contains_component(ty, |it| it == component) {
                let scalar = self.type_text(Ty::scalar(component));
                let what = format!("using `{scalar}` outside buffers and stage interfaces");

                self.require_feature(gate, &what, span);
                return;
            }
        }
    }
}
