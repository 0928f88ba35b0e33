//! Which functions call which, and which variables they name.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_sema::tree::{Expr, ExprId, ExprKind, FunctionId, VariableId};
use wavec_source::{Code, Id, Span};

use crate::Checker;

/// Few shaders need the graph, so checking only notes where each function's expressions lie.
#[derive(Default)]
pub(crate) struct CallGraph {
    /// `None` stands for the initializers of global variables.
    code: Vec<(Option<FunctionId>, Range<usize>)>,
    /// Without a call of a function that has no body yet, there is no cycle.
    pub(crate) calls_ahead: bool,
}

impl Checker<'_> {
    /// Notes that the expressions from `first` on belong to a function or to an initializer.
    pub(crate) fn note_code(&mut self, function: Option<FunctionId>, first: usize) {
        self.call_graph.code.push((function, first..self.sema.tree.exprs.len()));
    }

    fn exprs_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Expr> + use<'_> {
        range.clone().map(|index| &self.sema.tree.exprs[ExprId::from_index(index)])
    }

    fn bodies(&self) -> FxHashMap<FunctionId, &Range<usize>> {
        self.call_graph.code.iter().filter_map(|(id, range)| Some(((*id)?, range))).collect()
    }

    /// The variables that `main`, what it calls, or an initializer names.
    pub(crate) fn used_variables(&self, main: FunctionId) -> FxHashSet<VariableId> {
        let (mut used, mut bodies) = (FxHashSet::default(), self.bodies());
        let initializers = self.call_graph.code.iter().filter(|(id, _)| id.is_none());
        let mut pending: Vec<_> = initializers.map(|(_, range)| range).collect();
        pending.extend(bodies.remove(&main));
        while let Some(range) = pending.pop() {
            for expr in self.exprs_in(range) {
                match expr.kind {
                    ExprKind::Variable(id) => used.extend([self.whole_variable(id)]),
                    ExprKind::Call(callee, _) => pending.extend(bodies.remove(&callee)),
                    _ => {}
                }
            }
        }
        used
    }

    /// GLSL forbids recursion even where `main` never reaches it.
    pub(crate) fn refuse_recursion(&mut self) {
        if let Some((id, span)) = self.call_graph.calls_ahead.then(|| self.find_cycle()).flatten() {
            let name = self.sema.tree.functions[id].name;
            let message = format!("`{name}` calls itself, and shaders can't recurse");
            self.report(Code::Recursion, span, message);
        }
    }

    /// A call that closes a cycle.
    fn find_cycle(&self) -> Option<(FunctionId, Span)> {
        let (mut unvisited, mut open) = (self.bodies(), FxHashSet::default());
        let mut path = Vec::new();
        for root in self.sema.tree.functions.ids() {
            let mut next = Some(root);
            loop {
                if let Some((id, range)) = next.and_then(|id| unvisited.remove_entry(&id)) {
                    open.insert(id);
                    path.push((id, self.exprs_in(range)));
                }
                let Some((caller, exprs)) = path.last_mut() else { break };
                let call = exprs.find_map(|expr| match expr.kind {
                    ExprKind::Call(callee, _) => Some((callee, expr.span)),
                    _ => None,
                });
                next = call.map(|(callee, _)| callee);
                match next {
                    Some(callee) if open.contains(&callee) => return call,
                    Some(_) => {}
                    None => {
                        open.remove(caller);
                        path.pop();
                    }
                }
            }
        }
        None
    }
}
