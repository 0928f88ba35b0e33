//! Checks expressions: names, members, indices and assignments.

use wavec_ir::spirv::BuiltIn;
use wavec_sema::check::{assign, compound_assign};
use wavec_sema::tree::{ExprId, ExprKind, Traits};
use wavec_sema::{Component, Rules, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Stage, Symbol, with_stack};
use wavec_syntax::ast;

use crate::checker::Meaning;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::{Checker, builtins, type_name, wave};

/// Where the features of GLSL 4.20 that ES never got are available.
pub(crate) const PACK_420: Gate = Gate::desktop(420).or(&[GL_ARB_shading_language_420pack]);

impl Checker<'_> {
    pub(crate) fn check_expression(&mut self, id: ast::ExprId) -> ExprId {
        let expr = self.sema.ast.expr(id);
        match expr.kind {
            ast::ExprKind::Name(tok) => {
                let (name, span) = self.name(tok);
                let value = self.named(name, span);
                if let ExprKind::Variable(id) = self.sema.tree.exprs[value].kind {
                    self.sema.tree.variables[id].is_named = true;
                }
                value
            }
            ast::ExprKind::Number(tok) => {
                let (text, span) = self.name(tok);
                self.number(text.as_str(), span)
            }
            _ => with_stack(|| self.compound_expression(id)),
        }
    }

    fn compound_expression(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind::*;
        let expr = self.sema.ast.expr(id);
        let span = self.span(expr.range);
        match expr.kind {
            Error => self.sema.poison(span),
            Bool(value) => self.sema.integer(value.into(), Component::Bool, span),
            String => self.string(expr.range),
            Unary(op, operand) => {
                let operand = self.expression(operand);
                self.unary_operation(op, operand, span)
            }
            Binary(op, left, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary_operation(op, left, right, span)
            }
            Assign(op, target, value) => {
                let (target, value) = (self.expression(target), self.expression(value));
                match (self.check_target(target), op) {
                    (false, _) => self.sema.poison(span),
                    (true, None) => assign(self, target, value, span),
                    (true, Some(op)) => {
                        // Real shaders update `writeonly` memory, since glslang lets them.
                        self.sema.tree.exprs[target].traits -= Traits::WRITE_ONLY;
                        compound_assign(self, op, target, value, span)
                    }
                }
            }
            Conditional(condition, yes, no) => {
                let operands = [condition, yes, no].map(|it| self.expression(it));
                self.conditional(operands, span)
            }
            Comma(first, second) => {
                let (first, second) = (self.expression(first), self.expression(second));
                let both = self.sema.sequence(&[first], second, span);
                let value = self.as_value(both, span);
                self.sema.tree.exprs[value].traits -= Traits::CONSTANT;
                value
            }
            Index(base, index) => {
                let base = self.expression(base);
                let index = self.integer_expression(index, "an index");
                self.index(base, index, span)
            }
            Member(base, member) => {
                let (base, (name, name_span)) = (self.expression(base), self.name(member));
                self.member(base, name, name_span, span)
            }
            Call(callee, ref arguments) => self.call(callee, arguments, span),
            Construct(ref ty, ref arguments) => {
                let ty = self.resolve_type(ty);
                let arguments = self.arguments(arguments);
                self.construct(ty, &arguments, span)
            }
            InitializerList(_) => {
                self.sema.error(Code::Syntax, span, "a list in braces can only be an initializer")
            }
            Name(_) | Number(_) => self.check_expression(id),
            Character(_) | Path(_) | This | MemberPath(..) | Cast(..) | SizeOf(_) => {
                self.sema.error(Code::Syntax, span, "GLSL has no such expression")
            }
        }
    }

    /// An expression that must be a scalar integer, such as `what`.
    pub(crate) fn integer_expression(&mut self, id: ast::ExprId, what: &str) -> ExprId {
        let value = self.expression(id);
        if self.sema.ty(value).is_integer_scalar() {
            return value;
        }
        self.require_type(value, |_| false, &format!("{what} must be an integer"))
    }

    /// The same, but no longer something that can be written.
    pub(crate) fn as_value(&mut self, expr: ExprId, span: Span) -> ExprId {
        let ty = self.sema.ty(expr);
        if self.contains_handle(ty) {
            let message = format!("a `{}` can't be an operand", self.sema.type_name(ty));
            return self.sema.error(Code::InvalidOperands, span, message);
        }
        self.sema.derive(ExprKind::Convert(expr), ty, &[expr], span)
    }

    pub(crate) fn named(&mut self, name: Symbol, span: Span) -> ExprId {
        let what = match self.scopes.get(name) {
            Some(&Meaning::Variable(id)) => return self.sema.variable(id, span),
            Some(Meaning::Unknown) => return self.sema.poison(span),
            Some(Meaning::Type(_)) => "a type",
            Some(Meaning::Functions(_)) => "a function",
            Some(Meaning::Block) => "a block's name",
            None => {
                let built_in = self.predeclared_name(name, span);
                match built_in.or_else(|| wave::variable(self, name, span)) {
                    Some(value) => return value,
                    None if type_name::lookup(name.as_str()).is_some() => "a type",
                    None if builtins::exists(self, name) => "a function",
                    None => return self.undeclared(name, span),
                }
            }
        };
        self.sema.error(Code::TypeMismatch, span, format!("`{name}` is {what}, not a value"))
    }

    /// Reports a name once in its scope.
    #[cold]
    pub(crate) fn undeclared(&mut self, name: Symbol, span: Span) -> ExprId {
        let error =
            self.sema.report(Code::UndeclaredName, span, format!("`{name}` isn't declared"));
        let instead = match name.as_str() {
            "gl_VertexID" => Some("`gl_VertexIndex`"),
            "gl_InstanceID" => Some("`gl_InstanceIndex`"),
            _ => None,
        };
        if let Some(instead) = instead {
            error.help(format!("in Vulkan, use {instead}"));
        }
        self.scopes.declare(name, Meaning::Unknown);
        self.sema.poison(span)
    }

    fn member(&mut self, mut base: ExprId, name: Symbol, name_span: Span, span: Span) -> ExprId {
        if let TyKind::Reference(record) = self.sema.kind(self.sema.ty(base)) {
            base = self.referent(base, record);
        }
        let ty = self.sema.ty(base);
        match self.sema.kind(ty) {
            TyKind::Error => return base,
            TyKind::Numeric(numeric) if !numeric.shape.is_matrix() => {
                if numeric.shape == Shape::Scalar {
                    self.require_feature(PACK_420, "a swizzle of a scalar", name_span);
                }
                return self.sema.swizzle(base, name.as_str(), &["xyzw", "rgba", "stpq"], span);
            }
            TyKind::Record(record) => {
                if let Some(index) = self.sema.tree.types[record].field_named(name) {
                    self.check_built_in_member(name, name_span);
                    return self.sema.field(base, index, span);
                }
            }
            _ => {}
        }
        let message = format!("`{}` has no member `{name}`", self.sema.type_name(ty));
        self.sema.error(Code::NoSuchMember, name_span, message)
    }

    fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.sema.ty(base);
        if self.sema.ty(index).is_error() {
            return index;
        }
        match self.sema.kind(ty) {
            TyKind::Array { element, length } => {
                self.check_array_index(base, element, length, index)
            }
            TyKind::Reference(_) => {
                return self.binary_operation(ast::BinaryOp::Add, base, index, span);
            }
            TyKind::Opaque(_) => {
                if let Some(matrix) = self.cooperative_matrix(ty) {
                    return self.sema.element(base, index, Ty::scalar(matrix.component), span);
                }
            }
            _ => {}
        }
        // SPIR-V reads every index as signed.
        let index = match self.sema.ty(index).component() {
            Some(Component::U8 | Component::U16) => self.sema.retype(index, Ty::UINT),
            _ => index,
        };
        self.sema.index(base, index, span)
    }

    /// GLSL's own rules for what is written. Returns false if it reported one.
    pub(crate) fn check_target(&mut self, target: ExprId) -> bool {
        let (ty, span) = (self.sema.ty(target), self.sema.span(target));
        let message = if self.contains_handle(ty) || !self.is_copyable(ty) {
            format!("a `{}` can't be assigned", self.sema.type_name(ty))
        } else if self.stage() == Stage::TessControl && self.writes_other_vertex(target) {
            "a per-vertex output can only be written at `gl_InvocationID`".into()
        } else {
            self.unlock_referent(target);
            return true;
        };
        self.report(Code::NotAssignable, span, message);
        false
    }

    fn writes_other_vertex(&self, mut place: ExprId) -> bool {
        let exprs = &self.sema.tree.exprs;
        loop {
            place = match exprs[place].kind {
                ExprKind::Index(base, index) => match exprs[base].kind {
                    ExprKind::Variable(id) => {
                        return self.is_arrayed_output(id)
                            && self.built_in_of(index) != Some(BuiltIn::InvocationId);
                    }
                    _ => base,
                },
                ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => base,
                _ => return false,
            };
        }
    }
}
