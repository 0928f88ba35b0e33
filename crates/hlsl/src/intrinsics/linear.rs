//! Functions of vectors and matrices.
//!
//! The rows of an HLSL matrix are the columns of the IR's, so products have their operands swapped.

use wavec_ir::Op::*;
use wavec_ir::{Builder, Type, TypeId, Value, Values};
use wavec_sema::builtin::Lowering::{self, EachVector, Op, Whole};
use wavec_sema::builtin::Shapes;
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::by_value;
use wavec_sema::lower::Call;
use wavec_sema::lower::math::dot;
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Shape, Ty};

use super::Gate::Always;
use super::site::Site;
use super::{customs, rows};
use crate::convert::{common_component, default_component};

pub(super) const VECTOR4: Shapes = Shapes::Exactly(Shape::Vector(4));

rows! {
    "dot" "The sum of the products of two vectors' components." {
        (T, T) -> S where NUMBERS, VECTORS if Always => Whole(dot);
    }
    "cross" "The vector at right angles to two others." {
        (T, T) -> T where NARROW_FLOATS, VECTOR3 if Always => Op(Cross);
    }
    "length" "How long a vector is." {
        (T) -> S where NARROW_FLOATS, VECTORS if Always => Op(Length);
    }
    "distance" "How far apart two points are." {
        (T, T) -> S where NARROW_FLOATS, VECTORS if Always => Op(Distance);
    }
    "normalize" "The vector of length one in the same direction." {
        (T) -> T where NARROW_FLOATS, VECTORS if Always => Op(Normalize);
    }
    "faceforward" "The first vector if the other two point against each other, else its opposite." {
        (T, T, T) -> T where NARROW_FLOATS, VECTORS if Always => Op(FaceForward);
    }
    "reflect" "A direction after it bounces off a surface with this normal." {
        (T, T) -> T where NARROW_FLOATS, VECTORS if Always => Op(Reflect);
    }
    "refract" "A direction after it enters a surface with this normal and ratio of indices." {
        (T, T, S) -> T where NARROW_FLOATS, VECTORS if Always => Op(Refract);
    }
    "dst" "`(1, a.y * b.y, a.z, b.w)`, the factors of a light's attenuation." {
        (T, T) -> T where NUMBERS, VECTOR4 if Always => Whole(attenuation);
    }
    "determinant" "The determinant of a square matrix." {
        (T) -> S where NARROW_FLOATS, SQUARE_MATRICES if Always => Whole(determinant);
    }
}

customs! {
    "mul" "The matrix product. A vector is a row on the left and a column on the right."
        => multiply;
    "transpose" "The matrix whose rows are the columns of this one." => transpose;
}

fn attenuation(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [near, far] = call.args();
    let factors = [near, far].map(|vector| b.extract(vector, 1));
    let one = b.number(b.type_of(factors[0]), 1.0);
    let parts = [one, b.apply(Mul, &factors), b.extract(near, 2), b.extract(far, 3)];
    b.construct(call.result, &parts)
}

fn determinant(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    match call.args[0] {
        only if b.type_of(only) == call.result => only,
        matrix => b.emit(Determinant, call.result, &[matrix]),
    }
}

fn transpose(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let given = site.numeric(0)?;
    let Shape::Matrix { count, size } = given.shape else { return site.expect(None) };
    let result = Ty::new(given.component, Shape::Matrix { count: size, size: count });
    site.call(&[by_value(given.into())], result, Whole(lower_transpose))
}

fn lower_transpose(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let matrix = call.args[0];
    match b.module.types[call.result] {
        Type::Matrix { .. } => b.emit(Transpose, call.result, &[matrix]),
        Type::Array { element, .. } => {
            let rows = b.parts(matrix);
            let count = b.module.part_count(call.result).unwrap_or(0);
            let column = |index| {
                let components: Values = rows.iter().map(|&row| b.extract(row, index)).collect();
                b.construct(element, &components)
            };
            let columns: Values = (0..count).map(column).collect();
            b.construct(call.result, &columns)
        }
        _ => matrix,
    }
}

