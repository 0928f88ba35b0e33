//! Gives the declared resources their bindings and their variables.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{self, StorageClass};
use wavec_ir::{self as ir, Decoration, Operand, Type};
use wavec_sema::tree::{ExprId, ExprKind, Global, Storage, Traits, Variable, VariableId};
use wavec_sema::{Ty, TyKind};
use wavec_source::{Code, Span, Symbol, with_stack};

use super::binding::{Allocator, Request};
use super::declare::{Declared, Qualities};
use super::kinds::{Family, Resource};
use super::uses::Uses;
use super::{constants, format, heap, offsets};
use crate::Binding;
use crate::checker::Checker;
use crate::modifiers::Modifiers;

/// The most variables that one struct or flattened array of resources becomes.
const MAX_SPREAD: u64 = 4096;

/// One declared variable on its way to its storage.
struct Placement {
    id: VariableId,
    qualities: Qualities,
    /// Whether each resource in it becomes a variable of its own.
    is_spread: bool,
    /// Where the next resource goes, and the next counter.
    next: Binding,
    next_counter: Option<Binding>,
}

/// How many bindings a variable takes, and how many its counters take.
#[derive(Clone, Copy)]
struct Demand {
    is_spread: bool,
    resources: u32,
    counters: u32,
    /// Append and consume buffers have their counters even if nothing uses them.
    always_counts: bool,
}

pub(super) fn place_all(checker: &mut Checker<'_>, uses: &Uses) {
    let declared = std::mem::take(&mut checker.resources.declared);
    let variables = || {
        declared.iter().filter_map(|it| match *it {
            Declared::Variable(id, request, qualities) => Some((id, request, qualities)),
            Declared::Buffer(_) => None,
        })
    };
    // As in DXC, one struct of resources has every array of resources flattened.
    let tree = &checker.sema.tree;
    let is_struct =
        |id| tree.types.record_id(tree.types.innermost(tree.variables[id].ty)).is_some();
    let flattens = checker.options.settings.flatten_resource_arrays
        || variables().any(|(id, ..)| is_struct(id));

    let mut allocator = Allocator::default();
    let mut demands = Vec::new();
    for (id, request, _) in variables() {
        let demand = demand(checker, id, flattens);
        allocator.reserve(request, demand.resources);
        if demand.counters > 0 && (demand.always_counts || uses.whole.contains(&id)) {
            allocator.reserve(request.for_counter(), demand.counters);
        }
        demands.push(demand);
    }
    for buffer in
        checker.resources.buffers.iter().filter(|it| it.has_binding() && !it.members.is_empty())
    {
        allocator.reserve(buffer.request, 1);
    }
    heap::reserve(checker, uses, &mut allocator);

    let (mut placements, mut demands) = (Vec::new(), demands.into_iter());
    let mut waiting: FxHashMap<VariableId, (usize, Request, u32)> = FxHashMap::default();
    for (turn, declared) in declared.iter().enumerate() {
        match *declared {
            Declared::Buffer(buffer) => place_buffer(checker, buffer, turn, &mut allocator),
            Declared::Variable(id, request, qualities) => {
                let Some(demand) = demands.next() else { continue };
                let next = allocator.take(request, demand.resources);
                let counter = request.for_counter();
                let next_counter =
                    demand.always_counts.then(|| allocator.take(counter, demand.counters));
                if demand.counters > 0 && !demand.always_counts {
                    waiting.insert(id, (placements.len(), counter, demand.counters));
                }
                let is_spread = demand.is_spread;
                placements.push(Placement { id, qualities, is_spread, next, next_counter });
            }
        }
    }
    for &(index, request, count) in uses.whole.iter().filter_map(|id| waiting.get(id)) {
        placements[index].next_counter = Some(allocator.take(request, count));
    }
    for (id, qualities, next, next_counter) in heap::take(checker, uses, &mut allocator) {
        placements.push(Placement { id, qualities, is_spread: false, next, next_counter });
    }
    place_variables(checker, placements);
}

fn place_buffer(
    checker: &mut Checker<'_>,
    id: constants::OpenBuffer,
    turn: usize,
    allocator: &mut Allocator,
) {
    let buffer = &checker.resources.buffers[id.0];
    if buffer.turn != turn || buffer.members.is_empty() {
        return;
    }
    let mut decorations = Vec::new();
    if buffer.has_binding() {
        decorations = bound_at(allocator.take(buffer.request, 1));
        if checker.options.settings.reflect {
            let is_uniform = buffer.class == StorageClass::Uniform;
            decorations.push(user_type(if is_uniform { "cbuffer" } else { "tbuffer" }));
        }
    }
    constants::place(checker, id, decorations);
}

