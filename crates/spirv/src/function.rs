//! Writes the functions that the entry points reach, and maps their values to ids.

use spirv::{BuiltIn, FunctionControl, Op as Opcode, Word};
use wavec_ir::{Function, FunctionId, GlobalId, Inlining, InstId, Module, Op, TypeId};
use wavec_ir::{Value, ValueKind};
use wavec_source::{Id, Loc};

use crate::control::Flow;
use crate::emitter::{Emitter, Typed};
use crate::memory::Marks;
use crate::writer::{Section, Words};

const MAX_PARAMETERS: usize = 255;

pub(crate) struct Functions {
    records: Vec<Record>,
    /// In the order of their first use.
    reached: Vec<FunctionId>,
    /// A function that only ends the invocation, for where that can't be done in place.
    pub(crate) killer: Option<(Word, Opcode)>,
}

/// What one function uses directly.
#[derive(Clone, Default)]
pub(crate) struct Record {
    /// 0 until the function is used.
    id: Word,
    callees: Vec<FunctionId>,
    globals: Vec<(GlobalId, Loc)>,
    pub(crate) builtins: Vec<BuiltIn>,
}

impl Functions {
    pub(crate) fn new(module: &Module) -> Functions {
        let records = vec![Record::default(); module.functions.len()];
        Functions { records, reached: Vec::new(), killer: None }
    }

    /// The variables and built-ins that a function and its callees use, perhaps with repeats.
    pub(crate) fn reach(&self, root: FunctionId) -> (Vec<(GlobalId, Loc)>, Vec<BuiltIn>) {
        let (mut globals, mut builtins) = (Vec::new(), Vec::new());
        let mut seen = vec![false; self.records.len()];
        let mut waiting = vec![root];
        while let Some(function) = waiting.pop() {
            if !std::mem::replace(&mut seen[function.index()], true) {
                let record = &self.records[function.index()];
                globals.extend_from_slice(&record.globals);
                builtins.extend_from_slice(&record.builtins);
                waiting.extend_from_slice(&record.callees);
            }
        }
        (globals, builtins)
    }
}

/// Writes one function.
pub(crate) struct Body<'e, 'a> {
    pub(crate) emitter: &'e mut Emitter<'a>,
    pub(crate) function: &'a Function,
    pub(crate) slots: Vec<Slot>,
    pub(crate) flow: Flow<'a>,
    /// The operands of the `OpLine` that is in force.
    pub(crate) line: Option<[Word; 3]>,
    id: FunctionId,
}

/// What an instruction's result has become.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot {
    pub(crate) id: Word,
    pub(crate) marks: Marks,
    /// An `OpSampledImage` must be in the block of its use, so it is written there. This is its
    /// instruction, and the block in which `id` is valid.
    pub(crate) per_block: Option<(InstId, Word)>,
}

impl Emitter<'_> {
    pub(crate) fn function_id(&mut self, function: FunctionId) -> Word {
        let record = &mut self.functions.records[function.index()];
        if record.id == 0 {
            record.id = self.out.new_id();
            self.functions.reached.push(function);
        }
        record.id
    }

    pub(crate) fn write_reached_functions(&mut self) {
        for entry in &self.module.entry_points {
            self.function_id(entry.function);
        }
        let mut written = 0;
        while let Some(&id) = self.functions.reached.get(written) {
            let function = &self.module.functions[id];
            let slots = vec![Slot::default(); function.insts.len()];
            let flow = Flow::new(function);
            Body { emitter: self, function, slots, flow, line: None, id }.write();
            written += 1;
        }
        if let Some((id, opcode)) = self.functions.killer {
            self.begin_function(id, FunctionControl::NONE, &[TypeId::VOID]);
            self.out.define(Section::Body, Opcode::Label, None, &[]);
            self.out.write(Section::Body, opcode, &[]);
            self.out.end_function();
        }
    }

    /// `signature` is the result's type, then those of the parameters.
    fn begin_function(&mut self, id: Word, control: FunctionControl, signature: &[TypeId]) {
        self.limit(signature.len() - 1, MAX_PARAMETERS, "parameters");
        let types: Words = signature.iter().map(|&ty| self.computed_type_id(ty)).collect();
        let operands = [control.bits(), self.intern(Opcode::TypeFunction as u16, None, &types)];
        let opcode = Opcode::Function as u16;
        self.out.write_numbered(Section::Functions, opcode, Some(types[0]), Some(id), &operands);
    }
}

