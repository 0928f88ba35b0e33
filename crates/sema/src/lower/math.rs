//! Expansions of arithmetic built-ins that both languages have.

use wavec_ir::{Builder, Op, Scalar, TypeId, Value, Values};

use super::Call;
use super::image::pair_type;

/// The two results of `ModfStruct`, `FrexpStruct`, `IAddCarry`, `ISubBorrow` or `MulExtended`.
/// The first has the type of the first argument.
pub fn pair(b: &mut Builder<'_>, op: Op, args: &[Value], second: TypeId) -> [Value; 2] {
    let ty = pair_type(b, b.type_of(args[0]), second);
    let both = b.emit(op, ty, args);
    [0, 1].map(|index| b.extract(both, index))
}

/// Applies `op` after repeating each scalar argument to the size of the result.
pub fn spread(b: &mut Builder<'_>, call: &Call<'_>, op: Op) -> Value {
    let widen = |&arg: &Value| match b.type_of(arg).shape() {
        Some((scalar, 1)) => b.splat(call.result.with_scalar(scalar), arg),
        _ => arg,
    };
    let args: Values = call.args.iter().map(widen).collect();
    b.emit(op, call.result, &args)
}

/// The dot product of two vectors, or the product of two scalars.
pub fn dot(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let op = if b.type_of(call.args[0]) == call.result { Op::Mul } else { Op::Dot };
    b.emit(op, call.result, call.args)
}

/// The argument's bits, as the type of the result.
pub fn bitcast(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    b.bitcast(call.args[0], call.result)
}

/// Gives the first result of `op` and stores the second.
pub fn split(b: &mut Builder<'_>, call: &Call<'_>, op: Op) -> Value {
    let [value, destination] = call.args();
    let stored = b.pointee(destination).1;
    // An exponent always has 32 bits.
    let computed = if op == Op::FrexpStruct { stored.with_scalar(Scalar::I32) } else { stored };
    let [first, mut second] = pair(b, op, &[value], computed);
    if computed != stored {
        second = b.emit(Op::Convert, stored, &[second]);
    }
    b.store(destination, second);
    first
}
