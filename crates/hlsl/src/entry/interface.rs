//! Declares the variables behind a signature, and makes places of them in the shader's own types.

use wavec_ir::spirv::{BuiltIn, Decoration as Kind, StorageClass};
use wavec_ir::{Decoration, Op, Operand};
use wavec_sema::tree::{ExprId, ExprKind, Storage, Traits, Variable, VariableId};
use wavec_sema::{Component, Sema, Ty};
use wavec_source::{Span, Symbol, with_stack};

use super::location::{self, Slot, location_count};
use super::semantic::{Form, Meaning, Points};
use super::signature::{Composition, Element, Signature, row_count, row_type};
use crate::checker::Checker;
use crate::modifiers::Modifiers;

pub(super) struct Interface {
    pub(super) elements: Vec<Element>,
    /// For each element its variable, or one for each row if it is packed.
    variables: Vec<Vec<VariableId>>,
    builtins: Vec<(BuiltIn, StorageClass, VariableId)>,
    /// What belongs to the module even if no code uses it.
    pub(super) kept: Vec<VariableId>,
}

impl Interface {
    pub(super) fn new(checker: &mut Checker<'_>, signature: Signature) -> Interface {
        let elements = signature.elements;
        let slots = location::assign(checker, &elements);
        let mut interface =
            Interface { elements, variables: Vec::new(), builtins: Vec::new(), kept: Vec::new() };
        for (id, slot) in slots.into_iter().enumerate() {
            let element = interface.elements[id].clone();
            let variables = interface.declare(checker, &element, slot);
            // Merely declaring these makes a pixel shader run for each sample.
            let is_per_sample = element.builtin() == Some(BuiltIn::SampleId)
                || element.border.point == Points::PS_IN
                    && element.interpolation.contains(Modifiers::SAMPLE);
            if element.is_output() || is_per_sample || checker.options.settings.preserve_interface {
                interface.kept.extend(&variables);
            }
            interface.variables.push(variables);
        }
        interface
    }

    fn declare(
        &mut self,
        checker: &mut Checker<'_>,
        element: &Element,
        slot: Slot,
    ) -> Vec<VariableId> {
        let sema = &mut checker.sema;
        let (builtin, ty) = match element.meaning {
            Meaning::Located | Meaning::Target => return declare_located(checker, element, slot),
            Meaning::Distance(builtin) => {
                let total = self.distances(checker, element, |_, _| true);
                (builtin, checker.sema.fixed_array(Ty::FLOAT, total))
            }
            // It comes along in structs shared with the vertex shader, and Vulkan has no such input.
            Meaning::Builtin(BuiltIn::PointSize, _) if element.border.point == Points::PS_IN => {
                let one =
                    sema.module.scalar_constant(wavec_ir::Scalar::F32, 1_f32.to_bits().into());
                let constant = Variable::new(
                    "PointSize".into(),
                    Ty::FLOAT,
                    element.span,
                    Storage::Constant(one),
                );
                return vec![sema.tree.variables.push(constant)];
            }
            Meaning::Builtin(BuiltIn::BaryCoordKHR, _)
                if element.interpolation.contains(Modifiers::NO_PERSPECTIVE) =>
            {
                (BuiltIn::BaryCoordNoPerspKHR, Ty::vector(Component::F32, 3))
            }
            Meaning::Builtin(builtin, form) => match form {
                Form::Bool => (builtin, Ty::BOOL),
                Form::Uint(len) => (builtin, Ty::vector(Component::U32, len)),
                Form::Float(len) => (builtin, Ty::vector(Component::F32, len)),
                Form::UintArray(len) => (builtin, sema.fixed_array(Ty::UINT, len.into())),
                Form::FloatArray(len) => (builtin, sema.fixed_array(Ty::FLOAT, len.into())),
            },
        };
        let class = class_of(element);
        if let Some(known) = self.builtins.iter().find(|it| (it.0, it.1) == (builtin, class)) {
            return vec![known.2];
        }
        let variable = declare_element(checker, element, ty, vec![Decoration::builtin(builtin)]);
        self.builtins.push((builtin, class, variable));
        vec![variable]
    }

