//! Arithmetic on whole scalars, vectors and matrices, as lists of numbers.

use smallvec::{SmallVec, smallvec};

use super::number::{low_bits, sign_extend};
use crate::{Number, Op, Scalar};

/// The components of a value. A matrix lists one column after another, and a struct its members.
pub type Numbers = SmallVec<[Number; 4]>;

type Floats = SmallVec<[f64; 16]>;

/// The result of an arithmetic operation, or `None` if `op` is not one or doesn't take `args`.
///
/// `result` is the type of the result's first component. `rows` is the length of a column of the
/// first argument, if that is a matrix.
pub fn evaluate(op: Op, result: Scalar, rows: usize, args: &[Numbers]) -> Option<Numbers> {
    use Op::*;
    if args.iter().any(|arg| arg.is_empty()) {
        return None;
    }
    Some(match (op, args) {
        (Any, [x]) => smallvec![x.iter().any(|part| part.bits() != 0).into()],
        (All, [x]) => smallvec![x.iter().all(|part| part.bits() != 0).into()],
        (Bitcast, [x]) => bitcast(x, result),
        (Dot, [x, y]) if result.is_integer() => {
            let products =
                x.iter().zip(y).map(|(x, y)| x.to_integer().wrapping_mul(y.to_integer()));
            smallvec![Number::from_integer(result, products.fold(0, i128::wrapping_add))]
        }
        (SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat, [x, y, rest @ ..]) => {
            smallvec![integer_dot(op, result, x, y, rest.first().map(|sum| sum[0]))?]
        }
        (IAddCarry | ISubBorrow | MulExtended, [x, y]) => {
            halves(x.iter().zip(y).map(|(&x, &y)| extended(op, x, y)))
        }
        (ModfStruct, [x]) => halves(x.iter().map(|x| {
            let (fraction, whole) = libm::modf(x.to_float());
            (Number::from_float(result, fraction), Number::from_float(result, whole))
        })),
        (FrexpStruct, [x]) => halves(x.iter().map(|x| {
            let (fraction, exponent) = libm::frexp(x.to_float());
            let exponent = Number::from_integer(Scalar::I32, exponent.into());
            (Number::from_float(result, fraction), exponent)
        })),
        (PackHalf2x16, [x]) => {
            bitcast(&x.iter().map(|x| x.convert(Scalar::F16)).collect::<Numbers>(), result)
        }
        (UnpackHalf2x16, [x]) => {
            bitcast(x, Scalar::F16).iter().map(|x| x.convert(result)).collect()
        }
        (PackSnorm4x8, [x]) => pack(x, Scalar::I8, result),
        (PackUnorm4x8, [x]) => pack(x, Scalar::U8, result),
        (PackSnorm2x16, [x]) => pack(x, Scalar::I16, result),
        (PackUnorm2x16, [x]) => pack(x, Scalar::U16, result),
        (UnpackSnorm4x8, [x]) => unpack(x, Scalar::I8, result),
        (UnpackUnorm4x8, [x]) => unpack(x, Scalar::U8, result),
        (UnpackSnorm2x16, [x]) => unpack(x, Scalar::I16, result),
        (UnpackUnorm2x16, [x]) => unpack(x, Scalar::U16, result),
        (Transpose, [x]) => transpose(x, rows.max(1)).collect(),
        _ => return componentwise(op, result, args).or_else(|| linear(op, result, rows, args)),
    })
}

/// A scalar argument serves every component.
fn componentwise(op: Op, result: Scalar, args: &[Numbers]) -> Option<Numbers> {
    let count = args.iter().map(|arg| arg.len()).max()?;
    let component = |index: usize| {
        let pick = |arg: &Numbers| arg.get(if arg.len() == 1 { 0 } else { index }).copied();
        Number::apply(op, result, &args.iter().map(pick).collect::<Option<Numbers>>()?)
    };
    (0..count).map(component).collect()
}

fn bitcast(parts: &[Number], to: Scalar) -> Numbers {
    let size = |scalar: Scalar| scalar.bits() as usize / 8;
    let bytes = |part: &Number| part.bits().to_le_bytes().into_iter().take(size(part.scalar()));
    let bytes: SmallVec<[u8; 32]> = parts.iter().flat_map(bytes).collect();
    let join = |chunk: &[u8]| chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    bytes.chunks(size(to)).map(|chunk| Number::from_bits(to, join(chunk))).collect()
}

/// The components of a struct of two vectors.
fn halves(pairs: impl Iterator<Item = (Number, Number)>) -> Numbers {
    let (mut first, second): (Numbers, Numbers) = pairs.unzip();
    first.extend(second);
    first
}

/// The low half of the result, and its high half, carry or borrow.
fn extended(op: Op, x: Number, y: Number) -> (Number, Number) {
    let (scalar, width) = (x.scalar(), x.scalar().bits());
    let (low, high) = match op {
        Op::IAddCarry => {
            let sum = i128::from(x.bits()) + i128::from(y.bits());
            (sum, sum >> width)
        }
        Op::ISubBorrow => (x.bits().wrapping_sub(y.bits()).into(), (x.bits() < y.bits()).into()),
        _ => {
            let product = x.to_integer().wrapping_mul(y.to_integer());
            (product, product >> width)
        }
    };
    (Number::from_integer(scalar, low), Number::from_integer(scalar, high))
}

