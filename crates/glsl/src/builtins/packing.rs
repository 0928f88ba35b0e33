//! Bit casts, and several numbers packed in one.

use wavec_ir::Op::*;
use wavec_sema::Component::{self, *};
use wavec_sema::builtin::Lowering::{self, Op};
use wavec_sema::builtin::Pattern;
use wavec_sema::builtin::patterns::*;

use super::rows;
use crate::extension::Extension::*;
use crate::gate::Gate;

const ENCODING: Gate = Gate::since(330, 300).or(&[GL_ARB_shader_bit_encoding, GL_ARB_gpu_shader5]);
const NORMS: Gate =
    Gate::since(400, 300).or(&[GL_ARB_shading_language_packing, GL_ARB_gpu_shader5]);
const PACKING: Gate = Gate::since(420, 300).or(&[GL_ARB_shading_language_packing]);
const DOUBLES: Gate = Gate::arithmetic(F64);
const BFLOATS: Gate = Gate::arithmetic(BF16);
/// Real shaders unpack to types whose arithmetic they haven't enabled, and glslang lets them.
const BY_TYPE: Gate = Gate::since(450, 310);

const CAST: Lowering = Op(Bitcast);

/// As many as the variable has.
const fn n(component: Component) -> Pattern {
    Pattern::shaped(component)
}

const fn v(component: Component, len: u8) -> Pattern {
    Pattern::shaped(component).of_len(len)
}

