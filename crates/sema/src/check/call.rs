//! Passes arguments, with the copies in and out that `out` and `inout` stand for.

use smallvec::SmallVec;
use wavec_ir::Effects;
use wavec_source::Span;

use super::{Formal, Rules, Sema};
use crate::Numeric;
use crate::builtin::Row;
use crate::tree::{ExprId, ExprKind, FunctionId, Intrinsic, Mode, Precision};

/// Converts the arguments, has `call` make the call from them, and copies results back after it.
pub fn pass_arguments<'a, R: Rules<'a>>(
    rules: &mut R,
    formals: &[Formal],
    arguments: &[ExprId],
    span: Span,
    call: impl FnOnce(&mut Sema<'a>, &mut [ExprId]) -> ExprId,
) -> ExprId {
    let mut passed = SmallVec::<[ExprId; 6]>::new();
    let mut copies_back = SmallVec::<[ExprId; 4]>::new();
    for (formal, &argument) in formals.iter().zip(arguments) {
        passed.push(match formal.mode {
            Mode::In => rules.convert(argument, formal.ty),
            Mode::Reference => rules.sema().address(argument),
            _ if !rules.sema().require_writable(argument) => rules.sema().poison(span),
            Mode::Out | Mode::InOut => {
                let (address, copy_back) = pass_by_copy(rules, *formal, argument);
                copies_back.push(copy_back);
                address
            }
        });
    }
    let sema = rules.sema();
    if sema.any_error(&passed) {
        return sema.poison(span);
    }
    let result = call(sema, &mut passed);
    if copies_back.is_empty() {
        return result;
    }
    let result = sema.once(result);
    copies_back.insert(0, result);
    sema.sequence(&copies_back, result, span)
}

/// The address of a temporary that stands in for `argument`, and the code that copies it back.
fn pass_by_copy<'a>(
    rules: &mut impl Rules<'a>,
    formal: Formal,
    argument: ExprId,
) -> (ExprId, ExprId) {
    let sema = rules.sema();
    let (ty, span) = (sema.ty(argument), sema.span(argument));
    let (place, temporary) = (sema.once_place(argument), sema.temporary(formal.ty, span));
    let mut steps = SmallVec::<[ExprId; 3]>::from_slice(&[place, temporary]);
    if formal.mode == Mode::InOut {
        let value = rules.convert(place, formal.ty);
        steps.push(rules.sema().store(temporary, value, span));
    }
    let value = rules.convert(temporary, ty);
    let sema = rules.sema();
    let prepared = sema.sequence(&steps, temporary, span);
    (sema.address(prepared), sema.store(place, value, span))
}

/// Calls a function of the shader, with one argument for each parameter.
pub fn call_function<'a>(
    rules: &mut impl Rules<'a>,
    function: FunctionId,
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    let formals = rules.sema().formals(function);
    pass_arguments(rules, &formals, arguments, span, |sema, passed| {
        sema.call(function, passed, span)
    })
}

/// Calls the instance of a built-in's row in which its type variable is `variable`.
pub fn call_row<'a, Gate>(
    rules: &mut impl Rules<'a>,
    name: &'static str,
    (row, variable): (&Row<Gate>, Numeric),
    arguments: &[ExprId],
    span: Span,
) -> ExprId {
    pass_arguments(rules, &row.formals(variable), arguments, span, |sema, passed| {
        for (_, argument) in
            row.parameters.iter().zip(&mut *passed).filter(|(it, _)| it.is_constant)
        {
            let (ty, span) = (sema.ty(*argument), sema.span(*argument));
            *argument =
                match sema.require_constant(*argument, &format!("this argument of `{name}`")) {
                    Some(constant) => sema.constant(constant, ty, span),
                    None => sema.poison(span),
                };
        }
        let intrinsic = Intrinsic { name, lowering: row.lowering, detail: 0 };
        let call = sema.intrinsic(intrinsic, row.result.instantiate(variable), passed, span);
        if row.result.precision != Precision::None {
            sema.tree.exprs[call].precision = row.result.precision;
        }
        call
    })
}

impl Sema<'_> {
    /// A call whose arguments have been passed: values and addresses of the parameters' types.
    pub fn call(&mut self, function: FunctionId, passed: &[ExprId], span: Span) -> ExprId {
        let callee = &self.tree.functions[function];
        let (ty, precision) = (callee.result, callee.result_precision);
        let kind = ExprKind::Call(function, self.tree.list(passed));
        let call = self.derive(kind, ty, passed, span);
        self.tree.exprs[call].precision = precision;
        self.add_effects(call, Effects::ANY)
    }
}
