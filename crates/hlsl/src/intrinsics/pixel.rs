//! Derivatives, interpolation and clipping.

use wavec_ir::Op::{self, *};
use wavec_ir::{Builder, Flags, Scalar, Value};
use wavec_sema::builtin::Lowering::{self, EachVector};
use wavec_sema::builtin::patterns::*;
use wavec_sema::lower::Call;
use wavec_source::{Code, Stage};

use super::Gate::{Always, In};
use super::rows;

const PIXEL: &[Stage] = &[Stage::Fragment];

rows! {
    "ddx" "How fast a value changes from one pixel to the next along x." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdx));
    }
    "ddy" "How fast a value changes from one pixel to the next along y." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdy));
    }
    "ddx_fine" "`ddx` from this pixel's own row of its quad." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdxFine));
    }
    "ddy_fine" "`ddy` from this pixel's own column of its quad." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdyFine));
    }
    "ddx_coarse" "`ddx`, which may be taken once for the whole quad." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdxCoarse));
    }
    "ddy_coarse" "`ddy`, which may be taken once for the whole quad." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, DPdyCoarse));
    }
    "fwidth" "The sum of the magnitudes of `ddx` and `ddy`." {
        (T) -> T where NARROW_FLOATS, ANY_SHAPE if Always
            => EachVector(|b, call| derive(b, call, Fwidth));
    }
    "EvaluateAttributeCentroid" "An input's value at a point in both the pixel and the primitive." {
        (T) -> T where NUMBERS, ANY_SHAPE if In(PIXEL) => Lowering::Op(InterpolateAtCentroid);
    }
    "EvaluateAttributeAtSample" "An input's value at one of the pixel's samples." {
        (T, UINT) -> T where NUMBERS, ANY_SHAPE if In(PIXEL) => Lowering::Op(InterpolateAtSample);
    }
    "EvaluateAttributeSnapped" "An input's value at -8 to 7 sixteenths from the pixel's centre." {
        (T, INT.of_len(2)) -> T where NUMBERS, ANY_SHAPE if In(PIXEL) => EachVector(snapped);
    }
    "GetAttributeAtVertex" "A `nointerpolation` input's value at one vertex of the triangle." {
        (T, UINT) -> T where NUMBERS_AND_BOOLS, ANY_SHAPE if In(PIXEL) => Lowering::Op(AtVertex);
    }
    "clip" "Discards the pixel if any component is negative." {
        (T) -> VOID where NARROW_FLOATS, ANY_SHAPE if In(PIXEL) => EachVector(clip);
    }
}

/// SPIR-V only derives 32-bit floats.
fn derive(b: &mut Builder<'_>, call: &mut Call<'_>, op: Op) -> Value {
    if !b.is_reachable() {
        return b.undefined(call.result);
    }
    if !call.request_derivatives(b.module) {
        if call.stage.has_workgroups() {
            let message = format!("`{}` needs a group that divides into quads", call.name);
            let error = call.diagnostics.error(Code::InvalidEntryPoint, call.span, message);
            error.help("give `numthreads` an even x and y, or one row of a multiple of four");
        } else {
            let message = format!("`{}` gives zero in {} shaders", call.name, call.stage);
            call.diagnostics.warning(Code::WrongStage, call.span, message);
        }
        return b.zero(call.result);
    }
    let single = b.convert(call.args[0], Scalar::F32);
    let derivative = b.apply(op, &[single]);
    b.convert(derivative, call.result.shape().map_or(Scalar::F32, |(scalar, _)| scalar))
}

/// Only the low four bits of each offset count.
fn snapped(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let ([value, offset], [first, count]) = (call.args(), [0, 4].map(|bits| b.u32(bits)));
    let steps = b.apply(BitFieldExtract, &[offset, first, count]);
    let steps = b.convert(steps, Scalar::F32);
    let step = b.number(b.type_of(steps), 1.0 / 16.0);
    let offset = b.apply(Mul, &[steps, step]);
    b.apply(InterpolateAtOffset, &[value, offset])
}

fn clip(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let zero = b.zero(b.type_of(call.args[0]));
    let negative = b.compare(Lt, call.args[0], zero);
    let is_outside = b.reduce_bools(Any, negative);
    b.open(If, &[is_outside], Flags::empty());
    b.effect(Discard, &[]);
    b.close();
    is_outside
}
