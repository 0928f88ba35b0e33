//! Declares enumerations.

use wavec_sema::tree::{Storage, Variable};
use wavec_sema::{Component, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::lookup::{Entity, Wanted};

impl<'a> Checker<'a> {
    pub(crate) fn declare_enum(&mut self, source: &'a ast::Enum, span: Span) -> Ty {
        let ast = self.sema.ast;
        let name = source.name.map(|name| ast.symbol(name));
        let earlier = name.and_then(|name| match source.enumerators {
            None => self.lookup_as(name, Wanted::Type),
            Some(_) => {
                self.declared_in(self.scope, name, Wanted::Type).filter(|_| !self.in_function())
            }
        });
        let ty = match earlier {
            Some(Entity::Type(earlier))
                if matches!(self.sema.kind(earlier.ty), TyKind::Enum { .. }) =>
            {
                earlier.ty
            }
            _ => self.new_enum(name, source, span),
        };
        let TyKind::Enum { id, underlying, .. } = self.sema.kind(ty) else { return ty };
        let (inside, outside) = (self.enum_scopes[id as usize], self.scope);
        let mut next = 0_i128;
        for &(name, value) in source.enumerators.iter().flatten() {
            let (name, span) = (ast.symbol(name), ast.span(name));
            if let Some(value) = value {
                self.scope = inside;
                let value = self.expression(value);
                self.scope = outside;
                let value = self.integer_value(value);
                let constant = self.sema.require_constant(value, "an enumerator");
                next = constant.and_then(|it| self.sema.module.integer(it)).unwrap_or(next);
            }
            let storage = Storage::Constant(
                self.sema.module.scalar_constant(underlying.scalar(), next as u64),
            );
            let entity = Entity::Variable(
                self.sema.tree.variables.push(Variable::new(name, ty, span, storage)),
            );
            if self.insert(inside, name, entity).is_some() {
                self.sema.report(
                    Code::Redefinition,
                    span,
                    format!("the enumeration has `{name}` already"),
                );
            } else if !source.scoped {
                self.define(name, entity, span);
            }
            next += 1;
        }
        ty
    }

    fn new_enum(&mut self, name: Option<Symbol>, source: &'a ast::Enum, span: Span) -> Ty {
        let underlying = source.underlying.as_ref().map_or(Ty::INT, |ty| self.resolve_type(ty).ty);
        if !underlying.is_integer_scalar() && underlying != Ty::BOOL && !underlying.is_error() {
            self.sema.report(Code::InvalidType, span, "an enumeration's type must be an integer");
        }
        let kind = TyKind::Enum {
            name: name.unwrap_or_else(|| Symbol::new("{unnamed}")),
            id: self.enum_scopes.len() as u32,
            underlying: underlying.component().unwrap_or(Component::I32),
        };
        let (scope, ty) = (self.new_scope(self.scope), self.sema.tree.types.intern(kind));
        self.enum_scopes.push(scope);
        if let Some(name) = name {
            self.define(name, Entity::Type(ty.into()), span);
        }
        ty
    }
}
