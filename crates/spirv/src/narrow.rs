//! The capabilities of 8-bit and 16-bit types.
//!
//! A module that only loads, stores, widens and narrows them needs just the storage capabilities,
//! which many more devices have than those for arithmetic.

use spirv::{Capability, Op as Opcode, StorageClass, Word};
use wavec_ir::{ConstId, Constant, ConstantKind, Op, Scalar, Type, TypeId};

use crate::emitter::{Emitter, Typed};
use crate::writer::Words;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Narrow: u8 {
        const INT8 = 1;
        const INT16 = 1 << 1;
        const FLOAT16 = 1 << 2;
        const BFLOAT16 = 1 << 3;
        const SIXTEEN_BITS = Self::INT16.bits() | Self::FLOAT16.bits() | Self::BFLOAT16.bits();
    }
}

impl Narrow {
    pub(crate) fn of(scalar: Scalar) -> Narrow {
        match scalar {
            Scalar::I8 | Scalar::U8 => Narrow::INT8,
            Scalar::I16 | Scalar::U16 => Narrow::INT16,
            Scalar::F16 => Narrow::FLOAT16,
            Scalar::BF16 => Narrow::BFLOAT16,
            _ => Narrow::empty(),
        }
    }
}

#[derive(Default)]
pub(crate) struct NarrowUse {
    pub(crate) declared: Narrow,
    /// Covered by a storage capability.
    stored: Narrow,
    /// Used in a way that no storage capability allows.
    computed: Narrow,
}

impl Emitter<'_> {
    /// The id of a type, for a use that storage capabilities don't allow.
    pub(crate) fn computed_type_id(&mut self, ty: TypeId) -> Word {
        let id = self.type_id(ty);
        self.narrow.computed |= self.types.narrow(ty);
        id
    }

    /// Notes that memory of this class holds a type that is already declared.
    pub(crate) fn store_narrow_types(&mut self, class: StorageClass, ty: TypeId) {
        use Capability::*;
        let held = self.types.narrow(ty);
        let (for_8, for_16) = match class {
            StorageClass::StorageBuffer if self.types.buffer_blocks => {
                (Some(UniformAndStorageBuffer8BitAccess), Some(StorageBuffer16BitAccess))
            }
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (Some(StorageBuffer8BitAccess), Some(StorageBuffer16BitAccess))
            }
            StorageClass::Uniform => {
                (Some(UniformAndStorageBuffer8BitAccess), Some(UniformAndStorageBuffer16BitAccess))
            }
            StorageClass::PushConstant => (Some(StoragePushConstant8), Some(StoragePushConstant16)),
            StorageClass::Input | StorageClass::Output => (None, Some(StorageInputOutput16)),
            StorageClass::Workgroup if self.is_block(ty) => (
                Some(WorkgroupMemoryExplicitLayout8BitAccessKHR),
                Some(WorkgroupMemoryExplicitLayout16BitAccessKHR),
            ),
            _ => (None, None),
        };
        for (width, capability) in [(Narrow::INT8, for_8), (Narrow::SIXTEEN_BITS, for_16)] {
            match capability {
                _ if !held.intersects(width) => {}
                Some(capability) => {
                    self.require(capability);
                    self.narrow.stored |= width;
                }
                None => self.narrow.computed |= held & width,
            }
        }
    }

    /// A narrow constant as the conversion of a wide one, if it would be the first to need arithmetic.
    pub(crate) fn narrowed_constant(&mut self, constant: ConstId) -> Option<Typed> {
        let module = self.module;
        let Constant { ty, ref kind } = module[constant];
        let (scalar, _) = ty.shape()?;
        if self.narrow.computed.contains(Narrow::of(scalar)) {
            return None;
        }
        let wide = if scalar.is_float() { Scalar::F32 } else { Scalar::I32 };
        let parts = match kind {
            ConstantKind::Composite(parts) => parts,
            _ => std::slice::from_ref(&constant),
        };
        let mut ids = Words::new();
        for &part in parts {
            let bits = module.number(part)?.convert(wide).bits();
            ids.push(self.splat_bits(TypeId::scalar(wide), bits).id);
        }
        let wide = ty.with_scalar(wide);
        let id = match *ids {
            [only] => only,
            _ => self.typed_constant(Opcode::ConstantComposite, wide, &ids),
        };
        Some(self.convert(Typed { id, ty: wide }, ty))
    }

    /// Notes the types of an operation that has been written.
    #[inline]
    pub(crate) fn compute_narrow_types(&mut self, op: Op, ty: TypeId, args: &[Typed]) {
        if self.narrow.declared.is_empty() {
            return;
        }
        let is_aggregate =
            |ty| matches!(self.module.types[ty], Type::Array { .. } | Type::Struct(_));
        let only_moves = match op {
            Op::Load => !is_aggregate(ty),
            Op::Store => !is_aggregate(args[1].ty),
            Op::Convert => {
                let (from, to) = (self.component(args[0].ty), self.component(ty));
                let same_kind =
                    (from.is_float() && to.is_float()) || (from.is_integer() && to.is_integer());
                // Widening an unsigned type to a signed one ends in a bitcast of the wider type.
                same_kind && from.bits() != to.bits() && (from, to) != (Scalar::U8, Scalar::I16)
            }
            _ => false,
        };
        if !only_moves {
            for ty in args.iter().map(|arg| arg.ty).chain([ty]) {
                self.narrow.computed |= self.types.narrow(ty);
            }
        }
    }

    pub(crate) fn require_narrow_types(&mut self) {
        let needed = self.narrow.computed | (self.narrow.declared - self.narrow.stored);
        for (kind, capability) in [
            (Narrow::INT8, Capability::Int8),
            (Narrow::INT16, Capability::Int16),
            (Narrow::FLOAT16, Capability::Float16),
        ] {
            if needed.contains(kind) {
                self.require(capability);
            }
        }
    }
}
