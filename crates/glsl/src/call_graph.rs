//! Which functions call which, and which variables they name.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_sema::tree::{Body, Expr, ExprId, ExprKind, FunctionId, StmtId, StmtKind, VariableId};
use wavec_source::{Code, Id, Span, with_stack};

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

    /// For each expression, whether it is in a branch that a constant `if` never takes.
    pub(crate) fn dead_branches(&mut self) -> Vec<bool> {
        let mut is_dead = vec![false; self.sema.tree.exprs.len()];
        for id in self.sema.tree.stmts.ids().rev() {
            if let StmtKind::If { condition, then, otherwise, .. } = self.sema.tree.stmts[id].kind
                && !is_dead[condition.index()]
                && let Some(value) = self.sema.evaluate_integer(condition)
            {
                let start = condition.index() + 1;
                let middle = self.end_of(then).max(start);
                let end = self.end_of(otherwise).max(middle);
                is_dead[if value == 0 { start..middle } else { middle..end }].fill(true);
            }
        }
        is_dead
    }

    /// One past the last of a body's expressions, which are numbered in the order of the source.
    fn end_of(&self, body: Body) -> usize {
        let tree = &self.sema.tree;
        let end = |&id: &StmtId| {
            let (exprs, bodies) = match tree.stmts[id].kind {
                StmtKind::Expr(expr) => ([Some(expr), None], [Body::EMPTY; 2]),
                StmtKind::Declare(_, value) | StmtKind::Return(value) => {
                    ([value, None], [Body::EMPTY; 2])
                }
                StmtKind::If { condition, then, otherwise, .. } => {
                    ([Some(condition), None], [then, otherwise])
                }
                StmtKind::Loop { condition, step, body, .. } => {
                    ([condition, step], [body, Body::EMPTY])
                }
                StmtKind::Switch { selector, cases, .. } => {
                    ([Some(selector), None], [cases, Body::EMPTY])
                }
                StmtKind::Case { body, .. } => ([None; 2], [body, Body::EMPTY]),
                StmtKind::Break | StmtKind::Continue => return 0,
            };
            let own = exprs.into_iter().flatten().map(|expr| expr.index() + 1);
            own.chain(bodies.map(|body| with_stack(|| self.end_of(body)))).max().unwrap_or(0)
        };
        tree[body].iter().map(end).max().unwrap_or(0)
    }

    /// The variables that `main`, what it calls, or an initializer names, outside the expressions
    /// that `is_dead` marks.
    pub(crate) fn used_variables(
        &self,
        main: FunctionId,
        is_dead: &[bool],
    ) -> FxHashSet<VariableId> {
        let (mut used, mut bodies) = (FxHashSet::default(), self.bodies());
        let initializers = self.call_graph.code.iter().filter(|(id, _)| id.is_none());
        let mut pending: Vec<_> = initializers.map(|(_, range)| range).collect();
        pending.extend(bodies.remove(&main));
        while let Some(range) = pending.pop() {
            for (index, expr) in range.clone().zip(self.exprs_in(range)) {
                match expr.kind {
                    _ if is_dead.get(index) == Some(&true) => {}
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
