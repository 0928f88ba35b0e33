//! Texels as places: `image[position]`, `texture.mips[level][position]` and `sample`.

use smallvec::SmallVec;
use wavec_ir::spirv::{Dim, ImageFormat};
use wavec_ir::{Builder, Op, TypeId, Value, Values};
use wavec_sema::lower::image::{Access, describe};
use wavec_sema::lower::{Call, atomic};
use wavec_sema::tree::{Expr, ExprId, ExprKind, Traits};
use wavec_sema::{Rules, Ty};
use wavec_source::{Code, Span, Symbol};

use super::kinds::Resource;
use super::texture::integers;
use super::{format, image};
use crate::checker::Checker;

/// The type of `texture.mips`, which is the texture, or of `texture.mips[level]`, which is a pair
/// of the texture and the level.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    texture: Resource,
    /// For `texture.mips`, the type that indexing gives.
    chosen: Option<Ty>,
}

/// `texture.mips` or `texture.sample`.
pub(super) fn slices(
    checker: &mut Checker<'_>,
    object: ExprId,
    name: Symbol,
    span: Span,
) -> Option<ExprId> {
    let ty = checker.sema.ty(object);
    let texture = checker.resource(ty).filter(|&it| is_indexed(it))?;
    let exists = match name.as_str() {
        "mips" => texture.kind.has_levels(),
        "sample" => texture.kind.geometry()?.multisampled,
        _ => false,
    };
    let label = exists.then(|| format!("{}.{name}", checker.sema.type_name(ty)))?;
    let pointer = checker.sema.ir_type(ty);
    let all = checker.opaque(&label, None, pointer);
    if !checker.resources.slices.contains_key(&all) {
        let pair = checker.pair_type([ty, Ty::UINT]);
        let one = checker.opaque(&format!("{label}[]"), None, pair);
        checker.resources.slices.insert(all, Slice { texture, chosen: Some(one) });
        checker.resources.slices.insert(one, Slice { texture, chosen: None });
    }
    let view = checker.sema.tree.exprs[object];
    Some(checker.sema.tree.exprs.push(Expr { ty: all, span, ..view }))
}

pub(super) fn index_slice(
    checker: &mut Checker<'_>,
    slice: ExprId,
    index: ExprId,
    span: Span,
) -> Option<ExprId> {
    let Slice { texture, chosen } = *checker.resources.slices.get(&checker.sema.ty(slice))?;
    if let Some(chosen) = chosen {
        let level = checker.convert(index, Ty::UINT);
        return Some(checker.sema.gather(chosen, &[slice, level], span));
    }
    let pair = checker.sema.once_place(slice);
    let (image, level) =
        (checker.half_of(pair, 0, texture.primary), checker.half_of(pair, 1, Ty::UINT));
    let texel = place(checker, image, texture, index, Some(level), span);
    Some(checker.sema.sequence(&[pair], texel, span))
}

fn is_indexed(resource: Resource) -> bool {
    resource.kind.geometry().is_some_and(|it| !matches!(it.dim, Dim::DimCube | Dim::DimSubpassData))
}

/// `None` if the resource is no image with texel coordinates.
pub(super) fn index(
    checker: &mut Checker<'_>,
    image: ExprId,
    resource: Resource,
    position: ExprId,
    span: Span,
) -> Option<ExprId> {
    is_indexed(resource).then(|| place(checker, image, resource, position, None, span))
}

/// `slice` is the level or the sample, and otherwise the first is meant.
fn place(
    checker: &mut Checker<'_>,
    image: ExprId,
    resource: Resource,
    position: ExprId,
    slice: Option<ExprId>,
    span: Span,
) -> ExprId {
    let count = resource.kind.geometry().map_or(1, |it| it.coordinate_count());
    let given = checker.sema.ty(position);
    if given.shape().is_some_and(|shape| shape.component_count() < count) {
        let message = format!("a texel of a `{}` has {count} coordinates", resource.kind.name);
        return checker.sema.error(Code::TypeMismatch, checker.sema.span(position), message);
    }
    let position = checker.convert(position, integers(given, count));
    let slice = slice.unwrap_or_else(|| checker.sema.uint(0, span));
    let mut operands = [image, position, slice];
    let is_writable = resource.kind.is_writable();
    if is_writable {
        operands = operands.map(|it| checker.sema.once(it));
    }
    let texel = checker.expansion((read, 0), resource.held, &operands, span);
    let read = reshape(checker, texel, resource.element);
    if !is_writable || checker.sema.any_error(&[read]) {
        return read;
    }
    let incoming = checker.sema.push(ExprKind::Incoming, resource.element, Traits::empty(), span);
    let [image, position, slice] = operands;
    let texel = reshape(checker, incoming, resource.held);
    let write = checker.expansion((write, 0), Ty::VOID, &[image, position, slice, texel], span);
    let accessor = ExprKind::Accessor { read, write, incoming };
    let place = checker.sema.push(accessor, resource.element, Traits::PLACE, span);
    checker.sema.sequence(&operands, place, span)
}

