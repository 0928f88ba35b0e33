//! Unary, binary and conditional operators.

use wavec_ir::Op;
use wavec_sema::check::increment;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Component, Numeric, Rules, Shape, Ty, TyKind};
use wavec_source::{Code, Span};
use wavec_syntax::ast::{BinaryOp, UnaryOp};

use crate::Checker;

impl Checker<'_> {
    pub(crate) fn unary_operation(&mut self, op: UnaryOp, operand: ExprId, span: Span) -> ExprId {
        let ty = self.sema.ty(operand);
        self.require_arithmetic(ty, span);
        let component = ty.component().or_else(|| Some(self.cooperative_matrix(ty)?.component));
        let is_number = component.is_some_and(is_arithmetic);
        let is_integer = ty.component().is_some_and(|it| it.scalar().is_integer());
        let (op, applies, symbol) = match op {
            UnaryOp::Plus if is_number => return self.as_value(operand, span),
            UnaryOp::Plus => (Op::Copy, false, "+"),
            UnaryOp::Negate => (Op::Neg, is_number, "-"),
            UnaryOp::Not => (Op::Not, ty == Ty::BOOL, "!"),
            UnaryOp::Complement => (Op::Not, is_integer, "~"),
            _ => {
                self.check_target(operand);
                return increment(self, op, operand, span);
            }
        };
        if applies || ty.is_error() {
            return self.sema.op(op, ty, &[operand], span);
        }
        let message = format!("`{symbol}` doesn't apply to `{}`", self.sema.type_name(ty));
        self.sema.error(Code::InvalidOperands, span, message)
    }

    pub(crate) fn binary_operation(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let types = (self.sema.ty(left), self.sema.ty(right));
        let result = match (types.0.numeric(), types.1.numeric()) {
            (Some(first), Some(second)) => {
                self.require_arithmetic(types.0, span);
                if types.0 != types.1 {
                    self.require_arithmetic(types.1, span);
                }
                self.numeric_operation(op, [(left, first), (right, second)], span)
            }
            _ if self.sema.any_error(&[left, right]) => return self.sema.poison(span),
            _ => self.other_operation(op, left, right, span),
        };
        result.unwrap_or_else(|| {
            let (left, right) = (self.type_text(types.0), self.type_text(types.1));
            let message = format!("`{}` doesn't apply to `{left}` and `{right}`", op.sign());
            self.sema.error(Code::InvalidOperands, span, message)
        })
    }

    fn numeric_operation(
        &mut self,
        op: BinaryOp,
        [(left, first), (right, second)]: [(ExprId, Numeric); 2],
        span: Span,
    ) -> Option<ExprId> {
        use BinaryOp::*;
        if let ShiftLeft | ShiftRight = op {
            let fits = [first, second].iter().all(|it| it.component.scalar().is_integer())
                && (second.shape == Shape::Scalar || second.shape == first.shape);
            let amount = fits.then(|| self.sema.splat(right, first.shape))?;
            let shifted = self.sema.op(operation(op), first.into(), &[left, amount], span);
            self.sema.tree.exprs[shifted].precision = self.sema.tree.exprs[left].precision;
            return Some(shifted);
        }
        let component = self.common_component(first.component, second.component)?;
        let shapes = (first.shape, second.shape);
        let are_scalars = shapes == (Shape::Scalar, Shape::Scalar);
        let applies = match op {
            And | Or | Xor => are_scalars && component == Component::Bool,
            Equal | NotEqual => shapes.0 == shapes.1 && component != Component::BF16,
            Less | LessEqual | Greater | GreaterEqual => are_scalars && is_arithmetic(component),
            Add | Subtract | Multiply | Divide => is_arithmetic(component),
            _ => component.scalar().is_integer(),
        };
        let [left, right] =
            applies.then(|| [left, right].map(|it| self.sema.convert_components(it, component)))?;
        Some(match op {
            And | Or => self.sema.short_circuit(operation(op), left, right, span),
            Equal | NotEqual if !are_scalars => self.equality(op, left, right, span),
            Xor | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
                self.sema.op(operation(op), Ty::BOOL, &[left, right], span)
            }
            Multiply if component.scalar().is_float() && !are_scalars => {
                self.product(component, [(left, shapes.0), (right, shapes.1)], span)?
            }
            _ => {
                let shape = match shapes {
                    (Shape::Scalar, shape) | (shape, Shape::Scalar) => shape,
                    (first, second) => (first == second).then_some(first)?,
                };
                let operands = [left, right].map(|it| self.sema.splat(it, shape));
                self.sema.op(operation(op), Ty::new(component, shape), &operands, span)
            }
        })
    }

    /// A product of floats, of which at least one isn't a scalar.
    fn product(
        &mut self,
        component: Component,
        [(left, first), (right, second)]: [(ExprId, Shape); 2],
        span: Span,
    ) -> Option<ExprId> {
        use Shape::*;
        let (op, shape) = match (first, second) {
            (Scalar, shape) | (shape, Scalar) => {
                let op =
                    if shape.is_matrix() { Op::MatrixTimesScalar } else { Op::VectorTimesScalar };
                return Some(self.scale(op, Ty::new(component, shape), left, right, span));
            }
            (Vector(_), Vector(_)) if first == second => (Op::Mul, first),
            (Vector(len), Matrix { count, size }) if len == size => {
                (Op::VectorTimesMatrix, Vector(count))
            }
            (Matrix { count, size }, Vector(len)) if len == count => {
                (Op::MatrixTimesVector, Vector(size))
            }
            (Matrix { count: inner, size }, Matrix { count, size: rows }) if inner == rows => {
                (Op::MatrixTimesMatrix, Matrix { count, size })
            }
            _ => return None,
        };
        Some(self.sema.op(op, Ty::new(component, shape), &[left, right], span))
    }

    /// SPIR-V takes the scalar second, but one that is written first is evaluated first.
    fn scale(&mut self, op: Op, ty: Ty, left: ExprId, right: ExprId, span: Span) -> ExprId {
        if self.sema.ty(left) == ty {
            return self.sema.op(op, ty, &[left, right], span);
        }
        if !(self.sema.traits(left) | self.sema.traits(right)).contains(Traits::EFFECTS) {
            return self.sema.op(op, ty, &[right, left], span);
        }
        let factor = self.sema.once(left);
        let product = self.sema.op(op, ty, &[right, factor], span);
        self.sema.sequence(&[factor], product, span)
    }

    fn equality(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let ty = self.sema.ty(left);
        if let (BinaryOp::NotEqual, Some(Shape::Vector(_))) = (op, ty.shape()) {
            let each =
                self.sema.op(Op::Ne, ty.with_component(Component::Bool), &[left, right], span);
            return self.sema.op(Op::Any, Ty::BOOL, &[each], span);
        }
        let equal = self.sema.all_equal(left, right, span);
        if op == BinaryOp::Equal { equal } else { self.sema.op(Op::Not, Ty::BOOL, &[equal], span) }
    }

    /// An operator on structs, arrays, references or cooperative matrices.
    fn other_operation(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        use BinaryOp::*;
        let (first, second) = (self.sema.ty(left), self.sema.ty(right));
        if let Equal | NotEqual = op {
            self.require_arithmetic(first, span);
            return (first == second && self.is_copyable(first))
                .then(|| self.equality(op, left, right, span));
        }
        if [first, second].iter().any(|&ty| matches!(self.sema.kind(ty), TyKind::Reference(_))) {
            return self.reference_arithmetic(op, left, right, span);
        }
        let (ty, other) = if first.numeric().is_some() { (second, first) } else { (first, second) };
        let component =
            self.cooperative_matrix(ty).filter(|it| is_arithmetic(it.component))?.component;
        match op {
            Add | Subtract | Multiply | Divide if first == second => {
                Some(self.sema.op(operation(op), ty, &[left, right], span))
            }
            Multiply if other == Ty::scalar(component) => {
                Some(self.scale(Op::MatrixTimesScalar, ty, left, right, span))
            }
            _ => None,
        }
    }

    pub(crate) fn conditional(&mut self, [condition, yes, no]: [ExprId; 3], span: Span) -> ExprId {
        let condition = self.condition(condition);
        if self.sema.any_error(&[condition, yes, no]) {
            return self.sema.poison(span);
        }
        let (first, second) = (self.sema.ty(yes), self.sema.ty(no));
        let ty = if self.implicit_cost(second, first).is_some() { first } else { second };
        let message = if self.implicit_cost(first, ty).is_none() {
            let (first, second) = (self.type_text(first), self.type_text(second));
            format!("the branches of `?:` have the types `{first}` and `{second}`")
        } else if ty == Ty::STRING || self.contains_handle(ty) || !self.is_copyable(ty) {
            format!("`?:` can't choose a `{}`", self.sema.type_name(ty))
        } else {
            let (yes, no) = (self.sema.retype(yes, ty), self.sema.retype(no, ty));
            return self.sema.conditional(condition, yes, no, span);
        };
        self.sema.error(Code::InvalidOperands, span, message)
    }
}

/// `bfloat16_t` is only stored, converted and multiplied in matrices.
fn is_arithmetic(component: Component) -> bool {
    !matches!(component, Component::Bool | Component::BF16)
}

fn operation(op: BinaryOp) -> Op {
    use BinaryOp::*;
    match op {
        Add => Op::Add,
        Subtract => Op::Sub,
        Multiply => Op::Mul,
        Divide => Op::Div,
        Remainder => Op::Mod,
        ShiftLeft => Op::Shl,
        ShiftRight => Op::Shr,
        BitAnd => Op::And,
        BitOr => Op::Or,
        BitXor => Op::Xor,
        And => Op::And,
        Or => Op::Or,
        Xor => Op::Ne,
        Equal => Op::Eq,
        NotEqual => Op::Ne,
        Less => Op::Lt,
        LessEqual => Op::Le,
        Greater => Op::Gt,
        GreaterEqual => Op::Ge,
    }
}
