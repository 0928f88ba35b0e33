//! Loads and stores through pointers, converting between a type in memory and as a value.
//!
//! [`represent`](crate::represent) keeps the two so alike that their IR types tell how.

use smallvec::SmallVec;
use wavec_ir::spirv::{MemoryAccess, Scope, StorageClass};
use wavec_ir::{Builder, ConstId, Flags, NativeOperand, Op, Scalar, Type, TypeId, Value, Values};
use wavec_source::with_stack;

use super::Lowerer;
use crate::tree::Traits;

/// An array that needs converting is copied by a loop if it is longer than this.
const LONGEST_UNROLLED_COPY: u32 = 64;

/// An access chain that hasn't been emitted yet, so that one instruction takes all its indices.
#[derive(Clone, Debug)]
pub(super) struct Pointer {
    base: Value,
    indices: Values,
    pub(super) class: StorageClass,
    pub(super) pointee: TypeId,
    /// Of a device address. Zero if only the type's own alignment is known.
    pub(super) alignment: u32,
}

impl Traits {
    /// The widest scope in which accesses are coherent under the Vulkan memory model.
    pub fn coherence(self) -> Option<Scope> {
        let scopes = [
            (Traits::DEVICE_COHERENT, Scope::Device),
            (Traits::QUEUE_COHERENT | Traits::VOLATILE, Scope::QueueFamily),
            (Traits::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
            (Traits::WORKGROUP_COHERENT, Scope::Workgroup),
            (Traits::SUBGROUP_COHERENT, Scope::Subgroup),
        ];
        scopes.into_iter().find(|&(traits, _)| self.intersects(traits)).map(|(_, scope)| scope)
    }
}

/// SPIR-V's memory operands for an access with these qualifiers. `alignment` only counts for a
/// device address, and `coherent` is the bit that makes the access visible or available.
pub fn memory_operands(
    b: &mut Builder<'_>,
    class: StorageClass,
    alignment: u32,
    traits: Traits,
    coherent: MemoryAccess,
) -> Values {
    use StorageClass::*;
    let (mut mask, mut operands) = (MemoryAccess::NONE, Values::new());
    if class == PhysicalStorageBuffer {
        mask |= MemoryAccess::ALIGNED;
        operands.push(Value::literal(alignment));
    }
    let is_shared = matches!(class, Uniform | StorageBuffer | PhysicalStorageBuffer | Workgroup);
    mask.set(MemoryAccess::NONTEMPORAL, is_shared && traits.contains(Traits::NON_TEMPORAL));
    if b.module.vulkan_memory_model && is_shared {
        let implied = (class == Workgroup).then_some(Scope::Workgroup);
        if let Some(scope) = traits.coherence().or(implied) {
            mask |= coherent | MemoryAccess::NON_PRIVATE_POINTER;
            operands.push(b.u32(scope as u32));
        } else if traits.contains(Traits::NON_PRIVATE) {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
        }
    }
    if !mask.is_empty() {
        operands.insert(0, Value::literal(mask.bits()));
    }
    operands
}

impl Lowerer<'_, '_> {
    pub(super) fn pointer(&self, base: Value) -> Pointer {
        let (class, pointee) = self.b.pointee(base);
        Pointer { base, indices: Values::new(), class, pointee, alignment: 0 }
    }

    pub(super) fn offset(&mut self, mut pointer: Pointer, index: Value) -> Pointer {
        let module = &*self.b.module;
        let fixed = module.index_value(index);
        let part =
            module.types.part(pointer.pointee, fixed.unwrap_or(0)).unwrap_or(pointer.pointee);
        if pointer.alignment != 0 {
            let step = match module.types[pointer.pointee] {
                Type::Struct(id) => module.types[id].members[fixed.unwrap_or(0) as usize].offset,
                Type::Array { stride, .. } => stride,
                _ => module.types.scalar_of(part).map(|scalar| scalar.bits() / 8),
            };
            pointer.alignment = 1 << (pointer.alignment | step.unwrap_or(0)).trailing_zeros();
        }
        pointer.pointee = part;
        pointer.indices.push(index);
        pointer
    }

    pub(super) fn materialize(&mut self, pointer: &Pointer) -> Value {
        let flags = std::mem::take(&mut self.b.flags);
        let address = self.b.access(pointer.base, &pointer.indices);
        self.b.flags = flags;
        address
    }

    /// The address of a new variable that holds `value`.
    pub(super) fn spill(&mut self, value: Value) -> Value {
        let address = self.b.variable(self.b.type_of(value));
        self.b.store(address, value);
        address
    }

