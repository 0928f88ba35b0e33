//! Checks statements, which the languages share but for their declarations.

use rustc_hash::FxHashMap;
use wavec_ir::Flags;
use wavec_source::{Code, Id, Span, with_stack};
use wavec_syntax::{Unit, ast};

use super::{Rules, Sema};
use crate::Ty;
use crate::tree::{Body, ExprId, Stmt, StmtId, StmtKind, VariableId};

/// What is known of the function whose body is being checked.
#[derive(Debug, Default)]
pub(super) struct BodyState {
    /// The statements of all the bodies that are open, the innermost last.
    pending: Vec<StmtId>,
    result: Option<Ty>,
    can_break: bool,
    can_continue: bool,
    returns_value: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct CheckedBody {
    pub body: Body,
    pub returns_value: bool,
}

impl Sema<'_> {
    /// Appends to the innermost open body.
    pub fn push_stmt(&mut self, kind: StmtKind, span: Span) {
        let stmt = self.tree.stmts.push(Stmt { kind, span });
        self.body.pending.push(stmt);
    }

    pub fn push_expr(&mut self, expr: ExprId) {
        self.push_stmt(StmtKind::Expr(expr), self.span(expr));
    }

    /// Declares a local variable, with a value of its type.
    pub fn push_declaration(&mut self, variable: VariableId, initializer: Option<ExprId>) {
        if let Some(value) = initializer {
            self.require_readable(value);
        }
        let span = self.tree.variables[variable].span;
        self.push_stmt(StmtKind::Declare(variable, initializer), span);
    }

    /// Opens a body. Give the result to [`end_body`](Self::end_body).
    pub fn start_body(&self) -> usize {
        self.body.pending.len()
    }

    pub fn end_body(&mut self, start: usize) -> Body {
        let body = self.tree.body(&self.body.pending[start..]);
        self.body.pending.truncate(start);
        body
    }

    /// Turns the declarations pushed since `start` into assignments, and returns their variables.
    fn hoist_declarations(&mut self, start: usize) -> Vec<VariableId> {
        let mut hoisted = Vec::new();
        for id in self.body.pending.split_off(start) {
            let Stmt { kind: StmtKind::Declare(variable, initializer), span } = self.tree.stmts[id]
            else {
                self.body.pending.push(id);
                continue;
            };
            hoisted.push(variable);
            if let Some(value) = initializer {
                let target = self.variable(variable, span);
                let store = self.store(target, value, span);
                self.push_expr(store);
            }
        }
        hoisted
    }
}

/// Checks a function's block in the current scope, which holds its parameters. It may be called
/// in the middle of another body, as for a template.
pub fn function_body<'a>(
    rules: &mut impl Rules<'a>,
    block: ast::StmtId,
    result: Ty,
) -> CheckedBody {
    let state = BodyState { result: Some(result), ..BodyState::default() };
    let outer = std::mem::replace(&mut rules.sema().body, state);
    unscoped(rules, block);
    let sema = rules.sema();
    let body = sema.end_body(0);
    CheckedBody { body, returns_value: std::mem::replace(&mut sema.body, outer).returns_value }
}

/// A block's statements, or any other statement, without a scope of its own.
fn unscoped<'a>(rules: &mut impl Rules<'a>, id: ast::StmtId) {
    match &rules.sema().ast.stmt(id).kind {
        ast::StmtKind::Block(items) => items.iter().for_each(|&item| statement(rules, item)),
        _ => statement(rules, id),
    }
}

fn scoped<'a, R: Rules<'a>, T>(rules: &mut R, check: impl FnOnce(&mut R) -> T) -> T {
    rules.enter_scope();
    let result = check(rules);
    rules.leave_scope();
    result
}

fn branch<'a>(rules: &mut impl Rules<'a>, id: ast::StmtId) -> Body {
    let start = rules.sema().start_body();
    scoped(rules, |rules| unscoped(rules, id));
    rules.sema().end_body(start)
}

