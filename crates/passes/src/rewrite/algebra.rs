//! Identities of arithmetic, logic and conversions.
//!
//! Float operations are never regrouped. Only operands that leave a number as it is are dropped,
//! and not from a precise operation.

use wavec_ir::{ConstantKind, Flags, Number, Op, Scalar, TypeId, Value};

use super::output::Output;
use crate::body::Body;

impl Output<'_> {
    pub(super) fn simplify_algebra(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
        match *args {
            [x] => self.unary(op, ty, x),
            [x, y] => self.binary(op, ty, x, y),
            [condition, x, y] if op == Op::Select => self.select(ty, condition, x, y),
            _ => None,
        }
    }

    /// The number in every component of a constant scalar or vector.
    fn uniform_number(&self, value: Value) -> Option<Number> {
        let id = value.as_constant()?;
        match &self.module[id].kind {
            ConstantKind::Composite(parts) if self.module[id].ty.shape().is_some() => {
                self.module.number(parts[0]).filter(|_| parts.iter().all(|&part| part == parts[0]))
            }
            _ => self.module.number(id),
        }
    }

    fn scalar_of(&self, value: Value) -> Option<Scalar> {
        Some(self.type_of(value).shape()?.0)
    }

    fn filled(&mut self, ty: TypeId, number: Number) -> Value {
        let component = self.module.number_constant(number);
        self.module.splat_constant(ty, component).into()
    }

    fn unary(&mut self, op: Op, ty: TypeId, x: Value) -> Option<Value> {
        use Op::*;
        let (inner, inner_args) = self.function.definition(x)?;
        if inner.flags.intersects(Flags::NON_UNIFORM | Flags::PRECISE) {
            return None;
        }
        let is_integer = |ty: TypeId| ty.shape().is_some_and(|(scalar, _)| scalar.is_integer());
        let bits = |ty: TypeId| ty.shape().map(|(scalar, _)| scalar.bits());
        match (op, inner.op, inner_args) {
            (Neg, Neg, &[y]) | (Not, Not, &[y]) => Some(y),
            (Abs, Abs, _) => Some(x),
            (Transpose, Transpose, &[y]) | (Image, SampledImage, &[y, _]) => {
                (self.type_of(y) == ty).then_some(y)
            }
            (Not, compare @ (Eq | Ne | Lt | Le | Gt | Ge), &[a, b]) => {
                let opposite = match compare {
                    Eq => Ne,
                    Ne => Eq,
                    _ if self.scalar_of(a)?.is_float() => return None,
                    Lt => Ge,
                    Le => Gt,
                    Gt => Le,
                    _ => Lt,
                };
                Some(self.value(opposite, ty, &[a, b]))
            }
            (Bitcast | Convert, Bitcast | Convert, &[y]) => {
                let (from, middle) = (self.type_of(y), inner.ty);
                let keeps_bits = |op, from, to| {
                    op == Bitcast || (is_integer(from) && is_integer(to) && bits(from) == bits(to))
                };
                if keeps_bits(inner.op, from, middle) && keeps_bits(op, middle, ty) {
                    let both_numeric = from.shape().is_some() && ty.shape().is_some();
                    return match from == ty {
                        true => Some(y),
                        false => both_numeric.then(|| self.share(Bitcast, ty, &[y])),
                    };
                }
                // A bool is the same 0 or 1 in every type.
                let from_bool =
                    (op, inner.op) == (Convert, Convert) && from.shape()?.0 == Scalar::Bool;
                from_bool.then(|| if from == ty { y } else { self.share(Convert, ty, &[y]) })
            }
            _ => None,
        }
    }

    fn binary(&mut self, op: Op, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        use Op::*;
        let Some(number) = self.uniform_number(y) else {
            return self.binary_of_unknowns(op, ty, x, y);
        };
        let scalar = self.scalar_of(x)?;
        if scalar.is_float() {
            return match (op, number.to_float()) {
                _ if self.flags.contains(Flags::PRECISE) => None,
                (Add | Sub, 0.0) | (Mul | Div | VectorTimesScalar, 1.0) => Some(x),
                _ => self.binary_of_unknowns(op, ty, x, y),
            };
        }
        let all_ones = number.bits() == Number::from_bits(scalar, u64::MAX).bits();
        match (op, number.bits()) {
            (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) => Some(x),
            (Mul | And, 0) => Some(y),
            (Rem | Mod, 1) => Some(self.module.zero_constant(ty).into()),
            (And, _) if all_ones => Some(x),
            (Or, _) if all_ones => Some(y),
            (Eq, 1) | (Ne, 0) if scalar == Scalar::Bool => Some(x),
            (Eq | Ne | Xor, _) if scalar == Scalar::Bool => Some(self.value(Not, ty, &[x])),
            (Eq | Ne, 0) => {
                let &[flag] = self.function.made_by(Convert, x)? else { return None };
                (self.type_of(flag) == ty)
                    .then(|| if op == Ne { flag } else { self.value(Not, ty, &[flag]) })
            }
            (Add | Mul | And | Or | Xor, _) => {
                let &[inner, first] = self.function.made_by(op, x)? else { return None };
                let both = self.module.fold(op, ty, &[first, y])?;
                Some(self.value(op, ty, &[inner, both.into()]))
            }
            _ => None,
        }
    }

    fn binary_of_unknowns(&mut self, op: Op, ty: TypeId, x: Value, y: Value) -> Option<Value> {
        use Op::*;
        match op {
            And | Or | Min | Max if x == y => Some(x),
            Sub | Xor | Ne | Lt | Gt | Eq | Le | Ge if x == y && !self.scalar_of(x)?.is_float() => {
                let result = Number::from_bits(ty.shape()?.0, matches!(op, Eq | Le | Ge).into());
                Some(self.filled(ty, result))
            }
            Mul if matches!(ty.shape()?, (scalar, 2..) if scalar.is_float()) => {
                let factor = |value| match self.function.made_by(Construct, value)? {
                    [first, rest @ ..] if self.type_of(*first).shape()?.1 == 1 => {
                        rest.iter().all(|part| part == first).then_some(*first)
                    }
                    _ => None,
                };
                let args = factor(y).map(|it| [x, it]).or_else(|| factor(x).map(|it| [y, it]))?;
                Some(self.share(VectorTimesScalar, ty, &args))
            }
            _ => None,
        }
    }

    fn select(&mut self, ty: TypeId, condition: Value, x: Value, y: Value) -> Option<Value> {
        if let Some(known) = self.uniform_number(condition) {
            return Some(if known.bits() != 0 { x } else { y });
        }
        if x == y || self.is_undefined(y) {
            return Some(x);
        }
        if self.is_undefined(x) {
            return Some(y);
        }
        if let Some(&[opposite]) = self.function.made_by(Op::Not, condition) {
            return Some(self.value(Op::Select, ty, &[opposite, y, x]));
        }
        if self.type_of(condition) != ty {
            return None;
        }
        let truth = |value| self.uniform_number(value).map(|number| number.bits() != 0);
        match (truth(x), truth(y)) {
            (Some(false), Some(true)) => Some(self.value(Op::Not, ty, &[condition])),
            (Some(true), _) => Some(self.value(Op::Or, ty, &[condition, y])),
            (_, Some(false)) => Some(self.value(Op::And, ty, &[condition, x])),
            _ if x == condition => Some(self.value(Op::Or, ty, &[condition, y])),
            _ if y == condition => Some(self.value(Op::And, ty, &[condition, x])),
            _ => None,
        }
    }
}
