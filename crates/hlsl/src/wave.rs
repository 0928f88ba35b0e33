//! Calls of the wave and quad intrinsics.

use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::checker::Checker;

/// `None` if no wave intrinsic has the name.
pub(crate) fn call(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}
