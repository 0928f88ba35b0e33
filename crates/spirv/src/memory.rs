//! Pointers, accesses and atomics, and what an access inherits from the way to its pointer.

use spirv::{
    Capability, Decoration as Kind, Dim, ImageOperands, MemoryAccess, MemorySemantics,
    Op as Opcode, Scope, StorageClass, Word,
};
use wavec_ir::{Decoration, Flags, Inst, Op, Scalar, Type, TypeId, Value};

use crate::decoration::builtin_of;
use crate::emitter::{Emitter, Typed};
use crate::function::Body;
use crate::global::holds_descriptors;
use crate::instruction::Arguments;

bitflags::bitflags! {
    /// What is carried forward from a value to the accesses that it leads to.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Marks: u8 {
        const NON_UNIFORM = 1;
        /// Only under the Vulkan memory model, like `VOLATILE`. Otherwise these are decorations.
        const COHERENT = 1 << 1;
        const VOLATILE = 1 << 2;
    }
}

impl From<Flags> for Marks {
    #[inline]
    fn from(flags: Flags) -> Marks {
        if flags.contains(Flags::NON_UNIFORM) { Marks::NON_UNIFORM } else { Marks::empty() }
    }
}

impl Body<'_, '_> {
    /// The marks of an access chain's result. Notes the built-in or descriptor that it selects.
    pub(crate) fn follow_chain(&mut self, values: &[Value], base: Marks, flags: Flags) -> Marks {
        let module = self.emitter.module;
        let pointer = module.types.pointee(module.type_of(self.function, values[0]));
        let Some((class, mut ty)) = pointer else { return base };
        let mut marks = base;
        if let (Some(_), Some(&index)) = (values[0].as_global(), values.get(1))
            && holds_descriptors(class)
            && let Type::Array { element, .. } = module.types[ty]
            && (self.slot_of(index).marks | flags.into()).contains(Marks::NON_UNIFORM)
        {
            marks |= Marks::NON_UNIFORM;
            self.emitter.require_non_uniform_indexing(class, element);
        }
        if is_stage_interface(class) || self.emitter.vulkan_memory_model {
            for &index in &values[1..] {
                let index = module.index_value(index).unwrap_or(0);
                let record = self.emitter.as_struct(ty);
                if let Some(member) = record.and_then(|record| record.members.get(index as usize)) {
                    marks |= self.emitter.marks_of(&member.decorations);
                    self.record().builtins.extend(builtin_of(&member.decorations));
                }
                ty = module.types.part(ty, index).unwrap_or(ty);
            }
        }
        marks
    }

    /// A `Load` or `Store` through a pointer with these marks.
    pub(crate) fn write_access(
        &mut self,
        inst: &Inst,
        args: &mut Arguments,
        mut marks: Marks,
    ) -> Typed {
        let pointer = self.emitter.module.types.pointee(args[0].ty);
        let (class, held) = pointer.unwrap_or((StorageClass::Function, TypeId::VOID));
        if class != StorageClass::Function
            && let Some(record) = self.emitter.as_struct(self.emitter.element_type(held))
        {
            for member in &record.members {
                marks |= self.emitter.marks_of(&member.decorations);
                self.record().builtins.extend(builtin_of(&member.decorations));
            }
        }
        if (class, inst.op) == (StorageClass::Output, Op::Load) {
            self.emitter.check_output_read();
        }
        // The marks of a handle are meant for the texels behind it.
        if class == StorageClass::UniformConstant {
            marks = Marks::empty();
        }
        let (opcode, mask_position, sharing) = match inst.op {
            Op::Load => (Opcode::Load, 1, MemoryAccess::MAKE_POINTER_VISIBLE),
            _ => (Opcode::Store, 2, MemoryAccess::MAKE_POINTER_AVAILABLE),
        };
        if inst.flags.contains(Flags::VOLATILE) || marks.contains(Marks::VOLATILE) {
            add_to_mask(args, mask_position, MemoryAccess::VOLATILE.bits());
        }
        let scope = match class {
            StorageClass::Workgroup if self.emitter.vulkan_memory_model => Some(Scope::Workgroup),
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer => {
                marks.contains(Marks::COHERENT).then_some(Scope::QueueFamily)
            }
            _ => None,
        };
        if let Some(scope) = scope {
            let bits = [sharing.bits(), MemoryAccess::NON_PRIVATE_POINTER.bits()];
            self.emitter.share_access(args, mask_position, bits, scope);
        }
        self.emitter.numbered(opcode as u16, inst.ty, args)
    }
}