rows! {
    "floatBitsToInt" "The `int` with the same bits as this `float`." {
        (FLOAT_N) -> INT_N.highp() where NONE, VECTORS if ENCODING => CAST;
    }
    "floatBitsToUint" "The `uint` with the same bits as this `float`." {
        (FLOAT_N) -> UINT_N.highp() where NONE, VECTORS if ENCODING => CAST;
    }
    "intBitsToFloat" "The `float` with the same bits as this `int`." {
        (INT_N) -> FLOAT_N.highp() where NONE, VECTORS if ENCODING => CAST;
    }
    "uintBitsToFloat" "The `float` with the same bits as this `uint`." {
        (UINT_N) -> FLOAT_N.highp() where NONE, VECTORS if ENCODING => CAST;
    }
    "float16BitsToInt16" "The `int16_t` with the same bits as this `float16_t`." {
        (n(F16)) -> (n(I16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "float16BitsToUint16" "The `uint16_t` with the same bits as this `float16_t`." {
        (n(F16)) -> (n(U16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "int16BitsToFloat16" "The `float16_t` with the same bits as this `int16_t`." {
        (n(I16)) -> (n(F16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "uint16BitsToFloat16" "The `float16_t` with the same bits as this `uint16_t`." {
        (n(U16)) -> (n(F16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "halfBitsToInt16" "The `int16_t` with the same bits as this `float16_t`." {
        (n(F16)) -> (n(I16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "halfBitsToUint16" "The `uint16_t` with the same bits as this `float16_t`." {
        (n(F16)) -> (n(U16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "int16BitsToHalf" "The `float16_t` with the same bits as this `int16_t`." {
        (n(I16)) -> (n(F16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "uint16BitsToHalf" "The `float16_t` with the same bits as this `uint16_t`." {
        (n(U16)) -> (n(F16)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "doubleBitsToInt64" "The `int64_t` with the same bits as this `double`." {
        (n(F64)) -> (n(I64)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "doubleBitsToUint64" "The `uint64_t` with the same bits as this `double`." {
        (n(F64)) -> (n(U64)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "int64BitsToDouble" "The `double` with the same bits as this `int64_t`." {
        (n(I64)) -> (n(F64)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "uint64BitsToDouble" "The `double` with the same bits as this `uint64_t`." {
        (n(U64)) -> (n(F64)) where NONE, VECTORS if BY_TYPE => CAST;
    }
    "bfloat16BitsToIntEXT" "The `int16_t` with the same bits as this `bfloat16_t`." {
        (n(BF16)) -> (n(I16)) where NONE, VECTORS if BFLOATS => CAST;
    }
    "bfloat16BitsToUintEXT" "The `uint16_t` with the same bits as this `bfloat16_t`." {
        (n(BF16)) -> (n(U16)) where NONE, VECTORS if BFLOATS => CAST;
    }
    "intBitsToBFloat16EXT" "The `bfloat16_t` with the same bits as this `int16_t`." {
        (n(I16)) -> (n(BF16)) where NONE, VECTORS if BFLOATS => CAST;
    }
    "uintBitsToBFloat16EXT" "The `bfloat16_t` with the same bits as this `uint16_t`." {
        (n(U16)) -> (n(BF16)) where NONE, VECTORS if BFLOATS => CAST;
    }
    "packUnorm2x16" "Packs two floats from 0 to 1 into 16 bits each, the first lowest." {
        (v(F32, 2)) -> UINT.highp() where NONE, SCALAR if NORMS => Op(PackUnorm2x16);
    }
    "unpackUnorm2x16" "The two floats that `packUnorm2x16` packed." {
        (UINT) -> (v(F32, 2)).highp() where NONE, SCALAR if NORMS => Op(UnpackUnorm2x16);
    }
    "packUnorm4x8" "Packs four floats from 0 to 1 into 8 bits each, the first lowest." {
        (v(F32, 4)) -> UINT.highp() where NONE, SCALAR if NORMS => Op(PackUnorm4x8);
    }
    "unpackUnorm4x8" "The four floats that `packUnorm4x8` packed." {
        (UINT) -> (v(F32, 4)).mediump() where NONE, SCALAR if NORMS => Op(UnpackUnorm4x8);
    }
    "packSnorm2x16" "Packs two floats from -1 to 1 into 16 bits each, the first lowest." {
        (v(F32, 2)) -> UINT.highp() where NONE, SCALAR if PACKING => Op(PackSnorm2x16);
    }
    "unpackSnorm2x16" "The two floats that `packSnorm2x16` packed." {
        (UINT) -> (v(F32, 2)).highp() where NONE, SCALAR if PACKING => Op(UnpackSnorm2x16);
    }
    "packSnorm4x8" "Packs four floats from -1 to 1 into 8 bits each, the first lowest." {
        (v(F32, 4)) -> UINT.highp() where NONE, SCALAR if NORMS => Op(PackSnorm4x8);
    }
    "unpackSnorm4x8" "The four floats that `packSnorm4x8` packed." {
        (UINT) -> (v(F32, 4)).mediump() where NONE, SCALAR if NORMS => Op(UnpackSnorm4x8);
    }
    "packHalf2x16" "Packs two floats as halves, the first lowest." {
        (v(F32, 2)) -> UINT.highp() where NONE, SCALAR if PACKING => Op(PackHalf2x16);
    }
    "unpackHalf2x16" "The two floats that `packHalf2x16` packed." {
        (UINT) -> (v(F32, 2)).mediump() where NONE, SCALAR if PACKING => Op(UnpackHalf2x16);
    }
    "packDouble2x32" "Joins two words as a double, the first lowest." {
        (v(U32, 2)) -> (v(F64, 1)) where NONE, SCALAR if DOUBLES => CAST;
    }
    "unpackDouble2x32" "The parts that `packDouble2x32` joined." {
        (v(F64, 1)) -> (v(U32, 2)).highp() where NONE, SCALAR if DOUBLES => CAST;
    }
    "packFloat2x16" "Joins two halves in a word, the first lowest." {
        (v(F16, 2)) -> (v(U32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackFloat2x16" "The parts that `packFloat2x16` joined." {
        (v(U32, 1)) -> (v(F16, 2)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packInt2x16" "Joins two `int16_t`s in an `int`, the first lowest." {
        (v(I16, 2)) -> (v(I32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackInt2x16" "The parts that `packInt2x16` joined." {
        (v(I32, 1)) -> (v(I16, 2)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packUint2x16" "Joins two `uint16_t`s in a `uint`, the first lowest." {
        (v(U16, 2)) -> (v(U32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackUint2x16" "The parts that `packUint2x16` joined." {
        (v(U32, 1)) -> (v(U16, 2)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packInt4x16" "Joins four `int16_t`s in an `int64_t`, the first lowest." {
        (v(I16, 4)) -> (v(I64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackInt4x16" "The parts that `packInt4x16` joined." {
        (v(I64, 1)) -> (v(I16, 4)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packUint4x16" "Joins four `uint16_t`s in a `uint64_t`, the first lowest." {
        (v(U16, 4)) -> (v(U64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackUint4x16" "The parts that `packUint4x16` joined." {
        (v(U64, 1)) -> (v(U16, 4)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packInt2x32" "Joins two `int`s in an `int64_t`, the first lowest." {
        (v(I32, 2)) -> (v(I64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackInt2x32" "The parts that `packInt2x32` joined." {
        (v(I64, 1)) -> (v(I32, 2)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "packUint2x32" "Joins two `uint`s in a `uint64_t`, the first lowest." {
        (v(U32, 2)) -> (v(U64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpackUint2x32" "The parts that `packUint2x32` joined." {
        (v(U64, 1)) -> (v(U32, 2)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "pack16" "Joins a vector of integers into one of 16 bits, the first lowest." {
        (v(I8, 2)) -> (v(I16, 1)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U8, 2)) -> (v(U16, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "pack32" "Joins a vector of integers into one of 32 bits, the first lowest." {
        (v(I8, 4)) -> (v(I32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
        (v(U8, 4)) -> (v(U32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
        (v(I16, 2)) -> (v(I32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
        (v(U16, 2)) -> (v(U32, 1)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
    "pack64" "Joins a vector of integers into one of 64 bits, the first lowest." {
        (v(I16, 4)) -> (v(I64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U16, 4)) -> (v(U64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(I32, 2)) -> (v(I64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U32, 2)) -> (v(U64, 1)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpack8" "Splits an integer into parts of 8 bits, the lowest first." {
        (v(I16, 1)) -> (v(I8, 2)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U16, 1)) -> (v(U8, 2)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(I32, 1)) -> (v(I8, 4)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U32, 1)) -> (v(U8, 4)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpack16" "Splits an integer into parts of 16 bits, the lowest first." {
        (v(I32, 1)) -> (v(I16, 2)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U32, 1)) -> (v(U16, 2)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(I64, 1)) -> (v(I16, 4)) where NONE, SCALAR if BY_TYPE => CAST;
        (v(U64, 1)) -> (v(U16, 4)) where NONE, SCALAR if BY_TYPE => CAST;
    }
    "unpack32" "Splits an integer into parts of 32 bits, the lowest first." {
        (v(I64, 1)) -> (v(I32, 2)).highp() where NONE, SCALAR if BY_TYPE => CAST;
        (v(U64, 1)) -> (v(U32, 2)).highp() where NONE, SCALAR if BY_TYPE => CAST;
    }
}
