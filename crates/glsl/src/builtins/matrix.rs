//! Functions of matrices.

use smallvec::SmallVec;
use wavec_ir::Op::*;
use wavec_sema::builtin::Lowering::Op;
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{Formals, by_value};
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Shape, Ty};

use super::site::{Outcome, Site};
use super::{Custom, family, rows};
use crate::gate::Gate;

rows! {
    "matrixCompMult" "Multiplies two matrices component by component." {
        (T, T) -> T where FLOATS, MATRICES if Gate::ALWAYS => Op(Mul);
    }
    "determinant" "The determinant of a square matrix." {
        (T) -> S where FLOATS, SQUARE_MATRICES if Gate::since(150, 300) => Op(Determinant);
    }
    "inverse" "The matrix that undoes a square matrix." {
        (T) -> T where FLOATS, SQUARE_MATRICES if Gate::ALWAYS => Op(MatrixInverse);
    }
}

family! {
    ENTRIES;
    "transpose" "The matrix whose columns are the rows of this one."
        if Gate::ALWAYS => Custom(transpose);
    "outerProduct" "The matrix product of a column vector and a row vector."
        if Gate::ALWAYS => Custom(outer_product);
}

fn transpose(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let (count, size) = site.expect(site.ty(0).shape().and_then(Shape::full_matrix))?;
    let result = Shape::Matrix { count: size, size: count };
    of_floats(site, Transpose, &[Shape::Matrix { count, size }], result)
}

fn outer_product(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let [Some(column @ Shape::Vector(size)), Some(row @ Shape::Vector(count))] =
        [0, 1].map(|position| site.ty(position).shape())
    else {
        return site.expect(None);
    };
    of_floats(site, OuterProduct, &[column, row], Shape::Matrix { count, size })
}

/// Calls `op` with the kind of float that fits the arguments best.
fn of_floats(
    site: &mut Site<'_, '_>,
    op: wavec_ir::Op,
    parameters: &[Shape],
    result: Shape,
) -> Option<ExprId> {
    let formals = |component| -> Formals {
        parameters.iter().map(|&shape| by_value(Ty::new(component, shape))).collect()
    };
    let floats: SmallVec<[Component; 3]> =
        FLOATS.iter().filter(|&it| site.checker.computes_with(it)).collect();
    let component = site.choose(floats.into_iter().map(|it| (it, formals(it))))?;
    let outcome = Outcome::new(Op(op), Ty::new(component, result));
    site.finish(&formals(component), site.arguments, outcome)
}
