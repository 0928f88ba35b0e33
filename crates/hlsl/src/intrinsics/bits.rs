//! Counting and finding bits, and seeing them as another type.

use wavec_ir::Op::*;
use wavec_ir::{Builder, Scalar, TypeId, Value, Values};
use wavec_sema::Component::{self, F16, F32, F64, I16, I32, U16, U32};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::{EachVector, Op, Whole};
use wavec_sema::builtin::Pattern;
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{by_value, output};
use wavec_sema::lower::Call;
use wavec_sema::lower::math::{bitcast, pair};
use wavec_sema::tree::ExprId;

use super::Gate::Always;
use super::site::Site;
use super::{customs, rows};

const DOUBLE_N: Pattern = Pattern::shaped(F64);
const UINT2: Pattern = UINT.of_len(2);
const WORDS: TypeId = TypeId::vector(Scalar::U32, 2);

rows! {
    "countbits" "How many bits are set." {
        (T) -> UINT_N where INTEGERS, ANY_SHAPE if Always => Op(BitCount);
    }
    "reversebits" "The bits in the opposite order." {
        (T) -> T where INTEGERS, ANY_SHAPE if Always => Op(BitReverse);
    }
    "firstbitlow" "The position of the lowest set bit, or all ones if there is none." {
        (T) -> UINT_N where INTEGERS, ANY_SHAPE if Always => Op(FindLsb);
    }
    "firstbithigh" "The position of the highest bit that differs from the sign, or all ones." {
        (T) -> UINT_N where INTEGERS, ANY_SHAPE if Always => Op(FindMsb);
    }
    "asdouble" "The double that has these low and high words." {
        (UINT_N, UINT_N) -> DOUBLE_N where NONE, ANY_SHAPE if Always => EachVector(join_words);
    }
    "AddUint64" "Adds 64-bit integers that are given as pairs of a low and a high word." {
        (UINT2, UINT2) -> UINT2 where NONE, SCALAR if Always => Whole(add_pairs);
        (UINT4, UINT4) -> UINT4 where NONE, SCALAR if Always => Whole(add_pairs);
    }
}

customs! {
    "asfloat" "The same 32 bits as a `float`." => |site| reinterpret(site, F32);
    "asint" "The same 32 bits as an `int`." => |site| reinterpret(site, I32);
    "asuint" "The same 32 bits as a `uint`. Of a double, it stores the low and the high word."
        => |site| match site.arguments.len() {
            3 => split_double(site),
            _ => reinterpret(site, U32),
        };
    "asfloat16" "The same 16 bits as a `float16_t`." => |site| reinterpret(site, F16);
    "asint16" "The same 16 bits as an `int16_t`." => |site| reinterpret(site, I16);
    "asuint16" "The same 16 bits as a `uint16_t`." => |site| reinterpret(site, U16);
}

/// No argument but a literal is converted, as that would change its bits.
fn reinterpret(site: &mut Site<'_, '_>, to: Component) -> Option<ExprId> {
    let (given, bits) = (site.numeric(0)?, to.scalar().bits());
    if bits == 16 {
        site.require_16_bit_types()?;
    }
    let from = match given.component {
        Component::LiteralInt => to.scalar().as_integer(false).into(),
        Component::LiteralFloat if bits == 16 => F16,
        Component::LiteralFloat => F32,
        component => component,
    };
    site.expect((from != Component::Bool && from.scalar().bits() == bits).then_some(()))?;
    let formal = by_value(Ty::new(from, given.shape));
    site.call(&[formal], Ty::new(to, given.shape), EachVector(bitcast))
}

fn split_double(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let shape = site.numeric(0)?.shape;
    let words = output(Ty::new(U32, shape));
    site.call(&[by_value(Ty::new(F64, shape)), words, words], Ty::VOID, EachVector(store_words))
}

fn store_words(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let pairs: Values = b.parts(call.args[0]).into_iter().map(|it| b.bitcast(it, WORDS)).collect();
    for (index, &destination) in (0..).zip(&call.args[1..]) {
        let words: Values = pairs.iter().map(|&pair| b.extract(pair, index)).collect();
        let words = b.construct(b.pointee(destination).1, &words);
        b.store(destination, words);
    }
    call.args[0]
}

fn join_words(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [low, high] = call.args().map(|words| b.parts(words));
    let join = |(low, high)| {
        let pair = b.construct(WORDS, &[low, high]);
        b.bitcast(pair, TypeId::scalar(Scalar::F64))
    };
    let doubles: Values = low.into_iter().zip(high).map(join).collect();
    b.construct(call.result, &doubles)
}

fn add_pairs(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [sums, carries] = pair(b, IAddCarry, call.args, call.result);
    let zero = b.u32(0);
    // Each low word's carry goes to the word above it.
    let carry =
        |word: u32| if word.is_multiple_of(2) { zero } else { b.extract(carries, word - 1) };
    let count = call.result.shape().map_or(0, |(_, count)| count.into());
    let moved: Values = (0..count).map(carry).collect();
    let moved = b.construct(call.result, &moved);
    b.apply(Add, &[sums, moved])
}
