//! Rounding, ranges, blending and the parts of a float.

use wavec_ir::Op::*;
use wavec_ir::{Builder, Value};
use wavec_sema::Component::{F16, I16};
use wavec_sema::builtin::Lowering::{self, Op, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::builtin::{Components, Pattern};
use wavec_sema::lower::Call;
use wavec_sema::lower::math::{split, spread};

use super::rows;
use crate::extension::Extension::*;
use crate::gate::Gate;

const ALWAYS: Gate = Gate::ALWAYS;
const FUSED: Gate = Gate::since(400, 320).or(&[
    GL_ARB_gpu_shader5,
    GL_ARB_gpu_shader_fp64,
    GL_EXT_gpu_shader5,
    GL_OES_gpu_shader5,
]);
const EXPONENTS: Gate = Gate::since(400, 310).or(&[GL_ARB_gpu_shader5, GL_ARB_gpu_shader_fp64]);
const SHORT_EXPONENTS: Gate = Gate::arithmetic(I16);
const INTEGER_MIX: Gate = Gate::since(450, 310).or(&[GL_EXT_shader_integer_mix]);
const OF_THREE: Gate = Gate::extension(&[GL_AMD_shader_trinary_minmax]);

const HALVES: Components = Components::of(&[F16]);
const SHORT_N: Pattern = Pattern::shaped(I16);

rows! {
    "abs" "The value without its sign." {
        (T) -> T where FLOATS.and(SIGNED), VECTORS if ALWAYS => Op(Abs);
    }
    "sign" "-1, 0 or 1, for a negative value, zero or a positive value." {
        (T) -> T where FLOATS.and(SIGNED), VECTORS if ALWAYS => Op(Sign);
    }
    "floor" "Rounds down to a whole number." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Floor);
    }
    "ceil" "Rounds up to a whole number." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Ceil);
    }
    "trunc" "Rounds towards zero to a whole number." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Trunc);
    }
    "round" "The nearest whole number. The device chooses which way a half goes." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Round);
    }
    "roundEven" "The nearest whole number. A half goes to the even one." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(RoundEven);
    }
    "fract" "How far a value is above its `floor`." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Fract);
    }
    "mod" "The remainder of a division, with the sign of the divisor." {
        (T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(Mod);
        (T, S) -> T where FLOATS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, Mod));
    }
    "modf" "Gives the fraction and stores the whole part, both with the value's sign." {
        (T, T.out()) -> T where FLOATS, VECTORS if ALWAYS
            => Whole(|b, call| split(b, call, ModfStruct));
    }
    "min" "The smaller of two values." {
        (T, T) -> T where NUMBERS, VECTORS if ALWAYS => Op(Min);
        (T, S) -> T where NUMBERS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, Min));
    }
    "max" "The larger of two values." {
        (T, T) -> T where NUMBERS, VECTORS if ALWAYS => Op(Max);
        (T, S) -> T where NUMBERS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, Max));
    }
    "clamp" "Keeps a value between a least and a greatest one." {
        (T, T, T) -> T where NUMBERS, VECTORS if ALWAYS => Op(Clamp);
        (T, S, S) -> T where NUMBERS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, Clamp));
    }
    "min3" "The smallest of three values." {
        (T, T, T) -> T where NUMBERS, VECTORS if OF_THREE => Whole(|b, call| chain(b, call, Min));
    }
    "max3" "The largest of three values." {
        (T, T, T) -> T where NUMBERS, VECTORS if OF_THREE => Whole(|b, call| chain(b, call, Max));
    }
    "mid3" "The median of three values." {
        (T, T, T) -> T where NUMBERS, VECTORS if OF_THREE => Whole(median);
    }
    "mix" "Blends two values by a weight, or picks the second where a condition holds." {
        (T, T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(FMix);
        (T, T, S) -> T where FLOATS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, FMix));
        (T, T, BOOL_N) -> T where FLOATS, VECTORS if ALWAYS => Whole(pick);
        (T, T, BOOL_N) -> T where INTEGERS.and(BOOLS), VECTORS if INTEGER_MIX => Whole(pick);
    }
    "step" "0 where the second argument is below the edge given first, and otherwise 1." {
        (T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(Step);
        (S, T) -> T where FLOATS, VECTORS if ALWAYS => Whole(|b, call| spread(b, call, Step));
    }
    "smoothstep" "Eases from 0 to 1 as the third argument goes from the first to the second." {
        (T, T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(SmoothStep);
        (S, S, T) -> T where FLOATS, VECTORS if ALWAYS
            => Whole(|b, call| spread(b, call, SmoothStep));
    }
    "isnan" "Whether a float is not a number." {
        (T) -> BOOL_N where FLOATS, VECTORS if ALWAYS => Op(IsNan);
    }
    "isinf" "Whether a float is infinite, of either sign." {
        (T) -> BOOL_N where FLOATS, VECTORS if ALWAYS => Op(IsInf);
    }
    "fma" "`a * b + c` as one operation." {
        (T, T, T) -> T where FLOATS, VECTORS if FUSED => Op(Fma);
    }
    "frexp" "Gives a magnitude from 0.5 up to 1, and stores the power of two that scales it." {
        (T, INT_N.out()) -> T.highp() where FLOATS, VECTORS if EXPONENTS
            => Whole(|b, call| split(b, call, FrexpStruct));
        (T, SHORT_N.out()) -> T where HALVES, VECTORS if SHORT_EXPONENTS
            => Whole(|b, call| split(b, call, FrexpStruct));
    }
    "ldexp" "Multiplies a float by two to the power of an integer." {
        (T, INT_N) -> T.highp() where FLOATS, VECTORS if EXPONENTS => Op(Ldexp);
        (T, SHORT_N) -> T where HALVES, VECTORS if SHORT_EXPONENTS => Op(Ldexp);
    }
}

fn pick(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [if_false, if_true, condition] = call.args();
    b.select(condition, if_true, if_false)
}

fn chain(b: &mut Builder<'_>, call: &Call<'_>, op: wavec_ir::Op) -> Value {
    let first_two = b.apply(op, &call.args[..2]);
    b.apply(op, &[first_two, call.args[2]])
}

fn median(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [low, high] = [Min, Max].map(|op| b.apply(op, &call.args[..2]));
    b.apply(Clamp, &[call.args[2], low, high])
}

/// The lowering of `min`, `max` or `clamp` that gives the other operand when one is NaN.
pub(super) fn skipping_nans(name: &str) -> Option<Lowering> {
    Some(match name {
        "min" => Whole(|b, call| spread(b, call, NMin)),
        "max" => Whole(|b, call| spread(b, call, NMax)),
        "clamp" => Whole(|b, call| spread(b, call, NClamp)),
        _ => return None,
    })
}
