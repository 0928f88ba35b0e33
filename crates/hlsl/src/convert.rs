//! Implicit conversions, what each costs, and the type that two operands meet in.

use wavec_ir::Scalar;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Component, Numeric, Shape, Ty, TyKind};
use wavec_source::Code;

use crate::checker::Checker;
use crate::resources;

/// Each tier of costs outweighs a call's worth of those below it. Under the first lie tie-breaks.
const fn tier(level: u32) -> u64 {
    1 << (8 + 5 * level)
}

const RESHAPE: u64 = tier(0);
const SPLAT: u64 = tier(1);
const UPCAST: u64 = tier(4);
const TRUNCATE: u64 = tier(9);

/// The type that a literal takes where nothing asks for another.
pub(crate) fn default_component(component: Component) -> Component {
    match component {
        Component::LiteralInt => Component::I32,
        Component::LiteralFloat => Component::F32,
        other => other,
    }
}

/// How wide a type claims to be. Literals and bools yield to anything.
fn rank(component: Component) -> u32 {
    use Component::*;
    match component {
        Bool | LiteralInt | LiteralFloat => 0,
        Min10Float => 10,
        Min12Int => 12,
        Min16Float | Min16Int | Min16Uint => 15,
        WideHalf => 16,
        _ => component.scalar().bits(),
    }
}

/// The usual arithmetic conversions.
pub(crate) fn common_component(left: Component, right: Component) -> Component {
    let (left_scalar, right_scalar) = (left.scalar(), right.scalar());
    let wider = if rank(left) >= rank(right) { left } else { right };
    match (left_scalar.is_float(), right_scalar.is_float()) {
        _ if left == right => left,
        _ if left.is_literal() && right.is_literal() => Component::LiteralFloat,
        // Unlike a true `half`, a wide one yields to any other type that has a width.
        _ if [left, right].contains(&Component::WideHalf) && rank(left).min(rank(right)) > 0 => {
            if wider == Component::F64 {
                wider
            } else {
                Component::F32
            }
        }
        (true, true) => wider,
        (true, false) => default_component(left),
        (false, true) => default_component(right),
        _ if rank(wider) == 0 => Component::I32,
        _ if !left_scalar.is_unsigned() && !right_scalar.is_unsigned() => wider,
        _ if wider.is_relaxed() => Component::Min16Uint,
        _ => wider.scalar().as_integer(false).into(),
    }
}

/// A single component spreads out, and otherwise the smaller operand decides.
pub(crate) fn common_shape(left: Shape, right: Shape) -> Option<Shape> {
    match (left.component_count(), right.component_count()) {
        (1, 1) if left == Shape::Scalar => Some(right),
        (_, 1) => Some(left),
        (1, _) => Some(right),
        _ => shape_cost(right, left).map(|_| left).or(shape_cost(left, right).map(|_| right)),
    }
}

fn shape_cost(from: Shape, to: Shape) -> Option<u64> {
    use Shape::{Matrix, Vector};
    let (have, want) = (from.component_count(), to.component_count());
    let is_line = |shape: Shape| shape.full_matrix().is_none();
    match (from, to) {
        _ if from == to => Some(0),
        _ if have == 1 => Some(if want == 1 { RESHAPE } else { SPLAT }),
        _ if want == 1 => Some(TRUNCATE + u64::from(have)),
        (Matrix { count, size }, Matrix { count: rows, size: columns }) => (rows <= count
            && columns <= size)
            .then_some(TRUNCATE + u64::from(have.saturating_sub(want))),
        _ if have == want => Some(RESHAPE),
        (Vector(_), _) | (_, Vector(_)) if have > want && is_line(from) && is_line(to) => {
            Some(TRUNCATE + u64::from(have - want))
        }
        _ => None,
    }
}

/// A conversion is judged by how each of the two types gets to the one in which they meet. The
/// order of the tiers is the one in which DXC is seen to prefer overloads.
fn component_cost(from: Component, to: Component) -> u64 {
    if from == to {
        return 0;
    }
    let common = common_component(from, to);
    let target = common.scalar();
    // The tiers of one step, for the argument's type and for the parameter's.
    let tiers = |component: Component| match component.scalar() {
        _ if component == common => None,
        Scalar::Bool if target.is_float() => Some([3, 4]),
        Scalar::Bool => Some([5, 6]),
        source if source.is_float() != target.is_float() => Some([8, 6]),
        _ if component.is_literal() && common.is_relaxed() => Some([8, 8]),
        source if component.is_literal() || source.is_signed() == target.is_signed() => {
            Some([2, 7])
        }
        _ if rank(component) < rank(common) => Some([3, 6]),
        _ => Some([4, 5]),
    };
    let steps = tiers(from).map_or(0, |it| tier(it[0])) + tiers(to).map_or(0, |it| tier(it[1]));
    steps + u64::from(distance(default_component(from), to))
}

/// How unlike two components are, to find the nearest that a built-in takes.
pub(crate) fn distance(from: Component, to: Component) -> u8 {
    let (source, target) = (from.scalar(), to.scalar());
    let is_same_kind = source.is_float() == target.is_float() && from != Component::Bool;
    let width = if is_same_kind { rank(from) } else { 32 };
    // Widening is nearer than narrowing, and a short way nearer than a long one.
    let resize = match rank(to).checked_sub(width) {
        Some(more) => more / 8,
        None => 8 + (width - rank(to)) / 4,
    };
    let changes_sign = u32::from(source.is_unsigned() != target.is_unsigned());
    if from == to { 0 } else { (1 + 32 * u32::from(!is_same_kind) + resize + changes_sign) as u8 }
}

