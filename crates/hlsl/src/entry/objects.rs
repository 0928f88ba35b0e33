//! The types that only stages have: patches, and a geometry shader's streams.
//!
//! A patch is a constant array. A stream is passed like an array of one element, whose two parts
//! are the next vertex and the stream's number.

use wavec_ir::spirv::ExecutionMode;
use wavec_ir::{Op, TypeId};
use wavec_sema::builtin::Lowering;
use wavec_sema::tree::{ExprId, ExprKind, Intrinsic, Traits};
use wavec_sema::{Opaque, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};

use crate::checker::Checker;
use crate::modifiers::Modifiers;
use crate::template::{TemplateArgument, TemplateArguments};
use crate::types::Qualified;

const PATCHES: [(&str, Modifiers); 2] =
    [("InputPatch", Modifiers::INPUT_PATCH), ("OutputPatch", Modifiers::OUTPUT_PATCH)];

const STREAMS: [(&str, ExecutionMode); 3] = [
    ("PointStream", ExecutionMode::OutputPoints),
    ("LineStream", ExecutionMode::OutputLineStrip),
    ("TriangleStream", ExecutionMode::OutputTriangleStrip),
];

/// In place of a number. SPIR-V has other instructions where there are several streams.
const ONLY_STREAM: u32 = u32::MAX;

pub(super) const MAX_CONTROL_POINTS: u32 = 32;

pub(crate) fn is_type_name(name: &str) -> bool {
    PATCHES.iter().any(|it| it.0 == name) || STREAMS.iter().any(|it| it.0 == name)
}

/// `None` if the name is neither a patch's nor a stream's.
pub(crate) fn named_type(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: Option<&[TemplateArgument]>,
    span: Span,
) -> Option<Qualified> {
    use TemplateArgument::{Type, Value};
    if !is_type_name(name.as_str()) {
        return None;
    }
    let patch = PATCHES.iter().find(|it| it.0 == name.as_str());
    let form = match (patch, arguments.unwrap_or_default()) {
        (_, arguments) if arguments.iter().any(TemplateArgument::is_error) => {
            return Some(Ty::ERROR.into());
        }
        (Some(&(_, kind)), &[Type(point), Value(count)])
            if (1..=MAX_CONTROL_POINTS.into()).contains(&count) =>
        {
            let point = checker.require_complete(point.ty, span);
            let ty = checker.sema.fixed_array(point, count as u32);
            checker.patch_types.insert(ty);
            return Some(Qualified { ty, modifiers: kind | Modifiers::CONST });
        }
        (None, &[Type(vertex)]) => {
            let element = Some(checker.require_complete(vertex.ty, span));
            let stream = Opaque { name, tag: 0, element, ir: TypeId::U32 };
            return Some(checker.sema.tree.types.intern(TyKind::Opaque(stream)).into());
        }
        (Some(_), _) => format!("a type and a count from 1 to {MAX_CONTROL_POINTS}"),
        (None, _) => "a type".into(),
    };
    checker.sema.report(Code::InvalidType, span, format!("`{name}` takes {form}"));
    Some(Ty::ERROR.into())
}

/// The arguments that a patch or stream type was made from.
pub(crate) fn template_arguments(checker: &Checker<'_>, ty: Ty) -> Option<TemplateArguments> {
    use TemplateArgument::{Type, Value};
    if let Some((_, vertex)) = stream(checker, ty) {
        return Some([Type(vertex.into())].into_iter().collect());
    }
    let types = &checker.sema.tree.types;
    let (point, _) = types.array(ty).filter(|_| checker.patch_types.contains(&ty))?;
    let count = types.part_count(ty, &checker.sema.module)?;
    Some([Type(point.into()), Value(count.into())].into_iter().collect())
}

/// The topology and vertex type of a stream type.
pub(crate) fn stream(checker: &Checker<'_>, ty: Ty) -> Option<(ExecutionMode, Ty)> {
    let Opaque { name, element, .. } = checker.sema.tree.types.opaque(ty)?;
    Some((STREAMS.iter().find(|it| it.0 == name.as_str())?.1, element?))
}

/// Reports a stream that is declared as anything but a parameter, and gives the type to go on with.
pub(crate) fn forbid_stream(checker: &mut Checker<'_>, ty: Ty, span: Span) -> Ty {
    if stream(checker, checker.sema.tree.types.innermost(ty)).is_none() {
        return ty;
    }
    checker.sema.report(Code::InvalidType, span, "a stream can only be a parameter");
    Ty::ERROR
}

/// The argument for a stream of type `ty` whose next vertex lies in `vertex`.
pub(super) fn stream_place(
    checker: &mut Checker<'_>,
    ty: Ty,
    vertex: ExprId,
    number: Option<u32>,
    span: Span,
) -> ExprId {
    let sema = &mut checker.sema;
    let number = sema.uint(number.unwrap_or(ONLY_STREAM), span);
    let element = sema.gather(ty, &[vertex, number], span);
    let index = sema.push(ExprKind::Incoming, Ty::UINT, Traits::empty(), span);
    sema.push(ExprKind::Each { index, element }, ty, Traits::PLACE, span)
}

/// `None` if the object is no stream or has no method of this name.
pub(crate) fn call_method(
    checker: &mut Checker<'_>,
    object: ExprId,
    name: Symbol,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let ty = checker.sema.ty(object);
    let (_, vertex) = stream(checker, ty)?;
    let (name, count) =
        [("Append", 1), ("RestartStrip", 0)].into_iter().find(|it| it.0 == name.as_str())?;
    if arguments.len() != count {
        let message = format!("`{name}` takes {}", ["no argument", "one vertex"][count]);
        return Some(checker.sema.error(Code::NoMatchingOverload, span, message));
    }
    let sema = &mut checker.sema;
    if !matches!(sema.tree.exprs[object].kind, ExprKind::Variable(_)) {
        return Some(sema.error(
            Code::Unsupported,
            span,
            "a stream must be named by its parameter",
        ));
    }
    let [zero, one] = [0, 1].map(|index| sema.uint(index, span));
    let parts = sema.element(object, zero, ty, span);
    let (next, number) =
        (sema.element(parts, zero, vertex, span), sema.element(parts, one, Ty::UINT, span));
    let lowering = Lowering::Whole(|b, call| {
        let (first, any) = match call.name {
            "Append" => (Op::EmitVertex, Op::EmitStreamVertex),
            _ => (Op::EndPrimitive, Op::EndStreamPrimitive),
        };
        match b.module.index_value(call.args[0]) {
            Some(ONLY_STREAM) => b.emit(first, call.result, &[]),
            _ => b.emit(any, call.result, call.args),
        }
    });
    let call = sema.intrinsic(Intrinsic { name, lowering, detail: 0 }, Ty::VOID, &[number], span);
    let &[value] = arguments else { return Some(call) };
    let value = checker.convert(value, vertex);
    let store = checker.sema.store(next, value, span);
    Some(checker.sema.sequence(&[store], call, span))
}
