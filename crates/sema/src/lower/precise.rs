//! Marks every operation that contributes to a `precise` result.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::spirv::StorageClass;
use wavec_ir::{Flags, Function, FunctionId, Module, Op, Value};

/// A value and the function that it belongs to. A global variable belongs to none.
type Node = (Option<FunctionId>, Value);

fn node(function: FunctionId, value: Value) -> Node {
    (value.as_inst().map(|_| function), value)
}

/// Spreads the flag backwards from the instructions that have it. A variable counts as one value,
/// and a function whose call contributes is precise throughout.
pub(super) fn propagate(module: &mut Module) {
    let sources = sources(module);
    let mut pending = Vec::new();
    for (owner, function) in module.functions.iter() {
        let flagged = function.insts.iter().filter(|(_, inst)| inst.flags.contains(Flags::PRECISE));
        pending.extend(flagged.map(|(id, _)| node(owner, id.into())));
    }
    let mut seen = FxHashSet::default();
    while let Some(next @ (owner, value)) = pending.pop() {
        if !seen.insert(next) {
            continue;
        }
        pending.extend(sources.get(&next).into_iter().flatten());
        if let Some(callee) = value.as_function() {
            let function = &mut module.functions[callee];
            function.insts.values_mut().for_each(|inst| inst.flags |= Flags::PRECISE);
            let args = function.insts.values().flat_map(|inst| function.args(inst));
            pending.extend(args.filter(|it| it.as_inst().is_none()).map(|&it| (None, it)));
        } else if let Some((owner, id)) = owner.zip(value.as_inst()) {
            let function = &mut module.functions[owner];
            let inst = function.insts[id];
            if !inst.op.opens_construct() {
                function.insts[id].flags |= Flags::PRECISE;
                let args = &function.args(&inst)[usize::from(inst.op == Op::Store)..];
                pending.extend(args.iter().map(|&it| node(owner, it)));
            }
        }
    }
}

/// For each variable, construct and `Param`, what gives it a value.
fn sources(module: &Module) -> FxHashMap<Node, Vec<Node>> {
    let mut sources = FxHashMap::<Node, Vec<Node>>::default();
    let mut add = |to: Node, from: Node| sources.entry(to).or_default().push(from);
    for (owner, function) in module.functions.iter() {
        let (mut open, mut closed) = (Vec::new(), None);
        for (id, inst) in function.insts.iter() {
            let (args, this) = (function.args(inst), node(owner, id.into()));
            match inst.op {
                Op::Store | Op::Exit => add(node(owner, root(function, args[0])), this),
                Op::Call => {
                    let Some(callee) = args[0].as_function() else { continue };
                    let parameters = module.functions[callee].params_from(0);
                    for (&arg, (parameter, _)) in args[1..].iter().zip(parameters) {
                        add(node(callee, parameter.into()), node(owner, arg));
                        let pointee = module.types.pointee(module.type_of(function, arg));
                        if pointee.is_some_and(|(class, _)| may_be_written(class)) {
                            add(node(owner, root(function, arg)), this);
                        }
                    }
                }
                Op::End => closed = open.pop(),
                Op::Param => closed.into_iter().for_each(|construct| add(this, construct)),
                op if op.opens_construct() => open.push(this),
                _ => {}
            }
        }
    }
    sources
}

fn may_be_written(class: StorageClass) -> bool {
    matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Workgroup)
}

fn root(function: &Function, mut pointer: Value) -> Value {
    while let Some(inst) = pointer.as_inst().map(|id| &function.insts[id])
        && inst.op == Op::AccessChain
    {
        pointer = function.args(inst)[0];
    }
    pointer
}
