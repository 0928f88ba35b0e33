//! Chooses the opcodes of generic arithmetic by the kind of its operands.

use spirv::{Capability, GlslStd450Op as Math, Op as Opcode};
use wavec_ir::{Op, Scalar, TypeId};
use wavec_source::Code;

use crate::emitter::{Emitter, Typed};

/// The entry for a signed integer, an unsigned integer, a float or a bool.
pub(crate) fn by_kind<T: Copy>(scalar: Scalar, [signed, unsigned, float, boolean]: [T; 4]) -> T {
    match scalar {
        Scalar::Bool => boolean,
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

/// `Nop` stands where an operation doesn't apply.
fn opcodes(op: Op) -> [Opcode; 4] {
    use Opcode::*;
    match op {
        Op::Add => [IAdd, IAdd, FAdd, Nop],
        Op::Sub => [ISub, ISub, FSub, Nop],
        Op::Mul => [IMul, IMul, FMul, Nop],
        Op::Div => [SDiv, UDiv, FDiv, Nop],
        Op::Rem => [SRem, UMod, FRem, Nop],
        Op::Mod => [SMod, UMod, FMod, Nop],
        Op::Neg => [SNegate, SNegate, FNegate, Nop],
        Op::Not => [Not, Not, Nop, LogicalNot],
        Op::And => [BitwiseAnd, BitwiseAnd, Nop, LogicalAnd],
        Op::Or => [BitwiseOr, BitwiseOr, Nop, LogicalOr],
        Op::Xor => [BitwiseXor, BitwiseXor, Nop, LogicalNotEqual],
        Op::Shl => [ShiftLeftLogical, ShiftLeftLogical, Nop, Nop],
        Op::Shr => [ShiftRightArithmetic, ShiftRightLogical, Nop, Nop],
        Op::Eq => [IEqual, IEqual, FOrdEqual, LogicalEqual],
        Op::Ne => [INotEqual, INotEqual, FUnordNotEqual, LogicalNotEqual],
        Op::Lt => [SLessThan, ULessThan, FOrdLessThan, Nop],
        Op::Le => [SLessThanEqual, ULessThanEqual, FOrdLessThanEqual, Nop],
        Op::Gt => [SGreaterThan, UGreaterThan, FOrdGreaterThan, Nop],
        Op::Ge => [SGreaterThanEqual, UGreaterThanEqual, FOrdGreaterThanEqual, Nop],
        Op::Dot => [Nop, Nop, Dot, Nop],
        Op::MulExtended => [SMulExtended, UMulExtended, Nop, Nop],
        _ => [Nop; 4],
    }
}

impl Emitter<'_> {
    pub(crate) fn arithmetic(&mut self, op: Op, ty: TypeId, args: &[Typed]) -> Typed {
        let scalar = self.component(args.first().map_or(ty, |first| first.ty));
        let pick = |signed, unsigned, float| by_kind(scalar, [signed, unsigned, float, unsigned]);
        let math = match op {
            Op::Abs if scalar.is_unsigned() => return args[0],
            Op::Sign if scalar.is_unsigned() => {
                let one = self.splat_bits(ty, 1);
                return self.math(Math::UMin, ty, &[args[0], one]);
            }
            Op::Abs => pick(Math::SAbs, Math::SAbs, Math::FAbs),
            Op::Sign => pick(Math::SSign, Math::SSign, Math::FSign),
            Op::Min => pick(Math::SMin, Math::UMin, Math::FMin),
            Op::Max => pick(Math::SMax, Math::UMax, Math::FMax),
            Op::Clamp => pick(Math::SClamp, Math::UClamp, Math::FClamp),
            Op::Dot if scalar.is_integer() || args[0].ty == ty => {
                return self.sum_products(ty, args);
            }
            // Vulkan leaves `OpSRem` undefined for negative operands, and drivers do differ.
            Op::Rem if scalar.is_signed() => {
                let quotient = self.binary(Op::Div, args[0], args[1]);
                let multiple = self.binary(Op::Mul, quotient, args[1]);
                return self.binary(Op::Sub, args[0], multiple);
            }
            Op::Shl | Op::Shr => {
                let amount = self.spread(args[1], ty);
                return self.core_arithmetic(op, scalar, ty, &[args[0], amount]);
            }
            _ => return self.core_arithmetic(op, scalar, ty, args),
        };
        self.math(math, ty, args)
    }

    /// An operation that gives the type of its first argument.
    pub(crate) fn binary(&mut self, op: Op, left: Typed, right: Typed) -> Typed {
        self.arithmetic(op, left.ty, &[left, right])
    }

    #[inline]
    fn core_arithmetic(&mut self, op: Op, scalar: Scalar, ty: TypeId, args: &[Typed]) -> Typed {
        let opcode = by_kind(scalar, opcodes(op));
        match opcode {
            Opcode::Nop => {
                self.error(Code::Internal, format!("`{op:?}` doesn't apply to {scalar:?}"))
            }
            Opcode::Dot if scalar == Scalar::BF16 => {
                self.require(Capability::BFloat16DotProductKHR)
            }
            _ => {}
        }
        self.op_with(opcode, ty, &[], args)
    }

    /// A dot product without `OpDot`, which takes only float vectors.
    fn sum_products(&mut self, ty: TypeId, args: &[Typed]) -> Typed {
        let products = self.binary(Op::Mul, args[0], args[1]);
        let Some((_, size @ 2..)) = products.ty.shape() else { return products };
        let mut sum = self.extract(products, ty, 0);
        for index in 1..size {
            let product = self.extract(products, ty, index.into());
            sum = self.binary(Op::Add, sum, product);
        }
        sum
    }
}
