//! Prints the typed tree, a node a line, each with its source line, type and precision.

use std::fmt::{self, Formatter};

use rustc_hash::FxHashMap;
use wavec_ir::{ConstId, ConstantKind, Scalar};
use wavec_source::{Loc, Span, with_stack};

use crate::tree::{Body, ExprId, ExprKind, Mode, Precision, StmtId, StmtKind, Storage, VariableId};
use crate::{Program, Ty};

/// Deeper nodes are not indented further, or a long sum would print in quadratic space.
const DEEPEST_INDENT: usize = 64;

impl Program {
    pub fn display<'a>(&'a self, line_of: &'a dyn Fn(Loc) -> u32) -> impl fmt::Display + 'a {
        TreeText { program: self, line_of }
    }
}

#[derive(Clone, Copy)]
struct TreeText<'a> {
    program: &'a Program,
    line_of: &'a dyn Fn(Loc) -> u32,
}

impl fmt::Display for TreeText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { text: *self, f, depth: 0, numbers: FxHashMap::default() }.program()
    }
}

struct Printer<'a, 'f> {
    text: TreeText<'a>,
    f: &'a mut Formatter<'f>,
    depth: usize,
    /// Names the nodes that are evaluated once and used again.
    numbers: FxHashMap<ExprId, usize>,
}

impl Printer<'_, '_> {
    fn line(&mut self, span: Span, text: &str) -> fmt::Result {
        let indent = 2 * self.depth.min(DEEPEST_INDENT);
        match span.start {
            Loc::NONE => writeln!(self.f, "     {:indent$}{text}", ""),
            loc => writeln!(self.f, "{:4} {:indent$}{text}", (self.text.line_of)(loc), ""),
        }
    }

    fn node(
        &mut self,
        span: Span,
        text: &str,
        children: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.line(span, text)?;
        self.depth += 1;
        with_stack(|| children(self))?;
        self.depth -= 1;
        Ok(())
    }

    fn typed(&self, ty: Ty, precision: Precision) -> String {
        let Program { tree, module, .. } = self.text.program;
        let precision = match precision {
            Precision::None => "",
            Precision::Low => "lowp ",
            Precision::Medium => "mediump ",
            Precision::High => "highp ",
        };
        format!("{precision}{}", tree.types.display(ty, module))
    }

    fn program(&mut self) -> fmt::Result {
        let tree = &self.text.program.tree;
        for (id, variable) in tree.variables.iter() {
            if let Storage::Global(global) = &variable.storage {
                self.variable(&format!("{:?}", global.class), id, global.initializer)?;
            }
        }
        for function in tree.functions.values() {
            let Some(body) = function.body else { continue };
            let result = self.typed(function.result, function.result_precision);
            self.node(function.span, &format!("function {}: {result}", function.name), |this| {
                for parameter in &function.parameters {
                    let mode = match parameter.mode {
                        Mode::In => "in",
                        Mode::Out => "out",
                        Mode::InOut => "inout",
                        Mode::Reference => "reference",
                    };
                    this.variable(mode, parameter.variable, None)?;
                }
                this.body(body)
            })?;
        }
        tree.entry_points.iter().try_for_each(|entry| {
            let span = tree.functions[entry.function].span;
            self.line(span, &format!("{} entry point {}", entry.stage, entry.name))
        })
    }

    fn variable(&mut self, kind: &str, id: VariableId, initializer: Option<ExprId>) -> fmt::Result {
        let variable = &self.text.program.tree.variables[id];
        let text =
            format!("{kind} {}: {}", variable.name, self.typed(variable.ty, variable.precision));
        self.node(variable.span, &text, |this| this.exprs(initializer.as_slice()))
    }

    fn body(&mut self, body: Body) -> fmt::Result {
        self.text.program.tree[body].iter().try_for_each(|&stmt| self.statement(stmt))
    }

    fn statement(&mut self, id: StmtId) -> fmt::Result {
        let tree = &self.text.program.tree;
        let span = tree.stmts[id].span;
        let headed = |this: &mut Self, name: &str, exprs: &[ExprId], body: Body| {
            this.node(span, name, |this| this.exprs(exprs).and_then(|()| this.body(body)))
        };
        match tree.stmts[id].kind {
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare(variable, initializer) => self.variable("let", variable, initializer),
            StmtKind::If { condition, then, otherwise, .. } => {
                headed(self, "if", &[condition], Body::EMPTY)?;
                headed(self, "then", &[], then)?;
                if tree[otherwise].is_empty() {
                    Ok(())
                } else {
                    headed(self, "else", &[], otherwise)
                }
            }
            StmtKind::Loop { condition, test_first, body, step, .. } => {
                let name = if test_first { "while" } else { "do while" };
                headed(self, name, condition.as_slice(), Body::EMPTY)?;
                step.map_or(Ok(()), |step| headed(self, "step", &[step], Body::EMPTY))?;
                headed(self, "body", &[], body)
            }
            StmtKind::Switch { selector, cases, .. } => headed(self, "switch", &[selector], cases),
            StmtKind::Case { selectors, is_default, body } => {
                headed(self, if is_default { "default" } else { "case" }, &tree[selectors], body)
            }
            StmtKind::Break => self.line(span, "break"),
            StmtKind::Continue => self.line(span, "continue"),
            StmtKind::Return(value) => headed(self, "return", value.as_slice(), Body::EMPTY),
        }
    }

