//! What the host provides: buffers, textures, samplers and constants, with their bindings.
//!
//! A resource's value is a pointer to its descriptor. Declaring one only records it: [`finish`]
//! numbers the bindings and gives the variables their storage, once all of them are known.

mod attributes;
mod binding;
mod buffer;
mod bytes;
mod constants;
mod declare;
mod format;
mod heap;
mod image;
mod interlock;
mod kinds;
mod method;
mod offsets;
mod pointer;
mod storage;
mod texel;
mod texture;
mod uses;

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_sema::layout::LayoutRules;
use wavec_sema::tree::ExprId;
use wavec_sema::{RecordId, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol, TokenKind, TokenStream};

pub(crate) use self::attributes::{forbid_attributes, note_coherence, pass_coherence_back};
pub(crate) use self::constants::{declare_buffer_member, open_buffer};
pub(crate) use self::declare::declare_global;
use self::kinds::{Family, Kind};
use self::method::Site;
pub(crate) use self::pointer::call as call_function;
pub(crate) use self::texel::texel_pointer;
use crate::checker::Checker;
use crate::template::{TemplateArgument, TemplateArguments};

#[derive(Default)]
pub(crate) struct State {
    /// Whether the shader names `IncrementCounter` or `DecrementCounter` anywhere.
    has_counters: bool,
    /// Likewise for the 64-bit atomic methods.
    has_wide_atomics: bool,
    types: FxHashMap<kinds::Key, Ty>,
    instances: FxHashMap<Ty, kinds::Resource>,
    companions: FxHashMap<&'static str, Ty>,
    /// The types that some declaration calls `globallycoherent`.
    coherent_types: FxHashSet<Ty>,
    /// For `texture.mips` and `texture.mips[i]`, and likewise for `sample`.
    slices: FxHashMap<Ty, texel::Slice>,
    pointers: FxHashMap<(Ty, u32), Ty>,
    checked_layouts: FxHashSet<(RecordId, LayoutRules)>,
    /// In the order in which they take free bindings.
    declared: Vec<declare::Declared>,
    buffers: Vec<constants::Buffer>,
    globals: Option<constants::OpenBuffer>,
    push_constants: Option<Span>,
    heap_views: Vec<heap::View>,
}

impl State {
    pub(crate) fn new(stream: &TokenStream) -> State {
        let mut state = State::default();
        for pair in stream.tokens.windows(2).filter(|pair| pair[0].kind == TokenKind::Dot) {
            let name = pair[1].text.as_str();
            state.has_counters |= matches!(name, "IncrementCounter" | "DecrementCounter");
            state.has_wide_atomics |= name.starts_with("Interlocked") && name.ends_with("64");
        }
        state
    }
}

pub(crate) fn is_type_name(name: &str) -> bool {
    Kind::named(name).is_some()
}

/// The built-in object or struct type of this name. `None` if there is none.
pub(crate) fn named_type(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: Option<&[TemplateArgument]>,
    span: Span,
) -> Option<Ty> {
    let arguments = arguments.unwrap_or_default();
    match name.as_str() {
        pointer::NAME => Some(pointer::instantiate(checker, arguments, span)),
        "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
            checker.sema.report(Code::Unsupported, span, "Vulkan has no sampler feedback");
            Some(Ty::ERROR)
        }
        name => Some(kinds::instantiate(checker, Kind::named(name)?, arguments, span)),
    }
}

/// The arguments that an object type was made from.
pub(crate) fn template_arguments(checker: &Checker<'_>, ty: Ty) -> TemplateArguments {
    match checker.resource(ty) {
        Some(resource) => kinds::arguments_of(resource),
        None => pointer::arguments_of(checker, ty),
    }
}

/// A built-in object such as `ResourceDescriptorHeap`.
pub(crate) fn named_value(checker: &mut Checker<'_>, name: Symbol, span: Span) -> Option<ExprId> {
    heap::named(checker, name, span)
}

/// Gives every resource its binding. The entry points have been built.
pub(crate) fn finish(checker: &mut Checker<'_>) {
    let state = &checker.resources;
    let depends_on_use = state.has_counters
        || !state.heap_views.is_empty()
        || state.instances.values().any(|it| it.kind.is_rasterizer_ordered());
    let uses = if depends_on_use { uses::find(&checker.sema.tree) } else { uses::Uses::default() };
    interlock::order_fragments(checker, &uses);
    storage::place_all(checker, &uses);
}

