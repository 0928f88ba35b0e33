//! The call graph, and which calls SPIR-V can't express.

use wavec_ir::spirv::StorageClass;
use wavec_ir::{Flags, Function, FunctionId, Inlining, Module, Op, Type, TypeId, Value};
use wavec_source::Id;

use crate::body::Body;
use crate::facts::{Facts, is_aggregate};
use crate::resources::needs_legalizing;
use crate::{Level, offsets};

pub(crate) struct Calls {
    /// The functions that the entry points reach, callees before their callers.
    pub(crate) order: Vec<FunctionId>,
    sites: Vec<u32>,
    always_inlined: Vec<bool>,
}

/// The functions that one names, once for each mention.
pub(crate) fn callees(function: &Function) -> impl Iterator<Item = FunctionId> {
    let naming = function.insts.values().filter(|it| matches!(it.op, Op::Call | Op::Native { .. }));
    naming.flat_map(|inst| function.args(inst)).filter_map(|arg| arg.as_function())
}

impl Calls {
    pub(crate) fn new(module: &Module, facts: &Facts, level: Level) -> Calls {
        let count = module.functions.len();
        let mut calls =
            Calls { order: Vec::new(), sites: vec![0; count], always_inlined: vec![false; count] };
        let is_static_resource = |ty: TypeId| {
            matches!(module.types[ty], Type::Pointer(StorageClass::Private, _))
                && facts.points_to_resource(module, ty)
        };
        let any_static_resource = module.globals.values().any(|it| is_static_resource(it.ty));
        // A static that holds a resource must become a local of the entry function, and an
        // offset may be a constant of any caller.
        let mut needs_entry = vec![false; count];
        let mut seen = vec![false; count];
        let mut stack = Vec::new();
        for entry in &module.entry_points {
            if !std::mem::replace(&mut seen[entry.function.index()], true) {
                stack.push((entry.function, callees(&module.functions[entry.function])));
            }
            while let Some((id, rest)) = stack.last_mut() {
                let id = *id;
                if let Some(callee) = rest.next() {
                    calls.sites[callee.index()] += 1;
                    if !std::mem::replace(&mut seen[callee.index()], true) {
                        stack.push((callee, callees(&module.functions[callee])));
                    }
                    continue;
                }
                stack.pop();
                let function = &module.functions[id];
                let mut args = function.insts.values().flat_map(|inst| function.args(inst));
                needs_entry[id.index()] = offsets::first_illegal(function).is_some()
                    || callees(function).any(|callee| needs_entry[callee.index()])
                    || any_static_resource
                        && args.any(|arg| {
                            arg.as_global()
                                .is_some_and(|it| is_static_resource(module.globals[it].ty))
                        });
                calls.always_inlined[id.index()] = needs_entry[id.index()]
                    || (function.inlining == Inlining::Allowed
                        && (level == Level::Full
                            || moves_resource_arguments(module, facts, function)))
                    || !has_legal_signature(module, facts, function);
                calls.order.push(id);
            }
        }
        calls
    }

    /// Whether the function is copied to several places, so that shrinking it first saves work.
    pub(crate) fn is_copied_often(&self, id: FunctionId) -> bool {
        self.always_inlined[id.index()] && self.sites[id.index()] > 1
    }

    /// Whether a `Call` in `caller` with these arguments is replaced by the callee's body.
    pub(crate) fn inlines(
        &self,
        module: &Module,
        facts: &Facts,
        caller: &Function,
        args: &[Value],
    ) -> Option<FunctionId> {
        let callee = args[0].as_function()?;
        let is_legal = |&arg: &Value| {
            !facts.holds_resource(module, module.type_of(caller, arg))
                || is_declared(module, caller, arg)
        };
        (self.always_inlined[callee.index()] || !args[1..].iter().all(is_legal)).then_some(callee)
    }
}

/// Whether it may choose between resources that only its caller knows.
fn moves_resource_arguments(module: &Module, facts: &Facts, function: &Function) -> bool {
    let is_descriptor = |ty: TypeId| match module.types[ty] {
        Type::Pointer(class, _) => class == StorageClass::UniformConstant,
        _ => facts.holds_resource(module, ty),
    };
    function.params_from(0).any(|(_, param)| is_descriptor(param.ty))
        && needs_legalizing(module, facts, function)
}

fn has_legal_signature(module: &Module, facts: &Facts, function: &Function) -> bool {
    use StorageClass::*;
    let is_legal = |ty: TypeId| match module.types[ty] {
        // The mark of a non-uniform index only counts on the way from a variable.
        Type::Pointer(UniformConstant, pointee) => !is_aggregate(module, pointee),
        Type::Pointer(PhysicalStorageBuffer | Workgroup, _) => true,
        Type::Pointer(Function | Private, pointee) => !facts.holds_resource(module, pointee),
        Type::Pointer(..) => false,
        _ => !(is_aggregate(module, ty) && facts.holds_resource(module, ty)),
    };
    !facts.holds_resource(module, function.result)
        && function.params_from(0).all(|(_, param)| is_legal(param.ty))
}

/// Whether a pointer or resource is a whole variable or parameter, or one fixed descriptor.
/// A dynamic index may be non-uniform, and that mark would not pass through a call.
fn is_declared(module: &Module, function: &Function, mut value: Value) -> bool {
    let is_descriptor = |pointer: Value| {
        let ty = module.type_of(function, pointer);
        matches!(module.types[ty], Type::Pointer(StorageClass::UniformConstant, _))
    };
    while let Some((inst, args)) = function.definition(value) {
        match (inst.op, args) {
            _ if inst.flags.contains(Flags::NON_UNIFORM) => return false,
            (Op::Variable, _) => return true,
            (Op::Param, _) => return function.params_from(0).any(|(id, _)| value == id.into()),
            (Op::Load, &[pointer, ..]) if is_descriptor(pointer) => value = pointer,
            (Op::AccessChain, &[base, index])
                if is_descriptor(base) && index.as_constant().is_some() =>
            {
                value = base
            }
            _ => return false,
        }
    }
    // A pointer into a heap has no type that a parameter could have.
    value.as_global().is_some_and(|global| module.globals[global].heap().is_none())
}
