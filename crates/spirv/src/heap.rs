//! Descriptor heaps. In the IR each view of a heap is an ordinary array of descriptors, and here
//! they all become one untyped variable.

use spirv::{BuiltIn, Capability, Decoration as Kind, Op as Opcode, StorageClass, Word};
use wavec_ir::{Global, Op, TypeId, Value};
use wavec_source::SpirvVersion;

use crate::emitter::{Emitter, Typed};
use crate::function::Body;
use crate::writer::{Section, Words};

/// What has been declared for the heaps.
#[derive(Default)]
pub(crate) struct Heaps {
    variables: Vec<(BuiltIn, Word)>,
    /// The type of a descriptor, and that of a heap of them.
    arrays: Vec<(Word, Word)>,
}

impl<'a> Body<'_, 'a> {
    pub(crate) fn heap_view(&self, pointer: Value) -> Option<&'a Global> {
        Some(&self.emitter.module.globals[pointer.as_global()?]).filter(|it| it.heap().is_some())
    }

    pub(crate) fn is_in_heap(&self, mut pointer: Value) -> bool {
        while let Some(inst) = pointer.as_inst().map(|id| &self.function.insts[id])
            && matches!(inst.op, Op::AccessChain | Op::Copy)
        {
            pointer = self.function.args(inst)[0];
        }
        self.heap_view(pointer).is_some()
    }
}

impl Emitter<'_> {
    pub(crate) fn heap_variable(&mut self, heap: BuiltIn) -> Word {
        if let Some(&(_, id)) = self.heaps.variables.iter().find(|(known, _)| *known == heap) {
            return id;
        }
        self.require_version("a descriptor heap", SpirvVersion::V1_4);
        self.require(Capability::DescriptorHeapEXT);
        let class = StorageClass::UniformConstant;
        let (opcode, ty) = (Opcode::UntypedVariableKHR, Some(self.untyped_pointer(class)));
        let id = self.out.define(Section::Declarations, opcode, ty, &[class as Word]);
        self.decorate_with(id, None, Kind::BuiltIn, &[heap as Word]);
        self.heaps.variables.push((heap, id));
        id
    }

    /// An access chain that starts at a view of a heap. A pointer to an image, sampler or
    /// acceleration structure stays untyped.
    pub(crate) fn heap_chain(&mut self, view: &Global, ty: TypeId, args: &[Typed]) -> Typed {
        let (class, array) = self.held_by(view);
        let element = self.element_type(array);
        let descriptor = match class {
            StorageClass::UniformConstant => self.type_id(element),
            _ => self.intern(Opcode::TypeBufferEXT as u16, None, &[class as Word]),
        };
        let operands = [self.heap_array(descriptor), args[0].id, args[1].id];
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        let mut id = self.write_result(Opcode::UntypedAccessChainKHR, pointer, &operands);
        if class != StorageClass::UniformConstant {
            let operands = [class as Word, self.type_id(element)];
            let block = match args.len() {
                2 => self.type_id(ty),
                _ => self.intern(Opcode::TypePointer as u16, None, &operands),
            };
            id = self.write_result(Opcode::BufferPointerEXT, block, &[id]);
        }
        if args.len() == 2 {
            return Typed { id, ty };
        }
        self.op_with(Opcode::AccessChain, ty, &[id], &args[2..])
    }

    /// An `ImageTexelPointer` for an image that is in a heap.
    pub(crate) fn heap_texel_pointer(&mut self, ty: TypeId, args: &[Typed]) -> Typed {
        let image = self.module.types.pointee(args[0].ty).map_or(ty, |(_, image)| image);
        let mut operands = Words::from_slice(&[self.type_id(image)]);
        operands.extend(args.iter().map(|arg| arg.id));
        let pointer = self.untyped_pointer(StorageClass::Image);
        Typed { id: self.write_result(Opcode::UntypedImageTexelPointerEXT, pointer, &operands), ty }
    }

    fn write_result(&mut self, opcode: Opcode, ty: Word, operands: &[Word]) -> Word {
        self.last_result = self.out.define(Section::Body, opcode, Some(ty), operands);
        self.last_result
    }

    fn untyped_pointer(&mut self, class: StorageClass) -> Word {
        self.intern(Opcode::TypeUntypedPointerKHR as u16, None, &[class as Word])
    }

    /// Only the device knows how large a descriptor is.
    fn heap_array(&mut self, descriptor: Word) -> Word {
        if let Some(&(_, id)) = self.heaps.arrays.iter().find(|(known, _)| *known == descriptor) {
            return id;
        }
        let size = self.typed_constant(Opcode::ConstantSizeOfEXT, TypeId::U32, &[descriptor]);
        let id =
            self.out.define(Section::Declarations, Opcode::TypeRuntimeArray, None, &[descriptor]);
        let stride = [id, Kind::ArrayStrideIdEXT as Word, size];
        self.out.write(Section::Decorations, Opcode::DecorateId, &stride);
        self.heaps.arrays.push((descriptor, id));
        id
    }
}