fn demand(checker: &mut Checker<'_>, id: VariableId, flattens: bool) -> Demand {
    let Variable { ty, span, .. } = checker.sema.tree.variables[id];
    let types = &checker.sema.tree.types;
    let is_sized = |kind| match kind {
        TyKind::Array { length, .. } => {
            length.is_some_and(|it| checker.sema.module.integer(it).is_some())
        }
        _ => true,
    };
    let resource = checker.resource(types.innermost(ty));
    let is_nested = types.array(ty).is_some_and(|(element, _)| types.array(element).is_some());
    let is_spread =
        flattens && checker.resource(ty).is_none() && !types.contains(ty, |it| !is_sized(it));
    let counts = |it: &Resource| it.kind.can_count() && it.companion.is_some();
    let always_counts = |it: &Resource| matches!(it.kind.family, Family::Append | Family::Consume);
    if let (Some(it), false) = (&resource, is_spread) {
        if is_nested {
            let error = checker.sema.report(
                Code::Unsupported,
                span,
                "Vulkan has no arrays of arrays of resources",
            );
            error.help("use one dimension, or `-fspv-flatten-resource-arrays`");
        }
        return Demand {
            is_spread,
            resources: 1,
            counters: counts(it).into(),
            always_counts: always_counts(it),
        };
    }
    if !is_spread || checker.leaf_count(ty) > MAX_SPREAD {
        let message =
            format!("this takes a binding for each resource, and may hold at most {MAX_SPREAD}");
        checker.sema.report(Code::LimitExceeded, span, message);
        return Demand { is_spread: false, resources: 1, counters: 0, always_counts: false };
    }
    let leaves: Vec<Resource> =
        checker.leaf_types(ty).into_iter().filter_map(|it| checker.resource(it)).collect();
    Demand {
        is_spread,
        resources: leaves.len() as u32,
        counters: leaves.iter().filter(|it| counts(it)).count() as u32,
        always_counts: leaves.iter().any(always_counts),
    }
}

fn place_variables(checker: &mut Checker<'_>, placements: Vec<Placement>) {
    let mut combined_textures = FxHashMap::default();
    let mut combined_samplers = Vec::new();
    for mut placement in placements {
        let Placement { id, qualities, next, .. } = placement;
        let Variable { name, ty, span, .. } = checker.sema.tree.variables[id];
        if qualities.is_combined {
            match checker.resource(checker.sema.tree.types.innermost(ty)) {
                Some(it) if it.kind.family == Family::Sampler => combined_samplers.push((id, next)),
                _ => drop(combined_textures.insert(next, id)),
            }
        }
        checker.sema.tree.variables[id].storage = placement.storage(checker, name, ty, span);
    }
    for (sampler, place) in combined_samplers {
        let Some(&texture) = combined_textures.get(&place) else { continue };
        let [Variable { ty: textures, .. }, Variable { ty: samplers, span, .. }] =
            [texture, sampler].map(|it| checker.sema.tree.variables[it].clone());
        let mut texture = checker.sema.variable(texture, span);
        let [has_many, wants_many] =
            [textures, samplers].map(|it| checker.sema.tree.types.array(it).is_some());
        if has_many && !wants_many {
            texture = checker.sema.part(texture, 0, span);
        }
        if has_many || !wants_many {
            checker.sema.tree.variables[sampler].storage = Storage::Alias(texture);
        }
    }
}

impl Placement {
    fn storage(&mut self, checker: &mut Checker<'_>, name: Symbol, ty: Ty, span: Span) -> Storage {
        let types = &checker.sema.tree.types;
        let whole = if self.is_spread { ty } else { types.innermost(ty) };
        if let Some(resource) = checker.resource(whole) {
            return self.descriptors(checker, resource, name, ty, span);
        }
        let count = types.part_count(ty, &checker.sema.module).filter(|_| self.is_spread);
        let part = |index: u32| {
            let types = &checker.sema.tree.types;
            let name = Symbol::new(&match types.record_id(ty) {
                Some(record) => format!("{name}.{}", types[record].fields[index as usize].name),
                None => format!("{name}[{index}]"),
            });
            let members = checker.struct_info(ty).map_or(&[][..], |info| &info.members);
            let member = members.iter().find(|member| member.field == index);
            let outer = self.qualities;
            self.qualities.is_coherent |=
                member.is_some_and(|it| it.declaration.modifiers.intersects(Modifiers::COHERENCE));
            let ty = types.part(ty, index).unwrap_or(Ty::ERROR);
            let storage = with_stack(|| self.storage(checker, name, ty, span));
            self.qualities = outer;
            checker.hidden_variable(Variable::new(name, ty, span, storage))
        };
        let parts: Vec<ExprId> = (0..count.unwrap_or(0)).map(part).collect();
        Storage::Alias(checker.sema.gather(ty, &parts, span))
    }

