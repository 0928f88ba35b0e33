//! The argument and result types of each operation.

use smallvec::SmallVec;
use spirv::StorageClass;

use super::type_list;
use crate::{Combine, Function, Inst, Module, Op, Scalar, Type, TypeId, Value, ValueKind, WaveOp};

pub(super) fn check(module: &Module, function: &Function, inst: &Inst) -> Result<(), String> {
    let values = function.args(inst);
    let args: SmallVec<[TypeId; 8]> =
        values.iter().map(|&value| module.type_of(function, value)).collect();
    let signature = Signature { module, result: inst.ty, values, args: &args };
    // What a type that is spelled in SPIR-V can do is for the SPIR-V validator to say.
    let is_native = |&ty: &TypeId| matches!(module.types[ty], Type::Native(_));
    if signature.fits(inst.op) || args.iter().chain([&inst.ty]).any(is_native) {
        return Ok(());
    }
    let (args, result) = (type_list(module, args.iter().copied()), module.type_name(inst.ty));
    Err(format!("it can't take `{args}` and give `{result}`"))
}

/// A kind of scalar.
type Kind = fn(Scalar) -> bool;

const ANY: Kind = |_| true;
const NUMERIC: Kind = |scalar| scalar != Scalar::Bool;
const BITS: Kind = |scalar| !scalar.is_float();
const FLOAT: Kind = Scalar::is_float;
const INTEGER: Kind = Scalar::is_integer;
const UNSIGNED: Kind = Scalar::is_unsigned;

/// Whether `ty` is a scalar or vector of this kind.
fn is(kind: Kind, ty: TypeId) -> bool {
    ty.shape().is_some_and(|(scalar, _)| kind(scalar))
}

fn is_scalar(kind: Kind, ty: TypeId) -> bool {
    is(kind, ty) && size(ty) == 1
}

/// Zero if it is no scalar or vector.
fn size(ty: TypeId) -> u8 {
    ty.shape().map_or(0, |(_, size)| size)
}

fn component(ty: TypeId) -> Option<TypeId> {
    Some(TypeId::scalar(ty.shape()?.0))
}

fn literal(value: Value) -> Option<u32> {
    if let ValueKind::Literal(word) = value.kind() { Some(word) } else { None }
}

struct Signature<'a> {
    module: &'a Module,
    result: TypeId,
    values: &'a [Value],
    args: &'a [TypeId],
}

