//! Memory behind a device address: `vk::BufferPointer`, `vk::RawBufferLoad` and
//! `vk::RawBufferStore`. A pointer is a reference to a block whose one field is the pointee.

use wavec_ir::{InternSet, Op};
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Component, Field, Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};

use super::kinds::Usage;
use super::offsets;
use crate::checker::Checker;
use crate::template::TemplateArgument::{self, Type, Value};
use crate::template::TemplateArguments;

pub(super) const NAME: &str = "vk::BufferPointer";

const ADDRESS: Ty = Ty::scalar(Component::U64);

pub(super) fn instantiate(
    checker: &mut Checker<'_>,
    arguments: &[TemplateArgument],
    span: Span,
) -> Ty {
    match *arguments {
        _ if arguments.iter().any(TemplateArgument::is_error) => Ty::ERROR,
        [Type(pointee)] => pointer_to(checker, pointee.ty, None, span),
        [Type(pointee), Value(alignment)] => {
            pointer_to(checker, pointee.ty, Some(alignment.into()), span)
        }
        _ => {
            let message = "a pointer takes a type, and optionally an alignment";
            checker.sema.report(Code::InvalidTemplate, span, message);
            Ty::ERROR
        }
    }
}

/// A struct may point to itself, so the pointee needn't be complete yet.
fn pointer_to(checker: &mut Checker<'_>, pointee: Ty, alignment: Option<i128>, span: Span) -> Ty {
    let promised = alignment.map(|it| u32::try_from(it).ok().filter(|it| it.is_power_of_two()));
    let Some(alignment) = promised.unwrap_or(Some(0)) else {
        checker.sema.report(Code::InvalidArgument, span, "an alignment is a power of two");
        return Ty::ERROR;
    };
    if let Some(&known) = checker.resources.pointers.get(&(pointee, alignment)) {
        return known;
    }
    let is_pending = checker.struct_info(pointee).is_some_and(|info| !info.is_complete);
    if !is_pending && checker.require_plain_data(pointee, span).is_none() {
        return Ty::ERROR;
    }
    let mut field = Field::new(Symbol::new("value"), pointee, span);
    field.transposed = Some(checker.is_column_major(Default::default()));
    let name = format!("{NAME}<{}>", checker.sema.type_name(pointee));
    let block = checker.block(&name, vec![field], Usage::Addressed(alignment));
    let types = &mut checker.sema.tree.types;
    let ty = types.record_id(block).map_or(Ty::ERROR, |id| types.intern(TyKind::Reference(id)));
    checker.resources.pointers.insert((pointee, alignment), ty);
    ty
}

/// What a pointer points to, and the alignment that it promises, or zero.
fn parts(checker: &Checker<'_>, pointer: Ty) -> Option<(Ty, u32)> {
    let TyKind::Reference(id) = checker.sema.kind(pointer) else { return None };
    let block = &checker.sema.tree.types[id];
    Some((block.fields[0].ty, block.block?.alignment))
}

/// Whether pointers lead from `ty` to a struct with no body yet. Its layout can't be fixed then.
pub(super) fn reaches_undefined(checker: &Checker<'_>, ty: Ty) -> bool {
    let types = &checker.sema.tree.types;
    let (mut reached, mut next) = (InternSet::from_iter([ty]), 0);
    while let Some(&ty) = reached.get_index(next).filter(|_| !checker.resources.pointers.is_empty())
    {
        match types.kind(types.innermost(ty)) {
            TyKind::Record(id) if checker.structs.get(&id).is_some_and(|it| !it.is_complete) => {
                return true;
            }
            TyKind::Record(id) | TyKind::Reference(id) => {
                reached.extend(types[id].fields.iter().map(|field| field.ty));
            }
            _ => {}
        }
        next += 1;
    }
    false
}

pub(super) fn arguments_of(checker: &Checker<'_>, ty: Ty) -> TemplateArguments {
    let Some((pointee, alignment)) = parts(checker, ty) else { return TemplateArguments::new() };
    let alignment = (alignment != 0).then_some(Value(alignment.into()));
    [Type(pointee.into())].into_iter().chain(alignment).collect()
}

/// `pointer.Get()`
pub(super) fn target(checker: &mut Checker<'_>, pointer: ExprId, span: Span) -> ExprId {
    let TyKind::Reference(id) = checker.sema.kind(checker.sema.ty(pointer)) else {
        return checker.sema.poison(span);
    };
    if checker.require_plain_data(checker.sema.tree.types[id].fields[0].ty, span).is_none() {
        return checker.sema.poison(span);
    }
    let block = checker.sema.tree.types.intern(TyKind::Record(id));
    offsets::check(checker, block);
    let block = checker.sema.deref(pointer, block, Traits::empty(), span);
    checker.sema.field(block, 0, span)
}

/// A pointer converts to one that promises less.
pub(super) fn converts(checker: &Checker<'_>, from: Ty, to: Ty) -> bool {
    let both = parts(checker, from).zip(parts(checker, to));
    both.is_some_and(|(from, to)| from.0 == to.0 && from.1 >= to.1)
}

