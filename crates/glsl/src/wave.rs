//! The subgroup functions and variables.

use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::Checker;

/// Checks a call. `None` if no subgroup function has the name.
pub(crate) fn call(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}

/// `None` if no subgroup variable has the name.
pub(crate) fn variable(_checker: &mut Checker<'_>, _name: Symbol, _span: Span) -> Option<ExprId> {
    None
}
