//! Operations on whole composites, done part by part where SPIR-V is too old for them.

use spirv::{Op as Opcode, StorageClass};
use wavec_ir::{Type, TypeId};
use wavec_source::{Code, SpirvVersion, with_stack};

use crate::emitter::{Emitter, Typed};
use crate::writer::Words;

impl Emitter<'_> {
    pub(crate) fn extract(&mut self, composite: Typed, ty: TypeId, index: u32) -> Typed {
        self.op(Opcode::CompositeExtract, ty, &[composite.id, index])
    }

    /// A scalar repeated for each component of `shape`. A vector stays as it is.
    pub(crate) fn spread(&mut self, value: Typed, shape: TypeId) -> Typed {
        match (value.ty.shape(), shape.shape()) {
            (Some((scalar, 1)), Some((_, size @ 2..))) => {
                let ty = TypeId::vector(scalar, size);
                self.op(Opcode::CompositeConstruct, ty, &[value.id; 4][..size.into()])
            }
            _ => value,
        }
    }

    pub(crate) fn construct(&mut self, ty: TypeId, parts: &[Typed]) -> Typed {
        if let [whole] = *parts
            && whole.ty == ty
        {
            return whole;
        }
        let mut operands = Words::new();
        for &part in parts {
            match part.ty.shape() {
                // A constant vector is only made from scalars.
                Some((scalar, size @ 2..)) if self.in_constant && ty.shape().is_some() => {
                    let component = TypeId::scalar(scalar);
                    operands
                        .extend((0..size).map(|at| self.extract(part, component, at.into()).id));
                }
                _ => operands.push(part.id),
            }
        }
        self.op(Opcode::CompositeConstruct, ty, &operands)
    }

    pub(crate) fn select(
        &mut self,
        mut condition: Typed,
        if_true: Typed,
        if_false: Typed,
    ) -> Typed {
        let ty = if_true.ty;
        self.check_selectable(ty);
        if self.version < SpirvVersion::V1_4 {
            if ty.shape().is_none() && self.module.types.part(ty, 0).is_some() {
                return self.by_parts(ty, |emitter, index, part| {
                    let [if_true, if_false] =
                        [if_true, if_false].map(|it| emitter.extract(it, part, index));
                    emitter.select(condition, if_true, if_false)
                });
            }
            condition = self.spread(condition, ty);
        }
        self.op(Opcode::Select, ty, &[condition.id, if_true.id, if_false.id])
    }

    /// Reports a resource or logical pointer that is chosen at run time.
    pub(crate) fn check_selectable(&mut self, ty: TypeId) {
        let class = self.module.types.pointee(ty).map(|(class, _)| class);
        if self.is_opaque(ty) || class.is_some_and(|it| it != StorageClass::PhysicalStorageBuffer) {
            self.error(
                Code::UnresolvedResource,
                "the resource that is used here depends on a condition",
            );
        }
    }

    /// The value as a type that differs only in layout.
    pub(crate) fn copy_logical(&mut self, value: Typed, ty: TypeId) -> Typed {
        if value.ty == ty {
            return value;
        }
        if !matches!(self.module.types[ty], Type::Array { .. } | Type::Struct(_)) {
            self.error(Code::Internal, "a logical copy changes the type of a part");
            return value;
        }
        if self.version >= SpirvVersion::V1_4 {
            return self.op(Opcode::CopyLogical, ty, &[value.id]);
        }
        self.by_parts(ty, |emitter, index, part| {
            let source = emitter.module.types.part(value.ty, index).unwrap_or(part);
            let source = emitter.extract(value, source, index);
            emitter.copy_logical(source, part)
        })
    }

    /// A composite from what `make` gives for each part's index and type.
    fn by_parts(&mut self, ty: TypeId, make: impl Fn(&mut Self, u32, TypeId) -> Typed) -> Typed {
        let count = self.module.part_count(ty).unwrap_or_else(|| {
            self.require_version("this use of a value of no fixed size", SpirvVersion::V1_4);
            0
        });
        let mut parts = Words::new();
        for index in 0..count {
            if self.has_too_many_ids() {
                break;
            }
            let part = self.module.types.part(ty, index).unwrap_or(TypeId::VOID);
            parts.push(with_stack(|| make(self, index, part)).id);
        }
        self.op(Opcode::CompositeConstruct, ty, &parts)
    }
}
