//! The attributes of statements and functions.

use wavec_ir::spirv::ExecutionMode;
use wavec_ir::{Flags, Inlining};
use wavec_sema::tree::FunctionId;
use wavec_source::{Code, Span};
use wavec_syntax::ast;

use crate::Checker;
use crate::extension::Extension::{self, *};
use crate::gate::Gate;

impl Checker<'_> {
    /// Hints other than those to unroll, flatten or do neither are checked and then dropped.
    pub(crate) fn statement_attributes(
        &mut self,
        attributes: &[ast::Attribute],
        stmt: &ast::Stmt,
    ) -> Flags {
        use ast::StmtKind::*;
        let is_loop = matches!(stmt.kind, While { .. } | DoWhile { .. } | For { .. });
        let is_selection = matches!(stmt.kind, If { .. } | Switch { .. });
        let mut hints = Flags::empty();
        for attribute in attributes {
            let (name, span) = self.name(attribute.name);
            let (first, second) = (GL_EXT_control_flow_attributes, GL_EXT_control_flow_attributes2);
            let (hint, extension, count) = match name.as_str() {
                "unroll" if is_loop => (Flags::FLATTEN, first, 0),
                "dont_unroll" | "loop" if is_loop => (Flags::KEEP_BRANCHES, first, 0),
                "flatten" if is_selection => (Flags::FLATTEN, first, 0),
                "dont_flatten" | "branch" if is_selection => (Flags::KEEP_BRANCHES, first, 0),
                "dependency_infinite" if is_loop => (Flags::empty(), first, 0),
                "dependency_length" if is_loop => (Flags::empty(), first, 1),
                "min_iterations" | "max_iterations" | "iteration_multiple" | "peel_count"
                | "partial_count"
                    if is_loop =>
                {
                    (Flags::empty(), if self.has(first) { first } else { second }, 1)
                }
                _ => {
                    self.ignore_attribute(name.as_str(), span);
                    continue;
                }
            };
            self.check_attribute(attribute, extension, count);
            if !hint.is_empty() {
                hints = hint;
            }
        }
        hints
    }

    pub(crate) fn function_attributes(&mut self, attributes: &[ast::Attribute], id: FunctionId) {
        for attribute in attributes {
            let (name, span) = self.name(attribute.name);
            let extension = match name.as_str() {
                "maximally_reconverges" => {
                    self.entry.modes.push(ExecutionMode::MaximallyReconvergesKHR.into());
                    GL_EXT_maximal_reconvergence
                }
                "subgroup_uniform_control_flow" => {
                    self.entry.modes.push(ExecutionMode::SubgroupUniformControlFlowKHR.into());
                    GL_EXT_subgroup_uniform_control_flow
                }
                word @ ("inline" | "noinline") => {
                    let asked = if word == "inline" { Inlining::Allowed } else { Inlining::Never };
                    self.sema.tree.functions[id].inlining = asked;
                    if self.entry.inlining.insert(id, asked).is_some_and(|earlier| earlier != asked)
                    {
                        let message = "a function can't be both `inline` and `noinline`";
                        self.report(Code::InvalidAttribute, span, message);
                    }
                    GL_EXT_function_control_attributes
                }
                _ => {
                    self.ignore_attribute(name.as_str(), span);
                    continue;
                }
            };
            self.check_attribute(attribute, extension, 0);
        }
    }

    fn check_attribute(&mut self, attribute: &ast::Attribute, extension: Extension, count: usize) {
        let (name, span) = self.name(attribute.name);
        self.require(Gate::extension(&[extension]), name.as_str(), span);
        if attribute.arguments.len() != count {
            let expected = if count == 0 { "no argument" } else { "one argument" };
            let message = format!("`{name}` takes {expected}");
            self.sema.diagnostics.warning(Code::InvalidAttribute, span, message);
        }
        for &argument in &attribute.arguments {
            let value = self.integer_expression(argument, "an attribute's argument");
            self.sema.require_constant(value, "an attribute's argument");
            let least = matches!(name.as_str(), "dependency_length" | "iteration_multiple").into();
            if self.sema.evaluate_integer(value).is_some_and(|it| it < least) {
                let message = format!("`{name}` must be at least {least}");
                self.report(Code::InvalidAttribute, self.sema.span(value), message);
            }
        }
    }

    fn ignore_attribute(&mut self, name: &str, span: Span) {
        let message = format!("`{name}` has no meaning here");
        self.sema.diagnostics.warning(Code::InvalidAttribute, span, message);
    }
}
