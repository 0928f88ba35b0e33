//! Bits, carries and dot products of integers.

use smallvec::SmallVec;
use wavec_ir::Op::*;
use wavec_ir::{Builder, Value, Values};
use wavec_sema::Component::{self, *};
use wavec_sema::builtin::Lowering::{Op, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::builtin::{Components, Pattern};
use wavec_sema::check::{Formals, by_value};
use wavec_sema::lower::Call;
use wavec_sema::lower::math::pair;
use wavec_sema::tree::{ExprId, Precision};
use wavec_sema::{Shape, Ty};

use super::site::{Outcome, Site};
use super::{Form, family, rows};
use crate::extension::Extension::*;
use crate::gate::Gate;

const BITS: Gate = Gate::since(400, 310).or(&[GL_ARB_gpu_shader5]);
const DOT_PRODUCT: Gate = Gate::extension(&[GL_EXT_integer_dot_product]);

const BYTES: Components = Components::of(&[I8, U8]);
const SHORTS: Components = Components::of(&[I16, U16]);
const WORDS: Components = Components::of(&[I32, U32]);
const LONGS: Components = Components::of(&[I64, U64]);
const INTS: Components = Components::of(&[I32]);
const UINTS: Components = Components::of(&[U32]);

const BYTE_N: Pattern = Pattern::shaped(I8);
const SHORT_N: Pattern = Pattern::shaped(I16);
const LONG_N: Pattern = Pattern::shaped(I64);
const BYTE: Pattern = BYTE_N.of_len(1);
const SHORT: Pattern = SHORT_N.of_len(1);

rows! {
    "bitCount" "How many bits are set." {
        (T) -> INT_N.lowp() where WORDS, VECTORS if BITS => Op(BitCount);
        (T) -> BYTE_N where BYTES, VECTORS if BITS => Op(BitCount);
        (T) -> SHORT_N where SHORTS, VECTORS if BITS => Op(BitCount);
        (T) -> LONG_N where LONGS, VECTORS if BITS => Op(BitCount);
    }
    "findLSB" "The position of the lowest set bit, or -1." {
        (T) -> INT_N.lowp() where WORDS, VECTORS if BITS => Op(FindLsb);
        (T) -> BYTE_N where BYTES, VECTORS if BITS => Op(FindLsb);
        (T) -> SHORT_N where SHORTS, VECTORS if BITS => Op(FindLsb);
        (T) -> LONG_N where LONGS, VECTORS if BITS => Op(FindLsb);
    }
    "findMSB" "The position of the highest set bit, or -1. A negative value is inverted first." {
        (T) -> INT_N.lowp() where WORDS, VECTORS if BITS => Op(FindMsb);
        (T) -> BYTE_N where BYTES, VECTORS if BITS => Op(FindMsb);
        (T) -> SHORT_N where SHORTS, VECTORS if BITS => Op(FindMsb);
        (T) -> LONG_N where LONGS, VECTORS if BITS => Op(FindMsb);
    }
    "bitfieldReverse" "The bits in the opposite order." {
        (T) -> T.highp() where INTEGERS, VECTORS if BITS => Op(BitReverse);
    }
    "bitfieldExtract" "The bits at an offset and count. A signed value's sign is extended." {
        (T, INT, INT) -> T where WORDS, VECTORS if BITS => Op(BitFieldExtract);
        (T, BYTE, BYTE) -> T where BYTES, VECTORS if BITS => Op(BitFieldExtract);
        (T, SHORT, SHORT) -> T where SHORTS, VECTORS if BITS => Op(BitFieldExtract);
    }
    "bitfieldInsert" "Replaces the bits at an offset and count by the lowest of the second value." {
        (T, T, INT, INT) -> T where WORDS, VECTORS if BITS => Op(BitFieldInsert);
        (T, T, BYTE, BYTE) -> T where BYTES, VECTORS if BITS => Op(BitFieldInsert);
        (T, T, SHORT, SHORT) -> T where SHORTS, VECTORS if BITS => Op(BitFieldInsert);
    }
    "uaddCarry" "Adds, and stores 1 if the sum wrapped around and 0 if not." {
        (T, T, T.out()) -> T.highp() where UINTS, VECTORS if BITS
            => Whole(|b, call| with_carry(b, call, IAddCarry));
    }
    "usubBorrow" "Subtracts, and stores 1 if the difference wrapped around and 0 if not." {
        (T, T, T.out()) -> T.highp() where UINTS, VECTORS if BITS
            => Whole(|b, call| with_carry(b, call, ISubBorrow));
    }
    "umulExtended" "Stores the high and then the low word of a product of `uint`s." {
        (T, T, T.out(), T.out()) -> VOID.highp() where UINTS, VECTORS if BITS => Whole(product);
    }
    "imulExtended" "Stores the high and then the low word of a product of `int`s." {
        (T, T, T.out(), T.out()) -> VOID.highp() where INTS, VECTORS if BITS => Whole(product);
    }
}

family! {
    ENTRIES;
    "dotEXT" "The dot product of two vectors of integers."
        if DOT_PRODUCT => DotProduct { is_packed: false, accumulates: false };
    "dotAccSatEXT" "Adds a dot product of integers to a sum that stops at its type's limits."
        if DOT_PRODUCT => DotProduct { is_packed: false, accumulates: true };
    "dotPacked4x8EXT" "The dot product of the bytes of two words."
        if DOT_PRODUCT => DotProduct { is_packed: true, accumulates: false };
    "dotPacked4x8AccSatEXT" "Adds a dot product of bytes to a sum that stops at its type's limits."
        if DOT_PRODUCT => DotProduct { is_packed: true, accumulates: true };
}

fn with_carry(b: &mut Builder<'_>, call: &Call<'_>, op: wavec_ir::Op) -> Value {
    let [result, carry] = pair(b, op, &call.args[..2], call.result);
    b.store(call.args[2], carry);
    result
}

fn product(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [low, high] = pair(b, MulExtended, &call.args[..2], b.type_of(call.args[0]));
    b.store(call.args[2], high);
    b.store(call.args[3], low);
    low
}

/// The operands have one width and any signs. The result is signed if either is.
struct DotProduct {
    is_packed: bool,
    accumulates: bool,
}

impl Form for DotProduct {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let (shape, components) = match site.ty(0).shape() {
            _ if self.is_packed => (Shape::Scalar, WORDS),
            Some(shape @ Shape::Vector(_)) => (shape, INTEGERS),
            _ => return site.expect(None),
        };
        let result = |[left, right]: [Component; 2]| {
            let wide = if left.scalar().bits() == 64 { I64 } else { I32 };
            let is_signed = left.scalar().is_signed() || right.scalar().is_signed();
            Ty::scalar(wide.scalar().as_integer(is_signed).into())
        };
        let formals = |operands: [Component; 2]| -> Formals {
            let types = operands.map(|component| Ty::new(component, shape)).into_iter();
            types.chain(self.accumulates.then(|| result(operands))).map(by_value).collect()
        };
        let lefts: SmallVec<[Component; 8]> =
            components.iter().filter(|&it| site.checker.computes_with(it)).collect();
        let pairs = lefts.into_iter().flat_map(|left| {
            [true, false].map(|is_signed| [left, left.scalar().as_integer(is_signed).into()])
        });
        let operands = site.choose(pairs.map(|operands| (operands, formals(operands))))?;
        let outcome = Outcome::new(Whole(dot_product), result(operands));
        let outcome = Outcome { precision: Some(Precision::High), ..outcome };
        site.finish(&formals(operands), site.arguments, outcome)
    }
}

fn dot_product(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let mut args = Values::from_slice(call.args);
    let shapes = [0, 1].map(|position| b.type_of(args[position]).shape());
    let signs = shapes.map(|shape| shape.is_some_and(|(scalar, _)| scalar.is_signed()));
    let (plain, accumulating) = match signs {
        [true, true] => (SDot, SDotAccSat),
        [false, false] => (UDot, UDotAccSat),
        _ => (SUDot, SUDotAccSat),
    };
    if signs == [false, true] {
        args.swap(0, 1);
    }
    if let Some((_, 1)) = shapes[0] {
        let format = wavec_ir::spirv::PackedVectorFormat::PackedVectorFormat4x8Bit;
        args.push(Value::literal(format as u32));
    }
    b.emit(if call.args.len() == 3 { accumulating } else { plain }, call.result, &args)
}