impl Body<'_, '_> {
    fn write(mut self) {
        let (function, emitter) = (self.function, &mut *self.emitter);
        let id = emitter.function_id(self.id);
        let params = function.params_from(0).map(|(_, param)| param.ty);
        let signature: Vec<TypeId> = [function.result].into_iter().chain(params).collect();
        let control = match function.inlining {
            Inlining::Allowed => FunctionControl::NONE,
            Inlining::Never => FunctionControl::DONT_INLINE,
        };
        emitter.out.loc = function.insts.values().next().map_or(Loc::NONE, |inst| inst.loc);
        emitter.begin_function(id, control, &signature);
        emitter.name(id, function.name);
        for (param, inst) in function.params_from(0) {
            let ty = Some(self.emitter.type_id(inst.ty));
            let id =
                self.emitter.out.define(Section::Functions, Opcode::FunctionParameter, ty, &[]);
            self.emitter.decorate_aliasing(id, inst.ty, &[]);
            self.bind(param, Typed { id, ty: inst.ty }, Marks::empty());
        }
        let label = self.emitter.out.define(Section::Functions, Opcode::Label, None, &[]);
        let param_count = signature.len() - 1;
        self.write_code(label, param_count);
        self.emitter.out.end_function();

        for &(inst, name) in &function.names {
            let id = self.slots[inst.index()].id;
            if id != 0 && (inst.index() < param_count || function.insts[inst].op == Op::Variable) {
                self.emitter.name(id, Some(name));
            }
        }
    }

    pub(crate) fn record(&mut self) -> &mut Record {
        &mut self.emitter.functions.records[self.id.index()]
    }

    /// An argument's id and type, with its marks.
    #[inline]
    pub(crate) fn argument(&mut self, value: Value) -> (Typed, Marks) {
        let untyped = |id| (Typed { id, ty: TypeId::VOID }, Marks::empty());
        match value.kind() {
            ValueKind::Inst(inst) => {
                if let Some((source, block)) = self.slots[inst.index()].per_block
                    && block != self.flow.label
                {
                    self.write_sampled_image(inst, source);
                }
                let Slot { id, marks, .. } = self.slots[inst.index()];
                (Typed { id, ty: self.function.insts[inst].ty }, marks)
            }
            ValueKind::Constant(constant) => (self.emitter.constant(constant), Marks::empty()),
            ValueKind::Global(global) => self.use_global(global),
            ValueKind::Function(callee) => {
                self.record().callees.push(callee);
                untyped(self.emitter.function_id(callee))
            }
            ValueKind::Literal(word) => untyped(word),
        }
    }

    pub(crate) fn id_of(&mut self, value: Value) -> Word {
        self.argument(value).0.id
    }

    /// What stands for `value` under another name, without writing it if it is per block.
    pub(crate) fn slot_of(&mut self, value: Value) -> Slot {
        match value.as_inst() {
            Some(inst) => self.slots[inst.index()],
            None => {
                let (Typed { id, .. }, marks) = self.argument(value);
                Slot { id, marks, per_block: None }
            }
        }
    }

    fn use_global(&mut self, global: GlobalId) -> (Typed, Marks) {
        let variable = &self.emitter.module.globals[global];
        let slot = self.emitter.global(global);
        if slot.user != Some(self.id) {
            self.emitter.globals[global.index()].user = Some(self.id);
            let loc = self.emitter.out.loc;
            let record = self.record();
            record.globals.push((global, loc));
            record.builtins.extend(variable.builtin());
        }
        (Typed { id: slot.id, ty: variable.ty }, slot.marks)
    }

    /// Starts a new `OpLine` if the position has changed.
    #[inline]
    pub(crate) fn write_line(&mut self, loc: Loc) {
        if self.emitter.options.lines.is_some()
            && let Some(line) = self.emitter.line_operands(loc)
            && self.line.replace(line) != Some(line)
        {
            self.emitter.out.write(Section::Body, Opcode::Line, &line);
        }
    }
}
