//! Makes a module legal for Vulkan, and optimises it. `docs/passes.md` gives the order and limits.

mod body;
mod calls;
mod exits;
mod facts;
mod flow;
mod inline;
mod resources;
mod rewrite;
mod statics;
mod sweep;

use wavec_ir::{Function, FunctionId, Module, TypeId};
use wavec_source::{Code, Diagnostics, Id, Loc};

use calls::Calls;
use facts::Facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The least that makes the module legal.
    None,
    Full,
}

/// The most instructions that inlining, or one round of unrolling, may add to a function.
const MAX_GROWTH: usize = 2_000_000;
/// A round only follows another that opened up more work, so real shaders take two or three.
const MAX_ROUNDS: usize = 12;

#[derive(Clone, Copy)]
enum TooLarge {
    Inlining(Loc),
    Unrolling(Loc),
    /// More values meet at one marker than a jump can carry.
    Merge(Loc),
}

/// Rewrites what the entry points reach. The module can be emitted unless an error is reported.
pub fn run(module: &mut Module, level: Level, diagnostics: &mut Diagnostics) {
    let Err(limit) = run_within_limits(module, level, diagnostics) else { return };
    let (loc, message) = match limit {
        TooLarge::Inlining(loc) => (loc, format!("inlining adds over {MAX_GROWTH} instructions")),
        TooLarge::Unrolling(loc) => (loc, format!("unrolling adds over {MAX_GROWTH} instructions")),
        TooLarge::Merge(loc) => (loc, "this statement changes too many variables".to_owned()),
    };
    diagnostics.error(Code::LimitExceeded, loc.into(), message);
}

fn run_within_limits(
    module: &mut Module,
    level: Level,
    diagnostics: &mut Diagnostics,
) -> Result<(), TooLarge> {
    let facts = &mut Facts::new(module);
    let calls = Calls::new(module, facts, level);
    if level == Level::Full {
        for &id in calls.order.iter().filter(|&&id| calls.is_copied_often(id)) {
            inline(module, facts, &calls, id)?;
            optimize(module, facts, id, 1)?;
        }
    }

    let mut kept = Vec::new();
    let mut is_kept = vec![false; module.functions.len()];
    let mut wanted: Vec<FunctionId> = module.entry_points.iter().map(|it| it.function).collect();
    while let Some(id) = wanted.pop() {
        if !std::mem::replace(&mut is_kept[id.index()], true) {
            inline(module, facts, &calls, id)?;
            wanted.extend(calls::callees(&module.functions[id]));
            kept.push(id);
        }
    }
    statics::localize(module, facts, level, &kept);

    for id in kept {
        if level == Level::Full || resources::needs_legalizing(module, facts, &module.functions[id])
        {
            optimize(module, facts, id, MAX_ROUNDS)?;
            resolve_resources(module, facts, id)?;
            if let Some(loc) = resources::unresolved(module, facts, &module.functions[id]) {
                let message = "can't tell at compile time which resource this uses";
                diagnostics
                    .error(Code::UnresolvedResource, loc.into(), message)
                    .help("use one resource on every path, or index one array of resources");
                continue;
            }
        }
        if let Some(routes) = exits::Routes::find(&module.functions[id]) {
            rebuild(module, id, |module, function| exits::lower(module, function, &routes));
        }
    }
    Ok(())
}

fn inline(
    module: &mut Module,
    facts: &Facts,
    calls: &Calls,
    id: FunctionId,
) -> Result<(), TooLarge> {
    if let Some(function) = inline::inline(module, facts, calls, id)? {
        replace(module, id, function);
    }
    Ok(())
}

fn optimize(
    module: &mut Module,
    facts: &mut Facts,
    id: FunctionId,
    rounds: usize,
) -> Result<(), TooLarge> {
    for round in 0..rounds {
        let function = take(module, id);
        let rewritten = rewrite::rewrite(module, facts, &function);
        module.functions[id] = function;
        let rewritten = rewritten?;
        let swept = sweep::sweep(module, facts, &rewritten.function);
        replace(module, id, swept.function);
        // The first round is the first to see values where there were variables.
        if !(rewritten.opened_work || swept.opened_work || (round == 0 && swept.has_structure)) {
            break;
        }
    }
    Ok(())
}

fn resolve_resources(
    module: &mut Module,
    facts: &mut Facts,
    id: FunctionId,
) -> Result<(), TooLarge> {
    if !resources::needs_legalizing(module, facts, &module.functions[id]) {
        return Ok(());
    }
    let mut function = take(module, id);
    let unrolls = resources::unroll_indexing_loops(module, facts, &mut function);
    module.functions[id] = function;
    if unrolls {
        optimize(module, facts, id, MAX_ROUNDS)?;
    }
    if let Some(origins) = resources::Origins::find(module, facts, &module.functions[id]) {
        rebuild(module, id, |module, function| {
            resources::choose_indices(module, facts, function, &origins)
        });
        optimize(module, facts, id, MAX_ROUNDS)?;
    }
    Ok(())
}

/// Takes a function out, so that a pass can read it while it adds types and constants.
fn take(module: &mut Module, id: FunctionId) -> Function {
    std::mem::replace(&mut module.functions[id], Function::new(None, TypeId::VOID))
}

fn rebuild(
    module: &mut Module,
    id: FunctionId,
    pass: impl FnOnce(&mut Module, &Function) -> Function,
) {
    let old = take(module, id);
    let new = pass(module, &old);
    replace(module, id, new);
}

fn replace(module: &mut Module, id: FunctionId, function: Function) {
    module.functions[id] = function;
    if cfg!(debug_assertions)
        && let Err(fault) = wavec_ir::verify_function(module, id)
    {
        panic!("a pass wrote {fault}");
    }
}
