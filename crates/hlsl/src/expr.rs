//! Checks expressions: names, members and indices here, and the rest by handing them on.

use smallvec::SmallVec;
use wavec_sema::layout::LayoutRules;
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Numeric, Rules, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::lookup::{Entity, Resolved, Wanted};
use crate::types::Qualified;
use crate::{intrinsics, resources};

impl<'a> Checker<'a> {
    pub(crate) fn check_expression(&mut self, id: ast::ExprId) -> ExprId {
        let ast = self.sema.ast;
        let expr = ast.expr(id);
        let span = ast.span(expr.range);
        match expr.kind {
            ast::ExprKind::Error => self.sema.poison(span),
            ast::ExprKind::Number(tok) => self.number(ast.text(tok), span),
            ast::ExprKind::Bool(value) => self.sema.integer(value.into(), Component::Bool, span),
            ast::ExprKind::Character(tok) => self.character(ast.text(tok), span),
            ast::ExprKind::String => self.joined_strings(expr.range),
            ast::ExprKind::Name(tok) => {
                let name = ast.symbol(tok);
                let resolved = self.resolve_name(name);
                self.named_value(resolved, name, span)
            }
            ast::ExprKind::Path(ref path) => {
                let (resolved, name) = self.resolve_with_arguments(path, span);
                self.named_value(resolved, name, span)
            }
            ast::ExprKind::This => self.this_object(span),
            ast::ExprKind::Unary(op, operand) => {
                let operand = self.expression(operand);
                self.unary_operator(op, operand, span)
            }
            ast::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary_operator(op, left, right, span)
            }
            ast::ExprKind::Assign(op, target, value) => {
                let (target, value) = (self.expression(target), self.expression(value));
                self.assignment(op, target, value, span)
            }
            ast::ExprKind::Conditional(condition, yes, no) => {
                let [condition, yes, no] = [condition, yes, no].map(|it| self.expression(it));
                self.conditional(condition, yes, no, span)
            }
            ast::ExprKind::Comma(first, last) => {
                let (first, last) = (self.expression(first), self.expression(last));
                let (first, last) = (self.concrete(first), self.concrete(last));
                self.sema.sequence(&[first], last, span)
            }
            ast::ExprKind::Index(base, index) => {
                let (base, index) = (self.expression(base), self.expression(index));
                self.index(base, index, span)
            }
            ast::ExprKind::Member(object, name) => {
                let object = self.expression(object);
                self.member_named(object, ast.symbol(name), span)
            }
            ast::ExprKind::MemberPath(object, ref path) => {
                let object = self.expression(object);
                match self.resolve_member_path(object, path) {
                    Some(Entity::Member(owner, index)) => self.member(object, owner, index, span),
                    Some(Entity::Unknown) => self.sema.poison(span),
                    _ => self.sema.error(
                        Code::NoSuchMember,
                        ast.span(path.range),
                        "this names no field",
                    ),
                }
            }
            ast::ExprKind::Call(callee, ref arguments) => self.call(callee, arguments, span),
            ast::ExprKind::Construct(ref ty, ref arguments) => {
                let (ty, arguments) = (self.resolve_type(ty).ty, self.expressions(arguments));
                self.construct(ty, &arguments, span)
            }
            ast::ExprKind::Cast(ref ty, value) => {
                let (ty, value) = (self.resolve_type(ty).ty, self.expression(value));
                self.cast(value, ty, span)
            }
            ast::ExprKind::SizeOf(ref operand) => self.size_of(operand, span),
            ast::ExprKind::InitializerList(_) => self.sema.error(
                Code::InvalidConstructor,
                span,
                "a list in braces can only initialize a variable",
            ),
        }
    }

    pub(crate) fn expressions(&mut self, ids: &[ast::ExprId]) -> SmallVec<[ExprId; 6]> {
        ids.iter().map(|&id| self.expression(id)).collect()
    }

    /// Resolves a path, and instantiates it if it names a struct, alias or variable template.
    pub(crate) fn resolve_with_arguments(
        &mut self,
        path: &'a ast::Path,
        span: Span,
    ) -> (Resolved, Symbol) {
        let last = &path.segments[path.segments.len() - 1];
        let name = self.sema.ast.symbol(last.name);
        let resolved = match self.resolve_path(path, Wanted::Anything) {
            Resolved::Entity(Entity::Template(template)) => {
                let arguments = self.template_arguments(last).unwrap_or_default();
                Resolved::Entity(self.instantiate(template, &arguments, span))
            }
            Resolved::Entity(entity @ Entity::Type(_)) => {
                Resolved::Entity(Entity::Type(self.entity_as_type(entity, last, span)))
            }
            resolved => resolved,
        };
        (resolved, name)
    }

    /// The type that the syntax names, or else the value that it computes.
    pub(crate) fn type_or_value(
        &mut self,
        operand: &'a ast::TypeOrExpr,
    ) -> Result<Qualified, ExprId> {
        let ast = self.sema.ast;
        let id = match *operand {
            ast::TypeOrExpr::Type(ref ty) => return Ok(self.resolve_type(ty)),
            ast::TypeOrExpr::Expr(id) => id,
        };
        let span = ast.span(ast.expr(id).range);
        let ((resolved, name), last) = match &ast.expr(id).kind {
            &ast::ExprKind::Name(tok) => {
                let name = ast.symbol(tok);
                ((self.resolve_name(name), name), None)
            }
            ast::ExprKind::Path(path) => {
                (self.resolve_with_arguments(path, span), path.segments.last())
            }
            &ast::ExprKind::Index(base, extent) if self.names_type(base) => {
                let element = self.element_type(base, span);
                return Ok(Qualified { ty: self.with_extent(element.ty, extent), ..element });
            }
            _ => return Err(self.expression(id)),
        };
        match resolved {
            Resolved::Entity(Entity::Type(ty)) => return Ok(ty),
            Resolved::Builtin(name) => {
                let arguments = last.and_then(|last| self.template_arguments(last));
                if let Some(ty) = self.try_builtin_type(name, arguments.as_deref(), span) {
                    return Ok(ty);
                }
            }
            Resolved::Entity(_) => {}
        }
        Err(self.named_value(resolved, name, span))
    }

    /// Whether the `T` of something that reads like `T[4]` is a type's name.
    fn names_type(&self, id: ast::ExprId) -> bool {
        let ast::ExprKind::Name(name) = self.sema.ast.expr(id).kind else { return false };
        match self.lookup(self.sema.ast.symbol(name)) {
            Some(entity) => matches!(entity, Entity::Type(_)),
            None => self.numeric_type_named(self.sema.ast.text(name)).is_some(),
        }
    }

    fn element_type(&mut self, id: ast::ExprId, span: Span) -> Qualified {
        let ast::ExprKind::Name(name) = self.sema.ast.expr(id).kind else {
            return Ty::ERROR.into();
        };
        let name = self.sema.ast.symbol(name);
        match self.lookup(name) {
            Some(Entity::Type(ty)) => ty,
            _ => self.try_builtin_type(name, None, span).unwrap_or(Ty::ERROR.into()),
        }
    }

    pub(crate) fn named_value(&mut self, resolved: Resolved, name: Symbol, span: Span) -> ExprId {
        match resolved {
            Resolved::Entity(Entity::Variable(id)) => self.sema.variable(id, span),
            Resolved::Entity(Entity::Member(owner, index)) => {
                let this = self.this_object(span);
                if self.sema.ty(this).is_error() {
                    this
                } else {
                    self.member(this, owner, index, span)
                }
            }
            Resolved::Entity(Entity::Unknown) => self.sema.poison(span),
            Resolved::Entity(_) => {
                self.sema.error(Code::TypeMismatch, span, format!("`{name}` is not a value"))
            }
            Resolved::Builtin(name) if self.initializing.is_some_and(|(own, _)| own == name) => {
                let message = format!("`{name}` has no value yet in its own initializer");
                self.sema.diagnostics.warning(Code::NotReadable, span, message);
                let place =
                    self.sema.temporary(self.initializing.map_or(Ty::ERROR, |(_, ty)| ty), span);
                self.sema.sequence(&[place], place, span)
            }
            Resolved::Builtin(name) => {
                let builtin = resources::named_value(self, name, span)
                    .or_else(|| intrinsics::constant(self, name, span));
                builtin.unwrap_or_else(|| {
                    self.undeclared(name, span);
                    self.sema.poison(span)
                })
            }
        }
    }

    pub(crate) fn this_object(&mut self, span: Span) -> ExprId {
        match self.this {
            Some(this) => self.sema.variable(this, span),
            None => self.sema.error(
                Code::UndeclaredName,
                span,
                "this needs an object, and only a method has one",
            ),
        }
    }

    /// What `object.Base::name` or `object.name<T>` names.
    pub(crate) fn resolve_member_path(
        &mut self,
        object: ExprId,
        path: &'a ast::Path,
    ) -> Option<Entity> {
        let (ast, ty) = (self.sema.ast, self.sema.ty(object));
        let Some(inside) = self.scope_of(ty) else {
            return ty.is_error().then_some(Entity::Unknown);
        };
        let (last, qualifiers) = path.segments.split_last()?;
        // A base is known by its name inside the struct, wherever the expression stands.
        let outer = self.scope;
        if qualifiers
            .first()
            .is_some_and(|first| self.lookup_as(ast.symbol(first.name), Wanted::Type).is_none())
        {
            self.scope = inside;
        }
        let scope = self.qualifying_scope(path.from_root, qualifiers);
        self.scope = outer;
        let Ok(scope) = scope else { return Some(Entity::Unknown) };
        self.lookup_in(scope.unwrap_or(inside), ast.symbol(last.name), Wanted::Anything)
    }

    fn member_named(&mut self, object: ExprId, name: Symbol, span: Span) -> ExprId {
        let object = resources::contents(self, object);
        let ty = self.sema.ty(object);
        let found = match self.sema.kind(ty) {
            TyKind::Error => Some(object),
            TyKind::Numeric(Numeric { shape: Shape::Matrix { count, size }, .. }) => {
                self.matrix_swizzle(object, name.as_str(), (count, size), span)
            }
            TyKind::Numeric(_) => {
                let object = self.concrete_unless_constant(object);
                Some(self.sema.swizzle(object, name.as_str(), &["xyzw", "rgba"], span))
            }
            TyKind::Opaque(_) if crate::entry::stream(self, ty).is_none() => {
                resources::member(self, object, name, span)
            }
            TyKind::Array { .. }
                if name.as_str() == "Length"
                    && (self.options.settings.version < crate::Version::V2017
                        || self.patch_types.contains(&ty)) =>
            {
                self.sema
                    .tree
                    .types
                    .part_count(ty, &self.sema.module)
                    .map(|count| self.sema.uint(count, span))
            }
            _ => match self
                .scope_of(ty)
                .and_then(|scope| self.lookup_in(scope, name, Wanted::Anything))
            {
                Some(Entity::Member(owner, index)) => Some(self.member(object, owner, index, span)),
                Some(Entity::Variable(id)) => Some(self.sema.variable(id, span)),
                Some(Entity::Unknown) => Some(self.sema.poison(span)),
                _ => None,
            },
        };
        found.unwrap_or_else(|| {
            let message = format!("`{}` has no field `{name}`", self.sema.type_name(ty));
            self.sema.error(Code::NoSuchMember, span, message)
        })
    }

    /// `_m00_m11` counts from zero, and `_11_22` from one.
    fn matrix_swizzle(
        &mut self,
        matrix: ExprId,
        text: &str,
        (rows, columns): (u8, u8),
        span: Span,
    ) -> Option<ExprId> {
        let first = if text.starts_with("_m") { b'0' } else { b'1' };
        let position = |piece: &str| {
            let digits = if first == b'0' { piece.strip_prefix('m')? } else { piece };
            let &[row, column] = digits.as_bytes() else { return None };
            let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
            (row < rows && column < columns).then_some((row, column))
        };
        let positions: SmallVec<[(u8, u8); 4]> =
            text.strip_prefix('_')?.split('_').map(position).collect::<Option<_>>()?;
        let component = self.sema.ty(matrix).component().filter(|_| positions.len() <= 4)?;
        let matrix = self.sema.once_place(matrix);
        let element = |&(row, column): &(u8, u8)| {
            let row = self.sema.part(matrix, row.into(), span);
            self.sema.part(row, column.into(), span)
        };
        let elements: SmallVec<[ExprId; 4]> = positions.iter().map(element).collect();
        let whole = match elements[..] {
            [only] => only,
            _ => self.sema.gather(Ty::vector(component, elements.len() as u8), &elements, span),
        };
        Some(self.sema.sequence(&[matrix], whole, span))
    }

    fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        if self.sema.any_error(&[base, index]) {
            return self.sema.poison(span);
        }
        if let Some(overloaded) = self.overloaded(ast::Operator::Index, base, &[index], span) {
            return overloaded;
        }
        if let TyKind::Opaque(_) = self.sema.kind(self.sema.ty(base))
            && crate::entry::stream(self, self.sema.ty(base)).is_none()
        {
            return resources::index(self, base, index, span);
        }
        let (base, index) = (self.concrete_unless_constant(base), self.scalar_index(index));
        let base = if self.sema.traits(index).contains(wavec_sema::tree::Traits::CONSTANT) {
            base
        } else {
            self.concrete(base)
        };
        self.sema.index(base, index, span)
    }

    /// An index as a scalar integer. Any other number is converted to `uint`.
    pub(crate) fn scalar_index(&mut self, index: ExprId) -> ExprId {
        let index = self.decay(index);
        let index = self.concrete(index);
        let ty = self.sema.ty(index);
        match ty.component().filter(|component| component.scalar().is_integer()) {
            Some(component) => self.convert(index, Ty::scalar(component)),
            None => self.convert(index, Ty::UINT),
        }
    }

    fn size_of(&mut self, operand: &'a ast::TypeOrExpr, span: Span) -> ExprId {
        let ty = match self.type_or_value(operand) {
            Ok(ty) => ty.ty,
            Err(value) => {
                let value = self.concrete(value);
                self.sema.ty(value)
            }
        };
        let ty = self.require_complete(ty, span);
        let has_no_size = |kind| {
            matches!(kind, TyKind::Opaque(_) | TyKind::String | TyKind::Array { length: None, .. })
        };
        if self.sema.tree.types.contains(ty, has_no_size) {
            let message = format!("`{}` has no size", self.sema.type_name(ty));
            return self.sema.error(Code::InvalidType, span, message);
        }
        let size = self.sema.layouter().of(ty, LayoutRules::C.into()).size;
        if ty.is_error() { self.sema.poison(span) } else { self.sema.uint(size, span) }
    }
}