fn statement<'a>(rules: &mut impl Rules<'a>, id: ast::StmtId) {
    with_stack(|| hinted_statement(rules, id, Flags::empty()));
}

fn hinted_statement<'a, R: Rules<'a>>(rules: &mut R, id: ast::StmtId, hints: Flags) {
    let ast = rules.sema().ast;
    let stmt = ast.stmt(id);
    let span = ast.span(stmt.range);
    rules.reach(stmt.range.first);
    let kind = match stmt.kind {
        ast::StmtKind::Error(ref names) => {
            // It may have been the function's `return`.
            rules.sema().body.returns_value = true;
            return rules.declare_unknown(names);
        }
        ast::StmtKind::Empty => return,
        ast::StmtKind::Decl(ref decl) => return rules.local_declaration(decl),
        ast::StmtKind::Block(_) => return scoped(rules, |rules| unscoped(rules, id)),
        ast::StmtKind::Attributed(ref attributes, inner) => {
            let hints = hints | rules.hints(attributes, ast.stmt(inner));
            return with_stack(|| hinted_statement(rules, inner, hints));
        }
        ast::StmtKind::Expr(expr) => StmtKind::Expr(rules.expression(expr)),
        ast::StmtKind::Keyword(keyword) => StmtKind::Expr(rules.keyword_statement(keyword)),
        ast::StmtKind::If { condition, then, otherwise } => scoped(rules, |rules| {
            let condition = tested(rules, condition);
            let condition = rules.condition(condition);
            let then = branch(rules, then);
            let otherwise = otherwise.map_or(Body::EMPTY, |otherwise| branch(rules, otherwise));
            StmtKind::If { condition, then, otherwise, hints }
        }),
        ast::StmtKind::While { condition, body } => {
            scoped(rules, |rules| loop_statement(rules, Some(condition), None, body, hints))
        }
        ast::StmtKind::For { init, condition, step, body } if rules.loop_variables_outlive() => {
            statement(rules, init);
            scoped(rules, |rules| loop_statement(rules, condition, step, body, hints))
        }
        ast::StmtKind::For { init, condition, step, body } => scoped(rules, |rules| {
            statement(rules, init);
            loop_statement(rules, condition, step, body, hints)
        }),
        ast::StmtKind::DoWhile { body, condition } => {
            let body = within_loop(rules, |rules| branch(rules, body));
            let condition = tested(rules, ast::Condition::Expr(condition));
            let condition = Some(rules.condition(condition));
            StmtKind::Loop { condition, test_first: false, body, step: None, hints }
        }
        ast::StmtKind::Switch { selector, body } => {
            scoped(rules, |rules| switch(rules, selector, body, hints))
        }
        ast::StmtKind::Case(_) | ast::StmtKind::Default => {
            return misplaced(rules, span, "a label must stand directly in a `switch`");
        }
        ast::StmtKind::Break if rules.sema().body.can_break => StmtKind::Break,
        ast::StmtKind::Break => {
            return misplaced(rules, span, "`break` outside a loop or `switch`");
        }
        ast::StmtKind::Continue if rules.sema().body.can_continue => StmtKind::Continue,
        ast::StmtKind::Continue => return misplaced(rules, span, "`continue` outside a loop"),
        ast::StmtKind::Return(value) => StmtKind::Return(returned(rules, value, span)),
    };
    rules.sema().push_stmt(kind, span);
}

fn misplaced<'a>(rules: &mut impl Rules<'a>, span: Span, message: &str) {
    rules.sema().report(Code::InvalidStatement, span, message);
}

