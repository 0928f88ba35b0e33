//! Structured buffers and their counters.

use wavec_ir::{Builder, Effects, Op, Scalar, Type, TypeId, Value};
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::Ordering;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Rules, Ty};
use wavec_source::Span;

use super::kinds::{Family, Kind, Resource};
use super::method::{Method, Site, methods, output};
use crate::checker::Checker;

methods! {
    "Load" (1..=2) if |kind| kind.family == Family::Structured,
        "`Load(index)` reads an element." => load;
    "GetDimensions" (2..=2) if |kind| kind.family == Family::Structured || kind.can_count(),
        "`GetDimensions(count, stride)` gives the number and the size of the elements." => measure;
    "IncrementCounter" (0..=0) if has_plain_counter,
        "`IncrementCounter()` adds one to the counter, and gives its earlier value."
        => |checker, site| count(checker, site, site.object, true);
    "DecrementCounter" (0..=0) if has_plain_counter,
        "`DecrementCounter()` takes one from the counter, and gives its new value."
        => |checker, site| count(checker, site, site.object, false);
    "Append" (1..=1) if |kind| kind.family == Family::Append,
        "`Append(value)` adds an element at the end." => append;
    "Consume" (0..=0) if |kind| kind.family == Family::Consume,
        "`Consume()` takes the last element." => consume;
}

fn has_plain_counter(kind: &Kind) -> bool {
    kind.family == Family::Structured && kind.is_writable()
}

/// A buffer without its companion.
pub(super) fn primary(checker: &mut Checker<'_>, buffer: ExprId, resource: Resource) -> ExprId {
    match resource.companion {
        Some(_) => checker.half_of(buffer, 0, resource.primary),
        None => buffer,
    }
}

/// The memory of a constant or texture buffer, as the struct `contents`.
pub(super) fn view(checker: &mut Checker<'_>, buffer: ExprId, contents: Ty) -> ExprId {
    checker.sema.deref(buffer, contents, Traits::READ_ONLY, checker.sema.span(buffer))
}

pub(super) fn element(
    checker: &mut Checker<'_>,
    buffer: ExprId,
    resource: Resource,
    index: ExprId,
    span: Span,
) -> ExprId {
    let traits = if resource.kind.is_writable() { Traits::empty() } else { Traits::READ_ONLY };
    let pointer = primary(checker, buffer, resource);
    let block = checker.sema.deref(pointer, resource.held, traits, span);
    let elements = checker.sema.field(block, 0, span);
    let index = checker.scalar_index(index);
    checker.sema.element(elements, index, resource.element, span)
}

fn load(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    site.refuse_status(checker);
    let element = element(checker, site.object, site.resource, site.arguments[0], site.span);
    checker.sema.tree.exprs[element].traits |= Traits::READ_ONLY;
    element
}

fn measure(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let buffer = primary(checker, site.object, site.resource);
    site.expand(checker, buffer, &[output(Ty::UINT); 2], Ty::VOID, (store_dimensions, 0))
}

fn store_dimensions(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [buffer, count, stride] = call.args();
    let elements = b.module.types.part(b.pointee(buffer).1, 0).unwrap_or(TypeId::VOID);
    let bytes = match b.module.types[elements] {
        Type::Array { stride: Some(stride), .. } => stride,
        _ => 0,
    };
    let (length, bytes) = (length(b, buffer), b.u32(bytes));
    b.store(count, length);
    b.store(stride, bytes);
    length
}

/// How many elements are bound to a buffer.
pub(super) fn length(b: &mut Builder<'_>, buffer: Value) -> Value {
    b.emit(Op::ArrayLength, TypeId::U32, &[buffer, Value::literal(0)])
}

/// Steps the counter, and gives the position of the element that this adds or removes.
fn count(checker: &mut Checker<'_>, site: &Site<'_>, buffer: ExprId, is_up: bool) -> ExprId {
    let Some(companion) = site.resource.companion else {
        return site.mismatch(checker, "name the method directly after the dot");
    };
    let counter = checker.half_of(buffer, 1, companion);
    let position = checker.expansion((step_counter, is_up.into()), Ty::UINT, &[counter], site.span);
    checker.sema.add_effects(position, Effects::UPDATES)
}

fn step_counter(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let is_up = call.detail != 0;
    let (first, step) = (b.u32(0), b.number(TypeId::I32, if is_up { 1.0 } else { -1.0 }));
    let counter = b.access(call.args[0], &[first]);
    let before = Ordering::relaxed(b).emit(b, Op::AtomicAdd, counter, call.traits, &[step]);
    let position = if is_up { before } else { b.apply(Op::Add, &[before, step]) };
    b.convert(position, Scalar::U32)
}

fn append(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let buffer = checker.sema.once_place(site.object);
    let value = checker.convert(site.arguments[0], site.resource.element);
    let value = checker.sema.once(value);
    let position = count(checker, site, buffer, true);
    let target = element(checker, buffer, site.resource, position, site.span);
    let store = checker.sema.store(target, value, site.span);
    let nothing = checker.sema.zero(Ty::VOID, site.span);
    checker.sema.sequence(&[buffer, value, store], nothing, site.span)
}

fn consume(checker: &mut Checker<'_>, site: &Site<'_>) -> ExprId {
    let buffer = checker.sema.once_place(site.object);
    let position = count(checker, site, buffer, false);
    let element = element(checker, buffer, site.resource, position, site.span);
    checker.sema.tree.exprs[element].traits |= Traits::READ_ONLY;
    checker.sema.sequence(&[buffer], element, site.span)
}
