//! Gives locations to inputs and outputs in the order that DXC does, so that stages from the two
//! compilers fit together.

use wavec_source::Code;

use super::semantic::{Meaning, Points};
use super::signature::{Element, row_count, row_type, scalar_of};
use crate::StageIoOrder;
use crate::checker::Checker;

/// The most locations that packing looks at, which is far more than any device has.
const MAX_PACKED_ROWS: u32 = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub(super) location: u32,
    /// Set if the element is packed. Each of its rows is then a variable of its own.
    pub(super) component: Option<u32>,
}

/// One slot for each element. Those of built-ins mean nothing.
pub(super) fn assign(checker: &mut Checker<'_>, elements: &[Element]) -> Vec<Slot> {
    let mut slots = vec![Slot::default(); elements.len()];
    for is_output in [false, true] {
        let located =
            |&id: &usize| elements[id].is_output() == is_output && elements[id].builtin().is_none();
        let mut ids: Vec<usize> = (0..elements.len()).filter(located).collect();
        let explicit = ids.iter().find_map(|&id| elements[id].location);
        let is_fixed = |&id: &usize| elements[id].meaning == Meaning::Target;
        if explicit.is_some() || ids.iter().any(is_fixed) {
            for &id in &ids {
                let element = &elements[id];
                slots[id].location = element.location.map_or(element.semantic.index(), |it| it.0);
            }
            check_fixed(checker, elements, &ids, &slots);
            continue;
        }
        // The hull shader declares control points and patch constants apart, and the domain shader
        // in any order, so only their semantics can pair them.
        let by_name =
            Points::HS_VERTEX_OUT | Points::PATCH_OUT | Points::DS_IN | Points::DS_VERTEX_IN;
        let settings = &checker.options.settings;
        if settings.stage_io_order == StageIoOrder::Alphabetical
            || ids.iter().any(|&id| by_name.contains(elements[id].border.point))
        {
            ids.sort_by_key(|&id| elements[id].semantic.0.as_str());
        }
        if settings.pack_signatures {
            pack(checker, elements, &ids, &mut slots);
            continue;
        }
        let mut next = 0_u32;
        for id in ids {
            slots[id].location = next;
            next = next.saturating_add(location_count(checker, &elements[id]));
        }
    }
    slots
}

/// How many 32-bit components a row takes.
fn row_width(checker: &Checker<'_>, element: &Element) -> u32 {
    let scalars = checker.leaf_count(row_type(checker, element.ty)) as u32;
    scalars * scalar_of(checker, element.ty).bits().div_ceil(32)
}

pub(super) fn location_count(checker: &Checker<'_>, element: &Element) -> u32 {
    row_count(checker, element.ty).saturating_mul(row_width(checker, element).div_ceil(4))
}

/// Reports elements that lack a location which others have, or that share one.
fn check_fixed(checker: &mut Checker<'_>, elements: &[Element], ids: &[usize], slots: &[Slot]) {
    let explicit = ids.iter().find_map(|&id| elements[id].location);
    let mut taken = Vec::<(&Element, std::ops::Range<u32>)>::new();
    for &id in ids {
        let (element, first) = (&elements[id], slots[id].location);
        if let (Some((_, other)), None, Meaning::Located) =
            (explicit, element.location, element.meaning)
        {
            let message = format!("`{}` needs a `vk::location` too", element.semantic.0);
            let error = checker.sema.report(Code::InvalidInterface, element.span, message);
            error.label(other, "either all or none have one");
            return;
        }
        let range = first..first.saturating_add(location_count(checker, element));
        let overlap = taken.iter().find(|(other, used)| {
            other.blend_index.unwrap_or(0) == element.blend_index.unwrap_or(0)
                && used.start < range.end
                && range.start < used.end
        });
        if let Some((other, used)) = overlap {
            let (shared, name) = (first.max(used.start), other.semantic.0);
            let span = element.location.map_or(element.span, |(_, span)| span);
            let message = format!("`{name}` has location {shared} already");
            checker.sema.report(Code::InvalidInterface, span, message).label(other.span, "here");
        }
        taken.push((element, range));
    }
}

/// Puts each element in the first locations that have room for it.
fn pack(checker: &mut Checker<'_>, elements: &[Element], ids: &[usize], slots: &mut [Slot]) {
    let mut used = Vec::<u32>::new();
    for &id in ids {
        let element = &elements[id];
        let (count, width) = (location_count(checker, element), row_width(checker, element));
        if count.saturating_add(used.len() as u32) > MAX_PACKED_ROWS {
            let message = format!("at most {MAX_PACKED_ROWS} locations can be packed");
            checker.sema.report(Code::LimitExceeded, element.span, message);
            return;
        }
        let alignment = scalar_of(checker, element.ty).bits().div_ceil(32);
        let room = used.windows(count as usize).enumerate().find_map(|(first, rows)| {
            let component = rows.iter().max()?.next_multiple_of(alignment);
            (component + width <= 4).then_some((first, component))
        });
        let (first, component) = room.unwrap_or((used.len(), 0));
        used.resize(used.len().max(first + count as usize), 0);
        used[first..][..count as usize].fill(component + width);
        slots[id] = Slot { location: first as u32, component: Some(component) };
    }
}
