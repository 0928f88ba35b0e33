//! Makes a module legal for Vulkan, and optimises it. `docs/passes.md` gives the order and limits.

mod body;
mod calls;
mod casts;
mod exits;
mod facts;
mod flow;
mod inline;
mod inputs;
mod limits;
mod offsets;
mod resources;
mod rewrite;
mod statics;
mod sweep;

use wavec_ir::{Flags, Function, FunctionId, Module, TypeId};
use wavec_source::{Code, Diagnostics, Id};

use calls::Calls;
use facts::Facts;
use limits::{Budget, MAX_ROUNDS, TooLarge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The least that makes the module legal.
    None,
    Full,
}

/// Rewrites what the entry points reach. The module can be emitted unless an error is reported.
pub fn run(module: &mut Module, level: Level, diagnostics: &mut Diagnostics) {
    if inputs::need_tracing(module) {
        run_at(module, Level::Full, diagnostics);
        if diagnostics.has_errors() {
            return;
        }
        inputs::trace(module, diagnostics);
    }
    run_at(module, level, diagnostics);
}

fn run_at(module: &mut Module, level: Level, diagnostics: &mut Diagnostics) {
    let facts = Facts::new(module);
    let calls = Calls::new(module, &facts, level);
    let budget = Budget::new(module.entry_points.len());
    if let Err(limit) = (Pipeline { module, facts, budget }).run(&calls, level, diagnostics) {
        limit.report(diagnostics);
    }
}

struct Pipeline<'m> {
    module: &'m mut Module,
    facts: Facts,
    budget: Budget,
}

impl Pipeline<'_> {
    fn run(
        &mut self,
        calls: &Calls,
        level: Level,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), TooLarge> {
        if level == Level::Full {
            for &id in calls.order.iter().filter(|&&id| calls.is_copied_often(id)) {
                self.inline(calls, id)?;
                self.optimize(id, 1)?;
            }
        }
        let kept = self.inline_from_entry_points(calls)?;
        statics::localize(self.module, &self.facts, level, &kept);
        for id in kept {
            if level == Level::Full
                || self.needs_legalizing(id)
                || offsets::first_illegal(&self.module.functions[id]).is_some()
            {
                self.optimize(id, MAX_ROUNDS)?;
                self.resolve_resources(id)?;
            }
            let function = &self.module.functions[id];
            if !self.module.variable_offsets
                && let Some(loc) = offsets::first_illegal(function)
            {
                let message = "only a gather takes an offset that isn't a constant";
                diagnostics.error(Code::NotConstant, loc.into(), message);
            }
            if let Some(loc) = resources::unresolved(self.module, &self.facts, function) {
                let message = "can't tell at compile time which resource this uses";
                diagnostics
                    .error(Code::UnresolvedResource, loc.into(), message)
                    .help("use one resource on every path, or index one array of resources");
            } else if let Some(routes) = exits::Routes::find(function) {
                rebuild(self.module, id, |module, old| exits::lower(module, old, &routes));
            }
        }
        Ok(())
    }

    /// Gives the functions that are left.
    fn inline_from_entry_points(&mut self, calls: &Calls) -> Result<Vec<FunctionId>, TooLarge> {
        let mut kept = Vec::new();
        let mut is_kept = vec![false; self.module.functions.len()];
        let mut wanted: Vec<_> =
            self.module.entry_points.iter().rev().map(|it| it.function).collect();
        while let Some(id) = wanted.pop() {
            if !std::mem::replace(&mut is_kept[id.index()], true) {
                self.inline(calls, id)?;
                wanted.extend(calls::callees(&self.module.functions[id]));
                kept.push(id);
            }
        }
        Ok(kept)
    }

    fn inline(&mut self, calls: &Calls, id: FunctionId) -> Result<(), TooLarge> {
        if let Some(new) = inline::inline(self.module, &self.facts, calls, &mut self.budget, id)? {
            replace(self.module, id, new);
        }
        Ok(())
    }

    fn optimize(&mut self, id: FunctionId, rounds: usize) -> Result<(), TooLarge> {
        for round in 0..rounds {
            let old = take(self.module, id);
            let rewritten = rewrite::rewrite(self.module, &mut self.facts, &mut self.budget, &old);
            self.module.functions[id] = old;
            let rewritten = rewritten?;
            let swept = sweep::sweep(self.module, &self.facts, &rewritten.function);
            replace(self.module, id, swept.function);
            // The second round is the first to see values where there were variables.
            let sees_more = round == 0 && swept.has_structure;
            if !(rewritten.opened_work || swept.opened_work || sees_more) {
                break;
            }
        }
        Ok(())
    }

    fn needs_legalizing(&self, id: FunctionId) -> bool {
        resources::needs_legalizing(self.module, &self.facts, &self.module.functions[id])
    }

    fn resolve_resources(&mut self, id: FunctionId) -> Result<(), TooLarge> {
        if !self.needs_legalizing(id) {
            return Ok(());
        }
        let loops = resources::indexing_loops(self.module, &self.facts, &self.module.functions[id]);
        if !loops.is_empty() {
            for opener in loops {
                self.module.functions[id].insts[opener].flags |= Flags::FLATTEN;
            }
            self.optimize(id, MAX_ROUNDS)?;
        }
        let (module, facts) = (&mut *self.module, &self.facts);
        if let Some(origins) = resources::Origins::find(module, facts, &module.functions[id]) {
            rebuild(module, id, |module, old| {
                resources::choose_indices(module, facts, old, &origins)
            });
            self.optimize(id, MAX_ROUNDS)?;
        }
        let (module, facts) = (&mut *self.module, &self.facts);
        if casts::any(module, facts, &module.functions[id]) {
            rebuild(module, id, |module, old| casts::bypass(module, facts, old));
            self.optimize(id, 1)?;
        }
        Ok(())
    }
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
