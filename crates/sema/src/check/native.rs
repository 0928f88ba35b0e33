//! Instructions, types and operands that the source spells by SPIR-V's numbers.

use smallvec::SmallVec;
use wavec_ir::spirv::{self, StorageClass};
use wavec_ir::{
    Builder, ConstId, ConstantKind, Effects, NativeOperand, NativeType, Op, Operand, Scalar, Type,
    TypeId, Value,
};
use wavec_source::{Code, Span};

use super::{Rules, Sema, pass_arguments};
use crate::Ty;
use crate::builtin::Lowering;
use crate::lower::{Call, image};
use crate::tree::{ExprId, FunctionId, Intrinsic};

/// What a function with no body stands for.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// The name of an extended instruction set.
    pub set: Option<ConstId>,
    pub number: u32,
    /// A bit for each of at most 30 parameters, set if it is a literal.
    pub literals: u32,
}

impl Instruction {
    /// Calls `function`, which is declared as this instruction.
    pub fn call<'a>(
        self,
        rules: &mut impl Rules<'a>,
        function: FunctionId,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let Instruction { set, number, mut literals } = self;
        let sema = rules.sema();
        let formals = sema.formals(function);
        for (_, &argument) in arguments.iter().enumerate().filter(|it| literals >> it.0 & 1 != 0) {
            sema.literal_word(argument);
        }
        let (name, result) =
            (sema.tree.functions[function].name.as_str(), sema.tree.functions[function].result);
        pass_arguments(rules, &formals, arguments, span, |sema, passed| {
            let (mut operands, mut opcode) = (passed.to_vec(), number);
            if let Some(set) = set {
                operands
                    .splice(0..0, [sema.constant(set, Ty::STRING, span), sema.uint(number, span)]);
                (literals, opcode) = (literals << 2 | 0b10, spirv::Op::ExtInst as u32);
            }
            let detail = u64::from(literals) << 32 | u64::from(opcode);
            let intrinsic = Intrinsic { name, lowering: Lowering::Whole(emit), detail };
            let call = sema.intrinsic(intrinsic, result, &operands, span);
            sema.add_effects(call, Effects::ANY)
        })
    }
}

impl Sema<'_> {
    /// The capability, decoration or other `kind` of thing that a constant is the number of.
    pub fn enumerant<T>(
        &mut self,
        value: ExprId,
        from: fn(u32) -> Option<T>,
        kind: &str,
    ) -> Option<T> {
        let number = self.require_u32(value, "a SPIR-V number")?;
        let known = from(number);
        if known.is_none() {
            self.report(
                Code::Unsupported,
                self.span(value),
                format!("wavec knows no {kind} {number}"),
            );
        }
        known
    }

    /// The words of a scalar or a string, or with `are_ids` the constants themselves.
    pub fn spirv_operands(&mut self, values: &[ExprId], are_ids: bool) -> SmallVec<[Operand; 1]> {
        let mut operands = SmallVec::new();
        for &value in values {
            let Some(constant) = self.require_constant(value, "an operand") else { continue };
            match self.module[constant].kind {
                ConstantKind::String(text) => operands.push(Operand::String(text)),
                _ if are_ids => operands.push(Operand::Constant(constant)),
                _ => operands.extend(self.literal_word(value).map(Operand::Literal)),
            }
        }
        operands
    }

    pub fn literal_word(&mut self, value: ExprId) -> Option<u32> {
        let constant = self.require_constant(value, "a literal operand")?;
        let number = self.module.number(constant).filter(|it| it.scalar().bits() <= 32);
        if number.is_none() {
            let message = "a literal operand must be a fixed scalar of at most 32 bits";
            self.report(Code::NotConstant, self.span(value), message);
        }
        Some(number?.bits() as u32)
    }

    /// SPIR-V allows no second declaration of a type that the IR has a name for.
    pub fn spirv_type(&mut self, native: NativeType) -> TypeId {
        use NativeOperand::Literal;
        let scalar = |test: &dyn Fn(Scalar) -> bool| {
            Scalar::ALL.into_iter().find(|&it| it != Scalar::BF16 && test(it)).map(Type::Scalar)
        };
        let known = match (spirv::Op::from_u32(native.opcode.into()), &native.operands[..]) {
            (Some(spirv::Op::TypeAccelerationStructureKHR), []) => {
                Some(Type::AccelerationStructure)
            }
            (Some(spirv::Op::TypeRayQueryKHR), []) => Some(Type::RayQuery),
            (Some(spirv::Op::TypeSampler), []) => Some(Type::Sampler),
            (Some(spirv::Op::TypeBool), []) => Some(Type::Scalar(Scalar::Bool)),
            (Some(spirv::Op::TypeInt), &[Literal(bits), Literal(sign)]) => {
                scalar(&|it| it.is_integer() && it.bits() == bits && it.is_signed() == (sign != 0))
            }
            (Some(spirv::Op::TypeFloat), &[Literal(bits)]) => {
                scalar(&|it| it.is_float() && it.bits() == bits)
            }
            (Some(spirv::Op::TypeVector), &[NativeOperand::Type(part), Literal(size @ 2..=4)]) => {
                part.shape().map(|(scalar, _)| Type::Vector(scalar, size as u8))
            }
            _ => None,
        };
        self.module.types.intern(known.unwrap_or_else(|| Type::Native(Box::new(native))))
    }
}

/// Nothing is known of the instruction, so it is taken to have every effect.
fn emit(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (opcode, literals) = (call.detail as u16, call.detail >> 32);
    let operand = |(index, &value): (usize, &Value)| {
        let number = value.as_constant().and_then(|constant| b.module.number(constant));
        match (number, b.module.types.pointee(b.type_of(value))) {
            (Some(number), _) if literals >> index & 1 != 0 => Value::literal(number.bits() as u32),
            (_, Some((StorageClass::UniformConstant, _))) if !takes_pointer(opcode) => {
                image::descriptor(b, value)
            }
            _ => value,
        }
    };
    let operands: Vec<Value> = call.args.iter().enumerate().map(operand).collect();
    b.emit(Op::Native { opcode, effects: Effects::ANY }, call.result, &operands)
}

/// Whether the instruction takes a resource's variable and not its value.
fn takes_pointer(opcode: u16) -> bool {
    [spirv::Op::Load, spirv::Op::ImageTexelPointer].iter().any(|&it| it as u16 == opcode)
}
