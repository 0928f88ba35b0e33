//! Angles, powers and logarithms. Doubles are computed as floats, as in Direct3D.

use std::f64::consts::LOG10_2;

use wavec_ir::Op::*;
use wavec_ir::{Builder, Scalar, Value, Values};
use wavec_sema::builtin::Lowering::{EachVector, Op, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::lower::Call;

use super::Gate::Always;
use super::rows;

rows! {
    "radians" "An angle in degrees, as radians." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Radians);
    }
    "degrees" "An angle in radians, as degrees." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Degrees);
    }
    "sin" "The sine of an angle in radians." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Sin, call.args));
    }
    "cos" "The cosine of an angle in radians." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Cos, call.args));
    }
    "tan" "The tangent of an angle in radians." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Tan, call.args));
    }
    "asin" "The angle from -π/2 to π/2 that has this sine." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Asin);
    }
    "acos" "The angle from 0 to π that has this cosine." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Acos);
    }
    "atan" "The angle from -π/2 to π/2 that has this tangent." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Atan);
    }
    "sinh" "The hyperbolic sine." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Sinh, call.args));
    }
    "cosh" "The hyperbolic cosine." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Cosh, call.args));
    }
    "tanh" "The hyperbolic tangent." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Tanh, call.args));
    }
    "exp" "e to the power of the value." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Exp, call.args));
    }
    "exp2" "Two to the power of the value." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Exp2, call.args));
    }
    "log" "The logarithm to base e." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Log, call.args));
    }
    "log2" "The logarithm to base two." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| accurate(b, Log2, call.args));
    }
    "sqrt" "The square root." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Sqrt);
    }
    "rsqrt" "One divided by the square root." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(InverseSqrt);
    }
    "log10" "The logarithm to base ten." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => EachVector(log10);
    }
    "atan2" "The angle from -π to π of the point whose y and x are given." {
        (T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => Op(Atan2);
    }
    "pow" "The first value to the power of the second." {
        (T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => EachVector(power);
    }
    "ldexp" "The first value times two to the power of the second." {
        (T, T) -> T where NARROW_FLOATS, ANY_SHAPE if Always => EachVector(scale);
    }
    "sincos" "Stores the sine and the cosine of an angle in radians." {
        (T, T.out(), T.out()) -> VOID where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(sine_and_cosine);
    }
    "lit" "The ambient, diffuse and specular factors, from n·l, n·h and the specular exponent." {
        (S, S, S) -> (T.of_len(4)) where NARROW_FLOATS, SCALAR if Always => Whole(lighting);
    }
}

/// Halves are computed as floats: Vulkan lets a half's sine or logarithm be off by 1/128, which is
/// far more than Direct3D does.
fn accurate(b: &mut Builder<'_>, op: wavec_ir::Op, args: &[Value]) -> Value {
    let ty = b.type_of(args[0]);
    let singles: Values = args.iter().map(|&arg| b.convert(arg, Scalar::F32)).collect();
    let result = b.apply(op, &singles);
    b.convert(result, ty.shape().map_or(Scalar::F32, |(scalar, _)| scalar))
}

fn log10(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (binary, factor) = (accurate(b, Log2, call.args), b.number(call.result, LOG10_2));
    b.apply(Mul, &[binary, factor])
}

/// Direct3D squares by multiplying, so shaders rely on that for negative values.
fn power(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [base, exponent] = call.args();
    if exponent == b.number(call.result, 2.0) {
        return b.apply(Mul, &[base, base]);
    }
    accurate(b, Pow, call.args)
}

/// The exponent is a float and may have a fraction, which SPIR-V's `Ldexp` doesn't take.
fn scale(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let factor = accurate(b, Exp2, &call.args[1..]);
    b.apply(Mul, &[call.args[0], factor])
}

fn sine_and_cosine(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [angle, sine, cosine] = call.args();
    for (op, destination) in [(Sin, sine), (Cos, cosine)] {
        let value = accurate(b, op, &[angle]);
        b.store(destination, value);
    }
    angle
}

fn lighting(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [to_light, to_halfway, exponent] = call.args();
    let [zero, one] = [0.0, 1.0].map(|value| b.number(b.type_of(to_light), value));
    let diffuse = b.apply(Max, &[to_light, zero]);
    let least = b.apply(Min, &[to_light, to_halfway]);
    let (is_dark, highlight) =
        (b.compare(Lt, least, zero), accurate(b, Pow, &[to_halfway, exponent]));
    let specular = b.select(is_dark, zero, highlight);
    b.construct(call.result, &[one, diffuse, specular, one])
}
