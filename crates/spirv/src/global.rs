//! Declares global variables on their first use.

use spirv::{BuiltIn, Capability, Decoration as Kind, Op as Opcode, StorageClass, Word};
use wavec_ir::{Decoration, FunctionId, Global, GlobalId, Operand, Type, TypeId};
use wavec_source::{Id, Loc, SpirvVersion, Stage};

use crate::emitter::Emitter;
use crate::memory::Marks;
use crate::writer::{Section, Words};

#[derive(Clone, Copy, Default)]
pub(crate) struct GlobalSlot {
    /// 0 until the variable is used.
    pub(crate) id: Word,
    pub(crate) marks: Marks,
    /// The function that last used it, and the entry point that last listed it.
    pub(crate) user: Option<FunctionId>,
    pub(crate) listed_by: Option<usize>,
    pub(crate) flat: bool,
}

impl Emitter<'_> {
    #[inline]
    pub(crate) fn global(&mut self, global: GlobalId) -> GlobalSlot {
        if self.globals[global.index()].id == 0 {
            self.declare_global(global);
        }
        self.globals[global.index()]
    }

    /// The class and type of what a variable holds.
    pub(crate) fn held_by(&self, variable: &Global) -> (StorageClass, TypeId) {
        self.module.types.pointee(variable.ty).unwrap_or((StorageClass::Private, TypeId::VOID))
    }

    pub(crate) fn is_block(&self, ty: TypeId) -> bool {
        self.as_struct(self.element_type(ty)).is_some_and(|record| record.block.is_some())
    }

    fn declare_global(&mut self, global: GlobalId) {
        let variable = &self.module.globals[global];
        // A variable that a decoration names must be declared ahead of the one that has it.
        for operand in variable.decorations.iter().flat_map(|it| &it.operands) {
            if let &Operand::Global(named) = operand {
                self.global(named);
            }
        }
        let user = self.out.loc;
        if variable.loc != Loc::NONE {
            self.out.loc = variable.loc;
        }
        let (class, held) = self.held_by(variable);
        if let Some(heap) = variable.heap() {
            let (id, marks) = (self.heap_variable(heap), self.marks_of(&variable.decorations));
            let slot = &mut self.globals[global.index()];
            (slot.id, slot.marks) = (id, marks);
            self.store_narrow_types(class, held);
            self.out.loc = user;
            return;
        }
        self.check_contents(class, held);
        let ty = self.type_id(variable.ty);
        let mut operands = Words::from_slice(&[self.storage_class(class) as Word]);
        operands.extend(variable.initializer.map(|constant| match class {
            // Only zeros can be given, and Vulkan wants them spelled this way.
            StorageClass::Workgroup => self.write_null(held),
            _ => self.constant_id(constant),
        }));
        // What a decoration names, such as a counter buffer, must come before its target.
        for decoration in &variable.decorations {
            for &operand in decoration.operands.iter() {
                match operand {
                    Operand::Global(other) if other != global => _ = self.global(other),
                    Operand::Constant(constant) => _ = self.constant_id(constant),
                    _ => {}
                }
            }
        }
        let id = self.out.define(Section::Declarations, Opcode::Variable, Some(ty), &operands);
        let has = |kind| Decoration::find(&variable.decorations, kind).is_some();

        let mut marks = self.marks_of(&variable.decorations);
        if variable.builtin().is_some_and(|builtin| self.is_volatile(builtin)) {
            if self.vulkan_memory_model {
                marks |= Marks::VOLATILE;
            } else if !has(Kind::Volatile) {
                self.decorate(id, Kind::Volatile);
            }
        }
        let slot = &mut self.globals[global.index()];
        (slot.id, slot.marks, slot.flat) = (id, marks, has(Kind::Flat));

        self.name(id, variable.name);
        self.write_decorations(id, None, &variable.decorations);
        self.decorate_aliasing(id, variable.ty, &variable.decorations);
        self.store_narrow_types(class, held);
        if holds_descriptors(class)
            && let Type::Array { length: None, .. } = self.module.types[held]
        {
            self.require(Capability::RuntimeDescriptorArray);
        }
        if self.is_workgroup_block(variable) {
            self.require(Capability::WorkgroupMemoryExplicitLayoutKHR);
            // All such blocks start at the same address.
            let mut blocks = self.module.globals.values().filter(|it| self.is_workgroup_block(it));
            if !has(Kind::Aliased) && blocks.nth(1).is_some() {
                self.decorate(id, Kind::Aliased);
            }
        }
        self.out.loc = user;
    }

    fn is_workgroup_block(&self, variable: &Global) -> bool {
        matches!(self.held_by(variable), (StorageClass::Workgroup, held) if self.is_block(held))
    }

    /// Whether a built-in may change while an invocation runs: a ray call can move it to another
    /// wave, and a demotion makes it a helper.
    fn is_volatile(&self, builtin: BuiltIn) -> bool {
        use BuiltIn::*;
        let mut stages = self.module.entry_points.iter().map(|entry| entry.stage);
        match builtin {
            SubgroupSize
            | SubgroupLocalInvocationId
            | SubgroupEqMask
            | SubgroupGeMask
            | SubgroupGtMask
            | SubgroupLeMask
            | SubgroupLtMask
            | SMIDNV
            | WarpIDNV => stages.any(|stage| stage.is_ray_tracing() && stage != Stage::AnyHit),
            RayTmaxKHR => stages.any(|stage| stage == Stage::Intersection),
            HelperInvocation => self.version >= SpirvVersion::V1_6,
            _ => false,
        }
    }
}

/// Whether an array in this class is an array of descriptors, when it is a whole variable.
pub(crate) fn holds_descriptors(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, UniformConstant | Uniform | StorageBuffer)
}
