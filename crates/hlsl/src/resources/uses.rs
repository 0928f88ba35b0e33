//! Finds the variables that the entry points reach. Counters and heaps only take bindings if they
//! are used, and counters take them in the order of their first uses.

use wavec_ir::InternSet;
use wavec_sema::tree::{Body, ExprId, ExprKind, FunctionId, StmtKind, Storage, Tree, VariableId};
use wavec_source::{Id, with_stack};

#[derive(Default)]
pub(super) struct Uses {
    pub(super) all: InternSet<VariableId>,
    /// Without the buffers of which only the elements are used.
    pub(super) whole: InternSet<VariableId>,
}

/// Visits a function to its end before the functions that it calls, as DXC does.
pub(super) fn find(tree: &Tree) -> Uses {
    let functions = tree.entry_points.iter().map(|entry| entry.function).collect();
    let mut walk =
        Walk { tree, uses: Uses::default(), functions, seen: vec![false; tree.exprs.len()] };
    for variable in tree.variables.values() {
        if let Storage::Global(global) = &variable.storage {
            walk.exprs(global.initializer.as_slice());
        }
    }
    let mut next = 0;
    while let Some(&function) = walk.functions.get_index(next) {
        tree.functions[function].body.into_iter().for_each(|body| walk.body(body));
        next += 1;
    }
    walk.uses
}

struct Walk<'t> {
    tree: &'t Tree,
    uses: Uses,
    functions: InternSet<FunctionId>,
    seen: Vec<bool>,
}

impl Walk<'_> {
    fn body(&mut self, body: Body) {
        for &id in &self.tree[body] {
            with_stack(|| self.statement(self.tree.stmts[id].kind));
        }
    }

    fn statement(&mut self, kind: StmtKind) {
        match kind {
            StmtKind::Expr(expr) => self.exprs(&[expr]),
            StmtKind::Declare(_, value) | StmtKind::Return(value) => self.exprs(value.as_slice()),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.exprs(&[condition]);
                self.body(then);
                self.body(otherwise);
            }
            StmtKind::Loop { condition, body, step, .. } => {
                self.exprs(condition.as_slice());
                self.body(body);
                self.exprs(step.as_slice());
            }
            StmtKind::Switch { selector, cases, .. } => {
                self.exprs(&[selector]);
                self.body(cases);
            }
            StmtKind::Case { body, .. } => self.body(body),
            StmtKind::Break | StmtKind::Continue => {}
        }
    }

    fn exprs(&mut self, ids: &[ExprId]) {
        ids.iter().for_each(|&id| self.expr(id, true));
    }

    fn expr(&mut self, id: ExprId, is_whole: bool) {
        use ExprKind::*;
        let tree = self.tree;
        if std::mem::replace(&mut self.seen[id.index()], true) {
            return;
        }
        with_stack(|| match tree.exprs[id].kind {
            Error | Constant(_) | Temporary | Incoming => {}
            Variable(variable) => {
                self.uses.all.insert(variable);
                self.uses.whole.extend(is_whole.then_some(variable));
            }
            Field(base, index) => {
                let is_primary = index == 0 && tree.types.opaque(tree.exprs[base].ty).is_some();
                self.expr(base, is_whole && !is_primary);
            }
            Index(base, index) => {
                self.expr(base, is_whole);
                self.expr(index, true);
            }
            Swizzle(inner, _)
            | Deref(inner)
            | Address(inner)
            | Convert(inner)
            | Splat(inner)
            | Once(inner)
            | OncePlace(inner) => self.expr(inner, true),
            Gather(parts)
            | Zip(parts)
            | Op(_, parts)
            | Intrinsic(_, parts)
            | Construct(parts)
            | Sequence(parts) => self.exprs(&tree[parts]),
            Call(function, arguments) => {
                self.functions.insert(function);
                self.exprs(&tree[arguments]);
            }
            Accessor { read, write, .. } => self.exprs(&[read, write]),
            Each { index, element, .. } => self.exprs(&[index, element]),
            Assign(target, value) => self.exprs(&[value, target]),
            Conditional(condition, yes, no) => self.exprs(&[condition, yes, no]),
        });
    }
}
