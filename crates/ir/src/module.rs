//! A module: its global variables, functions and entry points.

use smallvec::SmallVec;
use spirv::{BuiltIn, StorageClass};
use wavec_source::{Arena, Loc, Stage, Symbol, Target, define_id};

use crate::{ConstId, Constant, Function, FunctionId, InternSet, TypeId, Types, Value, ValueKind};

define_id! {
    pub struct GlobalId;
}

/// Only what an entry point reaches is emitted, so passes need not delete anything here.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub target: Target,
    pub types: Types,
    pub constants: InternSet<Constant>,
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    pub entry_points: Vec<EntryPoint>,
    pub vulkan_memory_model: bool,
    /// The source has asked for a device on which any texel offset may be a variable.
    pub variable_offsets: bool,
    /// What the source asks for by name. All others follow from what is emitted.
    pub capabilities: Vec<spirv::Capability>,
    /// Those that the source asks for by a number that our grammar of SPIR-V lacks.
    pub unknown_capabilities: Vec<u32>,
    pub extensions: Vec<Symbol>,
}

/// A variable outside any function. As a [`Value`] it is a pointer.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Option<Symbol>,
    /// The pointer's type.
    pub ty: TypeId,
    pub initializer: Option<ConstId>,
    pub decorations: Vec<Decoration>,
    pub loc: Loc,
}

impl Global {
    pub fn builtin(&self) -> Option<BuiltIn> {
        BuiltIn::from_u32(Decoration::find(&self.decorations, spirv::Decoration::BuiltIn)?)
    }

    /// The descriptor heap that this array of resources is a view of, in place of a binding.
    pub fn heap(&self) -> Option<BuiltIn> {
        self.builtin().filter(|it| matches!(it, BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub kind: spirv::Decoration,
    pub operands: SmallVec<[Operand; 1]>,
}

/// An operand of a decoration or an execution mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Literal(u32),
    Constant(ConstId),
    Global(GlobalId),
    String(Symbol),
}

impl Decoration {
    pub fn flag(kind: spirv::Decoration) -> Decoration {
        Decoration { kind, operands: SmallVec::new() }
    }

    pub fn number(kind: spirv::Decoration, value: u32) -> Decoration {
        Decoration { kind, operands: [Operand::Literal(value)].into() }
    }

    pub fn builtin(builtin: BuiltIn) -> Decoration {
        Decoration::number(spirv::Decoration::BuiltIn, builtin as u32)
    }

    /// The number that the decoration of this kind carries, or 0 if it has none.
    pub fn find(list: &[Decoration], kind: spirv::Decoration) -> Option<u32> {
        match list.iter().find(|decoration| decoration.kind == kind)?.operands.first() {
            Some(Operand::Literal(value)) => Some(*value),
            _ => Some(0),
        }
    }
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Symbol,
    pub stage: Stage,
    /// It takes and returns nothing.
    pub function: FunctionId,
    pub workgroup_size: Option<[ConstId; 3]>,
    pub wave_size: Option<WaveSize>,
    pub modes: Vec<ExecutionMode>,
    /// Variables that are declared even if no code uses them, such as the stage's outputs.
    pub kept: Vec<GlobalId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExecutionMode {
    pub mode: spirv::ExecutionMode,
    pub operands: SmallVec<[Operand; 1]>,
}

impl From<spirv::ExecutionMode> for ExecutionMode {
    fn from(mode: spirv::ExecutionMode) -> ExecutionMode {
        ExecutionMode { mode, operands: SmallVec::new() }
    }
}

/// The wave sizes that a shader is written for. Vulkan leaves it to the host to ask for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    pub max: u32,
    pub preferred: Option<u32>,
}

impl Module {
    /// The type of a value of `function`. Literals and functions have type void.
    #[inline]
    pub fn type_of(&self, function: &Function, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Inst(id) => function.insts[id].ty,
            ValueKind::Constant(id) => self[id].ty,
            ValueKind::Global(id) => self.globals[id].ty,
            ValueKind::Function(_) | ValueKind::Literal(_) => TypeId::VOID,
        }
    }

    /// The module's variable for a built-in, declared as `pointee` if there is none yet.
    pub fn builtin_variable(
        &mut self,
        builtin: BuiltIn,
        class: StorageClass,
        pointee: TypeId,
    ) -> GlobalId {
        let declared = self.globals.iter().find(|(_, global)| {
            self.types.pointee(global.ty).is_some_and(|(found, _)| found == class)
                && global.builtin() == Some(builtin)
        });
        if let Some((id, _)) = declared {
            return id;
        }
        self.globals.push(Global {
            name: None,
            ty: self.types.pointer(class, pointee),
            initializer: None,
            decorations: vec![Decoration::builtin(builtin)],
            loc: Loc::NONE,
        })
    }
}
