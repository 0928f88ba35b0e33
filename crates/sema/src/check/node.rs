//! Makes nodes that compute values, and evaluates constant ones.

use smallvec::SmallVec;
use wavec_ir::{ConstId, Effects, Number, Op, Scalar};
use wavec_source::{Code, Span, with_stack};

use super::Sema;
use crate::builtin::Lowering;
use crate::tree::{Expr, ExprId, ExprKind, Intrinsic, Precision, Traits};
use crate::{Component, Shape, Ty, lower};

impl Sema<'_> {
    /// A node exactly as given.
    #[inline]
    pub fn push(&mut self, kind: ExprKind, ty: Ty, traits: Traits, span: Span) -> ExprId {
        self.tree.exprs.push(Expr { kind, ty, span, traits, precision: Precision::None })
    }

    /// The expression for a mistake that has been reported.
    pub fn poison(&mut self, span: Span) -> ExprId {
        self.push(ExprKind::Error, Ty::ERROR, Traits::PLACE, span)
    }

    pub fn any_error(&self, exprs: &[ExprId]) -> bool {
        exprs.iter().any(|&expr| self.ty(expr).is_error())
    }

    #[inline]
    pub fn traits(&self, expr: ExprId) -> Traits {
        self.tree.exprs[expr].traits
    }

    /// A value computed from `operands`, whose traits and precision follow from theirs.
    pub fn derive(&mut self, kind: ExprKind, ty: Ty, operands: &[ExprId], span: Span) -> ExprId {
        let (mut all, mut any, mut precision) =
            (Traits::CONSTANT, Traits::empty(), Precision::None);
        for &id in operands {
            let operand = &self.tree.exprs[id];
            if operand.ty.is_error() {
                return self.poison(span);
            }
            all &= operand.traits;
            any |= operand.traits;
            precision = precision.max(operand.precision);
        }
        if any.contains(Traits::WRITE_ONLY) {
            operands.iter().for_each(|&operand| self.require_readable(operand));
        }
        if ty.component() == Some(Component::Bool) {
            precision = Precision::None;
        }
        self.tree.exprs.push(Expr {
            kind,
            ty,
            span,
            traits: all | any & Traits::EFFECTS,
            precision,
        })
    }

    /// `constant` has the IR type of `ty`.
    pub fn constant(&mut self, constant: ConstId, ty: Ty, span: Span) -> ExprId {
        self.push(ExprKind::Constant(constant), ty, Traits::CONSTANT, span)
    }

    /// A scalar integer or bool.
    pub fn integer(&mut self, value: u64, component: Component, span: Span) -> ExprId {
        let constant = self.module.scalar_constant(component.scalar(), value);
        self.constant(constant, Ty::scalar(component), span)
    }

    pub fn uint(&mut self, value: u32, span: Span) -> ExprId {
        self.integer(value.into(), Component::U32, span)
    }

    /// A scalar of any type, from a value that is converted to it.
    pub fn number(&mut self, value: f64, component: Component, span: Span) -> ExprId {
        let constant = self
            .module
            .number_constant(Number::from_float(Scalar::F64, value).convert(component.scalar()));
        self.constant(constant, Ty::scalar(component), span)
    }

    /// All zeros, of any type that holds no resource.
    pub fn zero(&mut self, ty: Ty, span: Span) -> ExprId {
        let ir_type = self.ir_type(ty);
        let constant = self.module.zero_constant(ir_type);
        self.constant(constant, ty, span)
    }

    pub fn op(&mut self, op: Op, ty: Ty, operands: &[ExprId], span: Span) -> ExprId {
        let list = self.tree.list(operands);
        let expr = self.derive(ExprKind::Op(op, list), ty, operands, span);
        self.add_effects(expr, op.effects())
    }

    /// An expanded intrinsic is taken to have effects if it gives nothing or takes an address.
    pub fn intrinsic(&mut self, it: Intrinsic, ty: Ty, operands: &[ExprId], span: Span) -> ExprId {
        let is_address = |&id: &ExprId| matches!(self.tree.exprs[id].kind, ExprKind::Address(_));
        let effects = match it.lowering {
            Lowering::Op(op) => op.effects(),
            _ if ty == Ty::VOID || operands.iter().any(is_address) => Effects::WRITES,
            _ if operands.is_empty() => Effects::READS,
            _ => Effects::PURE,
        };
        let kind = ExprKind::Intrinsic(self.tree.intrinsics.push(it), self.tree.list(operands));
        let expr = self.derive(kind, ty, operands, span);
        self.add_effects(expr, effects)
    }

    pub fn add_effects(&mut self, expr: ExprId, effects: Effects) -> ExprId {
        let traits = &mut self.tree.exprs[expr].traits;
        if !effects.is_empty() {
            traits.remove(Traits::CONSTANT);
        }
        if effects.intersects(Effects::WRITES | Effects::TERMINATES) {
            traits.insert(Traits::EFFECTS);
        }
        expr
    }

    /// Converts each component of a scalar, vector, matrix or enumeration.
    pub fn convert_components(&mut self, value: ExprId, component: Component) -> ExprId {
        self.retype(value, self.ty(value).with_component(component))
    }

    /// A [`Convert`](ExprKind::Convert), unless the value has the type already.
    pub fn retype(&mut self, value: ExprId, ty: Ty) -> ExprId {
        if self.ty(value) == ty {
            return value;
        }
        let Expr { kind, span, ty: from, .. } = self.tree.exprs[value];
        // A choice between literals is made in the type of its use, not in 64 bits.
        let literal = from.component().filter(|it| it.is_literal()).and(ty.component());
        match (literal, kind) {
            (Some(_), ExprKind::Conditional(condition, yes, no)) => {
                let [yes, no] = [yes, no].map(|it| with_stack(|| self.retype(it, ty)));
                self.conditional(condition, yes, no, span)
            }
            (Some(_), ExprKind::Op(Op::Select, operands)) => {
                let [condition, yes, no] = [0, 1, 2].map(|index| self.tree[operands][index]);
                let [yes, no] = [yes, no].map(|it| with_stack(|| self.retype(it, ty)));
                self.op(Op::Select, ty, &[condition, yes, no], span)
            }
            (Some(component), ExprKind::Splat(scalar)) => {
                let scalar = self.convert_components(scalar, component);
                self.derive(ExprKind::Splat(scalar), ty, &[scalar], span)
            }
            _ => self.derive(ExprKind::Convert(value), ty, &[value], span),
        }
    }

    /// A value of one component in every place of `shape`.
    pub fn splat(&mut self, value: ExprId, shape: Shape) -> ExprId {
        match self.ty(value).numeric() {
            Some(from) if from.shape != shape => {
                let ty = Ty::new(from.component, shape);
                self.derive(ExprKind::Splat(value), ty, &[value], self.span(value))
            }
            _ => value,
        }
    }

    /// Evaluates only the chosen branch. Both have the type of the result.
    pub fn conditional(
        &mut self,
        condition: ExprId,
        yes: ExprId,
        no: ExprId,
        span: Span,
    ) -> ExprId {
        let kind = ExprKind::Conditional(condition, yes, no);
        self.derive(kind, self.ty(yes), &[condition, yes, no], span)
    }

    /// `left && right` or `left || right` of scalar bools, which may skip `right`.
    pub fn short_circuit(&mut self, op: Op, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let decided = self.integer(u64::from(op == Op::Or), Component::Bool, span);
        let (yes, no) = if op == Op::Or { (decided, right) } else { (right, decided) };
        self.conditional(left, yes, no, span)
    }

    /// A node for a value that is used several times. List it in a [`sequence`](Self::sequence)
    /// ahead of its uses.
    pub fn once(&mut self, value: ExprId) -> ExprId {
        let expr = self.tree.exprs[value];
        match expr.kind {
            ExprKind::Constant(_) | ExprKind::Error => value,
            _ => self.derive(ExprKind::Once(value), expr.ty, &[value], expr.span),
        }
    }

    /// Like [`once`](Self::once), for a place that is found once and may be accessed often.
    pub fn once_place(&mut self, place: ExprId) -> ExprId {
        let expr = self.tree.exprs[place];
        match expr.kind {
            ExprKind::Variable(_) | ExprKind::Constant(_) | ExprKind::Error => place,
            _ => self.tree.exprs.push(Expr { kind: ExprKind::OncePlace(place), ..expr }),
        }
    }

    /// Evaluates `steps`, then is the value or place `last`.
    pub fn sequence(&mut self, steps: &[ExprId], last: ExprId, span: Span) -> ExprId {
        let mut result = self.tree.exprs[last];
        let mut items = SmallVec::<[ExprId; 8]>::new();
        for &id in steps {
            let step = &self.tree.exprs[id];
            if !matches!(step.kind, ExprKind::Variable(_) | ExprKind::Constant(_)) {
                result.traits &= step.traits | !Traits::CONSTANT;
                result.traits |= step.traits & Traits::EFFECTS;
                items.push(id);
            }
        }
        if items.is_empty() || result.ty.is_error() {
            return last;
        }
        items.push(last);
        let kind = ExprKind::Sequence(self.tree.list(&items));
        self.tree.exprs.push(Expr { kind, span, ..result })
    }

    /// The expression's value, if it is known before the shader runs. It may depend on
    /// specialization constants.
    ///
    /// This lowers the expression and lets the IR fold it, so there is no second evaluator.
    pub fn evaluate(&mut self, expr: ExprId) -> Option<ConstId> {
        let Expr { kind, ty, traits, .. } = self.tree.exprs[expr];
        match kind {
            ExprKind::Constant(constant) => Some(constant),
            _ if !traits.contains(Traits::CONSTANT) => None,
            _ => self.converted_literal(kind, ty).or_else(|| {
                lower::evaluate(&self.tree, &mut self.module, &mut self.representations, expr)
            }),
        }
    }

    /// A literal in the type of its use, as in most indices, is too common to be lowered.
    fn converted_literal(&mut self, kind: ExprKind, ty: Ty) -> Option<ConstId> {
        let ExprKind::Convert(literal) = kind else { return None };
        let ExprKind::Constant(constant) = self.tree.exprs[literal].kind else { return None };
        let converted = self.module.number(constant)?.convert(ty.component()?.scalar());
        Some(self.module.number_constant(converted))
    }

    /// The value of an integer or bool that is fixed at compile time.
    pub fn evaluate_integer(&mut self, expr: ExprId) -> Option<i128> {
        let constant = self.evaluate(expr)?;
        self.module.integer(constant)
    }

    /// Evaluates, or reports that `what` must be constant.
    pub fn require_constant(&mut self, expr: ExprId, what: &str) -> Option<ConstId> {
        let constant = self.evaluate(expr);
        if constant.is_none() && !self.ty(expr).is_error() {
            self.report(Code::NotConstant, self.span(expr), format!("{what} must be a constant"));
        }
        constant
    }

    /// Evaluates a qualifier's or attribute's number, or reports why `what` isn't one.
    pub fn require_u32(&mut self, expr: ExprId, what: &str) -> Option<u32> {
        let constant = self.require_constant(expr, what)?;
        let value = self.module.integer(constant).and_then(|value| value.try_into().ok());
        if value.is_none() {
            let message = format!("{what} must be a fixed integer from 0 to {}", u32::MAX);
            self.report(Code::NotConstant, self.span(expr), message);
        }
        value
    }
}