    /// How many distances the elements that share `element`'s array and pass `test` hold.
    fn distances(
        &self,
        checker: &Checker<'_>,
        element: &Element,
        test: impl Fn(usize, &Element) -> bool,
    ) -> u32 {
        let sharing = self.elements.iter().enumerate().filter(|&(id, other)| {
            other.meaning == element.meaning
                && other.is_output() == element.is_output()
                && other.border.stream == element.border.stream
                && test(id, other)
        });
        sharing.map(|(_, other)| checker.leaf_count(other.ty) as u32).sum()
    }

    /// A built-in input that is a `uint`, whether or not the signature has it.
    pub(super) fn input(
        &mut self,
        checker: &mut Checker<'_>,
        which: BuiltIn,
        span: Span,
    ) -> ExprId {
        let class = StorageClass::Input;
        let known = self.builtins.iter().find(|it| (it.0, it.1) == (which, class)).map(|it| it.2);
        let variable = known.unwrap_or_else(|| {
            let (name, decorations) = (format!("{which:?}"), vec![Decoration::builtin(which)]);
            let storage = Storage::global(class, decorations);
            let variable = Variable::new(Symbol::new(&name), Ty::UINT, span, storage);
            let variable = checker.sema.tree.variables.push(variable);
            self.builtins.push((which, class, variable));
            variable
        });
        checker.sema.variable(variable, span)
    }

    /// Where a value lies. `vertex` picks one of those that exist for each vertex or primitive.
    pub(super) fn place(
        &mut self,
        checker: &mut Checker<'_>,
        composition: &Composition,
        vertex: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        match composition {
            &Composition::Element(id) => self.element_place(checker, id, vertex),
            Composition::Parts(ty, parts) => {
                let place = |part| with_stack(|| self.place(checker, part, vertex, span));
                let parts: Vec<_> = parts.iter().map(place).collect();
                checker.sema.gather(*ty, &parts, span)
            }
        }
    }

    /// The array of type `ty` that holds a value for each vertex or primitive.
    pub(super) fn array_place(
        &mut self,
        checker: &mut Checker<'_>,
        composition: &Composition,
        ty: Ty,
        span: Span,
    ) -> ExprId {
        let index = checker.sema.push(ExprKind::Incoming, Ty::UINT, Traits::empty(), span);
        let element = self.place(checker, composition, Some(index), span);
        checker.sema.push(ExprKind::Each { index, element }, ty, Traits::PLACE, span)
    }

    fn element_place(
        &mut self,
        checker: &mut Checker<'_>,
        id: usize,
        vertex: Option<ExprId>,
    ) -> ExprId {
        let element = self.elements[id].clone();
        let Element { ty, span, .. } = element;
        let named = |&variable: &VariableId| {
            let whole = checker.sema.variable(variable, span);
            vertex.map_or(whole, |vertex| checker.sema.index(whole, vertex, span))
        };
        let stored: Vec<ExprId> = self.variables[id].iter().map(named).collect();
        let first = match element.meaning {
            Meaning::Distance(_) => self.distances(checker, &element, |other_id, other| {
                (other.semantic.index(), other_id) < (element.semantic.index(), id)
            }),
            Meaning::Builtin(_, Form::FloatArray(_) | Form::UintArray(_)) => 0,
            _ if stored.len() > 1 => {
                return spread(checker, ty, row_type(checker, ty), &mut stored.into_iter(), span);
            }
            _ => {
                let adjusted = self.adjusted(checker, &element, stored[0]);
                return converted(
                    checker,
                    adjusted,
                    ty,
                    Points::MESH_OUT.contains(element.border.point),
                );
            }
        };
        let positions = first..first + checker.leaf_count(ty) as u32;
        let scalars: Vec<_> = positions.map(|it| checker.sema.part(stored[0], it, span)).collect();
        spread(checker, ty, scalar_type(checker, ty), &mut scalars.into_iter(), span)
    }