impl Checker<'_> {
    /// A type as arithmetic sees it: an enumeration is its integer.
    pub(crate) fn arithmetic_type(&self, ty: Ty) -> Option<Numeric> {
        ty.numeric().or_else(|| match self.sema.kind(ty) {
            TyKind::Enum { underlying, .. } => Ty::scalar(underlying).numeric(),
            _ => None,
        })
    }

    /// An enumerator as its integer. Any other value stays as it is.
    pub(crate) fn decay(&mut self, value: ExprId) -> ExprId {
        match self.arithmetic_type(self.sema.ty(value)) {
            Some(ty) => self.sema.retype(value, ty.into()),
            None => value,
        }
    }

    /// A scalar integer from an integer, bool or enumerator.
    pub(crate) fn integer_value(&mut self, value: ExprId) -> ExprId {
        let value = self.decay(value);
        let value = self.concrete(value);
        let ty = self.sema.ty(value);
        match ty.numeric() {
            Some(it) if it.shape.component_count() == 1 && !it.component.scalar().is_float() => {
                let component =
                    if it.component == Component::Bool { Component::I32 } else { it.component };
                self.convert_implicitly(value, Ty::new(component, Shape::Scalar))
            }
            _ if ty.is_error() => value,
            _ => {
                let message = format!("expected an integer, found `{}`", self.sema.type_name(ty));
                self.sema.error(Code::TypeMismatch, self.sema.span(value), message)
            }
        }
    }

    /// A literal in its default type, or in a wider one if it needs that.
    pub(crate) fn concrete(&mut self, value: ExprId) -> ExprId {
        let Some(literal) = self.sema.ty(value).component().filter(|it| it.is_literal()) else {
            return value;
        };
        let component = match self.sema.evaluate_integer(value) {
            Some(0x8000_0000..=0xffff_ffff) => Component::U32,
            Some(fixed) if i32::try_from(fixed).is_err() => Component::I64,
            _ => default_component(literal),
        };
        self.sema.convert_components(value, component)
    }

    /// Only constants may be computed in a literal type, as only they leave no 64-bit code.
    pub(crate) fn concrete_unless_constant(&mut self, value: ExprId) -> ExprId {
        if self.sema.traits(value).contains(Traits::CONSTANT) {
            value
        } else {
            self.concrete(value)
        }
    }

    pub(crate) fn implicit_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        if from == to || from.is_error() || to.is_error() {
            return Some(0);
        }
        if let (Some(source), Some(target)) = (self.arithmetic_type(from), to.numeric()) {
            let decay = u64::from(from.numeric().is_none());
            return Some(
                decay
                    + shape_cost(source.shape, target.shape)?
                    + component_cost(source.component, target.component),
            );
        }
        if let Some(levels) = self.base_distance(from, to) {
            return Some(UPCAST + levels as u64);
        }
        resources::conversion_cost(self, from, to)
            .or_else(|| self.converts_flat_implicitly(from, to).then_some(TRUNCATE))
    }

    pub(crate) fn convert_implicitly(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (from, span) = (self.sema.ty(value), self.sema.span(value));
        if from == to {
            return value;
        }
        if from.is_error() || to.is_error() {
            return self.sema.poison(span);
        }
        if from.shape().is_some() && from.shape() == to.shape() {
            return self.sema.retype(value, to);
        }
        let Some(cost) = self.implicit_cost(from, to) else {
            let message = format!(
                "`{}` doesn't convert to `{}`",
                self.sema.type_name(from),
                self.sema.type_name(to)
            );
            return self.sema.error(Code::TypeMismatch, span, message);
        };
        if cost >= TRUNCATE && to.numeric().is_some() && from.numeric().is_some() {
            let message =
                format!("`{}` is cut to `{}`", self.sema.type_name(from), self.sema.type_name(to));
            self.sema
                .diagnostics
                .warning(Code::Truncation, span, message)
                .help("a swizzle or a cast says that this is meant");
        }
        self.convert_as_costed(value, to)
    }

    /// Carries out a conversion that has an [`implicit_cost`](Self::implicit_cost).
    pub(crate) fn convert_as_costed(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (from, span) = (self.sema.ty(value), self.sema.span(value));
        match (self.arithmetic_type(from), to.numeric()) {
            _ if from == to => value,
            (Some(_), Some(target)) => self.convert_numeric(value, target),
            _ if self.base_distance(from, to).is_some() => self.upcast(value, to),
            _ if resources::conversion_cost(self, from, to).is_some() => {
                resources::convert(self, value, to)
            }
            _ => self.flat_cast(value, to, span),
        }
    }

    fn convert_numeric(&mut self, value: ExprId, to: Numeric) -> ExprId {
        let value = self.decay(value);
        let (Some(from), span) = (self.sema.ty(value).numeric(), self.sema.span(value)) else {
            return value;
        };
        let (have, want) = (from.shape.component_count(), to.shape.component_count());
        let shrinks_in_kind =
            have > want && (want == 1 || from.shape.is_matrix() == to.shape.is_matrix());
        if shrinks_in_kind && !from.component.is_literal() {
            let kept =
                self.sema.truncate(value, if want == 1 { Shape::Scalar } else { to.shape }, span);
            return self.convert_numeric(kept, to);
        }
        let value = self.sema.convert_components(value, to.component);
        match () {
            () if from.shape == to.shape => value,
            () if have == 1 => self.sema.splat(value, to.shape),
            () if shrinks_in_kind => self.convert_numeric(value, to),
            () => self.sema.construct_numeric(to, &[value], span),
        }
    }
}
