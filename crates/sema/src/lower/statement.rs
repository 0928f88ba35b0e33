//! Lowers statements to the IR's constructs, which have the same shape.

use smallvec::SmallVec;
use wavec_ir::{Flags, Op, Value};
use wavec_source::with_stack;

use super::Lowerer;
use super::place::Operand;
use crate::TyKind;
use crate::tree::{Body, ExprId, StmtId, StmtKind, Traits, VariableId};

impl Lowerer<'_, '_> {
    pub(super) fn body(&mut self, body: Body) {
        for &stmt in &self.cx.tree[body] {
            if !self.b.is_reachable() {
                break;
            }
            with_stack(|| self.statement(stmt));
        }
    }

    fn statement(&mut self, id: StmtId) {
        let stmt = self.cx.tree.stmts[id];
        (self.b.loc, self.b.flags) = (stmt.span.start, Flags::empty());
        match stmt.kind {
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Declare(variable, initializer) => {
                let value = initializer.map(|value| self.value(value));
                self.declare(variable, value);
            }
            StmtKind::If { condition, then, otherwise, hints } => {
                let condition = self.value(condition);
                self.b.flags = Flags::empty();
                self.b.open(Op::If, &[condition], hints);
                self.body(then);
                self.b.next_region(Op::Else, &[]);
                self.body(otherwise);
                self.b.close();
            }
            StmtKind::Loop { condition, test_first, body, step, hints } => {
                let (before, after) =
                    if test_first { (condition, None) } else { (None, condition) };
                self.loop_statement(before, body, step, after, hints);
            }
            StmtKind::Switch { selector, cases, hints } => self.switch(selector, cases, hints),
            StmtKind::Case { selectors, is_default, body } => {
                let selectors = &self.cx.tree[selectors];
                let mut args =
                    SmallVec::<[Value; 4]>::from_elem(Value::literal(selectors.len() as u32), 1);
                args.extend(selectors.iter().map(|&selector| self.value(selector)));
                self.b.next_region(if is_default { Op::Default } else { Op::Case }, &args);
                self.body(body);
            }
            StmtKind::Break => self.jump(Op::Exit, self.break_target),
            StmtKind::Continue => self.jump(Op::Continue, self.continue_target),
            StmtKind::Return(None) => self.b.effect(Op::Return, &[]),
            StmtKind::Return(Some(value)) => {
                let value = self.value(value);
                let value = self.adapt(value, self.b.function.result);
                self.b.flags = Flags::empty();
                self.b.flags.set(Flags::PRECISE, self.returns_precise);
                self.cx.has_precise |= self.returns_precise;
                self.b.effect(Op::Return, &[value]);
            }
        }
    }

    /// A variable that keeps its first value is just a name for it. An array stays in memory,
    /// where it can be indexed, unless it is a constant.
    pub(super) fn declare(&mut self, id: VariableId, initializer: Option<Value>) {
        let (types, variable) = (&self.cx.tree.types, &self.cx.tree.variables[id]);
        let holds_array =
            || types.contains(variable.ty, |kind| matches!(kind, TyKind::Array { .. }));
        if let Some(value) = initializer
            && !variable.is_written
            && !variable.traits.contains(Traits::PRECISE)
            && (variable.ty.numeric().is_some() || value.as_constant().is_some() || !holds_array())
        {
            self.locals.insert(id, Operand::Value(value));
            return;
        }
        let ty = self.value_type(variable.ty);
        self.b.flags = self.flags_of(variable.ty, variable.precision);
        let address = self.b.variable(ty);
        self.b.name(address, variable.name);
        let pointer = self.pointer(address);
        self.locals.insert(id, Operand::Pointer(pointer));
        if let Some(value) = initializer {
            let place = self.variable(id);
            self.store(&place, value);
        }
    }

    fn jump(&mut self, op: Op, target: Option<Value>) {
        if let Some(target) = target {
            self.b.jump(op, target, &[]);
        }
    }

    fn loop_statement(
        &mut self,
        test_before: Option<ExprId>,
        body: Body,
        step: Option<ExprId>,
        test_after: Option<ExprId>,
        hints: Flags,
    ) {
        let construct = self.b.open(Op::Loop, &[], hints);
        let outer = (self.break_target.replace(construct), self.continue_target.replace(construct));
        if let Some(condition) = test_before {
            let condition = self.value(condition);
            if condition != self.b.bool(true) {
                self.b.exit_unless(condition, construct, &[]);
            }
        }
        self.body(body);
        self.b.next_region(Op::Continuing, &[]);
        if let Some(step) = step {
            self.discard(step);
        }
        if let Some(condition) = test_after {
            let condition = self.value(condition);
            self.b.repeat_if(&[condition]);
        }
        self.b.close();
        (self.break_target, self.continue_target) = outer;
    }

    fn switch(&mut self, selector: ExprId, cases: Body, hints: Flags) {
        let tree = self.cx.tree;
        let selector = self.value(selector);
        let construct = self.b.open(Op::Switch, &[selector], hints);
        let outer = self.break_target.replace(construct);
        tree[cases].iter().for_each(|&case| self.statement(case));
        let is_default = |&case: &StmtId| {
            matches!(tree.stmts[case].kind, StmtKind::Case { is_default: true, .. })
        };
        if !tree[cases].iter().any(is_default) {
            self.b.jump(Op::Exit, construct, &[]);
            self.b.next_region(Op::Default, &[Value::literal(0)]);
        }
        self.b.close();
        self.break_target = outer;
    }
}