    /// Reads a value of type `ty`. Reading a descriptor gives the pointer to it.
    pub(super) fn load_pointer(&mut self, pointer: &Pointer, ty: TypeId, traits: Traits) -> Value {
        if self.b.module.types[ty] == Type::RayQuery {
            return self.unsupported(ty, "a ray query can't be copied");
        }
        if pointer.pointee != ty {
            let types = &self.b.module.types;
            if types.pointee(ty).is_some() && types.pointee(pointer.pointee).is_none() {
                return self.materialize(pointer);
            }
            if self.is_copied_by_parts(ty) {
                return with_stack(|| self.load_parts(pointer, ty, traits));
            }
        }
        let mut args = SmallVec::<[Value; 5]>::from_elem(self.materialize(pointer), 1);
        let flags =
            self.memory_operands(pointer, traits, MemoryAccess::MAKE_POINTER_VISIBLE, &mut args);
        let stored = self.b.with_flags(flags, |b| b.emit(Op::Load, pointer.pointee, &args));
        // A resource's variable may be more exact than its type, as with an image's format.
        if self.b.module.types.pointee(ty).is_some() { stored } else { self.adapt(stored, ty) }
    }

    pub(super) fn store_pointer(&mut self, pointer: &Pointer, value: Value, traits: Traits) {
        let ty = self.b.type_of(value);
        if pointer.pointee != ty
            && self.b.module.types.pointee(ty).is_none()
            && self.is_copied_by_parts(ty)
        {
            return with_stack(|| self.store_parts(pointer, value, traits));
        }
        let value = self.adapt(value, pointer.pointee);
        let mut args = SmallVec::<[Value; 5]>::from_slice(&[self.materialize(pointer), value]);
        let mut flags =
            self.memory_operands(pointer, traits, MemoryAccess::MAKE_POINTER_AVAILABLE, &mut args);
        if traits.contains(Traits::PRECISE) {
            flags |= Flags::PRECISE;
            self.cx.has_precise = true;
        }
        self.b.with_flags(flags, |b| b.effect(Op::Store, &args));
    }

    /// Appends SPIR-V's memory operands, and returns the flags of the access.
    fn memory_operands(
        &mut self,
        pointer: &Pointer,
        traits: Traits,
        coherent: MemoryAccess,
        args: &mut SmallVec<[Value; 5]>,
    ) -> Flags {
        let alignment = match pointer.class {
            StorageClass::PhysicalStorageBuffer => {
                pointer.alignment.max(self.least_alignment(pointer.pointee))
            }
            _ => 0,
        };
        args.extend(memory_operands(&mut self.b, pointer.class, alignment, traits, coherent));
        if traits.contains(Traits::VOLATILE) { Flags::VOLATILE } else { Flags::empty() }
    }

    /// Vulkan requires any access to be aligned to its largest scalar.
    fn least_alignment(&self, ty: TypeId) -> u32 {
        let types = &self.b.module.types;
        match types[ty] {
            Type::Pointer(..) => 8,
            Type::Array { element, .. } => self.least_alignment(element),
            Type::Struct(id) => {
                let members = types[id].members.iter();
                members.map(|it| with_stack(|| self.least_alignment(it.ty))).max().unwrap_or(1)
            }
            _ => types.scalar_of(ty).map_or(1, |scalar| scalar.bits() / 8),
        }
    }

    /// Whether a value holds resources or long arrays, which can't be converted after one load.
    fn is_copied_by_parts(&self, ty: TypeId) -> bool {
        let types = &self.b.module.types;
        match types[ty] {
            Type::Pointer(class, _) => class != StorageClass::PhysicalStorageBuffer,
            Type::Array { element, .. } => {
                self.looped_length(ty).is_some() || self.is_copied_by_parts(element)
            }
            Type::Struct(id) => {
                types[id].members.iter().any(|it| with_stack(|| self.is_copied_by_parts(it.ty)))
            }
            _ => false,
        }
    }

    fn looped_length(&self, ty: TypeId) -> Option<ConstId> {
        let Type::Array { length, .. } = self.b.module.types[ty] else { return None };
        length.filter(|_| {
            self.b.module.part_count(ty).is_none_or(|count| count > LONGEST_UNROLLED_COPY)
        })
    }

    fn load_parts(&mut self, pointer: &Pointer, ty: TypeId, traits: Traits) -> Value {
        if let Some(length) = self.looped_length(ty) {
            let copy = self.b.variable(ty);
            self.for_each_index(length, |this, index| {
                let (from, to) =
                    (this.offset(pointer.clone(), index), this.b.access(copy, &[index]));
                let element = this.load_pointer(&from, this.b.pointee(to).1, traits);
                let element = this.adapt(element, this.b.pointee(to).1);
                this.b.store(to, element);
            });
            return self.b.load(copy);
        }
        let Some(count) = self.b.module.part_count(ty) else {
            return self.unsupported(ty, "an array of unknown length can't be copied");
        };
        let part = |index| {
            let (position, part) = (self.b.u32(index), self.b.module.types.part(ty, index));
            let pointer = self.offset(pointer.clone(), position);
            self.load_pointer(&pointer, part.unwrap_or(ty), traits)
        };
        let parts = (0..count).map(part).collect();
        self.construct(ty, parts)
    }

