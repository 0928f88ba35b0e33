//! The subgroup functions and variables: GLSL's gates and overload rules on the common table.

use std::slice;

use wavec_mapping::{self as mapping, Spelling};
use wavec_sema::Numeric;
use wavec_sema::check::{call_row, choose_row};
use wavec_sema::tree::ExprId;
use wavec_source::{Language, Span, Symbol};

use crate::Checker;
use crate::extension::Extension;
use crate::gate::Gate;

/// Checks a call. `None` if no subgroup function has the name.
pub(crate) fn call(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let spelling = mapping::find(name.as_str(), Language::Glsl).filter(|it| !it.is_variable())?;
    Some(resolve(checker, spelling, arguments, span).unwrap_or_else(|| checker.sema.poison(span)))
}

/// `None` if no subgroup variable has the name.
pub(crate) fn variable(checker: &mut Checker<'_>, name: Symbol, span: Span) -> Option<ExprId> {
    let spelling = mapping::find(name.as_str(), Language::Glsl).filter(|it| it.is_variable())?;
    Some(resolve(checker, spelling, &[], span).unwrap_or_else(|| checker.sema.poison(span)))
}

/// `None` after an error.
fn resolve(
    checker: &mut Checker<'_>,
    spelling: Spelling,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let (name, gate) = (spelling.name, spelling.operation.gate);
    let (stage, spirv) = (checker.stage(), checker.options.target.spirv);
    let is_available = gate.extensions().iter().all(|it| checker.require(only(it), name, span))
        && (gate != mapping::Gate::Glsl460 || checker.require(Gate::desktop(460), name, span))
        && spelling.require_place(stage, spirv, span, checker.sema.diagnostics);
    if !is_available {
        return None;
    }

    let (row, types) = (spelling.row(spirv), checker.sema.types_of(arguments));
    let has_type = |_: &_, ty: Numeric| checker.is_open(Gate::arithmetic(ty.component));
    let choice = choose_row(checker, slice::from_ref(&row), &types, has_type);
    let (row, operand) = checker.sema.chosen(choice, name, &types, span)?;
    if let Some(extension) = gate.extension_for(operand.component) {
        let what = format!("`{name}` of `{}`", checker.sema.type_name(operand.into()));
        checker.require_feature(only(extension), &what, span).then_some(())?;
    }
    let call = call_row(checker, name, (row, operand), arguments, span);
    Some(spelling.finish_call(&mut checker.sema, call))
}

/// Open with just the extension of this name.
fn only(extension: &str) -> Gate {
    Gate::extension(Extension::named(extension).as_slice())
}
