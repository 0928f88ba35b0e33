//! Halves and bytes that are packed in words.

use wavec_ir::Op::*;
use wavec_ir::Scalar::{self, I8, U8};
use wavec_ir::spirv::PackedVectorFormat;
use wavec_ir::{Builder, TypeId, Value, Values};
use wavec_sema::Component::{F16, I16, I32, U16, U32};
use wavec_sema::Shape;
use wavec_sema::builtin::Lowering::{EachVector, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::builtin::{Components, Pattern};
use wavec_sema::lower::Call;

use super::Gate::{self, Always, With16BitTypes};
use super::linear::VECTOR4;
use super::rows;

const PACKABLE: Components = Components::of(&[I16, U16, I32, U32]);
const CLAMPABLE: Components = Components::of(&[I16, I32]);
const HAS_HALVES: Gate = Gate::If(|settings| settings.enable_16bit_types);
const LACKS_HALVES: Gate = Gate::If(|settings| !settings.enable_16bit_types);

const HALF2: Pattern = Pattern::fixed(F16, Shape::Vector(2));
const FLOAT2: Pattern = FLOAT.of_len(2);
const INT4: Pattern = INT.of_len(4);
const SHORT4: Pattern = Pattern::fixed(I16, Shape::Vector(4));
const USHORT4: Pattern = Pattern::fixed(U16, Shape::Vector(4));
const FLOAT_PAIR: TypeId = TypeId::vector(Scalar::F32, 2);

rows! {
    "f16tof32" "The float that the half in a word's low 16 bits stands for." {
        (UINT_N) -> FLOAT_N where NONE, ANY_SHAPE if Always => EachVector(widen_halves);
    }
    "f32tof16" "A float as a half, in the low 16 bits of a word." {
        (FLOAT_N) -> UINT_N where NONE, ANY_SHAPE if Always => EachVector(narrow_to_halves);
    }
    "pack_u8" "The low bytes of four integers in one word, the first lowest." {
        (T) -> UINT where PACKABLE, VECTOR4 if Always => Whole(|b, call| pack(b, call.args[0]));
    }
    "pack_s8" "The low bytes of four integers in one word, the first lowest." {
        (T) -> UINT where PACKABLE, VECTOR4 if Always => Whole(|b, call| pack(b, call.args[0]));
    }
    "pack_clamp_u8" "`pack_u8` after keeping each integer from 0 to 255." {
        (T) -> UINT where CLAMPABLE, VECTOR4 if Always
            => Whole(|b, call| pack_clamped(b, call, [0.0, 255.0]));
    }
    "pack_clamp_s8" "`pack_s8` after keeping each integer from -128 to 127." {
        (T) -> UINT where CLAMPABLE, VECTOR4 if Always
            => Whole(|b, call| pack_clamped(b, call, [-128.0, 127.0]));
    }
    "unpack_u8u32" "The four bytes of a word, unsigned and the lowest first." {
        (UINT) -> UINT4 where NONE, SCALAR if Always => Whole(|b, call| unpack(b, call, U8));
    }
    "unpack_s8s32" "The four bytes of a word, signed and the lowest first." {
        (UINT) -> INT4 where NONE, SCALAR if Always => Whole(|b, call| unpack(b, call, I8));
    }
    "unpack_u8u16" "`unpack_u8u32` to 16-bit integers." {
        (UINT) -> USHORT4 where NONE, SCALAR if With16BitTypes
            => Whole(|b, call| unpack(b, call, U8));
    }
    "unpack_s8s16" "`unpack_s8s32` to 16-bit integers." {
        (UINT) -> SHORT4 where NONE, SCALAR if With16BitTypes
            => Whole(|b, call| unpack(b, call, I8));
    }
    "dot4add_u8packed" "The dot product of two words' unsigned bytes, added to the third." {
        (UINT, UINT, UINT) -> UINT where NONE, SCALAR if Always
            => Whole(|b, call| dot_bytes(b, call, UDot));
    }
    "dot4add_i8packed" "The dot product of two words' signed bytes, added to the third." {
        (UINT, UINT, INT) -> INT where NONE, SCALAR if Always
            => Whole(|b, call| dot_bytes(b, call, SDot));
    }
    "dot2add" "The dot product of two pairs of halves as a float, added to the third argument." {
        (HALF2, HALF2, FLOAT) -> FLOAT where NONE, SCALAR if HAS_HALVES => Whole(dot_halves);
        (FLOAT2, FLOAT2, FLOAT) -> FLOAT where NONE, SCALAR if LACKS_HALVES => Whole(dot_halves);
    }
    "msad4" "Adds how much a word's nonzero bytes differ from four windows on eight bytes." {
        (UINT, UINT.of_len(2), UINT4) -> UINT4 where NONE, SCALAR if Always => Whole(differences);
    }
    "D3DCOLORtoUBYTE4" "A colour's components from 0 to 255, with red and blue swapped." {
        (FLOAT.of_len(4)) -> INT4 where NONE, SCALAR if Always => Whole(colour_bytes);
    }
}

fn widen_halves(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let words = b.parts(call.args[0]);
    let widen = |word| {
        let pair = b.emit(UnpackHalf2x16, FLOAT_PAIR, &[word]);
        b.extract(pair, 0)
    };
    let floats: Values = words.into_iter().map(widen).collect();
    b.construct(call.result, &floats)
}

fn narrow_to_halves(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (floats, zero) = (b.parts(call.args[0]), b.zero(TypeId::F32));
    let narrow = |float| {
        let pair = b.construct(FLOAT_PAIR, &[float, zero]);
        b.emit(PackHalf2x16, TypeId::U32, &[pair])
    };
    let words: Values = floats.into_iter().map(narrow).collect();
    b.construct(call.result, &words)
}

fn pack(b: &mut Builder<'_>, integers: Value) -> Value {
    let is_signed = b.type_of(integers).shape().is_some_and(|(scalar, _)| scalar.is_signed());
    let bytes = b.convert(integers, U8.as_integer(is_signed));
    b.bitcast(bytes, TypeId::U32)
}

fn pack_clamped(b: &mut Builder<'_>, call: &Call<'_>, bounds: [f64; 2]) -> Value {
    let [least, most] = bounds.map(|bound| b.number(b.type_of(call.args[0]), bound));
    let clamped = b.apply(Clamp, &[call.args[0], least, most]);
    pack(b, clamped)
}

fn unpack(b: &mut Builder<'_>, call: &Call<'_>, byte: Scalar) -> Value {
    let bytes = b.bitcast(call.args[0], TypeId::vector(byte, 4));
    b.emit(Convert, call.result, &[bytes])
}

fn dot_bytes(b: &mut Builder<'_>, call: &Call<'_>, op: wavec_ir::Op) -> Value {
    let [left, right, sum] = call.args();
    let format = Value::literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
    let product = b.emit(op, call.result, &[left, right, format]);
    b.apply(Add, &[product, sum])
}

/// The products are floats, so they can't overflow.
fn dot_halves(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let pairs = call.args::<2>().map(|pair| b.convert(pair, Scalar::F32));
    let product = b.emit(Dot, call.result, &pairs);
    b.apply(Add, &[product, call.args[2]])
}

fn bytes_of(b: &mut Builder<'_>, word: Value) -> Value {
    let shifts = [0, 8, 16, 24].map(|shift| b.u32(shift));
    let (words, shifts) = (b.splat(TypeId::UVEC4, word), b.construct(TypeId::UVEC4, &shifts));
    let (shifted, mask) = (b.apply(Shr, &[words, shifts]), b.number(TypeId::UVEC4, 255.0));
    b.apply(And, &[shifted, mask])
}

fn differences(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [reference, source, mut sums] = call.args();
    let words = [reference, b.extract(source, 0), b.extract(source, 1)];
    let [reference, low, high] = words.map(|word| bytes_of(b, word));
    let zeros = b.zero(call.result);
    for index in 0..4 {
        let [x, y, z, w] = [0, 1, 2, 3].map(|window| Value::literal(index + window));
        let found = b.apply(Shuffle, &[low, high, x, y, z, w]);
        let wanted = b.swizzle(reference, &[index as u8; 4]);
        let [more, less] = [Max, Min].map(|op| b.apply(op, &[found, wanted]));
        let (difference, counts) = (b.apply(Sub, &[more, less]), b.compare(Ne, wanted, zeros));
        let term = b.select(counts, difference, zeros);
        sums = b.apply(Add, &[sums, term]);
    }
    sums
}

fn colour_bytes(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    // A little over 255, so that a byte's own fraction isn't truncated to the byte below.
    let (swapped, scale) = (b.swizzle(call.args[0], &[2, 1, 0, 3]), b.number(TypeId::F32, 255.002));
    let scaled = b.apply(VectorTimesScalar, &[swapped, scale]);
    b.convert(scaled, Scalar::I32)
}
