//! Lengths, products and directions of vectors.

use wavec_ir::Op::*;
use wavec_ir::{Builder, Scalar, Value};
use wavec_sema::Component::BF16;
use wavec_sema::builtin::Components;
use wavec_sema::builtin::Lowering::{Op, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::lower::Call;
use wavec_sema::lower::math::dot;

use super::rows;
use crate::gate::Gate;

const ALWAYS: Gate = Gate::ALWAYS;
const BFLOATS: Components = Components::of(&[BF16]);

rows! {
    "length" "The length of a vector." {
        (T) -> S where FLOATS, VECTORS if ALWAYS => Op(Length);
    }
    "distance" "The distance between two points." {
        (T, T) -> S where FLOATS, VECTORS if ALWAYS => Op(Distance);
    }
    "dot" "The sum of the products of two vectors' components." {
        (T, T) -> S where FLOATS, VECTORS if ALWAYS => Whole(dot);
        (T, T) -> S where BFLOATS, ONLY_VECTORS if ALWAYS => Op(Dot);
        (T, T) -> S where BFLOATS, SCALAR if ALWAYS => Whole(bfloat_product);
    }
    "cross" "The cross product, which is at right angles to both vectors." {
        (T, T) -> T where FLOATS, VECTOR3 if ALWAYS => Op(Cross);
    }
    "normalize" "The vector of length one in the same direction." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Normalize);
    }
    "faceforward" "The first vector, negated unless the other two point against each other." {
        (T, T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(FaceForward);
    }
    "reflect" "Mirrors a direction at a surface with this unit normal." {
        (T, T) -> T where FLOATS, VECTORS if ALWAYS => Op(Reflect);
    }
    "refract" "Bends a direction at a surface by a ratio of indices. Total reflection gives zero." {
        (T, T, S) -> T where FLOATS, VECTORS if ALWAYS => Op(Refract);
    }
}

/// SPIR-V can't multiply bfloat16s.
fn bfloat_product(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let factors = call.args::<2>().map(|factor| b.convert(factor, Scalar::F32));
    let product = b.apply(Mul, &factors);
    b.convert(product, Scalar::BF16)
}
