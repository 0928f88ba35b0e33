//! What the passes need to know about a module's types and global variables.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::spirv::{self, BuiltIn, MemoryAccess, StorageClass};
use wavec_ir::{
    ConstId, Decoration, Flags, Function, Global, GlobalId, Inst, Module, Op, Type, TypeId, Value,
};
use wavec_source::{Id, Loc, with_stack};

use crate::body::Body;

pub(crate) struct Facts {
    contents: Vec<Option<Contents>>,
    memory: Vec<Memory>,
    tables: FxHashMap<ConstId, GlobalId>,
}

#[derive(Clone, Copy)]
struct Contents {
    resource: bool,
    /// How many values it holds that are not structs or arrays.
    leaves: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    ReadOnly,
    Changing,
    Volatile,
}

impl Facts {
    pub(crate) fn new(module: &Module) -> Facts {
        let memory = classify_all(module);
        let contents = vec![None; module.types.bound()];
        let mut facts = Facts { contents, memory, tables: FxHashMap::default() };
        for ty in (0..module.types.bound()).map(TypeId::from_index) {
            facts.measure(module, ty);
        }
        facts
    }

    fn measure(&mut self, module: &Module, ty: TypeId) -> Contents {
        if let Some(known) = self.contents[ty.index()] {
            return known;
        }
        let contents = match module.types[ty] {
            Type::Array { element, .. } => {
                let element = with_stack(|| self.measure(module, element));
                let count = module.part_count(ty).unwrap_or(u32::MAX);
                Contents { leaves: element.leaves.saturating_mul(count), ..element }
            }
            Type::Struct(id) => {
                let mut all = Contents { resource: false, leaves: 0 };
                for member in &module.types[id].members {
                    let member = with_stack(|| self.measure(module, member.ty));
                    all.resource |= member.resource;
                    all.leaves = all.leaves.saturating_add(member.leaves);
                }
                all
            }
            ref other => Contents { resource: is_resource(other), leaves: 1 },
        };
        self.contents[ty.index()] = Some(contents);
        contents
    }

    /// Whether the type is or holds something that SPIR-V can't keep in a variable or choose
    /// between: an image, a sampler, an acceleration structure or a logical pointer.
    #[inline]
    pub(crate) fn holds_resource(&self, module: &Module, ty: TypeId) -> bool {
        match self.contents.get(ty.index()) {
            Some(Some(contents)) => contents.resource,
            _ => is_resource(&module.types[ty]),
        }
    }

    pub(crate) fn points_to_resource(&self, module: &Module, pointer: TypeId) -> bool {
        module.types.pointee(pointer).is_some_and(|(_, ty)| self.holds_resource(module, ty))
    }

    pub(crate) fn leaf_count(&self, ty: TypeId) -> u32 {
        self.contents.get(ty.index()).copied().flatten().map_or(1, |contents| contents.leaves)
    }

    /// Whether every load through `pointer` gives the same value.
    pub(crate) fn is_read_only(
        &self,
        module: &Module,
        function: &Function,
        pointer: Value,
    ) -> bool {
        match function.root(pointer).as_global() {
            Some(global) => self.memory[global.index()] == Memory::ReadOnly,
            None => {
                let class = module.types.pointee(module.type_of(function, pointer));
                matches!(class, Some((StorageClass::UniformConstant, _)))
            }
        }
    }

    /// Whether a load or store must happen exactly as written.
    pub(crate) fn is_volatile(&self, module: &Module, function: &Function, access: &Inst) -> bool {
        let args = function.args(access);
        let mask = args.get(if access.op == Op::Store { 2 } else { 1 });
        let mask = mask.and_then(|&mask| module.index_value(mask)).unwrap_or(0);
        let global = function.root(args[0]).as_global();
        access.flags.contains(Flags::VOLATILE)
            || mask & MemoryAccess::VOLATILE.bits() != 0
            || global.is_some_and(|global| self.memory[global.index()] == Memory::Volatile)
    }

