//! Bit operations on integers of any width. Vulkan only has them for 32 bits.

use spirv::{GlslStd450Op as Math, Op as Opcode};
use wavec_ir::{Op, Scalar, TypeId};

use crate::emitter::{Emitter, Typed};
use crate::instruction::Arguments;

impl Emitter<'_> {
    /// `BitCount`, `BitReverse`, `FindLsb` or `FindMsb`.
    pub(crate) fn scan_bits(&mut self, op: Op, ty: TypeId, value: Typed) -> Typed {
        let scalar = self.component(value.ty);
        let result = match (op, scalar.bits()) {
            (Op::BitReverse, 32) => self.scan_word(op, value.ty, value),
            (_, 32) if self.component(ty).bits() == 32 => self.scan_word(op, ty, value),
            (_, 64) => self.scan_halves(op, value),
            (Op::BitReverse, bits) => {
                let word = self.convert_to(value, Scalar::U32);
                let reversed = self.scan_word(op, word.ty, word);
                self.with_number(Op::Shr, reversed, (32 - bits).into())
            }
            (_, bits) => {
                let keeps_sign = op == Op::FindMsb && scalar.is_signed();
                let mut word = self.convert_to(value, Scalar::U32.as_integer(keeps_sign));
                if op == Op::BitCount && scalar.is_signed() && bits < 32 {
                    word = self.with_number(Op::And, word, (1 << bits) - 1);
                }
                // Signed, so that the -1 for no bit survives widening.
                self.scan_word(op, ty.with_scalar(Scalar::I32), word)
            }
        };
        self.convert(result, ty)
    }

    fn scan_word(&mut self, op: Op, ty: TypeId, word: Typed) -> Typed {
        match op {
            Op::BitCount => self.op(Opcode::BitCount, ty, &[word.id]),
            Op::BitReverse => self.op(Opcode::BitReverse, ty, &[word.id]),
            Op::FindLsb => self.math(Math::FindILsb, ty, &[word]),
            _ if self.component(word.ty).is_signed() => self.math(Math::FindSMsb, ty, &[word]),
            _ => self.math(Math::FindUMsb, ty, &[word]),
        }
    }

    fn scan_halves(&mut self, op: Op, mut value: Typed) -> Typed {
        if op == Op::FindMsb && self.component(value.ty).is_signed() {
            let sign = self.with_number(Op::Shr, value, 63);
            value = self.binary(Op::Xor, value, sign);
        }
        let upper = self.with_number(Op::Shr, value, 32);
        let ty = value.ty.with_scalar(Scalar::U32.as_integer(op != Op::BitReverse));
        let [low, high] = [value, upper].map(|half| {
            let word = self.convert_to(half, Scalar::U32);
            self.scan_word(op, ty, word)
        });
        match op {
            Op::BitCount => self.binary(Op::Add, low, high),
            Op::BitReverse => {
                let [low, high] = [low, high].map(|half| self.convert_to(half, Scalar::U64));
                let raised = self.with_number(Op::Shl, low, 32);
                self.binary(Op::Or, raised, high)
            }
            // A half with no bit gives -1: the most as unsigned, the least as signed, and kept by `|`.
            _ => {
                let high = self.with_number(Op::Or, high, 32);
                self.math(if op == Op::FindLsb { Math::UMin } else { Math::SMax }, ty, &[low, high])
            }
        }
    }

    /// `BitFieldExtract` or `BitFieldInsert`.
    pub(crate) fn bit_field(&mut self, op: Op, args: &[Typed]) -> Typed {
        let (values, range) = args.split_at(args.len() - 2);
        let scalar = self.component(args[0].ty);
        if scalar.bits() == 64 {
            return self.wide_bit_field(values, range[0], range[1]);
        }
        let word = Scalar::U32.as_integer(scalar.is_signed());
        let mut operands: Arguments = values.iter().map(|&it| self.convert_to(it, word)).collect();
        operands.extend_from_slice(range);
        let opcode = match op {
            Op::BitFieldInsert => Opcode::BitFieldInsert,
            _ if scalar.is_signed() => Opcode::BitFieldSExtract,
            _ => Opcode::BitFieldUExtract,
        };
        let result = self.op_with(opcode, operands[0].ty, &[], &operands);
        self.convert_to(result, scalar)
    }

    /// An empty field would need a shift by 64, so its result is selected instead.
    fn wide_bit_field(&mut self, values: &[Typed], offset: Typed, count: Typed) -> Typed {
        let base = values[0];
        let [offset, count] = [offset, count].map(|number| self.convert_to(number, Scalar::U32));
        let width = self.splat_bits(TypeId::U32, 64);
        let spare = self.binary(Op::Sub, width, count);
        let is_filled = self.convert_to(count, Scalar::Bool);
        let (if_filled, if_empty) = if let [_, insert] = *values {
            let ones = self.splat_bits(base.ty.with_scalar(Scalar::U64), u64::MAX);
            let field = self.binary(Op::Shr, ones, spare);
            let mask = self.binary(Op::Shl, field, offset);
            let moved = self.binary(Op::Shl, insert, offset);
            let changes = self.binary(Op::Xor, base, moved);
            let masked = self.binary(Op::And, changes, mask);
            (self.binary(Op::Xor, base, masked), base)
        } else {
            let above = self.binary(Op::Sub, spare, offset);
            let at_top = self.binary(Op::Shl, base, above);
            (self.binary(Op::Shr, at_top, spare), self.splat_bits(base.ty, 0))
        };
        self.select(is_filled, if_filled, if_empty)
    }

    pub(crate) fn with_number(&mut self, op: Op, value: Typed, number: u64) -> Typed {
        let number = self.splat_bits(value.ty, number);
        self.binary(op, value, number)
    }
}
