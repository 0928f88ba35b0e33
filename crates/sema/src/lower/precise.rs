//! Marks every operation that contributes to a `precise` result, and no others.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::{Flags, Function, FunctionId, InstId, Module, Op, Value};

/// Spreads the flag backwards from the stores and returns that have it. A variable counts as one
/// value, and a function that contributes is precise throughout.
pub(super) fn propagate(module: &mut Module, id: FunctionId) {
    let function = &mut module.functions[id];
    let sources = sources(function);
    let flagged = function.insts.iter().filter(|(_, inst)| inst.flags.contains(Flags::PRECISE));
    let mut pending: Vec<Value> = flagged.map(|(id, _)| id.into()).collect();
    let (mut seen, mut callees) = (FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        callees.extend(value.as_function());
        pending.extend(sources.get(&value).into_iter().flatten().map(|&id| Value::from(id)));
        let Some(id) = value.as_inst() else { continue };
        let inst = function.insts[id];
        if !inst.op.opens_construct() {
            function.insts[id].flags |= Flags::PRECISE;
            pending.extend(&function.args(&inst)[usize::from(inst.op == Op::Store)..]);
        }
    }
    while let Some(callee) = callees.pop() {
        let function = &mut module.functions[callee];
        function.insts.values_mut().for_each(|inst| inst.flags |= Flags::PRECISE);
        let called =
            function.insts.values().filter_map(|inst| function.args(inst).first()?.as_function());
        callees.extend(called.filter(|&callee| seen.insert(callee.into())));
    }
}

/// For each variable and `Param`, the instructions that give it a value.
fn sources(function: &Function) -> FxHashMap<Value, Vec<InstId>> {
    let root = |mut pointer: Value| {
        while let Some(inst) = pointer.as_inst().map(|id| &function.insts[id])
            && inst.op == Op::AccessChain
        {
            pointer = function.args(inst)[0];
        }
        pointer
    };
    let mut sources = FxHashMap::<Value, Vec<InstId>>::default();
    let (mut open, mut closed) = (Vec::new(), None);
    for (id, inst) in function.insts.iter() {
        let args = function.args(inst);
        match inst.op {
            Op::Store | Op::Exit => sources.entry(root(args[0])).or_default().push(id),
            Op::Call => {
                let is_variable = |it: &Value| {
                    it.as_inst().is_some_and(|it| function.insts[it].op == Op::Variable)
                };
                args.iter()
                    .filter(|it| is_variable(it))
                    .for_each(|&it| sources.entry(it).or_default().push(id));
            }
            Op::End => closed = open.pop(),
            Op::Param => sources.entry(id.into()).or_default().extend(closed),
            op if op.opens_construct() => open.push(id),
            _ => {}
        }
    }
    sources
}