impl Signature<'_> {
    fn is_descriptor(&self, pointer: TypeId) -> bool {
        matches!(self.module.types.pointee(pointer), Some((StorageClass::UniformConstant, _)))
    }

    /// Whether it takes `count` arguments of the result's type.
    fn uniform(&self, kind: Kind, count: usize) -> bool {
        is(kind, self.result)
            && self.args.len() == count
            && self.args.iter().all(|&ty| ty == self.result)
    }

    fn fits(&self, op: Op) -> bool {
        use Op::*;
        let (result, void) = (self.result, self.result == TypeId::VOID);
        let bools = |ty: TypeId| ty.with_scalar(Scalar::Bool);
        match (op, self.args) {
            (If, &[condition]) => condition == TypeId::BOOL && void,
            (Switch, &[selector]) => is_scalar(INTEGER, selector) && void,
            (Else | Continuing | Scope | End | Discard, args) => args.is_empty() && void,
            (Loop | Case | Default, _) => void,
            _ if op.is_terminator() => void,
            (Param, args) => args.is_empty() && !void,
            (Copy, &[x]) => x == result && !void,
            (Neg | Abs | Sign, _) => self.uniform(NUMERIC, 1),
            (Add | Sub | Mul | Div | Rem | Mod | Min | Max, _) => self.uniform(NUMERIC, 2),
            (Clamp, _) => self.uniform(NUMERIC, 3),
            (Not, _) => self.uniform(BITS, 1),
            (And | Or | Xor, _) => self.uniform(BITS, 2),
            (Shl | Shr, &[x, y]) => {
                x == result && is(INTEGER, x) && is(INTEGER, y) && size(x) == size(y)
            }
            (Eq | Ne, &[x, y]) => x == y && is(ANY, x) && result == bools(x),
            (Lt | Le | Gt | Ge, &[x, y]) => x == y && is(NUMERIC, x) && result == bools(x),
            (Select, &[condition, x, y]) => {
                [TypeId::BOOL, bools(result)].contains(&condition)
                    && x == result
                    && y == result
                    && !void
            }
            (Convert, &[x]) => is(ANY, x) && size(x) == size(result),
            (Bitcast, &[x]) if self.is_descriptor(x) => self.is_descriptor(result),
            (Bitcast, &[x]) => self.bits(x).is_some() && self.bits(x) == self.bits(result),
            (Dot, &[x, y]) => {
                x == y && is(NUMERIC, x) && size(x) > 1 && component(x) == Some(result)
            }
            (Any | All, &[x]) => x == bools(x) && size(x) > 1 && result == TypeId::BOOL,
            (IsNan | IsInf, &[x]) => is(FLOAT, x) && result == bools(x),
            (BitCount | BitReverse | FindLsb | FindMsb, &[x]) => {
                is(INTEGER, x) && is(INTEGER, result) && size(x) == size(result)
            }
            (BitFieldExtract, &[x, offset, count]) => self.is_field(&[x], [offset, count]),
            (BitFieldInsert, &[x, y, offset, count]) => self.is_field(&[x, y], [offset, count]),
            (MulExtended | IAddCarry | ISubBorrow, &[x, y]) => {
                x == y && is(INTEGER, x) && self.pair() == Some((x, x))
            }
            (Wave(op), _) => self.fits_wave(op),
            (
                If | Switch | Copy | Shl | Shr | Eq | Ne | Lt | Le | Gt | Ge | Select | Convert
                | Bitcast | Dot | Any | All | IsNan | IsInf | BitCount | BitReverse | FindLsb
                | FindMsb | BitFieldExtract | BitFieldInsert | MulExtended | IAddCarry | ISubBorrow,
                _,
            ) => false,
            _ => self
                .fits_composite(op)
                .or_else(|| self.fits_memory(op))
                .or_else(|| self.fits_math(op))
                .unwrap_or(true),
        }
    }

    fn bits(&self, ty: TypeId) -> Option<u32> {
        match self.module.types[ty] {
            Type::Pointer(StorageClass::PhysicalStorageBuffer, _) => Some(64),
            _ => ty
                .shape()
                .filter(|shape| NUMERIC(shape.0))
                .map(|(scalar, size)| scalar.bits() * u32::from(size)),
        }
    }

    fn is_field(&self, words: &[TypeId], position: [TypeId; 2]) -> bool {
        is(INTEGER, self.result)
            && words.iter().all(|&ty| ty == self.result)
            && position.iter().all(|&ty| is_scalar(INTEGER, ty))
    }

    /// The members of the result, if it is a struct of two.
    fn pair(&self) -> Option<(TypeId, TypeId)> {
        let Type::Struct(id) = self.module.types[self.result] else { return None };
        let [first, second] = &self.module.types[id].members[..] else { return None };
        Some((first.ty, second.ty))
    }

    /// The part of `ty` that the literals from argument `first` on lead to.
    fn part_at(&self, ty: TypeId, first: usize) -> Option<TypeId> {
        self.values[first..].iter().try_fold(ty, |ty, &index| {
            let index = literal(index)?;
            let in_range = self.module.part_count(ty).is_none_or(|count| index < count);
            self.module.types.part(ty, index).filter(|_| in_range)
        })
    }

    /// `None` for other operations, as in the two functions below.
    fn fits_composite(&self, op: Op) -> Option<bool> {
        use Op::*;
        let result = self.result;
        let alike = |ty: TypeId| size(result) > 1 && component(ty) == component(result);
        Some(match (op, self.args) {
            (Construct, parts) if size(result) > 1 => {
                let count: usize = parts.iter().map(|&part| usize::from(size(part))).sum();
                parts.iter().all(|&part| alike(part)) && count == size(result).into()
            }
            (Construct, parts) => {
                let wanted = (0..).map(|index| self.module.types.part(result, index));
                let sized_later =
                    matches!(self.module.types[result], Type::Array { length: Some(_), .. });
                self.module
                    .part_count(result)
                    .map_or(sized_later, |count| count as usize == parts.len())
                    && parts.iter().zip(wanted).all(|(&part, wanted)| Some(part) == wanted)
            }
            (Extract, &[whole, _, ..]) => self.part_at(whole, 1) == Some(result),
            (Insert, &[part, whole, _, ..]) => {
                whole == result && self.part_at(whole, 2) == Some(part)
            }
            (Shuffle, &[x, y, ref picks @ ..]) => {
                let in_range =
                    |&pick| literal(pick).is_some_and(|pick| pick < (size(x) + size(y)).into());
                [x, y].iter().all(|&ty| alike(ty) && size(ty) > 1)
                    && picks.len() == size(result).into()
                    && self.values[2..].iter().all(in_range)
            }
            (VectorExtractDynamic, &[x, index]) => {
                size(x) > 1 && component(x) == Some(result) && is_scalar(INTEGER, index)
            }
            (VectorInsertDynamic, &[x, part, index]) => {
                x == result && alike(part) && size(part) == 1 && is_scalar(INTEGER, index)
            }
            (Extract | Insert | Shuffle | VectorExtractDynamic | VectorInsertDynamic, _) => false,
            _ => return None,
        })
    }

    fn fits_memory(&self, op: Op) -> Option<bool> {
        use Op::*;
        let (types, result) = (&self.module.types, self.result);
        let points_to =
            |pointer, ty| types.pointee(pointer).is_some_and(|(_, pointee)| pointee == ty);
        let words = |args: [TypeId; 2]| args.iter().all(|&ty| is_scalar(INTEGER, ty));
        Some(match (op, self.args) {
            (Variable, []) => matches!(types[result], Type::Pointer(StorageClass::Function, _)),
            (Load, &[pointer, ..]) => points_to(pointer, result),
            (Store, &[pointer, value, ..]) => points_to(pointer, value) && result == TypeId::VOID,
            (AccessChain, &[base, ..]) => {
                self.accessed(base).is_some_and(|part| types.pointee(result) == Some(part))
            }
            (
                AtomicAdd | AtomicMin | AtomicMax | AtomicExchange | AtomicISub | AtomicAnd
                | AtomicOr | AtomicXor,
                &[pointer, scope, semantics, value],
            ) => {
                points_to(pointer, result)
                    && value == result
                    && is(NUMERIC, value)
                    && words([scope, semantics])
            }
            (
                Variable | Load | Store | AccessChain | AtomicAdd | AtomicMin | AtomicMax
                | AtomicExchange | AtomicISub | AtomicAnd | AtomicOr | AtomicXor,
                _,
            ) => false,
            _ => return None,
        })
    }

    /// Where the indices of an access chain lead.
    fn accessed(&self, base: TypeId) -> Option<(StorageClass, TypeId)> {
        let types = &self.module.types;
        let (class, mut ty) = types.pointee(base)?;
        for (&index, &index_type) in self.values.iter().zip(self.args).skip(1) {
            let member =
                if let Type::Struct(_) = types[ty] { self.module.index_value(index)? } else { 0 };
            ty = types.part(ty, member).filter(|_| is_scalar(INTEGER, index_type))?;
        }
        Some((class, ty))
    }

    /// The component type, rows and columns of a matrix, or of a float vector as one column.
    fn dimensions(&self, ty: TypeId) -> Option<(Scalar, u8, u8)> {
        let (column, count) = match self.module.types[ty] {
            Type::Matrix { column, count } => (column, count),
            _ => (ty, 1),
        };
        let (scalar, rows) =
            column.shape().filter(|&(scalar, rows)| scalar.is_float() && rows > 1)?;
        Some((scalar, rows, count))
    }

    fn fits_linear(&self, op: Op) -> Option<bool> {
        use Op::*;
        let (scalar, rows, columns) = self.dimensions(*self.args.first()?)?;
        let (result, is_matrix) = (self.dimensions(self.result), columns > 1);
        let (same, component) = (self.result == self.args[0], TypeId::scalar(scalar));
        Some(match (op, self.args) {
            (Transpose, [_]) => result == Some((scalar, columns, rows)),
            (Determinant, [_]) => rows == columns && self.result == component,
            (MatrixInverse, [_]) => rows == columns && same,
            (VectorTimesScalar, &[_, y]) => !is_matrix && same && y == component,
            (MatrixTimesScalar, &[_, y]) => is_matrix && same && y == component,
            (_, &[_, y]) => {
                let (_, inner, count) = self.dimensions(y).filter(|right| right.0 == scalar)?;
                let (fits, rows, columns) = match (op, is_matrix, count > 1) {
                    (OuterProduct, false, false) => (true, rows, inner),
                    (VectorTimesMatrix, false, true) => (rows == inner, count, 1),
                    (MatrixTimesVector, true, false) | (MatrixTimesMatrix, true, true) => {
                        (columns == inner, rows, count)
                    }
                    _ => return None,
                };
                fits && result == Some((scalar, rows, columns))
            }
            _ => false,
        })
    }

    fn fits_math(&self, op: Op) -> Option<bool> {
        use Op::*;
        let result = self.result;
        let floats = |count| TypeId::vector(Scalar::F32, count);
        let is_word = |ty| [TypeId::U32, TypeId::I32].contains(&ty);
        Some(match (op, self.args) {
            (
                Transpose | Determinant | MatrixInverse | VectorTimesScalar | MatrixTimesScalar
                | OuterProduct | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix,
                _,
            ) => self.fits_linear(op) == Some(true),
            (Atan2 | Pow | Step | NMin | NMax | Reflect, _) => self.uniform(FLOAT, 2),
            (Cross, _) => self.uniform(FLOAT, 2) && size(result) == 3,
            (FMix | SmoothStep | Fma | NClamp | FaceForward, _) => self.uniform(FLOAT, 3),
            (Refract, &[x, y, eta]) => {
                is(FLOAT, x) && x == result && y == result && is_scalar(FLOAT, eta)
            }
            (Length, &[x]) => is(FLOAT, x) && component(x) == Some(result),
            (Distance, &[x, y]) => is(FLOAT, x) && x == y && component(x) == Some(result),
            (Ldexp, &[x, y]) => is(FLOAT, x) && x == result && is(INTEGER, y) && size(x) == size(y),
            (ModfStruct, &[x]) => is(FLOAT, x) && self.pair() == Some((x, x)),
            (FrexpStruct, &[x]) => {
                let fits =
                    |(first, second)| first == x && is(INTEGER, second) && size(second) == size(x);
                is(FLOAT, x) && self.pair().is_some_and(fits)
            }
            (PackSnorm4x8 | PackUnorm4x8, args) => args == [floats(4)] && is_word(result),
            (PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16, args) => {
                args == [floats(2)] && is_word(result)
            }
            (UnpackSnorm4x8 | UnpackUnorm4x8, &[x]) => is_word(x) && result == floats(4),
            (UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16, &[x]) => {
                is_word(x) && result == floats(2)
            }
            (Refract | Length | Distance | Ldexp | ModfStruct | FrexpStruct, _) => false,
            (InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset, _) => return None,
            _ if op.math_opcode().is_some() || op == QuantizeToF16 => self.uniform(FLOAT, 1),
            _ => return None,
        })
    }

    fn fits_wave(&self, op: WaveOp) -> bool {
        use WaveOp::*;
        let result = self.result;
        let (mask, truth) = (TypeId::UVEC4, TypeId::BOOL);
        let gives = |kind: Kind, x: TypeId| x == result && is(kind, x);
        let lane = |ty: TypeId| is_scalar(UNSIGNED, ty);
        let word = |ty: TypeId| size(ty) == 1 && self.bits(ty) == Some(32);
        match (op, self.args) {
            (Elect, []) => result == truth,
            (Any | All | QuadAny | QuadAll | ArbAny | ArbAll | ArbAllEqual, &[x]) => {
                x == truth && result == truth
            }
            (AllEqual, &[x]) => is(ANY, x) && result == truth,
            (Ballot | ArbBallot, &[x]) => x == truth && result == mask,
            (InverseBallot, &[x]) => x == mask && result == truth,
            (BitExtract, &[x, index]) => x == mask && lane(index) && result == truth,
            (BitCount(_) | FindLsb | FindMsb, &[x]) => x == mask && lane(result),
            (BroadcastFirst | QuadSwap(_), &[x]) => gives(ANY, x),
            (
                Broadcast | Shuffle | ShuffleXor | ShuffleUp | ShuffleDown | QuadBroadcast | Rotate,
                &[x, index],
            ) => gives(ANY, x) && lane(index),
            (Rotate, &[x, delta, cluster]) => gives(ANY, x) && lane(delta) && lane(cluster),
            (Combine(how, _) | AmdCombine(how, _) | AmdCombineActive(how, _), &[x]) => {
                gives(combines(how), x)
            }
            (Clustered(how), &[x, cluster]) => gives(combines(how), x) && lane(cluster),
            (Partitioned(how, _), &[x, members]) => gives(combines(how), x) && members == mask,
            (Partition, &[x]) => is(ANY, x) && result == mask,
            (ArbBroadcastFirst, &[x]) => x == result && word(x),
            (ArbBroadcast, &[x, index]) => x == result && word(x) && lane(index),
            (AmdSwizzle, &[x, offsets]) => gives(ANY, x) && offsets == mask,
            (AmdSwizzleMasked, &[x, masks]) => {
                gives(ANY, x) && masks == TypeId::vector(Scalar::U32, 3)
            }
            (AmdWrite, &[x, y, index]) => gives(ANY, x) && x == y && lane(index),
            (AmdMbcnt, &[x]) => lane(x) && result == TypeId::U32,
            _ => false,
        }
    }
}

fn combines(how: Combine) -> Kind {
    match how {
        Combine::Add | Combine::Mul | Combine::Min | Combine::Max => NUMERIC,
        Combine::And | Combine::Or | Combine::Xor => BITS,
    }
}
