//! Declares constants on their first use.

use smallvec::SmallVec;
use spirv::{Decoration, Op as Opcode, Word};
use wavec_ir::{ConstId, Constant, ConstantKind, Op, Scalar, TypeId, Value, ValueKind};
use wavec_source::{Code, Id, SpirvVersion, with_stack};

use crate::emitter::{Emitter, Typed};
use crate::writer::{Section, Words, with_string};

impl Emitter<'_> {
    #[inline]
    pub(crate) fn constant_id(&mut self, constant: ConstId) -> Word {
        if self.constants[constant.index()] == 0 {
            self.constants[constant.index()] = self.write_constant(constant);
        }
        self.constants[constant.index()]
    }

    #[inline]
    pub(crate) fn constant(&mut self, constant: ConstId) -> Typed {
        Typed { id: self.constant_id(constant), ty: self.module[constant].ty }
    }

    /// A scalar or vector with these bits in every component.
    pub(crate) fn splat_bits(&mut self, ty: TypeId, bits: u64) -> Typed {
        let scalar = self.component(ty);
        let component_type = Some(self.computed_type_id(TypeId::scalar(scalar)));
        let component = match scalar {
            Scalar::Bool if bits == 0 => {
                self.intern(Opcode::ConstantFalse as u16, component_type, &[])
            }
            Scalar::Bool => self.intern(Opcode::ConstantTrue as u16, component_type, &[]),
            _ => self.intern(Opcode::Constant as u16, component_type, &literal_words(scalar, bits)),
        };
        let count = match ty.shape() {
            Some((_, 1)) => return Typed { id: component, ty },
            Some((_, size)) => size.into(),
            // A cooperative matrix is made from one value.
            None => 1,
        };
        let vector = Some(self.type_id(ty));
        let id = self.intern(Opcode::ConstantComposite as u16, vector, &[component; 4][..count]);
        Typed { id, ty }
    }

    pub(crate) fn u32_id(&mut self, value: u32) -> Word {
        self.splat_bits(TypeId::U32, value.into()).id
    }

    pub(crate) fn undefined(&mut self, ty: TypeId) -> Word {
        self.typed_constant(Opcode::Undef, ty, &[])
    }

    pub(crate) fn typed_constant(&mut self, opcode: Opcode, ty: TypeId, operands: &[Word]) -> Word {
        let ty = self.computed_type_id(ty);
        self.intern(opcode as u16, Some(ty), operands)
    }

    fn write_constant(&mut self, constant: ConstId) -> Word {
        let Constant { ty, ref kind } = self.module[constant];
        match *kind {
            ConstantKind::Scalar(bits) => self.splat_bits(ty, bits).id,
            ConstantKind::Composite(ref parts) => with_stack(|| {
                let ids: Words = parts.iter().map(|&part| self.constant_id(part)).collect();
                let opcode = match self.module.is_specialized(constant) {
                    true => Opcode::SpecConstantComposite,
                    false => Opcode::ConstantComposite,
                };
                self.typed_constant(opcode, ty, &ids)
            }),
            ConstantKind::Null => self.write_null(ty),
            // Offsets and lanes must be true constants.
            ConstantKind::Undefined if ty.shape().is_some_and(|it| it.0.is_integer()) => {
                self.write_null(ty)
            }
            ConstantKind::Undefined => self.undefined(ty),
            ConstantKind::Specialization { id: number, default, name } => {
                let (opcode, operands) = match self.component(ty) {
                    Scalar::Bool if default == 0 => (Opcode::SpecConstantFalse, Words::new()),
                    Scalar::Bool => (Opcode::SpecConstantTrue, Words::new()),
                    scalar => (Opcode::SpecConstant, literal_words(scalar, default)),
                };
                let ty = Some(self.computed_type_id(ty));
                let id = self.out.define(Section::Declarations, opcode, ty, &operands);
                self.decorate_with(id, None, Decoration::SpecId, &[number]);
                self.name(id, name);
                id
            }
            ConstantKind::Derived(op, ref args) => with_stack(|| self.write_derived(op, ty, args)),
            ConstantKind::String(text) => {
                let text = with_string(&[], text.as_str());
                self.out.define(Section::Sources, Opcode::String, None, &text)
            }
        }
    }

    pub(crate) fn write_null(&mut self, ty: TypeId) -> Word {
        self.check_null(ty);
        self.typed_constant(Opcode::ConstantNull, ty, &[])
    }

    fn write_derived(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Word {
        let argument = |arg: &Value| match arg.kind() {
            ValueKind::Constant(constant) => self.constant(constant),
            _ => Typed { id: self.module.index_value(*arg).unwrap_or(0), ty: TypeId::VOID },
        };
        let args: SmallVec<[Typed; 4]> = args.iter().map(argument).collect();
        self.as_constant(|emitter| emitter.compute(op, ty, &args)).id
    }

    /// Runs `write` so that its operations become specialization constants.
    pub(crate) fn as_constant(&mut self, write: impl FnOnce(&mut Self) -> Typed) -> Typed {
        let outer = std::mem::replace(&mut self.in_constant, true);
        let result = write(self);
        self.in_constant = outer;
        result
    }

    /// An instruction as a specialization constant. Shaders may only use a few opcodes there.
    pub(crate) fn specialized_op(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        operands: &[Word],
    ) -> Typed {
        use Opcode::*;
        match opcode {
            CompositeConstruct => {
                return Typed { id: self.typed_constant(SpecConstantComposite, ty, operands), ty };
            }
            UConvert => self.require_version("this constant's conversion", SpirvVersion::V1_4),
            SConvert
            | FConvert
            | QuantizeToF16
            | SNegate
            | Not
            | IAdd
            | ISub
            | IMul
            | UDiv
            | SDiv
            | UMod
            | SRem
            | SMod
            | ShiftRightLogical
            | ShiftRightArithmetic
            | ShiftLeftLogical
            | BitwiseOr
            | BitwiseXor
            | BitwiseAnd
            | VectorShuffle
            | CompositeExtract
            | CompositeInsert
            | LogicalOr
            | LogicalAnd
            | LogicalNot
            | LogicalEqual
            | LogicalNotEqual
            | Select
            | IEqual
            | INotEqual
            | ULessThan
            | SLessThan
            | UGreaterThan
            | SGreaterThan
            | ULessThanEqual
            | SLessThanEqual
            | UGreaterThanEqual
            | SGreaterThanEqual
            | CooperativeMatrixLengthKHR
            | CooperativeMatrixLengthNV => {}
            _ => {
                let message =
                    format!("a specialization constant can't be made with `Op{opcode:?}`");
                self.error(Code::NotConstant, message);
            }
        }
        let mut words = Words::from_slice(&[opcode as Word]);
        words.extend_from_slice(operands);
        Typed { id: self.typed_constant(SpecConstantOp, ty, &words), ty }
    }
}

/// A number as an instruction's literal. Signed types narrower than a word are sign-extended.
pub(crate) fn literal_words(scalar: Scalar, bits: u64) -> Words {
    let unused = 64 - scalar.bits();
    let bits = match scalar.is_signed() {
        true => ((bits << unused) as i64 >> unused) as u64,
        false => bits << unused >> unused,
    };
    let words = [bits as Word, (bits >> 32) as Word];
    Words::from_slice(&words[..scalar.bits().div_ceil(32) as usize])
}
