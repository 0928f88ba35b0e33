//! Writes decorations.

use spirv::{BuiltIn, Decoration as Kind, Op as Opcode, StorageClass, Word};
use wavec_ir::{Decoration, Flags, Op, Operand, Scalar, TypeId};
use wavec_source::SpirvVersion;

use crate::emitter::{Emitter, Typed};
use crate::writer::{Section, Words, with_string};

impl Emitter<'_> {
    /// A decoration with no operands, of which the caller knows the requirements.
    pub(crate) fn decorate(&mut self, target: Word, kind: Kind) {
        self.decorate_with(target, None, kind, &[]);
    }

    pub(crate) fn decorate_with(
        &mut self,
        target: Word,
        member: Option<u32>,
        kind: Kind,
        literals: &[Word],
    ) {
        let opcode = member.map_or(Opcode::Decorate, |_| Opcode::MemberDecorate);
        self.write_decoration(opcode, target, member, kind, literals);
    }

    fn write_decoration(
        &mut self,
        opcode: Opcode,
        target: Word,
        member: Option<u32>,
        kind: Kind,
        operands: &[Word],
    ) {
        let mut words = Words::new();
        words.push(target);
        words.extend(member);
        words.push(kind as Word);
        words.extend_from_slice(operands);
        self.out.write(Section::Decorations, opcode, &words);
    }

    /// The decorations that the IR lists for a variable or a member.
    pub(crate) fn write_decorations(
        &mut self,
        target: Word,
        member: Option<u32>,
        list: &[Decoration],
    ) {
        for (index, decoration @ Decoration { kind, operands }) in list.iter().enumerate() {
            // The Vulkan memory model has these on each access instead.
            let on_accesses =
                self.vulkan_memory_model && matches!(kind, Kind::Coherent | Kind::Volatile);
            if on_accesses || list[..index].contains(decoration) {
                continue;
            }
            self.require_operand(*kind);
            let is_text = !operands.is_empty()
                && operands.iter().all(|operand| matches!(operand, Operand::String(_)));
            let opcode = match (member, has_ids(operands), is_text) {
                (None, true, _) => Opcode::DecorateId,
                (None, _, true) => Opcode::DecorateString,
                (None, ..) => Opcode::Decorate,
                (Some(_), true, _) => Opcode::MemberDecorateIdEXT,
                (Some(_), _, true) => Opcode::MemberDecorateString,
                (Some(_), ..) => Opcode::MemberDecorate,
            };
            if opcode == Opcode::DecorateId && *kind != Kind::CounterBuffer {
                self.require_version("a decoration with an id", SpirvVersion::V1_2);
            }
            let words = self.operand_words(operands);
            self.write_decoration(opcode, target, member, *kind, &words);
        }
    }

    pub(crate) fn operand_words(&mut self, operands: &[Operand]) -> Words {
        let mut words = Words::new();
        for &operand in operands {
            match operand {
                Operand::Literal(word) => words.push(word),
                Operand::Constant(constant) => words.push(self.constant_id(constant)),
                Operand::Global(global) => words.push(self.global(global).id),
                Operand::String(text) => words.extend(with_string(&[], text.as_str())),
            }
        }
        words
    }

    /// Says that the physical pointers in a variable or parameter may alias, as SPIR-V has no default.
    pub(crate) fn decorate_aliasing(&mut self, target: Word, ty: TypeId, given: &[Decoration]) {
        let is_physical = |ty| {
            let pointer = self.module.types.pointee(self.element_type(ty));
            matches!(pointer, Some((StorageClass::PhysicalStorageBuffer, _)))
        };
        let kind = match self.module.types.pointee(ty) {
            Some((StorageClass::PhysicalStorageBuffer, _)) => Kind::Aliased,
            Some((_, pointee)) if is_physical(pointee) => Kind::AliasedPointer,
            _ => return,
        };
        if !given.iter().any(|it| matches!(it.kind, Kind::AliasedPointer | Kind::RestrictPointer)) {
            self.decorate(target, kind);
        }
    }

    /// Turns an instruction's flags for precision into decorations of its result.
    #[inline]
    pub(crate) fn decorate_precision(&mut self, result: Typed, op: Op, flags: Flags) {
        if !flags.intersects(Flags::RELAXED | Flags::PRECISE) {
            return;
        }
        let types = &self.module.types;
        let held = self.element_type(types.pointee(result.ty).map_or(result.ty, |(_, ty)| ty));
        let scalar = types.scalar_of(held);
        let has_precision =
            matches!(scalar, Some(Scalar::I32 | Scalar::U32 | Scalar::F32)) || self.is_opaque(held);
        if flags.contains(Flags::RELAXED) && has_precision && op != Op::AccessChain {
            self.decorate(result.id, Kind::RelaxedPrecision);
        }
        if flags.contains(Flags::PRECISE) && scalar.is_some_and(Scalar::is_float) && contracts(op) {
            self.decorate(result.id, Kind::NoContraction);
        }
    }
}

pub(crate) fn has_ids(operands: &[Operand]) -> bool {
    operands.iter().any(|operand| matches!(operand, Operand::Constant(_) | Operand::Global(_)))
}

pub(crate) fn builtin_of(decorations: &[Decoration]) -> Option<BuiltIn> {
    BuiltIn::from_u32(Decoration::find(decorations, Kind::BuiltIn)?)
}

/// Whether a driver might fuse the operation with another.
fn contracts(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | Rem | Mod | Neg | Dot | Fma | OuterProduct)
        || matches!(op, VectorTimesScalar | MatrixTimesScalar)
        || matches!(op, VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix)
}