/// The operation says which arguments are signed. A scalar argument is four packed bytes.
fn integer_dot(
    op: Op,
    result: Scalar,
    x: &[Number],
    y: &[Number],
    accumulator: Option<Number>,
) -> Option<Number> {
    let x_signed = !matches!(op, Op::UDot | Op::UDotAccSat);
    let y_signed = matches!(op, Op::SDot | Op::SDotAccSat);
    let read = |part: Number, signed: bool| match signed {
        true => sign_extend(part.bits(), part.scalar().bits()),
        false => part.bits().into(),
    };
    let parts = |x: &[Number]| if x.len() == 1 { bitcast(x, Scalar::U8) } else { x.into() };
    let pairs = parts(x).into_iter().zip(parts(y));
    let products = pairs.map(|(x, y)| read(x, x_signed).wrapping_mul(read(y, y_signed)));
    let mut sum = products.fold(0, i128::wrapping_add);
    if matches!(op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat) {
        let high = i128::from(low_bits(result.bits() - u32::from(x_signed)));
        let low = if x_signed { !high } else { 0 };
        sum = sum.saturating_add(read(accumulator?, x_signed)).clamp(low, high);
    }
    Some(Number::from_integer(result, sum))
}

/// The integer that stands for 1.0 in a normalized field.
fn unit(field: Scalar) -> f64 {
    low_bits(field.bits() - u32::from(field.is_signed())) as f64
}

fn pack(parts: &[Number], field: Scalar, result: Scalar) -> Numbers {
    let low = if field.is_signed() { -1.0 } else { 0.0 };
    let scale = |part: &Number| libm::roundeven(part.to_float().clamp(low, 1.0) * unit(field));
    let fields: Numbers = parts.iter().map(|part| Number::from_float(field, scale(part))).collect();
    bitcast(&fields, result)
}

fn unpack(word: &[Number], field: Scalar, result: Scalar) -> Numbers {
    let scale = |part: &Number| (part.to_float() / unit(field)).max(-1.0);
    bitcast(word, field).iter().map(|part| Number::from_float(result, scale(part))).collect()
}

fn transpose<T: Copy>(matrix: &[T], rows: usize) -> impl Iterator<Item = T> {
    (0..rows).flat_map(move |row| matrix.iter().skip(row).step_by(rows).copied())
}

/// The geometric and matrix operations. They round once, at the end.
fn linear(op: Op, result: Scalar, rows: usize, args: &[Numbers]) -> Option<Numbers> {
    let floats = |arg: &Numbers| arg.iter().map(|part| part.to_float()).collect();
    let args: SmallVec<[Floats; 3]> = args.iter().map(floats).collect();
    let length = |x: &[f64]| libm::sqrt(dot(x, x));
    let weighted = |a: f64, x: &[f64], b: f64, y: &[f64]| -> Floats {
        x.iter().zip(y).map(|(x, y)| a * x + b * y).collect()
    };
    let values: Floats = match (op, &args[..]) {
        (Op::Dot, [x, y]) => smallvec![dot(x, y)],
        (Op::Length, [x]) => smallvec![length(x)],
        (Op::Distance, [x, y]) => smallvec![length(&weighted(1.0, x, -1.0, y))],
        (Op::Normalize, [x]) => x.iter().map(|part| part / length(x)).collect(),
        (Op::Cross, [x, y]) if x.len() == 3 && y.len() == 3 => {
            [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| x[i] * y[j] - y[i] * x[j]).collect()
        }
        (Op::FaceForward, [normal, incident, reference]) => {
            let sign = if dot(reference, incident) < 0.0 { 1.0 } else { -1.0 };
            normal.iter().map(|part| sign * part).collect()
        }
        (Op::Reflect, [incident, normal]) => {
            weighted(1.0, incident, -2.0 * dot(normal, incident), normal)
        }
        (Op::Refract, [incident, normal, eta]) => {
            let (eta, cosine) = (eta[0], dot(normal, incident));
            match 1.0 - eta * eta * (1.0 - cosine * cosine) {
                ..0.0 => smallvec![0.0; incident.len()],
                k => weighted(eta, incident, -(eta * cosine + libm::sqrt(k)), normal),
            }
        }
        (Op::OuterProduct, [x, y]) => product(x, x.len(), y),
        (Op::VectorTimesMatrix, [x, y]) => product(x, 1, y),
        (Op::MatrixTimesVector | Op::MatrixTimesMatrix, [x, y]) if (1..x.len()).contains(&rows) => {
            product(x, rows, y)
        }
        (Op::Determinant, [x]) if x.len() == rows * rows => smallvec![determinant(x, rows)],
        (Op::MatrixInverse, [x]) if x.len() == rows * rows => {
            let whole = determinant(x, rows);
            (0..x.len()).map(|at| cofactor(x, rows, at % rows, at / rows) / whole).collect()
        }
        _ => return None,
    };
    Some(values.iter().map(|&value| Number::from_float(result, value)).collect())
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

/// Of two matrices, the left of which has `rows` rows.
fn product(left: &[f64], rows: usize, right: &[f64]) -> Floats {
    let inner = left.len() / rows;
    let left: &Floats = &transpose(left, rows).collect();
    let column = |column| left.chunks(inner).map(move |row| dot(row, column));
    right.chunks(inner).flat_map(column).collect()
}

fn determinant(matrix: &[f64], size: usize) -> f64 {
    match size {
        0 => 1.0,
        _ => (0..size).map(|row| matrix[row] * cofactor(matrix, size, 0, row)).sum(),
    }
}

fn cofactor(matrix: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
    let minor = determinant(&kept.map(|at| matrix[at]).collect::<Floats>(), size - 1);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}