    /// A built-in as the options that bring Vulkan closer to Direct3D want it.
    fn adjusted(&mut self, checker: &mut Checker<'_>, element: &Element, place: ExprId) -> ExprId {
        let (settings, span) = (&checker.options.settings, element.span);
        let feeds_rasterizer =
            (Points::LAST_OUT | Points::MS_VERTEX_OUT).contains(element.border.point);
        let base = match element.builtin() {
            Some(BuiltIn::VertexIndex) if settings.nonzero_base_vertex => BuiltIn::BaseVertex,
            Some(BuiltIn::InstanceIndex) if settings.nonzero_base_instance => BuiltIn::BaseInstance,
            Some(BuiltIn::Position) if settings.invert_y && feeds_rasterizer => {
                return upside_down(&mut checker.sema, place, element.border.count.is_some());
            }
            Some(BuiltIn::FragCoord) if settings.dx_position_w => {
                let sema = &mut checker.sema;
                let (position, one) = (sema.once(place), sema.number(1.0, Component::F32, span));
                let (xyz, w) =
                    (sema.pick(position, &[0, 1, 2], span), sema.part(position, 3, span));
                let w = sema.op(Op::Div, Ty::FLOAT, &[one, w], span);
                let whole = sema.construct(sema.ty(place), &[xyz, w], span);
                return sema.sequence(&[position], whole, span);
            }
            _ => return place,
        };
        let base = self.input(checker, base, span);
        checker.sema.op(Op::Sub, Ty::UINT, &[place, base], span)
    }
}

/// A position whose `y` is stored negated.
fn upside_down(sema: &mut Sema<'_>, place: ExprId, written_in_parts: bool) -> ExprId {
    let (ty, span) = (sema.ty(place), sema.span(place));
    let flipped = |sema: &mut Sema<'_>, place: ExprId, sign: ExprId| {
        let flip =
            |sema: &mut Sema<'_>, value| sema.op(Op::Mul, sema.ty(sign), &[value, sign], span);
        let read = flip(sema, place);
        sema.accessor(read, |sema, value| {
            let flipped = flip(sema, value);
            let store = sema.store(place, flipped, span);
            sema.sequence(&[store], value, span)
        })
    };
    let signs = [1.0, -1.0, 1.0, 1.0].map(|sign| sema.number(sign, Component::F32, span));
    if !written_in_parts {
        let signs = sema.construct(ty, &signs, span);
        return flipped(sema, place, signs);
    }
    let mut parts = [0, 1, 2, 3].map(|index| sema.part(place, index, span));
    parts[1] = flipped(sema, parts[1], signs[1]);
    sema.gather(ty, &parts, span)
}

fn class_of(element: &Element) -> StorageClass {
    if element.is_output() { StorageClass::Output } else { StorageClass::Input }
}

fn declare_located(checker: &mut Checker<'_>, element: &Element, slot: Slot) -> Vec<VariableId> {
    let (ty, count) = match slot.component {
        Some(_) => (row_type(checker, element.ty), row_count(checker, element.ty)),
        None => (element.ty, 1),
    };
    let (ty, step) = (without_bools(checker, ty), location_count(checker, element) / count);
    let declare = |row: u32| {
        let numbers = [
            (Kind::Location, Some(slot.location + row * step)),
            (Kind::Component, slot.component.filter(|&it| it != 0)),
            (Kind::Index, element.blend_index),
        ];
        let given =
            numbers.into_iter().filter_map(|(kind, it)| Some(Decoration::number(kind, it?)));
        declare_element(checker, element, ty, given.collect())
    };
    (0..count).map(declare).collect()
}

/// Only built-ins can be bools.
fn without_bools(checker: &mut Checker<'_>, ty: Ty) -> Ty {
    match checker.sema.tree.types.array(ty) {
        Some((element, length)) => {
            let element = with_stack(|| without_bools(checker, element));
            checker.sema.array(element, length)
        }
        None if ty.component() == Some(Component::Bool) => ty.with_component(Component::U32),
        None => ty,
    }
}