    fn exprs(&mut self, exprs: &[ExprId]) -> fmt::Result {
        exprs.iter().try_for_each(|&expr| self.expr(expr))
    }

    fn expr(&mut self, id: ExprId) -> fmt::Result {
        let tree = &self.text.program.tree;
        let expr = &tree.exprs[id];
        let (name, children): (String, &[ExprId]) = match &expr.kind {
            ExprKind::Error => ("error".into(), &[]),
            &ExprKind::Constant(constant) => (self.constant(constant), &[]),
            &ExprKind::Variable(variable) => (tree.variables[variable].name.to_string(), &[]),
            ExprKind::Temporary => ("temporary".into(), &[]),
            &ExprKind::Field(base, index) => {
                let record = tree.types.record_id(tree.exprs[base].ty);
                let name =
                    record.map_or("", |id| tree.types[id].fields[index as usize].name.as_str());
                (format!(".{name}"), &[base])
            }
            &ExprKind::Index(base, index) => ("index".into(), &[base, index]),
            ExprKind::Swizzle(base, swizzle) => {
                let letters =
                    swizzle.components().iter().map(|&it| char::from(b"xyzw"[usize::from(it)]));
                (std::iter::once('.').chain(letters).collect(), &[*base])
            }
            &ExprKind::Deref(pointer) => ("deref".into(), &[pointer]),
            &ExprKind::Gather(parts) => ("gather".into(), &tree[parts]),
            &ExprKind::Zip(arrays) => ("zip".into(), &tree[arrays]),
            &ExprKind::Each { element, .. } => ("each".into(), &[element]),
            &ExprKind::Accessor { read, write, .. } => ("accessor".into(), &[read, write]),
            ExprKind::Incoming => ("incoming".into(), &[]),
            &ExprKind::Address(place) => ("address".into(), &[place]),
            &ExprKind::Op(op, operands) => (format!("{op:?}"), &tree[operands]),
            &ExprKind::Intrinsic(it, operands) => {
                (format!("{}()", tree.intrinsics[it].name), &tree[operands])
            }
            &ExprKind::Convert(value) => ("convert".into(), &[value]),
            &ExprKind::Splat(value) => ("splat".into(), &[value]),
            &ExprKind::Construct(parts) => ("construct".into(), &tree[parts]),
            &ExprKind::Call(it, arguments) => {
                (format!("call {}", tree.functions[it].name), &tree[arguments])
            }
            &ExprKind::Assign(target, value) => ("assign".into(), &[target, value]),
            &ExprKind::Conditional(condition, yes, no) => {
                ("conditional".into(), &[condition, yes, no])
            }
            &ExprKind::Sequence(items) => ("sequence".into(), &tree[items]),
            &(ExprKind::Once(inner) | ExprKind::OncePlace(inner)) => {
                let next = self.numbers.len();
                match *self.numbers.entry(id).or_insert(next) {
                    number if number == next => (format!("once #{number}"), &[inner]),
                    number => (format!("#{number}"), &[]),
                }
            }
        };
        let text = format!("{name}: {}", self.typed(expr.ty, expr.precision));
        self.node(expr.span, &text, |this| this.exprs(children))
    }

    fn constant(&self, id: ConstId) -> String {
        let module = &self.text.program.module;
        match &module[id].kind {
            &ConstantKind::Scalar(bits) => {
                match (module[id].ty.shape(), module.integer(id), module.float(id)) {
                    (Some((Scalar::Bool, _)), ..) => (bits != 0).to_string(),
                    (_, Some(integer), _) => integer.to_string(),
                    (Some((Scalar::F64, _)), _, float) => {
                        format!("{:?}", float.unwrap_or_default())
                    }
                    (.., float) => format!("{:?}", float.unwrap_or_default() as f32),
                }
            }
            ConstantKind::Composite(parts) => {
                let parts: Vec<_> =
                    parts.iter().map(|&part| with_stack(|| self.constant(part))).collect();
                format!("({})", parts.join(", "))
            }
            ConstantKind::Null => "zero".into(),
            ConstantKind::Undefined => "undefined".into(),
            ConstantKind::Specialization { .. } | ConstantKind::Derived(..) => "specialized".into(),
            ConstantKind::String(text) => format!("{text:?}"),
        }
    }
}
