//! HLSL's built-in functions and constants.

use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::checker::Checker;
use crate::template::TemplateArgument;

pub(crate) fn exists(_name: &str) -> bool {
    false
}

/// `None` if no intrinsic has the name, which may be qualified, as in `vk::ReadClock`.
pub(crate) fn call(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _explicit: Option<&[TemplateArgument]>,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}

/// A built-in constant such as `RAY_FLAG_NONE` or `vk::DeviceScope`.
pub(crate) fn constant(_checker: &mut Checker<'_>, _name: Symbol, _span: Span) -> Option<ExprId> {
    None
}
