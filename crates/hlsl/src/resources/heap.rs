//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`. A heap is one binding, which has an
//! unbounded array for each type that is taken from it. An element is its index until it is
//! converted to such a type.

use wavec_ir::TypeId;
use wavec_sema::tree::{ExprId, Storage, Traits, Variable, VariableId};
use wavec_sema::{Rules, Ty};
use wavec_source::{Code, Span, Symbol};

use super::binding::{Allocator, Request};
use super::declare::Qualities;
use super::kinds::Family;
use super::uses::Uses;
use crate::checker::Checker;
use crate::{Binding, ShaderModel};

/// The name of each heap, and of the type of its elements.
const HEAPS: [(&str, &str); 2] = [
    ("ResourceDescriptorHeap", "ResourceDescriptorHeap[]"),
    ("SamplerDescriptorHeap", "SamplerDescriptorHeap[]"),
];

/// A heap as an array of one type.
#[derive(Clone, Copy)]
pub(super) struct View {
    element: Ty,
    variable: VariableId,
    /// An index of `HEAPS`.
    heap: usize,
}

pub(super) fn named(checker: &mut Checker<'_>, name: Symbol, span: Span) -> Option<ExprId> {
    HEAPS.iter().find(|heap| heap.0 == name.as_str())?;
    if checker.options.settings.shader_model < ShaderModel::new(6, 6) {
        checker.sema.report(Code::NeedsTarget, span, format!("`{name}` needs shader model 6.6"));
    }
    let (ty, nothing) =
        (checker.opaque(name.as_str(), None, TypeId::U32), checker.sema.uint(0, span));
    Some(checker.sema.retype(nothing, ty))
}

pub(super) fn index(checker: &mut Checker<'_>, heap: ExprId, index: ExprId) -> Option<ExprId> {
    let name = checker.sema.tree.types.opaque(checker.sema.ty(heap))?.name;
    let (_, element) = HEAPS.iter().find(|heap| heap.0 == name.as_str())?;
    let (ty, index) =
        (checker.opaque(element, None, TypeId::U32), checker.convert(index, Ty::UINT));
    Some(checker.sema.retype(index, ty))
}

fn heap_of(checker: &Checker<'_>, ty: Ty) -> Option<usize> {
    let kind = checker.resource(ty).filter(|it| !it.kind.is_attachment())?.kind;
    Some((kind.family == Family::Sampler).into())
}

pub(super) fn converts(checker: &Checker<'_>, from: Ty, to: Ty) -> bool {
    let Some(from) = checker.sema.tree.types.opaque(from) else { return false };
    heap_of(checker, to).is_some_and(|heap| HEAPS[heap].1 == from.name.as_str())
}

pub(super) fn element_as(checker: &mut Checker<'_>, element: ExprId, ty: Ty) -> ExprId {
    let span = checker.sema.span(element);
    let known = checker.resources.heap_views.iter().find(|view| view.element == ty);
    let variable = known.map(|view| view.variable).unwrap_or_else(|| {
        let (heap, array) = (heap_of(checker, ty).unwrap_or(0), checker.sema.array(ty, None));
        // The views of a heap share their name and place, which marks them as meant to overlap.
        let first = checker.resources.heap_views.iter().find(|view| view.heap == heap);
        let span = first.map_or(span, |view| checker.sema.tree.variables[view.variable].span);
        let view = Variable::new(Symbol::new(HEAPS[heap].0), array, span, Storage::Local);
        let variable =
            checker.sema.tree.variables.push(Variable { traits: Traits::READ_ONLY, ..view });
        checker.resources.heap_views.push(View { element: ty, variable, heap });
        variable
    });
    let (array, index) =
        (checker.sema.variable(variable, span), checker.sema.retype(element, Ty::UINT));
    checker.sema.element(array, index, ty, span)
}

fn has_counter(checker: &Checker<'_>, uses: &Uses, view: &View) -> bool {
    let resource = checker.resource(view.element);
    resource.is_some_and(|it| it.kind.can_count() && it.companion.is_some())
        && uses.all.contains(&view.variable)
}

/// For the resource heap, the sampler heap and the counter heap, unless nothing uses it.
fn requests(checker: &Checker<'_>, uses: &Uses) -> [Option<Request>; 3] {
    let (settings, views) = (&checker.options.settings, &checker.resources.heap_views);
    let used = |heap| views.iter().find(|it| it.heap == heap && uses.all.contains(&it.variable));
    let heaps = [
        (used(0), settings.resource_heap_binding),
        (used(1), settings.sampler_heap_binding),
        (views.iter().find(|it| has_counter(checker, uses, it)), settings.counter_heap_binding),
    ];
    heaps.map(|(view, place)| {
        let span = checker.sema.tree.variables[view?.variable].span;
        Some(place.map_or(Request::anywhere(0, span), |place| Request::at(place, span)))
    })
}

pub(super) fn reserve(checker: &Checker<'_>, uses: &Uses, allocator: &mut Allocator) {
    requests(checker, uses).into_iter().flatten().for_each(|request| allocator.reserve(request, 1));
}

/// Each view's variable, with its binding and that of its counters.
pub(super) fn take(
    checker: &Checker<'_>,
    uses: &Uses,
    allocator: &mut Allocator,
) -> Vec<(VariableId, Qualities, Binding, Option<Binding>)> {
    let places = requests(checker, uses).map(|request| Some(allocator.take(request?, 1)));
    let place = |view: &View| {
        // A descriptor is coherent or not as a whole, so one coherent use decides for its type.
        let is_coherent = checker.resources.coherent_types.contains(&view.element);
        let counters = places[2].filter(|_| has_counter(checker, uses, view));
        let qualities = Qualities { is_coherent, ..Qualities::default() };
        Some((view.variable, qualities, places[view.heap]?, counters))
    };
    checker.resources.heap_views.iter().filter_map(place).collect()
}