fn declare_element(
    checker: &mut Checker<'_>,
    element: &Element,
    ty: Ty,
    mut decorations: Vec<Decoration>,
) -> VariableId {
    let (point, semantic) = (element.border.point, element.semantic.0);
    let is_per_patch = Points::PER_PATCH.contains(point)
        && !matches!(element.meaning, Meaning::Builtin(_, Form::Uint(_) | Form::Float(_)));
    let is_located = element.builtin().is_none();
    let has = |modifier| {
        element.interpolation.contains(modifier) && (is_located || point == Points::PS_IN)
    };
    let flags = [
        (Kind::Patch, is_per_patch),
        (Kind::PerPrimitiveEXT, point == Points::MS_PRIMITIVE_OUT),
        (Kind::Flat, is_located && has(Modifiers::NO_INTERPOLATION)),
        (Kind::NoPerspective, is_located && has(Modifiers::NO_PERSPECTIVE)),
        (Kind::Centroid, has(Modifiers::CENTROID)),
        (Kind::Sample, has(Modifiers::SAMPLE)),
    ];
    decorations.extend(flags.into_iter().filter(|it| it.1).map(|it| Decoration::flag(it.0)));
    let stream = element.border.stream.filter(|&stream| stream != 0);
    decorations.extend(stream.map(|stream| Decoration::number(Kind::Stream, stream)));
    if checker.options.settings.reflect {
        let operands = [Operand::String(semantic)].into();
        decorations.push(Decoration { kind: Kind::UserSemantic, operands });
    }
    // Tools that read modules rely on these names, which are DXC's.
    let direction = if element.is_output() { "out" } else { "in" };
    let name = Symbol::new(&format!("{direction}.var.{semantic}"));
    let ty = element.border.count.map_or(ty, |count| checker.sema.fixed_array(ty, count));
    let storage = Storage::global(class_of(element), decorations);
    checker.sema.tree.variables.push(Variable::new(name, ty, element.span, storage))
}

fn scalar_type(checker: &Checker<'_>, ty: Ty) -> Ty {
    let innermost = checker.sema.tree.types.innermost(ty);
    innermost.component().map_or(innermost, Ty::scalar)
}

/// A place of type `ty` whose parts of type `unit` lie in `places`.
fn spread(
    checker: &mut Checker<'_>,
    ty: Ty,
    unit: Ty,
    places: &mut impl Iterator<Item = ExprId>,
    span: Span,
) -> ExprId {
    let types = &checker.sema.tree.types;
    let (false, Some(part), Some(count)) =
        (ty == unit, types.part(ty, 0), types.part_count(ty, &checker.sema.module))
    else {
        let place = places.next().unwrap_or_else(|| checker.sema.poison(span));
        return converted(checker, place, ty, false);
    };
    let parts: Vec<_> =
        (0..count).map(|_| with_stack(|| spread(checker, part, unit, places, span))).collect();
    checker.sema.gather(ty, &parts, span)
}

/// `place` as a place of type `ty`. If it is `written_in_parts`, writing one part reads no other.
fn converted(checker: &mut Checker<'_>, place: ExprId, ty: Ty, written_in_parts: bool) -> ExprId {
    let (stored, span) = (checker.sema.ty(place), checker.sema.span(place));
    if stored == ty {
        return place;
    }
    let count = checker.sema.tree.types.part_count(ty, &checker.sema.module);
    if let (true, Some(count), Some(part)) =
        (written_in_parts, count, checker.sema.tree.types.part(ty, 0))
    {
        let convert = |index| {
            let place = checker.sema.part(place, index, span);
            with_stack(|| converted(checker, place, part, true))
        };
        let parts: Vec<_> = (0..count).map(convert).collect();
        return checker.sema.gather(ty, &parts, span);
    }
    let read = checker.cast(place, ty, span);
    if checker.leaf_count(ty) != checker.leaf_count(stored) || !checker.sema.is_writable(place) {
        return read;
    }
    let incoming = checker.sema.push(ExprKind::Incoming, ty, Traits::empty(), span);
    let value = checker.cast(incoming, stored, span);
    let write = checker.sema.store(place, value, span);
    checker.sema.push(ExprKind::Accessor { read, write, incoming }, ty, Traits::PLACE, span)
}
