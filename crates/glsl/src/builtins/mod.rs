//! The built-in functions.

use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::Checker;

/// Checks a call. `None` if no built-in function has the name.
pub(crate) fn call(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}

/// Whether the shader's version and extensions provide a built-in function of this name.
pub(crate) fn exists(_checker: &Checker<'_>, _name: Symbol) -> bool {
    false
}
