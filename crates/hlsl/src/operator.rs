//! Operators. On matrices every one works component by component.

use wavec_ir::Op;
use wavec_sema::check::{assign, compound_assign, increment};
use wavec_sema::tree::{ExprId, ExprKind, Traits};
use wavec_sema::{Component, Numeric, Rules, Shape, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast::{BinaryOp, Operator, UnaryOp};

use crate::checker::Checker;
use crate::convert::{common_component, common_shape, default_component};
use crate::lookup::{Entity, Wanted};
use crate::resources;

/// The name under which an overloaded operator is declared.
pub(crate) fn function_name(operator: Operator) -> Symbol {
    let (sign, tail) = match operator {
        Operator::Binary(op) => (op.sign(), ""),
        Operator::Unary(op) => (op.sign(), ""),
        Operator::Assign(op) => (op.map_or("", BinaryOp::sign), "="),
        Operator::Index => ("[]", ""),
        Operator::Call => ("()", ""),
        Operator::Conversion => ("", ""),
    };
    Symbol::new(&format!("operator{sign}{tail}"))
}

/// Arithmetic on bools is done in `int`.
fn promoted(component: Component) -> Component {
    if component == Component::Bool { Component::I32 } else { component }
}

impl Checker<'_> {
    /// HLSL has no references, so an operator that changes its operand can't be overloaded.
    pub(crate) fn check_overloadable(&mut self, operator: Operator, span: Span) {
        self.require_2021("overloaded operators", span);
        if matches!(
            operator,
            Operator::Assign(_)
                | Operator::Conversion
                | Operator::Unary(UnaryOp::PreIncrement | UnaryOp::PreDecrement)
        ) {
            self.sema.report(Code::InvalidFunction, span, "this operator can't be overloaded");
        }
    }

    /// The call of an operator that the struct of `first`, or the scope around it, declares.
    pub(crate) fn overloaded(
        &mut self,
        operator: Operator,
        first: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let is_struct =
            |&operand: &ExprId| self.sema.tree.types.record_id(self.sema.ty(operand)).is_some();
        if !is_struct(&first) && !rest.iter().any(is_struct) {
            return None;
        }
        let name = function_name(operator);
        let inside = self.scope_of(self.sema.ty(first));
        if let Some(Entity::Functions(set)) =
            inside.and_then(|it| self.lookup_in(it, name, Wanted::Anything))
        {
            return Some(self.call_overloads(set, name, Some(first), None, rest, span));
        }
        let Entity::Functions(set) = self.lookup(name)? else { return None };
        Some(self.call_overloads(set, name, None, None, &[&[first], rest].concat(), span))
    }

    pub(crate) fn unary_operator(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        let declared_as = match op {
            UnaryOp::Plus => Operator::Binary(BinaryOp::Add),
            UnaryOp::Negate => Operator::Binary(BinaryOp::Subtract),
            UnaryOp::Not | UnaryOp::Complement => Operator::Unary(op),
            _ => {
                let target = self.as_place(operand);
                return increment(self, op, target, span);
            }
        };
        if let Some(call) = self.overloaded(declared_as, operand, &[], span) {
            return call;
        }
        let operand = self.concrete_unless_constant(operand);
        let ty = self.arithmetic_type(self.sema.ty(operand));
        let Some(ty) =
            ty.filter(|ty| op != UnaryOp::Complement || !ty.component.scalar().is_float())
        else {
            return self.inapplicable(op.sign(), &[operand], span);
        };
        let component = if op == UnaryOp::Not { Component::Bool } else { promoted(ty.component) };
        let ty = Ty::new(component, ty.shape);
        let operand = self.convert(operand, ty);
        match op {
            UnaryOp::Plus => operand,
            UnaryOp::Negate => self.sema.op(Op::Neg, ty, &[operand], span),
            _ => self.sema.op(Op::Not, ty, &[operand], span),
        }
    }

    pub(crate) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        let target = self.as_place(target);
        match op {
            Some(op) => compound_assign(self, op, target, value, span),
            None => assign(self, target, value, span),
        }
    }

    /// As in C++, `a = b` and `++a` are also the place `a`.
    pub(crate) fn as_place(&mut self, expr: ExprId) -> ExprId {
        match self.sema.tree.exprs[self.sema.root(expr)].kind {
            ExprKind::Assign(target, _)
                if self.sema.ty(target) == self.sema.ty(expr) && self.can_revisit(target) =>
            {
                self.sema.sequence(&[expr], target, self.sema.span(expr))
            }
            _ => expr,
        }
    }

    fn can_revisit(&self, place: ExprId) -> bool {
        matches!(self.sema.tree.exprs[place].kind, ExprKind::OncePlace(_))
            || !self.sema.traits(place).contains(Traits::EFFECTS)
    }

    pub(crate) fn binary_operator(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        use BinaryOp::*;
        let types = [left, right].map(|operand| self.arithmetic_type(self.sema.ty(operand)));
        let ([Some(first), Some(second)], false) = (types, op == Xor) else {
            let call = self.overloaded(Operator::Binary(op), left, &[right], span);
            return call.unwrap_or_else(|| self.inapplicable(op.sign(), &[left, right], span));
        };
        let has_float = first.component.scalar().is_float() || second.component.scalar().is_float();
        let needs_integers = matches!(op, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor);
        let Some(shape) =
            common_shape(first.shape, second.shape).filter(|_| !(has_float && needs_integers))
        else {
            return self.inapplicable(op.sign(), &[left, right], span);
        };
        let mut common = common_component(first.component, second.component);
        if !(self.sema.traits(left) & self.sema.traits(right)).contains(Traits::CONSTANT) {
            common = default_component(common);
        }
        let arithmetic = |op| (op, promoted(common), promoted(common));
        let comparison = |op| (op, promoted(common), Component::Bool);
        let (op, operands, result) = match op {
            Add => arithmetic(Op::Add),
            Subtract => arithmetic(Op::Sub),
            Multiply => arithmetic(Op::Mul),
            Divide => arithmetic(Op::Div),
            Remainder => arithmetic(Op::Rem),
            BitAnd => arithmetic(Op::And),
            BitOr => arithmetic(Op::Or),
            BitXor | Xor => arithmetic(Op::Xor),
            Less => comparison(Op::Lt),
            LessEqual => comparison(Op::Le),
            Greater => comparison(Op::Gt),
            GreaterEqual => comparison(Op::Ge),
            Equal => (Op::Eq, common, Component::Bool),
            NotEqual => (Op::Ne, common, Component::Bool),
            And => return self.logical(Op::And, left, right, shape, span),
            Or => return self.logical(Op::Or, left, right, shape, span),
            ShiftLeft | ShiftRight => {
                // The left operand alone decides the type, unless it is a literal.
                let component = match first.component {
                    Component::LiteralInt if common == Component::U32 || common.is_literal() => {
                        common
                    }
                    component => default_component(promoted(component)),
                };
                let op = if op == ShiftLeft { Op::Shl } else { Op::Shr };
                return self.shift(op, left, right, Numeric { component, shape }, span);
            }
        };
        let converted =
            [left, right].map(|operand| self.convert(operand, Ty::new(operands, shape)));
        let value = self.sema.op(op, Ty::new(result, shape), &converted, span);
        // Two of one enumeration give that enumeration, so flags combine without a cast.
        let ty = self.sema.ty(left);
        let keeps_type =
            ty == self.sema.ty(right) && ty.numeric().is_none() && result == first.component;
        if keeps_type { self.sema.retype(value, ty) } else { value }
    }

    /// HLSL takes the amount modulo the width, where SPIR-V leaves a larger one undefined.
    fn shift(&mut self, op: Op, value: ExprId, amount: ExprId, ty: Numeric, span: Span) -> ExprId {
        let mask =
            self.sema.integer(u64::from(ty.component.scalar().bits()) - 1, ty.component, span);
        let [value, amount, mask] = [value, amount, mask].map(|it| self.convert(it, ty.into()));
        let amount = self.sema.op(Op::And, ty.into(), &[amount, mask], span);
        self.sema.op(op, ty.into(), &[value, amount], span)
    }

    /// `&&` and `||` skip their right side from HLSL 2021 on, and take vectors before it.
    fn logical(&mut self, op: Op, left: ExprId, right: ExprId, shape: Shape, span: Span) -> ExprId {
        if !self.is_2021() {
            let ty = Ty::new(Component::Bool, shape);
            let operands = [left, right].map(|operand| self.convert(operand, ty));
            return self.sema.op(op, ty, &operands, span);
        }
        if shape.component_count() > 1 {
            let function = if op == Op::And { "and" } else { "or" };
            let error = self.sema.report(
                Code::InvalidOperands,
                span,
                "in HLSL 2021 this operator takes only scalars",
            );
            error.help(format!("use `{function}(a, b)`"));
            return self.sema.poison(span);
        }
        let [left, right] = [left, right].map(|operand| self.convert(operand, Ty::BOOL));
        self.sema.short_circuit(op, left, right, span)
    }

    pub(crate) fn conditional(
        &mut self,
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        span: Span,
    ) -> ExprId {
        let shape = self.sema.ty(condition).shape().unwrap_or(Shape::Scalar);
        let is_numeric = [yes, no].iter().all(|&it| self.sema.ty(it).numeric().is_some());
        if is_numeric && !self.is_2021() {
            return self.select(condition, yes, no, span);
        }
        if shape.component_count() > 1 {
            let error = self.sema.report(
                Code::InvalidOperands,
                self.sema.span(condition),
                "this condition must be a scalar",
            );
            error.help("use `select(condition, a, b)`");
            return self.sema.poison(span);
        }
        let [yes, no] = if self.sema.ty(yes) == self.sema.ty(no) {
            [yes, no]
        } else {
            [yes, no].map(|it| resources::contents(self, it))
        };
        let (first, second) = (self.sema.ty(yes), self.sema.ty(no));
        let ty = match self.common_type(first, second) {
            _ if first == second => first,
            Some(common) => common.into(),
            None if self.implicit_cost(second, first).is_some() => first,
            None if self.implicit_cost(first, second).is_some() => second,
            None => return self.inapplicable("?:", &[yes, no], span),
        };
        let (condition, yes, no) =
            (self.convert(condition, Ty::BOOL), self.convert(yes, ty), self.convert(no, ty));
        self.sema.conditional(condition, yes, no, span)
    }

    /// Evaluates all three, and chooses component by component.
    pub(crate) fn select(
        &mut self,
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        span: Span,
    ) -> ExprId {
        let tested = self.arithmetic_type(self.sema.ty(condition));
        let common = self.common_type(self.sema.ty(yes), self.sema.ty(no)).zip(tested);
        let ty = common.and_then(|(it, tested)| {
            Some(Numeric { shape: common_shape(it.shape, tested.shape)?, ..it })
        });
        let (Some(ty), Some(tested)) = (ty, tested) else {
            return self.inapplicable("?:", &[condition, yes, no], span);
        };
        let shape = if tested.shape.component_count() == 1 { Shape::Scalar } else { ty.shape };
        let condition = self.convert(condition, Ty::new(Component::Bool, shape));
        let [yes, no] = [yes, no].map(|branch| self.convert(branch, ty.into()));
        self.sema.op(Op::Select, ty.into(), &[condition, yes, no], span)
    }

    fn common_type(&self, left: Ty, right: Ty) -> Option<Numeric> {
        let (left, right) = (self.arithmetic_type(left)?, self.arithmetic_type(right)?);
        let component = common_component(left.component, right.component);
        Some(Numeric { component, shape: common_shape(left.shape, right.shape)? })
    }

    fn inapplicable(&mut self, sign: &str, operands: &[ExprId], span: Span) -> ExprId {
        if self.sema.any_error(operands) {
            return self.sema.poison(span);
        }
        let types: Vec<_> = operands
            .iter()
            .map(|&it| format!("`{}`", self.sema.type_name(self.sema.ty(it))))
            .collect();
        self.sema.error(
            Code::InvalidOperands,
            span,
            format!("`{sign}` doesn't apply to {}", types.join(" and ")),
        )
    }
}
