//! One call of an intrinsic, and the steps of checking that many of them share.

use wavec_ir::{Builder, TypeId, Value};
use wavec_sema::builtin::Lowering;
use wavec_sema::check::{Formal, choose, pass_arguments};
use wavec_sema::lower::Call;
use wavec_sema::tree::{ExprId, Intrinsic};
use wavec_sema::{Numeric, Ty};
use wavec_source::{Code, Span, Stage};

use crate::checker::Checker;

/// The methods that give an `Option` have reported why if it is `None`.
pub(super) struct Site<'s, 'a> {
    pub(super) checker: &'s mut Checker<'a>,
    pub(super) name: &'static str,
    pub(super) arguments: &'s [ExprId],
    pub(super) span: Span,
    /// For the lowering. See [`Intrinsic::detail`].
    pub(super) detail: u64,
}

impl<'s, 'a> Site<'s, 'a> {
    pub(super) fn new(
        checker: &'s mut Checker<'a>,
        name: &'static str,
        arguments: &'s [ExprId],
        span: Span,
    ) -> Self {
        Site { checker, name, arguments, span, detail: 0 }
    }

    /// Runs `check` unless an argument is erroneous.
    pub(super) fn check(mut self, check: impl FnOnce(&mut Self) -> Option<ExprId>) -> ExprId {
        let call =
            if self.checker.sema.any_error(self.arguments) { None } else { check(&mut self) };
        call.unwrap_or_else(|| self.checker.sema.poison(self.span))
    }

    /// The type of an argument, which is void if there is no such argument.
    pub(super) fn ty(&self, position: usize) -> Ty {
        self.arguments.get(position).map_or(Ty::VOID, |&argument| self.checker.sema.ty(argument))
    }

    pub(super) fn numeric(&mut self, position: usize) -> Option<Numeric> {
        self.expect(self.checker.arithmetic_type(self.ty(position)))
    }

    /// Reports that no overload takes the arguments, unless something was `found`.
    pub(super) fn expect<T>(&mut self, found: Option<T>) -> Option<T> {
        found.or_else(|| self.fit_any(None).and(None))
    }

    /// Checks that the arguments fit the only overload there is.
    pub(super) fn fit(&mut self, formals: &[Formal]) -> Option<()> {
        self.fit_any(Some(formals))
    }

    fn fit_any(&mut self, formals: Option<&[Formal]>) -> Option<()> {
        let types = self.checker.sema.types_of(self.arguments);
        let choice = choose(self.checker, formals.map(|it| ((), it.into())), &types);
        self.checker.sema.chosen(choice, self.name, &types, self.span)
    }

    /// Makes the call from arguments that fit `formals`.
    pub(super) fn finish(
        &mut self,
        formals: &[Formal],
        arguments: &[ExprId],
        result: Ty,
        lowering: Lowering,
    ) -> ExprId {
        let (it, span) = (Intrinsic { name: self.name, lowering, detail: self.detail }, self.span);
        pass_arguments(self.checker, formals, arguments, span, |sema, passed| {
            sema.intrinsic(it, result, passed, span)
        })
    }

    /// Makes the call of the only overload there is.
    pub(super) fn call(
        &mut self,
        formals: &[Formal],
        result: Ty,
        lowering: Lowering,
    ) -> Option<ExprId> {
        self.fit(formals)?;
        Some(self.finish(formals, self.arguments, result, lowering))
    }

    pub(super) fn refuse<T>(&mut self, argument: ExprId, message: String) -> Option<T> {
        let span = self.checker.sema.span(argument);
        self.checker.sema.report(Code::InvalidArgument, span, message);
        None
    }

    pub(super) fn require_16_bit_types(&mut self) -> Option<()> {
        if self.checker.options.settings.enable_16bit_types {
            return Some(());
        }
        let message = format!("`{}` needs 16-bit types", self.name);
        let error = self.checker.sema.report(Code::NeedsExtension, self.span, message);
        error.help("pass `-enable-16bit-types`");
        None
    }

    /// `call`, refused when it is lowered for any other stage.
    pub(super) fn only_in(&mut self, stages: &[Stage], call: ExprId) -> ExprId {
        let detail = stages.iter().map(|&stage| 1 << stage as u32).sum();
        let guard = Intrinsic { name: self.name, lowering: Lowering::Whole(check_stage), detail };
        let guard = self.checker.sema.intrinsic(guard, Ty::VOID, &[], self.span);
        self.checker.sema.sequence(&[guard], call, self.span)
    }
}

fn check_stage(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    if call.detail >> call.stage as u32 & 1 == 0 && b.is_reachable() {
        let message = format!("`{}` isn't available in {} shaders", call.name, call.stage);
        call.diagnostics.error(Code::WrongStage, call.span, message);
    }
    b.undefined(TypeId::VOID)
}
