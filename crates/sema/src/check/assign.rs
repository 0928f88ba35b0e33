//! Assignment in all its forms.

use wavec_ir::Effects;
use wavec_source::{Code, Span};
use wavec_syntax::ast::{BinaryOp, UnaryOp};

use super::{Rules, Sema};
use crate::tree::{ExprId, ExprKind, Traits};
use crate::{Component, Ty};

impl Sema<'_> {
    /// Stores a value of the target's type, whether or not the shader itself may write there.
    pub fn store(&mut self, target: ExprId, value: ExprId, span: Span) -> ExprId {
        if self.ty(target).is_error() {
            return target;
        }
        self.mark_written(target);
        let id = self.derive(ExprKind::Assign(target, value), self.ty(target), &[value], span);
        self.tree.exprs[id].precision = self.tree.exprs[target].precision;
        self.add_effects(id, Effects::WRITES)
    }
}

/// `target = value`
pub fn assign<'a, R: Rules<'a>>(
    rules: &mut R,
    target: ExprId,
    value: ExprId,
    span: Span,
) -> ExprId {
    let sema = rules.sema();
    if !sema.require_writable(target) {
        return sema.poison(span);
    }
    let ty = sema.ty(target);
    let value = rules.convert(value, ty);
    let sema = rules.sema();
    if !evaluates_value_first::<R>(sema, target, value) {
        return sema.store(target, value, span);
    }
    let value = sema.once(value);
    let store = sema.store(target, value, span);
    sema.sequence(&[value], store, span)
}

/// `target op= value`. The target is found once, and read after `value` has been evaluated.
pub fn compound_assign<'a, R: Rules<'a>>(
    rules: &mut R,
    op: BinaryOp,
    target: ExprId,
    mut value: ExprId,
    span: Span,
) -> ExprId {
    let sema = rules.sema();
    if !sema.require_writable(target) {
        return sema.poison(span);
    }
    let (ty, place) = (sema.ty(target), sema.once_place(target));
    let value_first = evaluates_value_first::<R>(sema, target, value);
    let order_matters = value_first || sema.traits(value).contains(Traits::EFFECTS);
    if order_matters {
        value = sema.once(value);
    }
    let result = rules.binary(op, place, value, span);
    let result = rules.convert(result, ty);
    let sema = rules.sema();
    let store = sema.store(place, result, span);
    let steps = if value_first { [value, place] } else { [place, value] };
    sema.sequence(&steps[..1 + usize::from(order_matters)], store, span)
}

/// `++` or `--`, before or after a scalar, vector or matrix.
pub fn increment<'a>(
    rules: &mut impl Rules<'a>,
    op: UnaryOp,
    target: ExprId,
    span: Span,
) -> ExprId {
    let sema = rules.sema();
    if !sema.require_writable(target) {
        return sema.poison(span);
    }
    let ty = sema.ty(target);
    let Some(component) = ty.component().filter(|&component| component != Component::Bool) else {
        return not_countable(sema, ty, span);
    };
    let direction = match op {
        UnaryOp::PreIncrement | UnaryOp::PostIncrement => BinaryOp::Add,
        _ => BinaryOp::Subtract,
    };
    let one = sema.number(1.0, component, span);
    if matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) {
        return compound_assign(rules, direction, target, one, span);
    }
    let place = sema.once_place(target);
    let before = sema.once(place);
    let after = rules.binary(direction, before, one, span);
    let after = rules.convert(after, ty);
    let sema = rules.sema();
    let store = sema.store(place, after, span);
    sema.sequence(&[place, before, store], before, span)
}

fn not_countable(sema: &mut Sema<'_>, ty: Ty, span: Span) -> ExprId {
    let message = format!("`{}` can't be incremented or decremented", sema.type_name(ty));
    sema.error(Code::InvalidOperands, span, message)
}

fn evaluates_value_first<'a, R: Rules<'a>>(sema: &Sema<'_>, target: ExprId, value: ExprId) -> bool {
    R::CONVENTIONS.value_before_target
        && (sema.traits(target) | sema.traits(value)).contains(Traits::EFFECTS)
        && !matches!(sema.tree.exprs[target].kind, ExprKind::Variable(_))
}