/// A global resource can't be assigned, yet it may be passed as `inout`, so this gives a copy of
/// one. Any other argument stays as it is.
pub(crate) fn writable_copy(checker: &mut Checker<'_>, argument: ExprId) -> ExprId {
    let (ty, span) = (checker.sema.ty(argument), checker.sema.span(argument));
    if checker.sema.is_writable(argument) || !checker.holds_resource(ty) {
        return argument;
    }
    let copy = checker.sema.temporary(ty, span);
    let store = checker.sema.store(copy, argument, span);
    checker.sema.sequence(&[copy, store], copy, span)
}

/// The `T` that a `ConstantBuffer<T>` or `TextureBuffer<T>` holds. Any other value stays as it is.
pub(crate) fn contents(checker: &mut Checker<'_>, value: ExprId) -> ExprId {
    match checker.resource(checker.sema.ty(value)) {
        Some(it) if it.kind.family == Family::Constants => buffer::view(checker, value, it.element),
        _ => value,
    }
}

/// A field of an object, such as `mips`.
pub(crate) fn member(
    checker: &mut Checker<'_>,
    object: ExprId,
    name: Symbol,
    span: Span,
) -> Option<ExprId> {
    texel::slices(checker, object, name, span)
}

pub(crate) fn index(
    checker: &mut Checker<'_>,
    object: ExprId,
    index: ExprId,
    span: Span,
) -> ExprId {
    let found = match checker.resource(checker.sema.ty(object)) {
        Some(it) if it.kind.family == Family::Structured => {
            Some(buffer::element(checker, object, it, index, span))
        }
        Some(it) => texel::index(checker, object, it, index, span),
        None => texel::index_slice(checker, object, index, span)
            .or_else(|| heap::index(checker, object, index)),
    };
    found.unwrap_or_else(|| checker.sema.index(object, index, span))
}

/// `None` if the object has no method of this name.
pub(crate) fn call_method(
    checker: &mut Checker<'_>,
    object: ExprId,
    name: Symbol,
    explicit: Option<&[TemplateArgument]>,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let ty = checker.sema.ty(object);
    if let TyKind::Reference(_) = checker.sema.kind(ty) {
        let is_get = name.as_str() == "Get" && arguments.is_empty() && explicit.is_none();
        return is_get.then(|| pointer::target(checker, object, span));
    }
    let resource = checker.resource(ty)?;
    let site = Site { name: name.as_str(), object, resource, explicit, arguments, span };
    match resource.kind.family {
        Family::Image(_) => texture::call(checker, &site),
        Family::Bytes => method::call(checker, bytes::METHODS, &site),
        _ => method::call(checker, buffer::METHODS, &site),
    }
}

/// Of an implicit conversion from or to an object type, such as from a heap's element.
pub(crate) fn conversion_cost(checker: &Checker<'_>, from: Ty, to: Ty) -> Option<u64> {
    match checker.resource(from) {
        Some(it) if it.kind.family == Family::Constants && checker.resource(to).is_none() => {
            checker.implicit_cost(it.element, to).map(|cost| cost + 1)
        }
        _ => {
            (heap::converts(checker, from, to) || pointer::converts(checker, from, to)).then_some(1)
        }
    }
}

/// Carries out a conversion that has a [`conversion_cost`].
pub(crate) fn convert(checker: &mut Checker<'_>, value: ExprId, to: Ty) -> ExprId {
    let from = checker.sema.ty(value);
    if heap::converts(checker, from, to) {
        heap::element_as(checker, value, to)
    } else if pointer::converts(checker, from, to) {
        pointer::reinterpret(checker, value, to)
    } else {
        let contents = contents(checker, value);
        checker.convert(contents, to)
    }
}

/// A constructor or cast that only objects have, such as those of `vk::BufferPointer`.
pub(crate) fn construct(
    checker: &mut Checker<'_>,
    ty: Ty,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let &[value] = arguments else { return None };
    pointer::cast(checker, value, ty, span)
}
