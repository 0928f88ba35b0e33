//! What the host provides: buffers, textures, samplers and constants, with their bindings.

use wavec_sema::Ty;
use wavec_sema::tree::{ExprId, Storage, VariableId};
use wavec_source::{Code, Span, Symbol, TokenStream};

use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::template::{TemplateArgument, TemplateArguments};

pub(crate) struct State;

impl State {
    pub(crate) fn new(_stream: &TokenStream) -> State {
        State
    }
}

/// A `cbuffer` or `tbuffer` whose members are being declared.
#[derive(Clone, Copy)]
pub(crate) struct OpenBuffer;

pub(crate) fn is_type_name(_name: &str) -> bool {
    false
}

/// The built-in object or struct type of this name. `None` if there is none.
pub(crate) fn named_type(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _arguments: Option<&[TemplateArgument]>,
    _span: Span,
) -> Option<Ty> {
    None
}

/// The arguments that an object type was made from.
pub(crate) fn template_arguments(_checker: &Checker<'_>, _ty: Ty) -> TemplateArguments {
    TemplateArguments::new()
}

/// A built-in object such as `ResourceDescriptorHeap`.
pub(crate) fn named_value(
    _checker: &mut Checker<'_>,
    _name: Symbol,
    _span: Span,
) -> Option<ExprId> {
    None
}

/// A global variable that is neither `static` nor `groupshared`.
pub(crate) fn declare_global(
    checker: &mut Checker<'_>,
    declaration: Declaration,
    _initializer: Option<ExprId>,
) -> VariableId {
    checker.sema.report(Code::Unsupported, declaration.span, "wavec has no resources yet");
    checker.new_variable(&declaration, Storage::Local)
}

pub(crate) fn open_buffer(
    _checker: &mut Checker<'_>,
    _declaration: Declaration,
    _is_texture: bool,
) -> OpenBuffer {
    OpenBuffer
}

pub(crate) fn declare_buffer_member(
    checker: &mut Checker<'_>,
    _buffer: OpenBuffer,
    member: Declaration,
    initializer: Option<ExprId>,
) -> VariableId {
    declare_global(checker, member, initializer)
}

/// Gives every resource its binding. The entry points have been built.
pub(crate) fn finish(_checker: &mut Checker<'_>) {}

/// Whether a parameter of this type stands for its argument's place, whatever its modifiers.
pub(crate) fn passes_by_reference(_checker: &Checker<'_>, _ty: Ty) -> bool {
    false
}

/// The `T` that a `ConstantBuffer<T>` or `TextureBuffer<T>` holds. Any other value stays as it is.
pub(crate) fn contents(_checker: &mut Checker<'_>, value: ExprId) -> ExprId {
    value
}

/// A field of an object, such as `mips`.
pub(crate) fn member(
    _checker: &mut Checker<'_>,
    _object: ExprId,
    _name: Symbol,
    _span: Span,
) -> Option<ExprId> {
    None
}

pub(crate) fn index(
    checker: &mut Checker<'_>,
    object: ExprId,
    index: ExprId,
    span: Span,
) -> ExprId {
    checker.sema.index(object, index, span)
}

/// `None` if the object has no method of this name.
pub(crate) fn call_method(
    _checker: &mut Checker<'_>,
    _object: ExprId,
    _name: Symbol,
    _explicit: Option<&[TemplateArgument]>,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}

/// Of an implicit conversion from or to an object type, such as from a heap's element.
pub(crate) fn conversion_cost(_checker: &Checker<'_>, _from: Ty, _to: Ty) -> Option<u64> {
    None
}

/// Carries out a conversion that has a [`conversion_cost`].
pub(crate) fn convert(_checker: &mut Checker<'_>, value: ExprId, _to: Ty) -> ExprId {
    value
}

/// A constructor or cast that only objects have, such as those of `vk::BufferPointer`.
pub(crate) fn construct(
    _checker: &mut Checker<'_>,
    _ty: Ty,
    _arguments: &[ExprId],
    _span: Span,
) -> Option<ExprId> {
    None
}