/// The value that a condition tests. If it declares a variable, the declaration is pushed.
fn tested<'a>(rules: &mut impl Rules<'a>, condition: ast::Condition) -> ExprId {
    let id = match condition {
        ast::Condition::Expr(expr) => {
            let value = rules.expression(expr);
            rules.sema().require_readable(value);
            return value;
        }
        ast::Condition::Decl(id) => id,
    };
    let sema = rules.sema();
    let (start, first_new) = (sema.start_body(), sema.tree.variables.len());
    statement(rules, id);
    let sema = rules.sema();
    let span = sema.ast.span(sema.ast.stmt(id).range);
    let declared = match sema.body.pending[start..].last().map(|&id| sema.tree.stmts[id].kind) {
        Some(StmtKind::Declare(variable, _)) => Some(variable),
        // A constant needs no statement.
        _ => sema.tree.variables.ids().next_back().filter(|id| id.index() >= first_new),
    };
    match declared {
        Some(variable) => sema.variable(variable, span),
        None => sema.poison(span),
    }
}

fn within_loop<'a, R: Rules<'a>>(rules: &mut R, check: impl FnOnce(&mut R) -> Body) -> Body {
    let state = &mut rules.sema().body;
    let outer = (state.can_break, state.can_continue);
    (state.can_break, state.can_continue) = (true, true);
    let body = check(rules);
    let state = &mut rules.sema().body;
    (state.can_break, state.can_continue) = outer;
    body
}

fn loop_statement<'a, R: Rules<'a>>(
    rules: &mut R,
    condition: Option<ast::Condition>,
    step: Option<ast::ExprId>,
    body: ast::StmtId,
    hints: Flags,
) -> StmtKind {
    let condition = condition.map(|condition| {
        let start = rules.sema().start_body();
        let value = tested(rules, condition);
        // A variable declared in the condition is set on every pass, and the step may read it.
        let sema = rules.sema();
        let hoisted = sema.hoist_declarations(start);
        let stores = sema.body.pending.split_off(start).into_iter();
        let stores: Vec<ExprId> = stores
            .filter_map(|id| match sema.tree.stmts[id].kind {
                StmtKind::Expr(store) => Some(store),
                _ => None,
            })
            .collect();
        hoisted.into_iter().for_each(|variable| sema.push_declaration(variable, None));
        let value = sema.sequence(&stores, value, sema.span(value));
        rules.condition(value)
    });
    let step = step.map(|step| rules.expression(step));
    let body = within_loop(rules, |rules| {
        if !R::CONVENTIONS.loop_body_shares_scope {
            return branch(rules, body);
        }
        let start = rules.sema().start_body();
        unscoped(rules, body);
        rules.sema().end_body(start)
    });
    StmtKind::Loop { condition, test_first: true, body, step, hints }
}

fn returned<'a, R: Rules<'a>>(
    rules: &mut R,
    value: Option<ast::ExprId>,
    span: Span,
) -> Option<ExprId> {
    let result = rules.sema().body.result.unwrap_or(Ty::ERROR);
    rules.sema().body.returns_value = true;
    let Some(value) = value else {
        if result != Ty::VOID && !result.is_error() {
            let sema = rules.sema();
            let message = format!("the function must return `{}`", sema.type_name(result));
            sema.report(Code::TypeMismatch, span, message);
        }
        return None;
    };
    let value = rules.expression(value);
    let sema = rules.sema();
    if result != Ty::VOID {
        sema.require_readable(value);
        return Some(rules.convert(value, result));
    }
    let ty = sema.ty(value);
    if !(ty.is_error() || ty == Ty::VOID && R::CONVENTIONS.returns_void_values) {
        sema.report(Code::TypeMismatch, sema.span(value), "a `void` function can't return a value");
    }
    sema.push_expr(value);
    None
}

