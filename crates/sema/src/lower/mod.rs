//! Lowers the typed tree to IR. Only what an entry point reaches is lowered.
//!
//! A function is lowered once for each list of IR types that it is called with. So a parameter
//! can point into any memory, and an image keeps its format on the way through a call.

pub mod atomic;
mod expr;
mod global;
pub mod image;
pub mod math;
mod memory;
mod place;
mod precise;
mod statement;
pub mod tooling;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavec_ir::{self as ir, Builder, ConstId, Effects, GlobalId, Module, Op, TypeId, Value};
use wavec_source::{Code, Diagnostics, Span, Stage, with_stack};

use crate::represent::{Representations, Representer};
use crate::tree::{
    EntryPoint, ExprId, ExprKind, FunctionId, Mode, Storage, Traits, Tree, VariableId,
};
use crate::{Program, Ty};
pub use memory::memory_operands;
use place::{Each, Operand, Place};

/// A call of a built-in function, as its [`Expander`](crate::builtin::Expander) sees it.
pub struct Call<'c> {
    /// Values of the parameters' types, and pointers for those that aren't `in`. A resource is a
    /// pointer to its descriptor.
    pub args: &'c [Value],
    pub result: TypeId,
    /// See [`Intrinsic::detail`](crate::tree::Intrinsic::detail).
    pub detail: u64,
    /// The first argument's, for the memory qualifiers of an image or an atomic.
    pub traits: Traits,
    pub name: &'static str,
    pub span: Span,
    pub stage: Stage,
    pub diagnostics: &'c mut Diagnostics,
    /// The entry point's execution modes. Repeats are dropped.
    pub modes: &'c mut Vec<ir::ExecutionMode>,
    pub workgroup_size: Option<[ConstId; 3]>,
}

impl Call<'_> {
    /// # Panics
    /// If there are fewer than `N` arguments.
    pub fn args<const N: usize>(&self) -> [Value; N] {
        std::array::from_fn(|index| self.args[index])
    }

    /// Whether invocations run in quads, as in a fragment shader or by an execution mode.
    pub fn has_derivatives(&self) -> bool {
        use ir::spirv::ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
        let groups = [DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR];
        self.stage == Stage::Fragment || self.modes.iter().any(|it| groups.contains(&it.mode))
    }

    /// Like [`has_derivatives`](Self::has_derivatives), after arranging a workgroup in quads if
    /// its size allows: four invocations in a row if it has one row, and otherwise two by two.
    pub fn request_derivatives(&mut self, module: &Module) -> bool {
        use ir::spirv::ExecutionMode::{DerivativeGroupLinearKHR, DerivativeGroupQuadsKHR};
        let size = self.workgroup_size.map(|size| size.map(|extent| module.integer(extent)));
        let mode = match size {
            _ if self.has_derivatives() => return true,
            Some([Some(x), Some(1), Some(1)]) if x % 4 == 0 => DerivativeGroupLinearKHR,
            Some([Some(x), Some(y), _]) if x % 2 == 0 && y % 2 == 0 => DerivativeGroupQuadsKHR,
            _ => return false,
        };
        self.modes.push(mode.into());
        true
    }
}

/// Lowers a program that was checked without errors.
pub fn lower(program: Program, diagnostics: &mut Diagnostics) -> Module {
    let Program { tree, mut module, mut representations } = program;
    let mut cx = Context::new(&tree, &mut representations, diagnostics);
    for entry in &tree.entry_points {
        let lowered = cx.entry_point(&mut module, entry);
        module.entry_points.extend(lowered);
    }
    if cx.has_precise {
        precise::propagate(&mut module);
    }
    module
}

/// The constant that `expr` folds to, if it does.
pub(crate) fn evaluate(
    tree: &Tree,
    module: &mut Module,
    representations: &mut Representations,
    expr: ExprId,
) -> Option<ConstId> {
    let mut diagnostics = Diagnostics::default();
    let mut cx = Context::new(tree, representations, &mut diagnostics);
    let mut lowerer = Lowerer::new(module, &mut cx, ir::Function::new(None, TypeId::VOID));
    lowerer.b.derive_constants = true;
    let constant = lowerer.value(expr).as_constant()?;
    let mut insts = lowerer.b.function.insts.values();
    let is_pure = !insts.any(|inst| inst.op.effects().contains(Effects::WRITES));
    (is_pure && !diagnostics.has_errors()).then_some(constant)
}