/// Turns a texel's vector into the element type, which may be a struct, or back.
pub(super) fn reshape(checker: &mut Checker<'_>, value: ExprId, to: Ty) -> ExprId {
    match checker.sema.ty(value) {
        from if from == to || from.is_error() => value,
        _ => checker.flat_cast(value, to, checker.sema.span(value)),
    }
}

/// The access for a call whose arguments start with an image, a position, and a level or sample.
fn access(b: &Builder<'_>, call: &Call<'_>) -> Option<(wavec_ir::Image, Access)> {
    let (image, slice) = (describe(b, call.args[0])?, call.args[2]);
    let has_levels = !image.storage && !image.multisampled && image.dim != Dim::DimBuffer;
    let (lod, sample) = (has_levels.then_some(slice), image.multisampled.then_some(slice));
    Some((image, Access { lod, sample, ..Access::default() }))
}

fn read(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let Some((image, access)) = access(b, call) else { return b.undefined(call.result) };
    let texel = access.read(b, call.args[0], call.args[1], TypeId::vector(image.texel, 4));
    image::narrow(b, texel, call.result)
}

fn write(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let Some((image, access)) = access(b, call) else { return call.args[0] };
    let mut texel = b.convert(call.args[3], image.texel);
    // Vulkan wants a component for each channel that the bound image may have.
    let given = b.type_of(texel).shape().map_or(1, |(_, count)| count);
    let wanted = format::channels(image.format);
    if given < wanted {
        let mut parts =
            Values::from_elem(b.zero(TypeId::scalar(image.texel)), (wanted - given).into());
        parts.insert(0, texel);
        texel = b.emit(Op::Construct, TypeId::vector(image.texel, wanted), &parts);
    }
    access.write(b, call.args[0], call.args[1], texel)
}

/// For a place made by indexing a typed UAV, an expression of the place's type whose value is a
/// pointer to the texel, which only atomics can use. `None` for any other place.
pub(crate) fn texel_pointer(checker: &mut Checker<'_>, place: ExprId) -> Option<ExprId> {
    let (tree, span) = (&checker.sema.tree, checker.sema.span(place));
    let (mut steps, mut at) = (SmallVec::<[ExprId; 4]>::new(), place);
    let operands = loop {
        at = match tree.exprs[at].kind {
            ExprKind::Sequence(items) => {
                let (last, earlier) = tree[items].split_last()?;
                steps.extend_from_slice(earlier);
                *last
            }
            ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => base,
            ExprKind::Accessor { write, .. } => match tree.exprs[write].kind {
                ExprKind::Intrinsic(_, operands) => {
                    break tree[operands].first_chunk::<3>().copied()?;
                }
                _ => return None,
            },
            _ => return None,
        };
    };
    let texel = checker.resource(checker.sema.ty(operands[0]))?.held;
    let is_whole = texel
        .numeric()
        .is_some_and(|it| it.shape.component_count() == 1 && it.component.scalar().bits() >= 32);
    if !is_whole {
        let message = "an atomic operation needs an image of single 32-bit or 64-bit numbers";
        return Some(checker.sema.error(Code::InvalidArgument, span, message));
    }
    let pointer = checker.expansion((point, 0), texel, &operands, span);
    Some(checker.sema.sequence(&steps, pointer, span))
}

fn point(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    use ImageFormat::{R32f, R32i, R32ui, R64i, R64ui};
    let found = access(b, call);
    if !found.is_some_and(|(image, _)| matches!(image.format, R32f | R32i | R32ui | R64i | R64ui)) {
        let message =
            "an atomic operation needs the image's format to be one 32-bit or 64-bit channel";
        let error = call.diagnostics.error(Code::InvalidArgument, call.span, message);
        error.help("name it, as in `[[vk::image_format(\"r32ui\")]]`");
    }
    let sample = found.and_then(|(_, access)| access.sample);
    atomic::texel_pointer(b, call.args[0], call.args[1], sample)
}