fn multiply(site: &mut Site<'_, '_>) -> Option<ExprId> {
    use Shape::{Matrix, Scalar, Vector};
    let (left, right) = (site.numeric(0)?, site.numeric(1)?);
    let component = match default_component(common_component(left.component, right.component)) {
        Component::Bool => Component::F32,
        component => component,
    };
    let matrix = |count, size| Matrix { count, size };
    // The operand that is longer along the inner dimension is cut to fit the other.
    let (left, right, result, [rows, inner, columns]) = match (left.shape, right.shape) {
        (Scalar, shape) | (shape, Scalar) => {
            let formals = [left, right].map(|it| by_value(Ty::new(component, it.shape)));
            return site.call(&formals, Ty::new(component, shape), scaling(component, shape));
        }
        (Vector(first), Vector(second)) => {
            let inner = first.min(second);
            (Vector(inner), Vector(inner), Scalar, [1, inner, 1])
        }
        (Vector(length), Matrix { count, size }) => {
            let inner = length.min(count);
            (Vector(inner), matrix(inner, size), Vector(size), [1, inner, size])
        }
        (Matrix { count, size }, Vector(length)) => {
            let inner = length.min(size);
            (matrix(count, inner), Vector(inner), Vector(count), [count, inner, 1])
        }
        (Matrix { count: rows, size }, Matrix { count, size: columns }) => {
            let inner = size.min(count);
            let result = matrix(rows, columns);
            (matrix(rows, inner), matrix(inner, columns), result, [rows, inner, columns])
        }
    };
    site.detail = u32::from_le_bytes([rows, inner, columns, 0]).into();
    let formals = [left, right].map(|shape| by_value(Ty::new(component, shape)));
    site.call(&formals, Ty::new(component, result), Whole(product))
}

fn scaling(component: Component, shape: Shape) -> Lowering {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        match call.args() {
            [value, factor] if b.type_of(value) == call.result => scaled(b, value, factor),
            [factor, value] => scaled(b, value, factor),
        }
    }
    // SPIR-V scales only a matrix of floats as a whole.
    if component.scalar().is_float() && shape.is_matrix() {
        Whole(lower)
    } else {
        EachVector(lower)
    }
}

fn scaled(b: &mut Builder<'_>, value: Value, factor: Value) -> Value {
    let ty = b.type_of(value);
    match ty.shape() {
        None => b.apply(MatrixTimesScalar, &[value, factor]),
        Some((scalar, 2..)) if scalar.is_float() => b.apply(VectorTimesScalar, &[value, factor]),
        Some(_) => {
            let factors = b.splat(ty, factor);
            b.apply(Mul, &[value, factors])
        }
    }
}

fn product(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let ([left, right], [rows, inner, columns, ..]) = (call.args(), call.detail.to_le_bytes());
    let scalar = b.module.types.scalar_of(call.result).filter(|scalar| scalar.is_float());
    let direct = match (rows > 1, inner > 1, columns > 1) {
        (true, true, true) => Some(MatrixTimesMatrix),
        (false, true, true) => Some(MatrixTimesVector),
        (true, true, false) => Some(VectorTimesMatrix),
        (true, false, true) => Some(OuterProduct),
        _ => None,
    };
    if let Some(op) = scalar.and(direct) {
        return b.emit(op, call.result, &[right, left]);
    }
    let right_rows = if columns > 1 { rows_of(b, right, inner) } else { Values::new() };
    let mut result = Values::new();
    for row in rows_of(b, left, rows) {
        result.push(match b.type_of(row).shape() {
            Some((scalar, 2..)) if columns == 1 => {
                b.emit(Dot, TypeId::scalar(scalar), &[row, right])
            }
            _ if columns == 1 => b.apply(Mul, &[row, right]),
            _ => weighted_sum(b, &right_rows, row),
        });
    }
    b.construct(call.result, &result)
}

/// A matrix of one row is represented as that row.
fn rows_of(b: &mut Builder<'_>, matrix: Value, count: u8) -> Values {
    if count == 1 { Values::from_elem(matrix, 1) } else { b.parts(matrix) }
}

fn weighted_sum(b: &mut Builder<'_>, vectors: &[Value], weights: Value) -> Value {
    let weights = b.parts(weights);
    let terms: Values = vectors.iter().zip(weights).map(|(&it, by)| scaled(b, it, by)).collect();
    terms[1..].iter().fold(terms[0], |sum, &term| b.apply(Add, &[sum, term]))
}
