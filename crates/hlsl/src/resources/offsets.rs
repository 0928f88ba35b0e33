//! Checks the offsets that `packoffset`, `register(c#)` and `vk::offset` give.

use wavec_sema::layout::{Layout, LayoutRules};
use wavec_sema::{Field, RecordId, Ty};
use wavec_source::{Code, Symbol};

use crate::checker::Checker;

/// Reports the fields in a block, at any depth, that overlap or that its layout can't align.
pub(super) fn check(checker: &mut Checker<'_>, block: Ty) {
    let types = &checker.sema.tree.types;
    let Some(id) = types.record_id(block) else { return };
    let Some(rules) = types[id].block.and_then(|block| block.rules) else { return };
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        if !checker.resources.checked_layouts.insert((id, rules)) {
            continue;
        }
        let types = &checker.sema.tree.types;
        let fields = &types[id].fields;
        pending.extend(fields.iter().filter_map(|it| types.record_id(types.innermost(it.ty))));
        if fields.iter().any(|field| field.offset.is_some()) {
            check_fields(checker, id, rules);
        }
    }
}

fn check_fields(checker: &mut Checker<'_>, id: RecordId, rules: LayoutRules) {
    let mut placed = Vec::new();
    let place = |offset, layout| placed.push((offset, placed.len(), layout));
    checker.sema.layouter().fields(id, rules.into(), place);
    placed.sort_by_key(|&(offset, index, _)| (offset, index));
    let (mut end, mut previous) = (0, Symbol::new(""));
    for (offset, index, layout) in placed {
        let Field { name, ty, span, .. } = checker.sema.tree.types[id].fields[index];
        if offset < end {
            let message = format!("`{name}` overlaps `{previous}` at offset {offset}");
            checker.sema.report(Code::InvalidLayout, span, message);
        } else if !is_aligned(ty, offset, layout, rules) {
            let message = format!("`{name}` can't start at offset {offset} in this layout");
            checker.sema.report(Code::InvalidLayout, span, message);
        }
        if offset.saturating_add(layout.size) > end {
            (end, previous) = (offset.saturating_add(layout.size), name);
        }
    }
}

fn is_aligned(ty: Ty, offset: u32, layout: Layout, rules: LayoutRules) -> bool {
    match ty.numeric().filter(|it| rules.relaxed_vectors && it.shape.full_matrix().is_none()) {
        Some(vector) => {
            let straddles = !offset.is_multiple_of(16) && offset % 16 + layout.size > 16;
            offset.is_multiple_of(vector.component.scalar().bits() / 8) && !straddles
        }
        None => offset.is_multiple_of(layout.alignment),
    }
}
