//! Conversions between any two numeric types or bool.

use spirv::Op as Opcode;
use wavec_ir::{Op, Scalar, TypeId};
use wavec_source::SpirvVersion;

use crate::emitter::{Emitter, Typed};

impl Emitter<'_> {
    pub(crate) fn convert_to(&mut self, value: Typed, scalar: Scalar) -> Typed {
        self.convert(value, value.ty.with_scalar(scalar))
    }

    pub(crate) fn convert(&mut self, value: Typed, ty: TypeId) -> Typed {
        if value.ty == ty {
            return value;
        }
        let (from, to) = (self.component(value.ty), self.component(ty));
        let is_native = ty.shape().is_none();
        let opcode = match (from, to) {
            // A bfloat16 can't be compared, and `OpFConvert` must change the width.
            (Scalar::BF16, Scalar::Bool | Scalar::F16) | (Scalar::F16, Scalar::BF16)
                if !is_native =>
            {
                let single = self.convert_to(value, Scalar::F32);
                return self.convert(single, ty);
            }
            (Scalar::Bool, _) => {
                let [one, zero] = [one_bits(to), 0].map(|bits| self.splat_bits(ty, bits));
                return self.select(value, one, zero);
            }
            (_, Scalar::Bool) => {
                let zero = self.splat_bits(value.ty, 0);
                return self.arithmetic(Op::Ne, ty, &[value, zero]);
            }
            _ if from.is_float() && to.is_float() => Opcode::FConvert,
            _ if from.is_float() && to.is_signed() => Opcode::ConvertFToS,
            _ if from.is_float() => Opcode::ConvertFToU,
            _ if to.is_float() && from.is_signed() => Opcode::ConvertSToF,
            _ if to.is_float() => Opcode::ConvertUToF,
            _ if from.bits() == to.bits() => return self.bitcast(value, ty),
            // Either opcode truncates, and only this one may give a signed type.
            _ if from.is_signed() || from.bits() > to.bits() => Opcode::SConvert,
            _ if self.in_constant && self.version < SpirvVersion::V1_4 => {
                let extended = self.op(Opcode::SConvert, ty, &[value.id]);
                return self.with_number(Op::And, extended, (1 << from.bits()) - 1);
            }
            _ if to.is_signed() && !is_native => {
                let widened = self.convert_to(value, to.as_integer(false));
                return self.bitcast(widened, ty);
            }
            _ => Opcode::UConvert,
        };
        self.op(opcode, ty, &[value.id])
    }

    pub(crate) fn bitcast(&mut self, value: Typed, ty: TypeId) -> Typed {
        let (from, to) = (self.component(value.ty), self.component(ty));
        if value.ty == ty {
            value
        } else if self.in_constant && from.is_integer() && from.as_integer(to.is_signed()) == to {
            // A specialization constant can't be made with `OpBitcast`.
            let zero = self.splat_bits(ty, 0);
            self.op(Opcode::IAdd, ty, &[value.id, zero.id])
        } else {
            self.op(Opcode::Bitcast, ty, &[value.id])
        }
    }
}

fn one_bits(scalar: Scalar) -> u64 {
    match scalar {
        Scalar::BF16 => 0x3f80,
        Scalar::F16 => 0x3c00,
        Scalar::F32 => 1f32.to_bits().into(),
        Scalar::F64 => 1f64.to_bits(),
        _ => 1,
    }
}