    fn store_parts(&mut self, pointer: &Pointer, value: Value, traits: Traits) {
        if let Some(length) = self.looped_length(self.b.type_of(value)) {
            let copy = self.spill(value);
            return self.for_each_index(length, |this, index| {
                let (from, to) =
                    (this.b.access(copy, &[index]), this.offset(pointer.clone(), index));
                let element = this.b.load(from);
                this.store_pointer(&to, element, traits);
            });
        }
        for (index, part) in (0..).zip(self.b.parts(value)) {
            let index = self.b.u32(index);
            let pointer = self.offset(pointer.clone(), index);
            self.store_pointer(&pointer, part, traits);
        }
    }

    fn for_each_index(&mut self, length: ConstId, body: impl FnOnce(&mut Self, Value)) {
        let flags = std::mem::take(&mut self.b.flags);
        let (zero, one, length) =
            (self.b.u32(0), self.b.u32(1), self.b.convert(length.into(), Scalar::U32));
        let construct = self.b.open(Op::Loop, &[zero], Flags::empty());
        let index = self.b.param(TypeId::U32);
        let is_inside = self.b.compare(Op::Lt, index, length);
        self.b.exit_unless(is_inside, construct, &[]);
        body(self, index);
        self.b.next_region(Op::Continuing, &[]);
        let next = self.b.apply(Op::Add, &[index, one]);
        self.b.effect(Op::Repeat, &[next]);
        self.b.close();
        self.b.flags = flags;
    }

    /// A composite from parts that may each need [`adapt`](Self::adapt)ing.
    pub(super) fn construct(&mut self, ty: TypeId, mut parts: Values) -> Value {
        if ty.shape().is_none() {
            for (index, part) in (0..).zip(&mut parts) {
                if let Some(wanted) = self.b.module.types.part(ty, index) {
                    *part = self.adapt(*part, wanted);
                }
            }
        }
        self.b.construct(ty, &parts)
    }

    /// The same value in another representation, or with its components converted.
    pub(super) fn adapt(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.b.type_of(value);
        if from == to {
            return value;
        }
        let types = &self.b.module.types;
        match (&types[from], &types[to]) {
            (Type::Scalar(_) | Type::Vector(..), Type::Scalar(_) | Type::Vector(..)) => {
                self.b.emit(Op::Convert, to, &[value])
            }
            (Type::Native(_), Type::Native(native)) => {
                let component = |ty| Some(types.part(ty, 0)?.shape()?.0);
                let mut value = value;
                // Only an unsigned type can be widened with zeros, and emission can't add one.
                if let (Some(narrow), Some(wide)) = (component(from), component(to))
                    && narrow.is_unsigned()
                    && wide.is_signed()
                    && narrow.bits() < wide.bits()
                {
                    let mut unsigned = native.clone();
                    unsigned.operands[0] =
                        NativeOperand::Type(TypeId::scalar(wide.as_integer(false)));
                    let unsigned = self.b.module.types.intern(Type::Native(unsigned));
                    value = self.b.emit(Op::Convert, unsigned, &[value]);
                }
                self.b.emit(Op::Convert, to, &[value])
            }
            (Type::Struct(_), Type::Array { .. }) => {
                let stored = self.b.extract(value, 0);
                self.transposed(stored, to)
            }
            (Type::Array { .. }, &Type::Struct(id)) => {
                let stored = self.transposed(value, types[id].members[0].ty);
                self.b.construct(to, &[stored])
            }
            (
                Type::Pointer(StorageClass::UniformConstant, _),
                Type::Pointer(StorageClass::UniformConstant, _),
            ) => self.b.bitcast(value, to),
            (Type::Pointer(..), _) => {
                self.unsupported(to, "this buffer's layout is lost when it is stored here")
            }
            _ if self.b.module.part_count(to).is_none() => {
                self.unsupported(to, "an array of unknown length can't be copied")
            }
            _ => {
                let parts = self.b.parts(value);
                let part = |(index, part)| {
                    let wanted = self.b.module.types.part(to, index).unwrap_or(to);
                    with_stack(|| self.adapt(part, wanted))
                };
                let parts: Values = (0..).zip(parts).map(part).collect();
                self.b.construct(to, &parts)
            }
        }
    }

    /// Transposes an array of vectors into one of type `to`.
    fn transposed(&mut self, matrix: Value, to: TypeId) -> Value {
        let vectors = self.b.parts(matrix);
        let (scalar, count) = self.b.type_of(vectors[0]).shape().unwrap_or((Scalar::U32, 1));
        let across = |index: u8| {
            let components: Values =
                vectors.iter().map(|&it| self.b.extract(it, index.into())).collect();
            self.b.construct(TypeId::vector(scalar, vectors.len() as u8), &components)
        };
        let parts = (0..count).map(across).collect();
        self.construct(to, parts)
    }
}
