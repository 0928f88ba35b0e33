//! Rounding, ranges, blending, logic and the parts of a float.

use wavec_ir::Op::*;
use wavec_ir::{Builder, Scalar, Value};
use wavec_sema::Component::{LiteralFloat, LiteralInt};
use wavec_sema::builtin::Components;
use wavec_sema::builtin::Lowering::{EachVector, Op, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::lower::Call;
use wavec_sema::lower::math::split;
use wavec_sema::tree::ExprId;

use super::Gate::{self, Always};
use super::site::Site;
use super::{customs, rows};

/// Direct3D's `min` and `max` give the other operand for a NaN.
const HAS_NANS: Gate = Gate::If(|settings| !settings.finite_math_only);
/// Of literals alone, these functions give a literal.
const ORDERED: Components = NUMBERS.and(Components::of(&[LiteralInt, LiteralFloat]));

rows! {
    "abs" "The value without its sign." {
        (T) -> T where ORDERED, ANY_SHAPE if Always => Op(Abs);
    }
    "sign" "-1, 0 or 1, for a negative value, zero or a positive value." {
        (T) -> INT_N where NUMBERS, ANY_SHAPE if Always => EachVector(sign);
    }
    "floor" "Rounds down to a whole number." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Floor);
    }
    "ceil" "Rounds up to a whole number." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Ceil);
    }
    "trunc" "Rounds towards zero to a whole number." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Trunc);
    }
    "round" "The nearest whole number. A half goes to the even one." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(RoundEven);
    }
    "frac" "How far a value is above its `floor`." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Fract);
    }
    "fmod" "The remainder of a division, with the sign of the dividend." {
        (T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Rem);
    }
    "modf" "Gives the fraction and stores the whole part, both with the value's sign." {
        (T, T.out()) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| split(b, call, ModfStruct));
    }
    "frexp" "Gives a magnitude from 0.5 up to 1, and stores the power of two that scales it." {
        (T, T.out()) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| split(b, call, FrexpStruct));
    }
    "min" "The smaller of two values. A NaN loses to a number." {
        (T, T) -> T where ORDERED, ANY_SHAPE if HAS_NANS
            => EachVector(|b, call| by_kind(b, call, NMin, Min));
        (T, T) -> T where ORDERED, ANY_SHAPE if Always => Op(Min);
    }
    "max" "The larger of two values. A NaN loses to a number." {
        (T, T) -> T where ORDERED, ANY_SHAPE if HAS_NANS
            => EachVector(|b, call| by_kind(b, call, NMax, Max));
        (T, T) -> T where ORDERED, ANY_SHAPE if Always => Op(Max);
    }
    "clamp" "Keeps a value between a least and a greatest one. A NaN becomes the least." {
        (T, T, T) -> T where ORDERED, ANY_SHAPE if HAS_NANS
            => EachVector(|b, call| by_kind(b, call, NClamp, Clamp));
        (T, T, T) -> T where ORDERED, ANY_SHAPE if Always => Op(Clamp);
    }
    "saturate" "Keeps a value between 0 and 1. A NaN becomes 0." {
        (T) -> T where FLOATS, ANY_SHAPE if HAS_NANS
            => EachVector(|b, call| saturate(b, call, NClamp));
        (T) -> T where FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| saturate(b, call, Clamp));
    }
    "lerp" "Blends two values by a weight." {
        (T, T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(FMix);
    }
    "step" "0 where the second argument is below the edge given first, and otherwise 1." {
        (T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Step);
    }
    "smoothstep" "Eases from 0 to 1 as the third argument goes from the first to the second." {
        (T, T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(SmoothStep);
    }
    "rcp" "One divided by the value." {
        (T) -> T where FLOATS, ANY_SHAPE if Always => EachVector(reciprocal);
    }
    "mad" "`a * b + c`, which may be one operation." {
        (T, T, T) -> T where NUMBERS, ANY_SHAPE if Always => EachVector(multiply_add);
    }
    "fma" "`a * b + c` as one operation." {
        (T, T, T) -> T where FLOATS, ANY_SHAPE if Always => Op(Fma);
    }
    "isnan" "Whether a float is not a number." {
        (T) -> BOOL_N where FLOATS, ANY_SHAPE if Always => Op(IsNan);
    }
    "isinf" "Whether a float is infinite, of either sign." {
        (T) -> BOOL_N where FLOATS, ANY_SHAPE if Always => Op(IsInf);
    }
    "isfinite" "Whether a float is a number and not infinite." {
        (T) -> BOOL_N where FLOATS, ANY_SHAPE if Always => EachVector(is_finite);
    }
    "any" "Whether some component isn't zero." {
        (BOOL_N) -> BOOL where NONE, ANY_SHAPE if Always => Whole(|b, call| fold(b, call, Or, Any));
    }
    "all" "Whether no component is zero." {
        (BOOL_N) -> BOOL where NONE, ANY_SHAPE if Always
            => Whole(|b, call| fold(b, call, And, All));
    }
    "and" "`&&` for each component, with both operands evaluated." {
        (BOOL_N, BOOL_N) -> BOOL_N where NONE, ANY_SHAPE if Always => Op(And);
    }
    "or" "`||` for each component, with both operands evaluated." {
        (BOOL_N, BOOL_N) -> BOOL_N where NONE, ANY_SHAPE if Always => Op(Or);
    }
}

customs! {
    "select" "`?:` for each component, with all operands evaluated." => select;
}

fn select(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let [condition, yes, no] = site.expect(<[ExprId; 3]>::try_from(site.arguments).ok())?;
    Some(site.checker.select(condition, yes, no, site.span))
}

fn is_float(call: &Call<'_>) -> bool {
    call.result.shape().is_some_and(|(scalar, _)| scalar.is_float())
}

fn by_kind(
    b: &mut Builder<'_>,
    call: &Call<'_>,
    float: wavec_ir::Op,
    integer: wavec_ir::Op,
) -> Value {
    b.apply(if is_float(call) { float } else { integer }, call.args)
}

/// SPIR-V leaves the sign of a NaN open, and in Direct3D it is zero.
fn sign(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (value, ty) = (call.args[0], b.type_of(call.args[0]));
    if ty.shape().is_some_and(|(scalar, _)| scalar.is_integer()) {
        let sign = b.apply(Sign, &[value]);
        return b.convert(sign, Scalar::I32);
    }
    let zero = b.zero(ty);
    [(Lt, -1.0), (Gt, 1.0)].into_iter().fold(b.zero(call.result), |otherwise, (op, sign)| {
        let (holds, sign) = (b.compare(op, value, zero), b.number(call.result, sign));
        b.select(holds, sign, otherwise)
    })
}

fn saturate(b: &mut Builder<'_>, call: &Call<'_>, clamp: wavec_ir::Op) -> Value {
    let [zero, one] = [0.0, 1.0].map(|bound| b.number(call.result, bound));
    b.apply(clamp, &[call.args[0], zero, one])
}

fn reciprocal(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let one = b.number(call.result, 1.0);
    b.apply(Div, &[one, call.args[0]])
}

fn multiply_add(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    if is_float(call) {
        return b.apply(Fma, call.args);
    }
    let product = b.apply(Mul, &call.args[..2]);
    b.apply(Add, &[product, call.args[2]])
}

fn is_finite(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let faults = [IsNan, IsInf].map(|op| b.emit(op, call.result, call.args));
    let either = b.apply(Or, &faults);
    b.apply(Not, &[either])
}

/// Joins the rows of a matrix, and then the components.
fn fold(b: &mut Builder<'_>, call: &Call<'_>, join: wavec_ir::Op, reduce: wavec_ir::Op) -> Value {
    let mut joined = call.args[0];
    if b.type_of(joined).shape().is_none() {
        let rows = b.parts(joined);
        joined = rows[1..].iter().fold(rows[0], |so_far, &row| b.apply(join, &[so_far, row]));
    }
    b.reduce_bools(reduce, joined)
}
