//! Finds what a call names: a constructor, a function of the shader, or a built-in.

use smallvec::SmallVec;
use wavec_sema::Rules;
use wavec_sema::check::{Choice, call_function, choose};
use wavec_sema::tree::{ExprId, ExprKind, FunctionId, Mode, Traits};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Meaning;
use crate::{Checker, builtins, construct, wave};

pub(crate) type Arguments = SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    pub(crate) fn arguments(&mut self, arguments: &[ast::ExprId]) -> Arguments {
        arguments.iter().map(|&argument| self.expression(argument)).collect()
    }

    pub(crate) fn call(
        &mut self,
        callee: ast::ExprId,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let callee = self.sema.ast.expr(callee);
        let arguments = self.arguments(arguments);
        match callee.kind {
            ast::ExprKind::Name(tok) => self.call_named(self.name(tok), &arguments, span),
            ast::ExprKind::Path(ref path) => {
                let ty = self.parameterized_type(path);
                self.construct(ty, &arguments, span)
            }
            ast::ExprKind::Member(base, method) => {
                let (base, (name, name_span)) = (self.expression(base), self.name(method));
                if name.as_str() == "length" && arguments.is_empty() {
                    return self.length(base, span);
                }
                self.sema.error(Code::NoSuchMember, name_span, "the only method is `length()`")
            }
            ast::ExprKind::Error => self.sema.poison(span),
            _ => self.sema.error(Code::TypeMismatch, span, "this can't be called"),
        }
    }

    fn call_named(
        &mut self,
        (name, name_span): (Symbol, Span),
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        match self.scopes.get(name) {
            Some(&Meaning::Type(ty)) => self.construct(ty, arguments, span),
            Some(Meaning::Functions(overloads)) => {
                let types = self.sema.types_of(arguments);
                let candidates = overloads.iter().map(|&id| (id, self.sema.formals(id)));
                let choice = choose(self, candidates, &types);
                self.call_overload(name, choice, arguments, span)
            }
            Some(Meaning::Unknown) => self.sema.poison(span),
            Some(Meaning::Variable(_) | Meaning::Block) => {
                self.sema.error(Code::TypeMismatch, name_span, format!("`{name}` isn't a function"))
            }
            None => match self.built_in_type(name, name_span) {
                Some(ty) => self.construct(ty, arguments, span),
                None => (self.call_built_in(name, arguments, span))
                    .unwrap_or_else(|| self.undeclared(name, name_span)),
            },
        }
    }

    fn call_built_in(&mut self, name: Symbol, arguments: &[ExprId], span: Span) -> Option<ExprId> {
        builtins::call(self, name, arguments, span)
            .or_else(|| wave::call(self, name, arguments, span))
    }

    /// Unless one of the shader's overloads fits exactly, a built-in of the same name may be meant.
    fn call_overload(
        &mut self,
        name: Symbol,
        choice: Choice<FunctionId>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let types = self.sema.types_of(arguments);
        let is_exact = matches!(choice, Choice::Best(id)
            if self.sema.formals(id).iter().map(|formal| formal.ty).eq(types.iter().copied()));
        if !is_exact && !self.sema.any_error(arguments) {
            let (reported, conversions) = (std::mem::take(self.sema.diagnostics), self.conversions);
            let built_in = self.call_built_in(name, arguments, span);
            let fits = !std::mem::replace(self.sema.diagnostics, reported).has_errors()
                && (self.conversions == conversions || choice == Choice::None);
            if let Some(call) = built_in.filter(|_| fits) {
                return call;
            }
        }
        let Some(function) = self.sema.chosen(choice, name.as_str(), &types, span) else {
            return self.sema.poison(span);
        };
        if let Some(&instruction) = self.instructions.get(&function) {
            return instruction.call(self, function, arguments, span);
        }
        for (index, &argument) in arguments.iter().enumerate() {
            self.check_argument(function, index, argument);
        }
        self.call_graph.calls_ahead |= self.sema.tree.functions[function].body.is_none();
        call_function(self, function, arguments, span)
    }

    fn check_argument(&mut self, function: FunctionId, index: usize, argument: ExprId) {
        let tree = &self.sema.tree;
        let (parameter, expr) = (tree.functions[function].parameters[index], tree.exprs[argument]);
        if matches!(parameter.mode, Mode::Out | Mode::InOut) {
            self.check_target(argument);
            return;
        }
        if !self.contains_handle(expr.ty) {
            return;
        }
        let memory = !(Traits::CONSTANT | Traits::EFFECTS | Traits::PLACE | Traits::PRECISE)
            - (Traits::NON_UNIFORM | Traits::NON_TEMPORAL);
        let message = match expr.kind {
            ExprKind::Intrinsic(id, _) if tree.intrinsics[id].name == construct::COMBINE => {
                "a texture can only be combined with a sampler where it is sampled"
            }
            _ if !tree.variables[parameter.variable].traits.contains(expr.traits & memory) => {
                "the parameter lacks a memory qualifier of this argument"
            }
            _ if self
                .image_formats
                .get(&parameter.variable)
                .zip(self.image_format(argument))
                .is_some_and(|(&wanted, given)| wanted != given) =>
            {
                "the parameter has another format than this image"
            }
            _ => return,
        };
        self.report(Code::InvalidArgument, expr.span, message);
    }
}
