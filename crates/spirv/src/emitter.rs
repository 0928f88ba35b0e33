//! The state of one emission, and its course from the entry points to the module's words.

use std::collections::BTreeSet;
use std::path::Path;

use rspirv::dr;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{AddressingModel, Capability, MemoryModel, Op as Opcode, Word};
use wavec_ir::{Module, Scalar, TypeId};
use wavec_source::{Code, Diagnostics, Loc, SpirvVersion};

use crate::Options;
use crate::function::Functions;
use crate::global::GlobalSlot;
use crate::heap::Heaps;
use crate::narrow::NarrowUse;
use crate::requirements::Requirements;
use crate::types::TypeTable;
use crate::writer::{Section, Words, Writer, with_string};

/// SPIR-V's universal limit on the id bound.
const MAX_BOUND: Word = 4_194_303;

pub(crate) struct Emitter<'a> {
    pub(crate) module: &'a Module,
    pub(crate) options: &'a Options<'a>,
    pub(crate) version: SpirvVersion,
    pub(crate) vulkan_memory_model: bool,
    pub(crate) out: Writer,
    pub(crate) types: TypeTable,
    /// The id of each of the IR's constants, or 0 until it is used.
    pub(crate) constants: Vec<Word>,
    pub(crate) globals: Vec<GlobalSlot>,
    pub(crate) heaps: Heaps,
    pub(crate) functions: Functions,
    pub(crate) narrow: NarrowUse,
    pub(crate) files: FxHashMap<&'a Path, Word>,
    /// Whether operations are written as specialization constants instead of as code.
    pub(crate) in_constant: bool,
    /// The result of the last instruction of code.
    pub(crate) last_result: Word,
    /// Declarations without decorations, by their opcode, type and operands.
    interned: FxHashMap<Words, Word>,
    imports: Vec<(&'static str, Word)>,
    problems: Vec<Problem>,
}

/// An id with its type, or a literal with type void.
#[derive(Clone, Copy)]
pub(crate) struct Typed {
    pub(crate) id: Word,
    pub(crate) ty: TypeId,
}

/// An error, kept back until it is certain that this emission is the last.
#[derive(PartialEq)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    pub(crate) loc: Loc,
    pub(crate) message: String,
}

impl Problem {
    pub(crate) fn needs_version(what: &str, version: SpirvVersion, loc: Loc) -> Problem {
        let vulkan = match version {
            SpirvVersion::V1_0 => "1.0",
            SpirvVersion::V1_1 | SpirvVersion::V1_2 | SpirvVersion::V1_3 => "1.1",
            SpirvVersion::V1_4 | SpirvVersion::V1_5 => "1.2",
            SpirvVersion::V1_6 => "1.3",
        };
        let minor = version as u8;
        let message = format!("{what} needs SPIR-V 1.{minor}; target Vulkan {vulkan} or newer");
        Problem { code: Code::NeedsTarget, loc, message }
    }
}

