//! Calls of the wave and quad intrinsics: HLSL's overload rules on the common table.

use std::slice;

use wavec_mapping::{self as mapping, Operands};
use wavec_sema::Component;
use wavec_sema::builtin::Components;
use wavec_sema::tree::ExprId;
use wavec_source::{Code, Language, Span, Symbol};

use crate::checker::Checker;

/// `None` if no wave intrinsic has the name.
pub(crate) fn call(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let spelling = mapping::find(name.as_str(), Language::Hlsl)?;
    let model = checker.options.settings.shader_model;
    let (model, needed @ (major, minor)) =
        ((model.major, model.minor), spelling.operation.shader_model);
    // Only Direct3D refuses these. DXC compiles them to SPIR-V under any model.
    if needed > model.max((6, 0)) {
        let message = format!("`{name}` is part of shader model {major}.{minor}");
        checker.sema.diagnostics.warning(Code::NeedsExtension, span, message);
    }

    let mut row = spelling.row_in_model(checker.options.target.spirv, model);
    let operand = arguments.first().and_then(|&first| checker.sema.ty(first).component());
    match (spelling.operation.operands, operand) {
        (Operands::Numbers | Operands::NumbersOrGlslBools, Some(Component::Bool)) => {
            row.components = Components::of(&[Component::F32]);
        }
        // Nothing converts to an integer here.
        (Operands::Bits, Some(other)) if !other.scalar().is_integer() => {
            row.components = Components::of(&[]);
        }
        _ => {}
    }
    let call = checker.call_rows(spelling.name, slice::from_ref(&row), arguments, span);
    Some(spelling.finish_call(&mut checker.sema, call))
}
