//! Declares types on their first use.

use spirv::{Capability, Decoration, Dim, FPEncoding, Op as Opcode, StorageClass, Word};
use wavec_ir::{BlockKind, Image, Module, NativeOperand, NativeType, Scalar, Struct, Type, TypeId};
use wavec_source::{Code, Id, SpirvVersion, with_stack};

use crate::emitter::Emitter;
use crate::narrow::Narrow;
use crate::writer::{Section, Words};

const MAX_MEMBERS: usize = 16_383;
const STORAGE_CLASS_EXTENSION: &str = "SPV_KHR_storage_buffer_storage_class";

pub(crate) struct TypeTable {
    /// Each type's id, or 0 until it is used, and the narrow types that it holds by value.
    slots: Vec<(Word, Narrow)>,
    /// Pointers that are only declared ahead so far.
    forward: Vec<(Word, TypeId)>,
    depth: u32,
    /// Whether storage buffers are spelled as `Uniform` variables of `BufferBlock` type.
    pub(crate) buffer_blocks: bool,
}

impl TypeTable {
    pub(crate) fn new(module: &Module) -> TypeTable {
        let types = &module.types;
        // What a physical pointer points to is a `Block`, and may be a storage buffer's type too.
        let points_to_buffer = |index| match types.pointee(TypeId::from_index(index)) {
            Some((StorageClass::PhysicalStorageBuffer, pointee)) => {
                matches!(types[pointee], Type::Struct(id) if types[id].block == Some(BlockKind::Storage))
            }
            _ => false,
        };
        let buffer_blocks = module.target.spirv < SpirvVersion::V1_3
            && module.extensions.iter().all(|name| name.as_str() != STORAGE_CLASS_EXTENSION)
            && !(0..types.bound()).any(points_to_buffer);
        let slots = vec![(0, Narrow::empty()); types.bound()];
        TypeTable { slots, forward: Vec::new(), depth: 0, buffer_blocks }
    }

    /// The narrow types within a type that is already declared.
    #[inline]
    pub(crate) fn narrow(&self, ty: TypeId) -> Narrow {
        self.slots[ty.index()].1
    }
}

impl<'a> Emitter<'a> {
    #[inline]
    pub(crate) fn type_id(&mut self, ty: TypeId) -> Word {
        match self.types.slots[ty.index()].0 {
            0 => self.declare_type(ty),
            id => id,
        }
    }

    /// The class that a pointer or variable is written with.
    pub(crate) fn storage_class(&self, class: StorageClass) -> StorageClass {
        match class {
            StorageClass::StorageBuffer if self.types.buffer_blocks => StorageClass::Uniform,
            _ => class,
        }
    }

    /// What is left of a type without its outer arrays.
    pub(crate) fn element_type(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self.module.types[ty] {
            ty = element;
        }
        ty
    }