impl<'a> Emitter<'a> {
    pub(crate) fn run(
        module: &'a Module,
        options: &'a Options<'a>,
        vulkan_memory_model: bool,
    ) -> Emitter<'a> {
        let mut emitter = Emitter {
            module,
            options,
            version: module.target.spirv,
            vulkan_memory_model,
            out: Writer::new(Requirements::new(module.target.spirv)),
            types: TypeTable::new(module),
            constants: vec![0; module.constants.len()],
            globals: vec![GlobalSlot::default(); module.globals.len()],
            heaps: Heaps::default(),
            functions: Functions::new(module),
            narrow: NarrowUse::default(),
            files: FxHashMap::default(),
            in_constant: false,
            last_result: 0,
            interned: FxHashMap::with_capacity_and_hasher(56, FxBuildHasher),
            imports: Vec::new(),
            problems: Vec::new(),
        };
        for &capability in &module.capabilities {
            emitter.require(capability);
        }
        for extension in &module.extensions {
            emitter.require_extension(extension.as_str());
        }
        if vulkan_memory_model {
            emitter.require(Capability::VulkanMemoryModel);
        }
        emitter.write_reached_functions();
        for (index, entry) in module.entry_points.iter().enumerate() {
            emitter.write_entry_point(index, entry);
        }
        emitter
    }

    pub(crate) fn finish(mut self, diagnostics: &mut Diagnostics) -> Option<Vec<Word>> {
        self.out.loc = Loc::NONE;
        self.write_source_language();
        self.require_narrow_types();
        self.write_memory_model();
        for capability in self.out.needs.settle_capabilities(&mut self.problems) {
            self.out.write(Section::Features, Opcode::Capability, &[capability as Word]);
        }
        for &number in self.module.unknown_capabilities.iter().collect::<BTreeSet<_>>() {
            self.out.write(Section::Features, Opcode::Capability, &[number]);
        }
        let (allowed, named) = (self.options.allowed_extensions, &self.module.extensions);
        for name in self.out.needs.settle_extensions(allowed, named, &mut self.problems) {
            self.out.write(Section::Features, Opcode::Extension, &with_string(&[], name));
        }
        if self.has_too_many_ids() {
            self.error(Code::LimitExceeded, format!("the module needs more than {MAX_BOUND} ids"));
        }
        if let Some(loc) = self.out.overflow {
            self.out.loc = loc;
            self.error(Code::LimitExceeded, "this is too long for one SPIR-V instruction");
        }
        if self.problems.is_empty() {
            return Some(self.out.finish(self.version));
        }
        for Problem { code, loc, message } in self.problems {
            diagnostics.error(code, loc.into(), message);
        }
        None
    }

    pub(crate) fn has_too_many_ids(&self) -> bool {
        self.out.bound() > MAX_BOUND
    }

    fn write_memory_model(&mut self) {
        let addressing = match self.out.needs.has(Capability::PhysicalStorageBufferAddresses) {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        };
        let model =
            if self.vulkan_memory_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        let operands = [addressing as Word, model as Word];
        self.out.write(Section::MemoryModel, Opcode::MemoryModel, &operands);
    }

    #[cold]
    pub(crate) fn error(&mut self, code: Code, message: impl Into<String>) {
        self.report(Problem { code, loc: self.out.loc, message: message.into() });
    }

    /// Checks one of SPIR-V's universal limits.
    pub(crate) fn limit(&mut self, count: usize, most: usize, what: &str) {
        if count > most {
            self.error(Code::LimitExceeded, format!("SPIR-V allows at most {most} {what}"));
        }
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.last() != Some(&problem) {
            self.problems.push(problem);
        }
    }

    pub(crate) fn require_version(&mut self, what: &str, version: SpirvVersion) {
        if self.version < version {
            self.report(Problem::needs_version(what, version, self.out.loc));
        }
    }

    pub(crate) fn require(&mut self, capability: Capability) {
        self.out.needs.capability(capability, self.out.loc);
    }

    pub(crate) fn require_extension(&mut self, name: &'static str) {
        self.out.needs.extension(name, self.out.loc);
    }

    pub(crate) fn require_operand(&mut self, operand: impl Into<dr::Operand>) {
        self.out.needs.operand(operand.into(), self.out.loc);
    }

    /// A type or constant that is the same as any other with these words.
    pub(crate) fn intern(&mut self, opcode: u16, ty: Option<Word>, operands: &[Word]) -> Word {
        let mut key = Words::from_slice(&[opcode.into(), ty.unwrap_or(0)]);
        key.extend_from_slice(operands);
        *self.interned.entry(key).or_insert_with(|| {
            let id = self.out.new_id();
            self.out.write_numbered(Section::Declarations, opcode, ty, Some(id), operands);
            id
        })
    }

    /// The id of an extended instruction set.
    pub(crate) fn import(&mut self, set: &'static str) -> Word {
        if let Some(&(_, id)) = self.imports.iter().find(|(name, _)| *name == set) {
            return id;
        }
        if set.starts_with("NonSemantic.") {
            self.require_extension("SPV_KHR_non_semantic_info");
        } else if set.starts_with("SPV_") {
            self.require_extension(set);
        }
        let name = with_string(&[], set);
        let id = self.out.define(Section::Imports, Opcode::ExtInstImport, None, &name);
        self.imports.push((set, id));
        id
    }

    /// One instruction with a result.
    #[inline]
    pub(crate) fn op(&mut self, opcode: Opcode, ty: TypeId, operands: &[Word]) -> Typed {
        if self.in_constant {
            return self.specialized_op(opcode, ty, operands);
        }
        let type_id = self.type_id(ty);
        self.last_result = self.out.define(Section::Body, opcode, Some(type_id), operands);
        Typed { id: self.last_result, ty }
    }

    /// One instruction with a result, from a head of operands and a list of arguments.
    pub(crate) fn op_with(
        &mut self,
        opcode: Opcode,
        ty: TypeId,
        head: &[Word],
        args: &[Typed],
    ) -> Typed {
        let mut operands = Words::from_slice(head);
        operands.extend(args.iter().map(|arg| arg.id));
        self.op(opcode, ty, &operands)
    }

    /// One instruction of GLSL.std.450.
    pub(crate) fn math(
        &mut self,
        opcode: spirv::GlslStd450Op,
        ty: TypeId,
        args: &[Typed],
    ) -> Typed {
        let set = self.import("GLSL.std.450");
        self.op_with(Opcode::ExtInst, ty, &[set, opcode as Word], args)
    }

    /// The component type of a scalar, vector, matrix or native type. Others count as unsigned.
    #[inline]
    pub(crate) fn component(&self, ty: TypeId) -> Scalar {
        let types = &self.module.types;
        let shape = ty.shape().or_else(|| types.part(ty, 0)?.shape());
        shape.map_or(Scalar::U32, |(scalar, _)| scalar)
    }
}