type Instance = (FunctionId, SmallVec<[Passed; 6]>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Passed {
    Value(TypeId),
    /// A pointer to an array of descriptors, which stands for a copy that is never written.
    Descriptors(TypeId),
    /// No pointer can stand for it, so it is built into the function.
    Each(Each),
}

/// What the functions of a module share while they are lowered.
struct Context<'t> {
    tree: &'t Tree,
    representations: &'t mut Representations,
    diagnostics: &'t mut Diagnostics,
    globals: FxHashMap<VariableId, GlobalId>,
    /// Private variables that hold constants, so that those can be indexed.
    tables: FxHashMap<ConstId, GlobalId>,
    entry: EntryState,
    has_precise: bool,
}

/// Built-ins may lower differently in each stage, so entry points share no functions.
struct EntryState {
    stage: Stage,
    workgroup_size: Option<[ConstId; 3]>,
    modes: Vec<ir::ExecutionMode>,
    /// `None` for one that can't be called, which has been reported.
    functions: FxHashMap<Instance, Option<ir::FunctionId>>,
    in_progress: FxHashSet<FunctionId>,
    /// The globals in use whose initializers must run.
    initialized: ir::InternSet<VariableId>,
}

impl EntryState {
    fn new(stage: Stage, workgroup_size: Option<[ConstId; 3]>) -> EntryState {
        EntryState {
            stage,
            workgroup_size,
            modes: Vec::new(),
            functions: FxHashMap::default(),
            in_progress: FxHashSet::default(),
            initialized: ir::InternSet::default(),
        }
    }
}

impl<'t> Context<'t> {
    fn new(
        tree: &'t Tree,
        representations: &'t mut Representations,
        diagnostics: &'t mut Diagnostics,
    ) -> Context<'t> {
        let (globals, tables) = Default::default();
        let entry = EntryState::new(Stage::Compute, None);
        Context { tree, representations, diagnostics, globals, tables, entry, has_precise: false }
    }

    fn value_type(&mut self, module: &mut Module, ty: Ty) -> TypeId {
        Representer { types: &self.tree.types, module, cache: self.representations }.value_type(ty)
    }

    fn entry_point(&mut self, module: &mut Module, entry: &EntryPoint) -> Option<ir::EntryPoint> {
        self.entry = EntryState::new(entry.stage, entry.workgroup_size);
        self.entry.modes.clone_from(&entry.modes);
        let span = self.tree.functions[entry.function].span;
        let main = self.function(module, (entry.function, SmallVec::new()), span)?;
        let function = self.with_initializers(module, main);
        let kept = entry.kept.iter().filter_map(|&id| self.global(module, id)).collect();
        let mut modes = Vec::new();
        for mode in &self.entry.modes {
            if !modes.contains(mode) {
                modes.push(mode.clone());
            }
        }
        let EntryPoint { name, stage, workgroup_size, wave_size, .. } = *entry;
        Some(ir::EntryPoint { name, stage, function, workgroup_size, wave_size, modes, kept })
    }

    /// `called_at` is where to report that the function can't be called.
    fn function(
        &mut self,
        module: &mut Module,
        instance: Instance,
        called_at: Span,
    ) -> Option<ir::FunctionId> {
        if let Some(&known) = self.entry.functions.get(&instance) {
            return known;
        }
        let (id, source) = (instance.0, &self.tree.functions[instance.0]);
        let lowered = match source.body {
            None => {
                let message = format!("`{}` is declared but has no body", source.name);
                let error = self.diagnostics.error(Code::UndefinedFunction, called_at, message);
                error.label(source.span, "declared here");
                None
            }
            Some(_) if !self.entry.in_progress.insert(id) => {
                let message = format!("`{}` calls itself, and shaders can't recurse", source.name);
                self.diagnostics.error(Code::Recursion, called_at, message);
                None
            }
            Some(body) => {
                let mut function =
                    ir::Function::new(Some(source.name), self.value_type(module, source.result));
                function.inlining = source.inlining;
                let mut lowerer = Lowerer::new(module, self, function);
                lowerer.returns_precise = source.result_is_precise;
                lowerer.b.loc = source.span.start;
                lowerer.bind_parameters(id, &instance.1);
                with_stack(|| lowerer.body(body));
                let lowered = lowerer.finish();
                self.entry.in_progress.remove(&id);
                Some(lowered)
            }
        };
        self.entry.functions.insert(instance, lowered);
        lowered
    }
}

/// Lowers one function.
struct Lowerer<'l, 't> {
    b: Builder<'l>,
    cx: &'l mut Context<'t>,
    locals: FxHashMap<VariableId, Operand>,
    /// What the `Once`, `OncePlace` and `Incoming` nodes stand for now.
    bound: FxHashMap<ExprId, Place>,
    /// The index of the `Each` whose element is being found.
    element: Option<(ExprId, Value)>,
    break_target: Option<Value>,
    continue_target: Option<Value>,
    returns_precise: bool,
}