    /// A variable that always holds `contents`, for indexing it dynamically.
    pub(crate) fn table(&mut self, module: &mut Module, contents: ConstId) -> GlobalId {
        *self.tables.entry(contents).or_insert_with(|| {
            self.memory.push(Memory::ReadOnly);
            let ty = module.types.pointer(StorageClass::Private, module[contents].ty);
            let (initializer, decorations) = (Some(contents), Vec::new());
            module.globals.push(Global { name: None, ty, initializer, decorations, loc: Loc::NONE })
        })
    }

    /// What a variable made by [`table`](Self::table) holds.
    pub(crate) fn table_contents(&self, module: &Module, global: GlobalId) -> Option<ConstId> {
        let contents = module.globals[global].initializer?;
        (self.memory[global.index()] == Memory::ReadOnly).then_some(contents)
    }
}

fn is_resource(ty: &Type) -> bool {
    match *ty {
        Type::Image(_) | Type::SampledImage(_) | Type::Sampler | Type::AccelerationStructure => {
            true
        }
        Type::Pointer(class, _) => class != StorageClass::PhysicalStorageBuffer,
        _ => false,
    }
}

pub(crate) fn is_aggregate(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Struct(_) | Type::Array { .. })
}

/// A read-only view of a buffer changes if another view at its binding can be written.
fn classify_all(module: &Module) -> Vec<Memory> {
    use spirv::Decoration::{Binding, DescriptorSet};
    let binding = |global: &Global| {
        let find = |kind| Decoration::find(&global.decorations, kind);
        let (class, _) = module.types.pointee(global.ty)?;
        (class == StorageClass::StorageBuffer).then(|| find(DescriptorSet).zip(find(Binding)))?
    };
    let mut memory: Vec<Memory> = module.globals.values().map(|it| classify(module, it)).collect();
    let changing = module.globals.values().zip(&memory).filter(|&(_, &it)| it != Memory::ReadOnly);
    let written: FxHashSet<_> = changing.filter_map(|(global, _)| binding(global)).collect();
    for (global, memory) in module.globals.values().zip(&mut memory) {
        if *memory == Memory::ReadOnly && binding(global).is_some_and(|it| written.contains(&it)) {
            *memory = Memory::Changing;
        }
    }
    memory
}

fn classify(module: &Module, global: &Global) -> Memory {
    use spirv::Decoration::{Coherent, NonWritable, Volatile};
    let Some((class, mut ty)) = module.types.pointee(global.ty) else { return Memory::Changing };
    while let Type::Array { element, .. } = module.types[ty] {
        ty = element;
    }
    let members = match module.types[ty] {
        Type::Struct(id) => &module.types[id].members[..],
        _ => &[],
    };
    let has = |list: &[Decoration], kind| list.iter().any(|found| found.kind == kind);
    let any = |kind| {
        has(&global.decorations, kind) || members.iter().any(|it| has(&it.decorations, kind))
    };
    let all = |kind| {
        has(&global.decorations, kind) || members.iter().all(|it| has(&it.decorations, kind))
    };
    match class {
        StorageClass::UniformConstant => Memory::ReadOnly,
        StorageClass::Input if any(Volatile) || changes(module, global) => Memory::Changing,
        // A loop may do nothing but wait for coherent memory to change.
        _ if any(Volatile) || any(Coherent) => Memory::Volatile,
        StorageClass::Input
        | StorageClass::Uniform
        | StorageClass::PushConstant
        | StorageClass::ShaderRecordBufferKHR => Memory::ReadOnly,
        StorageClass::StorageBuffer if all(NonWritable) => Memory::ReadOnly,
        _ => Memory::Changing,
    }
}

/// Whether a discard or a call of another ray shader may change this input.
fn changes(module: &Module, input: &Global) -> bool {
    use BuiltIn::*;
    match input.builtin() {
        Some(HelperInvocation) => true,
        Some(
            SubgroupSize
            | SubgroupLocalInvocationId
            | SubgroupEqMask
            | SubgroupGeMask
            | SubgroupGtMask
            | SubgroupLeMask
            | SubgroupLtMask
            | RayTmaxKHR
            | WarpIDNV
            | SMIDNV,
        ) => module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing()),
        _ => false,
    }
}
