//! The calls that every invocation must make: they stand directly in `main`, before any `return`.

use wavec_sema::tree::{Body, ExprId, FunctionId, StmtKind, Tree};
use wavec_source::{Code, with_stack};

use crate::Checker;

/// Checks where the calls in `Checker::unconditional_calls` stand.
pub(crate) fn check_placement(checker: &mut Checker<'_>, main: FunctionId) {
    if checker.unconditional_calls.is_empty() {
        return;
    }
    let tree = &checker.sema.tree;
    let kinds = tree[tree.functions[main].body.unwrap_or(Body::EMPTY)].iter();
    let reached = kinds.map(|&id| tree.stmts[id].kind).take_while(|&it| !may_return(tree, it));
    let placed: rustc_hash::FxHashSet<ExprId> = reached
        .filter_map(|it| if let StmtKind::Expr(call) = it { Some(call) } else { None })
        .collect();
    for (call, name) in std::mem::take(&mut checker.unconditional_calls) {
        if !placed.contains(&call) {
            let message =
                format!("`{name}` must be in `main`, outside control flow and before any `return`");
            checker.sema.report(Code::InvalidStatement, checker.sema.span(call), message);
        }
    }
}

fn may_return(tree: &Tree, statement: StmtKind) -> bool {
    let within = |body: Body| {
        tree[body].iter().any(|&id| with_stack(|| may_return(tree, tree.stmts[id].kind)))
    };
    match statement {
        StmtKind::Return(_) => true,
        StmtKind::If { then, otherwise, .. } => within(then) || within(otherwise),
        StmtKind::Loop { body, .. }
        | StmtKind::Switch { cases: body, .. }
        | StmtKind::Case { body, .. } => within(body),
        StmtKind::Expr(_) | StmtKind::Declare(..) | StmtKind::Break | StmtKind::Continue => false,
    }
}