impl<'l, 't> Lowerer<'l, 't> {
    fn new(module: &'l mut Module, cx: &'l mut Context<'t>, function: ir::Function) -> Self {
        Lowerer {
            b: Builder::new(module, function),
            cx,
            locals: FxHashMap::default(),
            bound: FxHashMap::default(),
            element: None,
            break_target: None,
            continue_target: None,
            returns_precise: false,
        }
    }

    fn finish(self) -> ir::FunctionId {
        let (module, function) = self.b.finish_in_module();
        let id = module.functions.push(function);
        if self.cx.tree.is_all_precise {
            let insts = module.functions[id].insts.values_mut();
            insts.for_each(|inst| inst.flags |= ir::Flags::PRECISE);
        }
        id
    }

    fn value_type(&mut self, ty: Ty) -> TypeId {
        self.cx.value_type(self.b.module, ty)
    }

    fn bind_parameters(&mut self, function: FunctionId, passed: &[Passed]) {
        let tree = self.cx.tree;
        let parameters = tree.functions[function].parameters.iter();
        let mut values = SmallVec::<[_; 6]>::new();
        for (parameter, &passed) in
            parameters.filter(|it| takes_argument(tree, it.variable)).zip(passed)
        {
            match passed {
                Passed::Value(ty) => values.push((parameter, self.b.param(ty), parameter.mode)),
                Passed::Descriptors(ty) => {
                    values.push((parameter, self.b.param(ty), Mode::Reference))
                }
                Passed::Each(each) => {
                    _ = self.locals.insert(parameter.variable, Operand::Each(each))
                }
            }
        }
        for &(parameter, value, _) in &values {
            self.b.name(value, tree.variables[parameter.variable].name);
        }
        for (parameter, value, mode) in values {
            if mode == Mode::In {
                self.declare(parameter.variable, Some(value));
            } else {
                let pointer = self.pointer(value);
                self.locals.insert(parameter.variable, Operand::Pointer(pointer));
            }
        }
    }

    fn call(&mut self, function: FunctionId, arguments: &[ExprId], id: ExprId) -> Value {
        let tree = self.cx.tree;
        let parameters = tree.functions[function].parameters.iter().zip(arguments);
        let (mut args, mut instance) = (SmallVec::<[Value; 8]>::new(), (function, SmallVec::new()));
        for (parameter, &argument) in parameters.filter(|(it, _)| takes_argument(tree, it.variable))
        {
            let value = match tree.exprs[argument].kind {
                ExprKind::Address(place) => {
                    let place = with_stack(|| self.place(place));
                    if let Some(each) = place.as_each() {
                        instance.1.push(Passed::Each(each));
                        continue;
                    }
                    self.locate(argument);
                    self.address(&place)
                }
                _ if only_reads_resources(tree, parameter.variable) => {
                    let place = with_stack(|| self.place(argument));
                    self.locate(argument);
                    if let Some(each) = place.as_each() {
                        instance.1.push(Passed::Each(each));
                        continue;
                    } else if place.is_bound() {
                        let address = self.address(&place);
                        instance.1.push(Passed::Descriptors(self.b.type_of(address)));
                        args.push(address);
                        continue;
                    }
                    self.load(&place)
                }
                _ => self.value(argument),
            };
            instance.1.push(Passed::Value(self.b.type_of(value)));
            args.push(value);
        }
        let result = self.locate(id);
        let Some(callee) = self.cx.function(self.b.module, instance, tree.exprs[id].span) else {
            return self.b.undefined(result);
        };
        args.insert(0, callee.into());
        self.b.emit(Op::Call, result, &args)
    }

    /// Reports something that the tree can say and SPIR-V can't, and gives a stand-in value.
    #[cold]
    fn unsupported(&mut self, ty: TypeId, message: &str) -> Value {
        self.cx.diagnostics.error(Code::Unsupported, self.b.loc.into(), message);
        self.b.undefined(ty)
    }
}

/// Whether a parameter is an array of resources that its function leaves as it is.
fn only_reads_resources(tree: &Tree, parameter: VariableId) -> bool {
    let (variable, types) = (&tree.variables[parameter], &tree.types);
    let element = types.array(variable.ty).and_then(|(element, _)| types.opaque(element));
    element.is_some() && !variable.is_written
}

fn takes_argument(tree: &Tree, parameter: VariableId) -> bool {
    !matches!(tree.variables[parameter].storage, Storage::Alias(_))
}