impl Emitter<'_> {
    pub(crate) fn marks_of(&self, decorations: &[Decoration]) -> Marks {
        let mark = |decoration: &Decoration| match decoration.kind {
            Kind::Coherent => Marks::COHERENT,
            Kind::Volatile => Marks::COHERENT | Marks::VOLATILE,
            _ => Marks::empty(),
        };
        if self.vulkan_memory_model {
            decorations.iter().map(mark).collect()
        } else {
            Marks::empty()
        }
    }

    /// Gives a read or write of a storage image the operands that its marks stand for.
    pub(crate) fn add_texel_operands(
        &mut self,
        op: Op,
        args: &mut Arguments,
        marks: Marks,
        flags: Flags,
    ) {
        let (mask_position, sharing) = match op {
            Op::ImageWrite => (3, ImageOperands::MAKE_TEXEL_AVAILABLE),
            _ => (2, ImageOperands::MAKE_TEXEL_VISIBLE),
        };
        let is_volatile = flags.contains(Flags::VOLATILE) || marks.contains(Marks::VOLATILE);
        if is_volatile && self.vulkan_memory_model {
            add_to_mask(args, mask_position, ImageOperands::VOLATILE_TEXEL.bits());
        }
        if marks.contains(Marks::COHERENT) {
            let bits = [sharing.bits(), ImageOperands::NON_PRIVATE_TEXEL.bits()];
            self.share_access(args, mask_position, bits, Scope::QueueFamily);
        }
    }

    /// Makes an access available or visible within `scope`, unless it has a scope of its own.
    fn share_access(
        &mut self,
        args: &mut Arguments,
        position: usize,
        bits: [Word; 2],
        scope: Scope,
    ) {
        let [sharing, non_private] = bits;
        if args.get(position).is_none_or(|mask| mask.id & sharing == 0) {
            add_to_mask(args, position, sharing | non_private);
            args.push(self.splat_bits(TypeId::U32, scope as u64));
        }
    }

    fn require_non_uniform_indexing(&mut self, class: StorageClass, element: TypeId) {
        use Capability::*;
        let types = &self.module.types;
        let element = self.element_type(element);
        let image = if let Type::SampledImage(image) = types[element] { image } else { element };
        let capability = match (class, &types[image]) {
            (StorageClass::Uniform, _) => UniformBufferArrayNonUniformIndexing,
            (StorageClass::StorageBuffer, _) => StorageBufferArrayNonUniformIndexing,
            (_, Type::Sampler) => SampledImageArrayNonUniformIndexing,
            (_, Type::Image(image)) => match (image.dim, image.storage) {
                (Dim::DimSubpassData, _) => InputAttachmentArrayNonUniformIndexing,
                (Dim::DimBuffer, true) => StorageTexelBufferArrayNonUniformIndexing,
                (Dim::DimBuffer, false) => UniformTexelBufferArrayNonUniformIndexing,
                (_, true) => StorageImageArrayNonUniformIndexing,
                (_, false) => SampledImageArrayNonUniformIndexing,
            },
            _ => return,
        };
        self.require(capability);
    }

    pub(crate) fn atomic_arithmetic(&mut self, op: Op, ty: TypeId, args: &[Typed]) -> Typed {
        use Capability::*;
        let scalar = self.component(ty);
        let [signed, unsigned, float] = match op {
            Op::AtomicAdd => [Opcode::AtomicIAdd, Opcode::AtomicIAdd, Opcode::AtomicFAddEXT],
            Op::AtomicMin => [Opcode::AtomicSMin, Opcode::AtomicUMin, Opcode::AtomicFMinEXT],
            _ => [Opcode::AtomicSMax, Opcode::AtomicUMax, Opcode::AtomicFMaxEXT],
        };
        self.require_atomic(ty);
        if !scalar.is_float() {
            return self.op_with(if scalar.is_signed() { signed } else { unsigned }, ty, &[], args);
        }
        if op == Op::AtomicAdd {
            self.require_extension("SPV_EXT_shader_atomic_float_add");
        }
        if ty == TypeId::scalar(scalar) {
            self.require(match (op, scalar) {
                (Op::AtomicAdd, Scalar::F16) => AtomicFloat16AddEXT,
                (Op::AtomicAdd, Scalar::F64) => AtomicFloat64AddEXT,
                (Op::AtomicAdd, _) => AtomicFloat32AddEXT,
                (_, Scalar::F16) => AtomicFloat16MinMaxEXT,
                (_, Scalar::F64) => AtomicFloat64MinMaxEXT,
                _ => AtomicFloat32MinMaxEXT,
            });
        }
        self.op_with(float, ty, &[], args)
    }

    /// What any atomic operation on this type needs.
    pub(crate) fn require_atomic(&mut self, ty: TypeId) {
        match ty.shape() {
            Some((Scalar::I64 | Scalar::U64, _)) => self.require(Capability::Int64Atomics),
            Some((Scalar::F16, 2..)) => self.require(Capability::AtomicFloat16VectorNV),
            _ => {}
        }
    }

    pub(crate) fn require_scope(&mut self, scope: Option<u32>) {
        match scope.and_then(Scope::from_u32) {
            Some(Scope::Device) if self.vulkan_memory_model => {
                self.require(Capability::VulkanMemoryModelDeviceScope);
            }
            Some(Scope::QueueFamily) => self.require(Capability::VulkanMemoryModel),
            _ => {}
        }
    }

    pub(crate) fn require_semantics(&mut self, semantics: Word) {
        let modern = MemorySemantics::OUTPUT_MEMORY
            | MemorySemantics::MAKE_AVAILABLE
            | MemorySemantics::MAKE_VISIBLE
            | MemorySemantics::VOLATILE;
        if semantics & modern.bits() != 0 {
            self.require(Capability::VulkanMemoryModel);
        }
    }

    /// `last` is the instruction's last operand, which is a scope if the mask asks for one.
    pub(crate) fn require_memory_access(&mut self, mask: Word, last: Option<u32>) {
        let mask = MemoryAccess::from_bits_retain(mask);
        if mask
            .intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE)
        {
            self.require_scope(last);
        }
        if mask.contains(MemoryAccess::NON_PRIVATE_POINTER) {
            self.require(Capability::VulkanMemoryModel);
        }
    }
}

fn is_stage_interface(class: StorageClass) -> bool {
    matches!(class, StorageClass::Input | StorageClass::Output)
}

/// Sets bits in the optional mask that follows an instruction's fixed operands.
fn add_to_mask(args: &mut Arguments, position: usize, bits: Word) {
    match args.get_mut(position) {
        Some(mask) => mask.id |= bits,
        None => args.push(Typed { id: bits, ty: TypeId::VOID }),
    }
}
