//! Turns `Private` globals that only entry functions use into locals of those functions.

use wavec_ir::spirv::StorageClass;
use wavec_ir::{Builder, Function, FunctionId, Global, GlobalId, Module, Op, Type, Value};
use wavec_source::Id;

use crate::Level;
use crate::body::{Body, NO_VALUE, copy, finish, map_args};
use crate::calls::callees;
use crate::facts::Facts;

/// `kept` lists the functions that are left after inlining.
pub(crate) fn localize(module: &mut Module, facts: &Facts, level: Level, kept: &[FunctionId]) {
    let is_wanted = |(id, global): (GlobalId, &Global)| {
        matches!(module.types[global.ty], Type::Pointer(StorageClass::Private, _))
            && facts.table_contents(module, id).is_none()
            && (level == Level::Full || facts.points_to_resource(module, global.ty))
    };
    let mut movable: Vec<bool> = module.globals.iter().map(is_wanted).collect();
    if !movable.contains(&true) {
        return;
    }
    let mut is_called = vec![false; module.functions.len()];
    for callee in kept.iter().flat_map(|&id| callees(&module.functions[id])) {
        is_called[callee.index()] = true;
    }
    let mut uses = Vec::new();
    for &id in kept {
        let function = &module.functions[id];
        let mut used = Vec::new();
        for inst in function.insts.values() {
            for (index, &arg) in function.args(inst).iter().enumerate() {
                let Some(global) = function.root(arg).as_global() else { continue };
                // Elsewhere the pointer's class is part of a type that would not follow it.
                let only_accessed = index == 0
                    && (matches!(inst.op, Op::Load | Op::Store | Op::AccessChain)
                        || inst.op.direct_opcode().is_some());
                movable[global.index()] &= only_accessed && !is_called[id.index()];
                used.extend(movable[global.index()].then_some(global));
            }
        }
        uses.push((id, used));
    }
    for (id, mut used) in uses {
        used.retain(|global| movable[global.index()]);
        used.sort_unstable();
        used.dedup();
        if !used.is_empty() {
            crate::rebuild(module, id, |module, function| with_locals(module, function, &used));
        }
    }
}

fn with_locals(module: &mut Module, function: &Function, globals: &[GlobalId]) -> Function {
    let mut locals: Vec<Option<Value>> = vec![None; module.globals.len()];
    let mut builder = Builder::new(module, function.emptied());
    for &id in globals {
        let Global { name, initializer, loc, .. } = builder.module.globals[id];
        builder.loc = loc;
        let local = builder.variable(builder.pointee(id.into()).1);
        if let Some(name) = name {
            builder.name(local, name);
        }
        if let Some(initializer) = initializer {
            builder.store(local, initializer.into());
        }
        locals[id.index()] = Some(local);
    }
    let mut map = vec![NO_VALUE; function.insts.len()];
    let mut args = Vec::new();
    for (id, &inst) in function.insts.iter() {
        let mut inst = inst;
        map_args(&map, function.args(&inst), &mut args);
        if let Some(first) = args.first_mut() {
            *first = first.as_global().and_then(|it| locals[it.index()]).unwrap_or(*first);
        }
        if inst.op == Op::AccessChain
            && let Some((StorageClass::Private, pointee)) = builder.module.types.pointee(inst.ty)
        {
            let (class, _) = builder.pointee(args[0]);
            inst.ty = builder.module.types.pointer(class, pointee);
        }
        map[id.index()] = copy(&mut builder, &inst, &args);
    }
    finish(builder, function, &map)
}