    /// One resource, or an array of them at one binding.
    fn descriptors(
        &mut self,
        checker: &mut Checker<'_>,
        resource: Resource,
        name: Symbol,
        ty: Ty,
        span: Span,
    ) -> Storage {
        let (kind, qualities) = (resource.kind, self.qualities);
        offsets::check(checker, resource.held);
        let mut decorations = bound_at(advance(&mut self.next));
        if qualities.is_coherent || kind.is_rasterizer_ordered() {
            decorations.push(Decoration::flag(spirv::Decoration::Coherent));
        }
        let attachment = |index| Decoration::number(spirv::Decoration::InputAttachmentIndex, index);
        decorations.extend(qualities.attachment.map(attachment));
        if resource.companion.is_some() && kind.family == Family::Bytes {
            decorations.push(Decoration::flag(spirv::Decoration::Aliased));
        }
        let wide = resource.companion.map(|_| decorations.clone());
        if checker.options.settings.reflect {
            decorations.push(user_type(&describe(checker, resource)));
        }
        let descriptor = exact_descriptor(checker, resource, qualities);
        let class = kind.storage_class();
        let storage =
            Storage::Global(Box::new(Global { class, decorations, initializer: None, descriptor }));
        let Some(companion) = resource.companion else { return storage };

        let (second_name, decorations) = match kind.family {
            Family::Bytes => (name, wide.unwrap_or_default()),
            _ => {
                let place = self.next_counter.as_mut().map(advance);
                (
                    Symbol::new(&format!("counter.var.{name}")),
                    place.map(bound_at).unwrap_or_default(),
                )
            }
        };
        let is_reflected = checker.options.settings.reflect && self.next_counter.is_some();
        let halves = [
            (name, resource.primary, storage),
            (second_name, companion, Storage::global(class, decorations)),
        ];
        let ids = halves.map(|(name, element, storage)| {
            let ty = with_innermost(checker, ty, element);
            checker.sema.tree.variables.push(Variable::new(name, ty, span, storage))
        });
        if is_reflected {
            checker.sema.tree.counter_buffers.insert(ids[0], ids[1]);
        }
        let sema = &mut checker.sema;
        let halves = ids.map(|id| sema.variable(id, span));
        let Some((pair, _)) = sema.tree.types.array(ty) else {
            return Storage::Alias(sema.gather(ty, &halves, span));
        };
        let index = sema.push(ExprKind::Incoming, Ty::UINT, Traits::empty(), span);
        let halves = halves.map(|array| sema.index(array, index, span));
        let element = sema.gather(pair, &halves, span);
        Storage::Alias(sema.push(ExprKind::Each { index, element }, ty, Traits::PLACE, span))
    }
}

fn advance(place: &mut Binding) -> Binding {
    std::mem::replace(place, Binding { binding: place.binding.saturating_add(1), ..*place })
}

fn with_innermost(checker: &mut Checker<'_>, ty: Ty, innermost: Ty) -> Ty {
    let Some((element, length)) = checker.sema.tree.types.array(ty) else { return innermost };
    let element = with_stack(|| with_innermost(checker, element, innermost));
    checker.sema.array(element, length)
}

fn bound_at(place: Binding) -> Vec<Decoration> {
    vec![
        Decoration::number(spirv::Decoration::DescriptorSet, place.set),
        Decoration::number(spirv::Decoration::Binding, place.binding),
    ]
}

/// The type of an image's descriptor, where the declaration says more than the type does.
fn exact_descriptor(
    checker: &mut Checker<'_>,
    resource: Resource,
    qualities: Qualities,
) -> Option<ir::TypeId> {
    resource.kind.geometry().filter(|_| qualities.is_combined || qualities.format.is_some())?;
    let guessed = format::image_type(checker, resource.kind, resource.held);
    let image = ir::Image { format: qualities.format.unwrap_or(guessed.format), ..guessed };
    let types = &mut checker.sema.module.types;
    let image = types.intern(Type::Image(image));
    Some(if qualities.is_combined { types.intern(Type::SampledImage(image)) } else { image })
}

fn user_type(text: &str) -> Decoration {
    let operands = [Operand::String(Symbol::new(text))].into();
    Decoration { kind: spirv::Decoration::UserTypeGOOGLE, operands }
}

/// As in `texture2dms:<float4,8>`.
fn describe(checker: &Checker<'_>, resource: Resource) -> String {
    let name = resource.kind.name.to_ascii_lowercase();
    let element = checker.sema.type_name(resource.element);
    match resource.sample_count {
        _ if resource.element == Ty::VOID => name,
        Some(count) => format!("{name}:<{element},{count}>"),
        None => format!("{name}:<{element}>"),
    }
}