pub(super) fn reinterpret(checker: &mut Checker<'_>, pointer: ExprId, to: Ty) -> ExprId {
    let span = checker.sema.span(pointer);
    if checker.sema.ty(pointer) == to {
        pointer
    } else {
        checker.sema.op(Op::Bitcast, to, &[pointer], span)
    }
}

/// Between a pointer and a number.
pub(super) fn cast(checker: &mut Checker<'_>, value: ExprId, to: Ty, span: Span) -> Option<ExprId> {
    let from = checker.sema.ty(value);
    let is_number = |ty: Ty| ty == Ty::BOOL || ty.is_integer_scalar();
    if parts(checker, to).is_some() && is_number(from) {
        let address = checker.convert(value, ADDRESS);
        return Some(at_address(checker, address, to, span));
    }
    parts(checker, from).filter(|_| is_number(to))?;
    let address = checker.sema.op(Op::ConvertPtrToU, ADDRESS, &[value], span);
    Some(checker.convert(address, to))
}

fn at_address(checker: &mut Checker<'_>, address: ExprId, ty: Ty, span: Span) -> ExprId {
    if ty.is_error() {
        return checker.sema.poison(span);
    }
    let pointer = checker.sema.op(Op::ConvertUToPtr, ty, &[address], span);
    checker.sema.tree.exprs[pointer].traits -= Traits::CONSTANT;
    pointer
}

const FUNCTIONS: [(&str, &str); 4] = [
    ("vk::RawBufferLoad", "`vk::RawBufferLoad<T>(address, alignment = 4)` reads device memory"),
    ("vk::RawBufferStore", "`vk::RawBufferStore<T>(address, value, alignment = 4)` writes it"),
    (
        "vk::static_pointer_cast",
        "`vk::static_pointer_cast<T, A>(p)` points to a base of the pointee",
    ),
    ("vk::reinterpret_pointer_cast", "`vk::reinterpret_pointer_cast<T, A>(p)` points to any type"),
];

/// `None` if no function on device addresses has the name.
pub(crate) fn call(
    checker: &mut Checker<'_>,
    name: Symbol,
    explicit: Option<&[TemplateArgument]>,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let (name, doc) = *FUNCTIONS.iter().find(|function| function.0 == name.as_str())?;
    let explicit = explicit.unwrap_or_default();
    if checker.sema.any_error(arguments) || explicit.iter().any(TemplateArgument::is_error) {
        return Some(checker.sema.poison(span));
    }
    let named = if let [Type(ty)] = explicit { Some(ty.ty) } else { None };
    let is_plain = named.is_some() || explicit.is_empty();
    let call = match (name, arguments) {
        ("vk::RawBufferLoad", [address, rest @ ..]) if is_plain && rest.len() <= 1 => {
            let place = raw_place(checker, *address, named.unwrap_or(Ty::UINT), rest.first(), span);
            checker.sema.tree.exprs[place].traits |= Traits::READ_ONLY;
            Some(place)
        }
        ("vk::RawBufferStore", [address, value, rest @ ..]) if is_plain && rest.len() <= 1 => {
            let concrete = checker.concrete(*value);
            let ty = named.unwrap_or(checker.sema.ty(concrete));
            let place = raw_place(checker, *address, ty, rest.first(), span);
            let value = checker.convert(*value, ty);
            let (store, nothing) =
                (checker.sema.store(place, value, span), checker.sema.zero(Ty::VOID, span));
            Some(checker.sema.sequence(&[store], nothing, span))
        }
        (_, &[pointer]) if name.ends_with("_cast") => {
            let to = instantiate(checker, explicit, span);
            let (from, target) = (parts(checker, checker.sema.ty(pointer)), parts(checker, to));
            let is_allowed = |(from, to): &((Ty, u32), (Ty, u32))| {
                name.contains("reinterpret") || checker.base_distance(from.0, to.0).is_some()
            };
            match from.zip(target).filter(is_allowed) {
                _ if to.is_error() => Some(checker.sema.poison(span)),
                allowed => allowed.map(|_| reinterpret(checker, pointer, to)),
            }
        }
        _ => None,
    };
    Some(call.unwrap_or_else(|| {
        let message = format!("`{name}` doesn't take these arguments");
        checker.sema.report(Code::NoMatchingOverload, span, message).help(doc);
        checker.sema.poison(span)
    }))
}

fn raw_place(
    checker: &mut Checker<'_>,
    address: ExprId,
    ty: Ty,
    alignment: Option<&ExprId>,
    span: Span,
) -> ExprId {
    let alignment = alignment.and_then(|&it| checker.sema.require_u32(it, "an alignment"));
    let pointer = pointer_to(checker, ty, Some(alignment.unwrap_or(4).into()), span);
    let address = checker.convert(address, ADDRESS);
    let pointer = at_address(checker, address, pointer, span);
    target(checker, pointer, span)
}