    pub(crate) fn as_struct(&self, ty: TypeId) -> Option<&'a Struct> {
        let types = &self.module.types;
        if let Type::Struct(id) = types[ty] { Some(&types[id]) } else { None }
    }

    /// Whether the type is a handle to a resource.
    pub(crate) fn is_opaque(&self, ty: TypeId) -> bool {
        matches!(
            self.module.types[ty],
            Type::Image(_) | Type::SampledImage(_) | Type::Sampler | Type::AccelerationStructure
        )
    }

    fn declare_type(&mut self, ty: TypeId) -> Word {
        self.types.depth += 1;
        let slot = match ty.shape() {
            Some(_) => self.write_type(ty),
            None => with_stack(|| self.write_type(ty)),
        };
        self.types.slots[ty.index()] = slot;
        // Only now is every struct complete that a pointer may lead back to.
        while self.types.depth == 1
            && let Some((id, pointee)) = self.types.forward.pop()
        {
            self.write_pointer(id, StorageClass::PhysicalStorageBuffer, pointee);
        }
        self.types.depth -= 1;
        slot.0
    }

    fn write_type(&mut self, ty: TypeId) -> (Word, Narrow) {
        let mut narrow = Narrow::empty();
        let id = match self.module.types[ty] {
            Type::Void => self.plain_type(Opcode::TypeVoid, &[]),
            Type::Scalar(scalar) => {
                narrow = Narrow::of(scalar);
                self.narrow.declared |= narrow;
                self.write_scalar(scalar)
            }
            Type::Vector(scalar, size) => {
                let component = self.part_type(TypeId::scalar(scalar), &mut narrow);
                self.plain_type(Opcode::TypeVector, &[component, size.into()])
            }
            Type::Matrix { column, count } => {
                let column = self.part_type(column, &mut narrow);
                self.plain_type(Opcode::TypeMatrix, &[column, count.into()])
            }
            Type::Array { element, length, stride } => {
                let mut operands = Words::from_slice(&[self.part_type(element, &mut narrow)]);
                operands.extend(length.map(|length| self.constant_id(length)));
                let opcode = length.map_or(Opcode::TypeRuntimeArray, |_| Opcode::TypeArray);
                let id = self.out.define(Section::Declarations, opcode, None, &operands);
                if let Some(stride) = stride {
                    self.limit_offset(stride);
                    self.decorate_with(id, None, Decoration::ArrayStride, &[stride]);
                }
                id
            }
            Type::Struct(id) => self.write_struct(&self.module.types[id], &mut narrow),
            Type::Pointer(class, pointee) => self.write_or_defer_pointer(class, pointee),
            Type::Image(image) => self.write_image(image),
            Type::SampledImage(image) => {
                let image = self.type_id(image);
                self.plain_type(Opcode::TypeSampledImage, &[image])
            }
            Type::Sampler => self.plain_type(Opcode::TypeSampler, &[]),
            Type::AccelerationStructure => {
                self.plain_type(Opcode::TypeAccelerationStructureKHR, &[])
            }
            Type::RayQuery => self.plain_type(Opcode::TypeRayQueryKHR, &[]),
            Type::Native(ref native) => self.write_native(native),
        };
        (id, narrow)
    }

    /// Layouts stop growing at `u32::MAX`.
    fn limit_offset(&mut self, bytes: u32) {
        if bytes == u32::MAX {
            self.error(Code::LimitExceeded, "a block must be smaller than 4 GiB");
        }
    }

    fn plain_type(&mut self, opcode: Opcode, operands: &[Word]) -> Word {
        self.intern(opcode as u16, None, operands)
    }

    fn part_type(&mut self, part: TypeId, narrow: &mut Narrow) -> Word {
        let id = self.type_id(part);
        *narrow |= self.types.narrow(part);
        id
    }

    fn write_scalar(&mut self, scalar: Scalar) -> Word {
        match scalar {
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::BF16 => self.require(Capability::BFloat16TypeKHR),
            _ => {}
        }
        let bits = scalar.bits();
        match scalar {
            Scalar::Bool => self.plain_type(Opcode::TypeBool, &[]),
            Scalar::BF16 => {
                self.plain_type(Opcode::TypeFloat, &[bits, FPEncoding::BFloat16KHR as Word])
            }
            _ if scalar.is_float() => self.plain_type(Opcode::TypeFloat, &[bits]),
            _ => self.plain_type(Opcode::TypeInt, &[bits, scalar.is_signed().into()]),
        }
    }

    fn write_struct(&mut self, record: &Struct, narrow: &mut Narrow) -> Word {
        self.limit(record.members.len(), MAX_MEMBERS, "members in a struct");
        let members = record.members.iter();
        let members: Words = members.map(|member| self.part_type(member.ty, narrow)).collect();
        let id = self.out.define(Section::Declarations, Opcode::TypeStruct, None, &members);
        self.name(id, record.name);
        match record.block {
            Some(BlockKind::Storage) if self.types.buffer_blocks => {
                self.decorate(id, Decoration::BufferBlock);
            }
            Some(_) => self.decorate(id, Decoration::Block),
            None => {}
        }
        for (index, member) in (0..).zip(&record.members) {
            self.name_member(id, index, member.name);
            if let Some(offset) = member.offset {
                self.limit_offset(offset);
                self.decorate_with(id, Some(index), Decoration::Offset, &[offset]);
            }
            if let Some(layout) = member.matrix {
                let order =
                    if layout.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                self.decorate_with(id, Some(index), order, &[]);
                self.decorate_with(id, Some(index), Decoration::MatrixStride, &[layout.stride]);
            }
            self.write_decorations(id, Some(index), &member.decorations);
        }
        id
    }

    fn write_or_defer_pointer(&mut self, class: StorageClass, pointee: TypeId) -> Word {
        match self.storage_class(class) {
            StorageClass::StorageBuffer => self.require_extension(STORAGE_CLASS_EXTENSION),
            written => self.require_operand(written),
        }
        let id = self.out.new_id();
        let undeclared = self.types.slots[pointee.index()].0 == 0;
        if class == StorageClass::PhysicalStorageBuffer
            && undeclared
            && self.as_struct(pointee).is_some()
        {
            self.out.write(Section::Declarations, Opcode::TypeForwardPointer, &[id, class as Word]);
            self.types.forward.push((id, pointee));
        } else {
            self.write_pointer(id, class, pointee);
        }
        id
    }

    fn write_pointer(&mut self, id: Word, class: StorageClass, pointee: TypeId) {
        let operands = [self.storage_class(class) as Word, self.type_id(pointee)];
        let opcode = Opcode::TypePointer as u16;
        self.out.write_numbered(Section::Declarations, opcode, None, Some(id), &operands);
        if class == StorageClass::PhysicalStorageBuffer {
            self.store_narrow_types(class, pointee);
        }
    }

    fn write_image(&mut self, image: Image) -> Word {
        use Capability::*;
        let Image { texel, dim, depth, arrayed, multisampled, storage, format } = image;
        let by_use = |sampled, stored| Some(if storage { stored } else { sampled });
        let for_shape = match dim {
            Dim::Dim1D => by_use(Sampled1D, Image1D),
            Dim::DimBuffer => by_use(SampledBuffer, ImageBuffer),
            Dim::DimRect => {
                self.error(Code::Unsupported, "Vulkan has no rectangle textures");
                None
            }
            Dim::DimCube if arrayed => by_use(SampledCubeArray, ImageCubeArray),
            Dim::DimSubpassData => Some(InputAttachment),
            Dim::DimTileImageDataEXT => Some(TileImageColorReadAccessEXT),
            _ if multisampled && storage => Some(StorageImageMultisample),
            _ => None,
        };
        let for_layers = for_shape == Some(StorageImageMultisample) && arrayed;
        let for_texel = match texel {
            Scalar::I64 | Scalar::U64 => Some(Int64ImageEXT),
            Scalar::F16 => Some(Float16ImageAMD),
            _ => None,
        };
        for capability in [for_shape, for_layers.then_some(ImageMSArray), for_texel] {
            capability.into_iter().for_each(|capability| self.require(capability));
        }
        self.require_operand(format);
        let operands = [
            self.type_id(TypeId::scalar(texel)),
            dim as Word,
            depth.map_or(2, Word::from),
            arrayed.into(),
            multisampled.into(),
            if storage { 2 } else { 1 },
            format as Word,
        ];
        self.plain_type(Opcode::TypeImage, &operands)
    }

    fn write_native(&mut self, native: &NativeType) -> Word {
        let mut operands = Words::new();
        for &operand in &native.operands {
            operands.push(match operand {
                NativeOperand::Literal(word) => word,
                NativeOperand::Constant(constant) => self.constant_id(constant),
                NativeOperand::Type(ty) => self.computed_type_id(ty),
            });
        }
        if native.opcode == Opcode::TypeCooperativeMatrixKHR as u16 {
            self.require(Capability::VulkanMemoryModel);
            let bfloat = NativeOperand::Type(TypeId::scalar(Scalar::BF16));
            if native.operands.first() == Some(&bfloat) {
                self.require(Capability::BFloat16CooperativeMatrixKHR);
            }
        }
        self.intern(native.opcode, None, &operands)
    }
}
