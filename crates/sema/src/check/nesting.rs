//! Bounds structs. A few lines can describe one with billions of fields, and copies, comparisons
//! and interfaces visit each of them.

use wavec_source::Code;

use super::Sema;
use crate::{RecordId, Ty};

/// SPIR-V's limit.
const MAX_DEPTH: u32 = 255;
const MAX_FIELDS: u32 = 1 << 16;

/// Of a struct with those inside it spelled out. An array counts as one element.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: u32,
    fields: u32,
}

impl Nesting {
    fn is_too_large(self) -> bool {
        self.depth > MAX_DEPTH || self.fields > MAX_FIELDS
    }
}

impl Sema<'_> {
    /// To be called once a struct has all its fields. If it is too large, they become erroneous
    /// and this returns false.
    pub fn bound_struct(&mut self, id: RecordId) -> bool {
        let types = &self.tree.types;
        let (mut whole, mut is_reported) = (Nesting::default(), false);
        for field in &types[id].fields {
            let inner = types.record_id(types.innermost(field.ty));
            let part = inner.and_then(|it| self.nestings.get(&it)).copied().unwrap_or_default();
            is_reported |= part.is_too_large();
            whole.depth = whole.depth.max(part.depth + 1);
            whole.fields = whole.fields.saturating_add(part.fields.max(1));
        }
        self.nestings.insert(id, whole);
        if !whole.is_too_large() {
            return true;
        }
        if !is_reported {
            let message = match whole.depth > MAX_DEPTH {
                true => format!("structs nest more than {MAX_DEPTH} deep"),
                false => format!("this has more than {MAX_FIELDS} fields, with those of its parts"),
            };
            self.report(Code::LimitExceeded, types[id].span, message);
        }
        self.tree.types[id].fields.iter_mut().for_each(|field| field.ty = Ty::ERROR);
        false
    }
}
