//! The locations of inputs and outputs: how many each takes, overlaps, and automatic ones.

use rustc_hash::FxHashMap;
use wavec_ir::Decoration;
use wavec_ir::spirv::{Decoration as Kind, StorageClass};
use wavec_sema::layout::default_length;
use wavec_sema::tree::VariableId;
use wavec_sema::{Component, Shape, Ty, TyKind};
use wavec_source::{Code, Span, with_stack};

use crate::Checker;
use crate::layout::{Id, Layout};
use crate::qualifier::Words;

pub(crate) const LOCATION_COUNT: u32 = 4095;

/// A variable or member with a location of its own.
struct Claim {
    ty: Ty,
    span: Span,
    location: u32,
    component: u32,
    /// Whether it is an input, and its blend index.
    space: (bool, u32),
    /// A bit for each of [`INTERPOLATION`].
    interpolation: u8,
}

const INTERPOLATION: [Kind; 5] =
    [Kind::Flat, Kind::NoPerspective, Kind::Centroid, Kind::Sample, Kind::Patch];

struct Occupant {
    components: u8,
    /// What shares a location must agree in this.
    kind: (Option<Component>, u8),
    span: Span,
}

type Occupants = FxHashMap<((bool, u32), u32), Occupant>;

impl Checker<'_> {
    /// The `Location`, `Component` and `Index` of something of type `ty`.
    pub(crate) fn location_decorations(&mut self, layout: &Layout, ty: Ty) -> Vec<Decoration> {
        if let Some(item) = layout.item(Id::Component).or(layout.item(Id::Index))
            && layout.get(Id::Location).is_none()
        {
            self.report(
                Code::InvalidInterface,
                item.span,
                format!("`{}` needs a `location`", item.name),
            );
        }
        if let Some(item) = layout.item(Id::Component) {
            let element = self.sema.tree.types.innermost(ty);
            let fits = element.numeric().is_some_and(|it| {
                let width = it.component.scalar().bits().div_ceil(32);
                !it.shape.is_matrix()
                    && item.value % width == 0
                    && item.value + width * u32::from(it.shape.component_count()) <= 4
            });
            if !fits && !element.is_error() {
                let message =
                    format!("`{}` can't start at component {}", self.type_text(ty), item.value);
                self.report(Code::InvalidInterface, item.span, message);
            }
        }
        let kinds = [
            (Id::Location, Kind::Location),
            (Id::Component, Kind::Component),
            (Id::Index, Kind::Index),
        ];
        kinds
            .iter()
            .filter_map(|&(id, kind)| Some(Decoration::number(kind, layout.get(id)?)))
            .collect()
    }

    pub(crate) fn location_count(&mut self, ty: Ty) -> u32 {
        let mut masks = Vec::new();
        self.component_masks(ty, 0, &mut masks);
        masks.len() as u32
    }

    /// Appends the components that `ty` takes of each location, until they are too many.
    fn component_masks(&mut self, ty: Ty, first: u32, masks: &mut Vec<u8>) {
        let count = match self.sema.kind(ty) {
            TyKind::Numeric(it) if !it.shape.is_matrix() => {
                let width = it.component.scalar().bits().div_ceil(32);
                let bits =
                    ((1_u32 << (width * u32::from(it.shape.component_count()))) - 1) << first;
                let halves = [bits as u8 & 15, (bits >> 4) as u8];
                return masks.extend(halves.into_iter().filter(|&half| half != 0));
            }
            TyKind::Numeric(it) => {
                it.shape.parts().map_or(0, |(_, count): (Shape, u8)| count.into())
            }
            TyKind::Array { length, .. } => {
                length.and_then(|it| default_length(&mut self.sema.module, it)).unwrap_or(1)
            }
            TyKind::Record(id) => self.sema.tree.types[id].fields.len() as u32,
            _ => return masks.push(15),
        };
        for index in 0..count {
            match self.sema.tree.types.part(ty, index) {
                Some(part) if masks.len() <= LOCATION_COUNT as usize => {
                    with_stack(|| self.component_masks(part, first, masks));
                }
                _ => break,
            }
        }
    }

    /// Reports overlaps, then gives out locations to what has none.
    pub(crate) fn settle_locations(&mut self) {
        let mut occupants = Occupants::default();
        let mut unplaced = Vec::new();
        for id in std::mem::take(&mut self.interface.variables) {
            let claims = self.claims(id);
            unplaced.extend(claims.is_empty().then_some(id));
            claims.iter().for_each(|claim| self.occupy(claim, &mut occupants));
        }
        if !self.options.settings.auto_locations {
            return;
        }
        let mut next = [0, 0];
        for id in unplaced {
            let is_input = self.storage_class_of(id) == Some(StorageClass::Input);
            let count = self.location_count(self.located_type(id));
            let next = &mut next[usize::from(is_input)];
            while (*next..*next + count).any(|it| occupants.contains_key(&((is_input, 0), it))) {
                *next += 1;
            }
            if *next + count > LOCATION_COUNT {
                return self.too_many_locations(self.sema.tree.variables[id].span);
            }
            self.decorate(id, Decoration::number(Kind::Location, *next));
            *next += count;
        }
    }

    /// A variable's type without the extent that counts vertices.
    fn located_type(&self, id: VariableId) -> Ty {
        let ty = self.sema.tree.variables[id].ty;
        self.sema
            .tree
            .types
            .array(ty)
            .filter(|_| self.is_arrayed(id))
            .map_or(ty, |(element, _)| element)
    }

    fn claims(&self, id: VariableId) -> Vec<Claim> {
        let (types, ty) = (&self.sema.tree.types, self.located_type(id));
        let Some(global) = self.global(id) else { return Vec::new() };
        let claim = |ty, span, decorations: &[Decoration]| {
            let find = |kind| Decoration::find(decorations, kind);
            Some(Claim {
                ty,
                span,
                location: find(Kind::Location)?,
                component: find(Kind::Component).unwrap_or(0),
                space: (global.class == StorageClass::Input, find(Kind::Index).unwrap_or(0)),
                interpolation: INTERPOLATION
                    .iter()
                    .fold(0, |bits, &it| bits << 1 | u8::from(find(it).is_some())),
            })
        };
        let fields =
            types.record_id(types.innermost(ty)).into_iter().flat_map(|id| &types[id].fields);
        let whole = claim(ty, self.sema.tree.variables[id].span, &global.decorations);
        whole
            .into_iter()
            .chain(fields.filter_map(|it| claim(it.ty, it.span, &it.decorations)))
            .collect()
    }

    fn occupy(&mut self, claim: &Claim, occupants: &mut Occupants) {
        let mut masks = Vec::new();
        self.component_masks(claim.ty, claim.component, &mut masks);
        if claim.location as usize + masks.len() > LOCATION_COUNT as usize {
            return self.too_many_locations(claim.span);
        }
        let component = self.sema.tree.types.innermost(claim.ty).component();
        let unsigned = |it: Component| {
            if it.scalar().is_integer() { it.scalar().as_integer(false).into() } else { it }
        };
        let kind = (component.map(unsigned), claim.interpolation);
        for (location, mask) in (claim.location..).zip(masks) {
            let vacant = Occupant { components: 0, kind, span: claim.span };
            let occupant = occupants.entry((claim.space, location)).or_insert(vacant);
            let message = if occupant.components & mask != 0 {
                format!("location {location} is taken")
            } else if occupant.kind != kind {
                format!(
                    "what shares location {location} must have one component type and interpolation"
                )
            } else {
                occupant.components |= mask;
                continue;
            };
            self.sema
                .report(Code::InvalidInterface, claim.span, message)
                .label(occupant.span, "also here");
            return;
        }
    }

    fn too_many_locations(&mut self, span: Span) {
        self.report(
            Code::LimitExceeded,
            span,
            format!("locations must be less than {LOCATION_COUNT}"),
        );
    }

    /// Payloads have one set of locations, and callable data another.
    pub(crate) fn claim_ray_location(&mut self, storage: Words, location: u32, span: Span) {
        let is_payload = storage.intersects(Words::RAY_PAYLOAD | Words::RAY_PAYLOAD_IN);
        if let Some(earlier) = self.entry.ray_locations.insert((is_payload, location), span) {
            let message = format!("location {location} is taken");
            self.sema.report(Code::InvalidInterface, span, message).label(earlier, "also here");
        }
    }
}