fn switch<'a, R: Rules<'a>>(
    rules: &mut R,
    selector: ast::Condition,
    body: ast::StmtId,
    hints: Flags,
) -> StmtKind {
    let selector = tested(rules, selector);
    let selector = rules.selector(selector);
    let sema = rules.sema();
    let (ast, ty) = (sema.ast, sema.ty(selector));
    let could_break = std::mem::replace(&mut sema.body.can_break, true);
    let is_label = |id: &ast::StmtId| is_label(ast, *id);
    let mut items = Vec::new();
    push_switch_items(ast, body, R::CONVENTIONS.labels_in_blocks, &mut items);
    let (first_case, mut seen, mut hoisted) = (sema.start_body(), FxHashMap::default(), Vec::new());
    // Each group is some labels and the statements up to the next label.
    for group in items.chunk_by(|earlier, later| is_label(earlier) || !is_label(later)) {
        let (labels, statements) =
            group.split_at(group.iter().take_while(|id| is_label(id)).count());
        let span = ast.span(ast.stmt(group[0]).range);
        let selectors: Vec<ExprId> =
            labels.iter().filter_map(|&id| label(rules, id, ty, &mut seen)).collect();
        let is_default =
            labels.iter().any(|&id| matches!(ast.stmt(id).kind, ast::StmtKind::Default));
        let start = rules.sema().start_body();
        for &id in statements {
            let before = rules.sema().start_body();
            statement(rules, id);
            // Later cases can name the variable without passing through its declaration.
            if let ast::StmtKind::Decl(_) = ast.stmt(id).kind {
                hoisted.extend(rules.sema().hoist_declarations(before));
            }
        }
        let sema = rules.sema();
        let (body, selectors) = (sema.end_body(start), sema.tree.list(&selectors));
        if !labels.is_empty() {
            sema.push_stmt(StmtKind::Case { selectors, is_default, body }, span);
        } else if !R::CONVENTIONS.code_before_first_case {
            misplaced(rules, span, "a `switch` must start with a label");
        }
    }
    let sema = rules.sema();
    sema.body.can_break = could_break;
    let cases = sema.end_body(first_case);
    hoisted.into_iter().for_each(|variable| sema.push_declaration(variable, None));
    StmtKind::Switch { selector, cases, hints }
}

fn is_label(ast: Unit<'_>, id: ast::StmtId) -> bool {
    matches!(ast.stmt(id).kind, ast::StmtKind::Case(_) | ast::StmtKind::Default)
}

/// Lists the labels and statements of a switch's body. With `opens_blocks`, a block that holds a
/// label gives its own in place of itself.
fn push_switch_items(
    ast: Unit<'_>,
    id: ast::StmtId,
    opens_blocks: bool,
    items: &mut Vec<ast::StmtId>,
) {
    let ast::StmtKind::Block(inner) = &ast.stmt(id).kind else { return items.push(id) };
    for &item in inner {
        let start = items.len();
        if opens_blocks {
            with_stack(|| push_switch_items(ast, item, true, items));
        }
        if !items[start..].iter().any(|&id| is_label(ast, id)) {
            items.truncate(start);
            items.push(item);
        }
    }
}

/// A `case` label's value. `seen` has the labels so far, with `None` for `default`.
fn label<'a>(
    rules: &mut impl Rules<'a>,
    id: ast::StmtId,
    ty: Ty,
    seen: &mut FxHashMap<Option<wavec_ir::ConstId>, Span>,
) -> Option<ExprId> {
    let ast = rules.sema().ast;
    let span = ast.span(ast.stmt(id).range);
    let constant = match ast.stmt(id).kind {
        ast::StmtKind::Case(expr) => {
            let value = rules.expression(expr);
            let value = rules.selector(value);
            let sema = rules.sema();
            let value = sema.convert_components(value, ty.component()?);
            let constant = sema.require_constant(value, "a `case` label")?;
            if sema.module.is_specialized(constant) {
                sema.report(Code::NotConstant, span, "a `case` label can't be specialized");
                return None;
            }
            Some(constant)
        }
        _ => None,
    };
    let sema = rules.sema();
    if let Some(earlier) = seen.insert(constant, span) {
        let error =
            sema.report(Code::InvalidStatement, span, "the `switch` has this label already");
        error.label(earlier, "first here");
        return None;
    }
    Some(sema.constant(constant?, ty, span))
}
