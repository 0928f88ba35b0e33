//! Where the parts of a type lie in a buffer.

use rustc_hash::FxHashMap;
use wavec_ir::{ConstId, ConstantKind, Module, Value};
use wavec_source::with_stack;

use crate::{Numeric, RecordId, Shape, Ty, TyKind, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayoutRules {
    /// A vector is aligned like its components, not to its size.
    pub component_aligned: bool,
    /// A vector field needs only its components' alignment, unless it would straddle 16 bytes.
    pub relaxed_vectors: bool,
    /// The least alignment of arrays, matrices and structs.
    pub aggregate_alignment: u32,
    /// The padding after the last element of an array or matrix belongs to it.
    pub pads_arrays: bool,
    pub pads_structs: bool,
    /// A matrix with one row or column is stored like any other, not as a vector.
    pub thin_matrices: bool,
}

impl LayoutRules {
    pub const STD430: LayoutRules = LayoutRules {
        component_aligned: false,
        relaxed_vectors: false,
        aggregate_alignment: 1,
        pads_arrays: true,
        pads_structs: true,
        thin_matrices: false,
    };
    pub const STD140: LayoutRules = LayoutRules { aggregate_alignment: 16, ..Self::STD430 };
    pub const RELAXED_STD430: LayoutRules = LayoutRules { relaxed_vectors: true, ..Self::STD430 };
    pub const RELAXED_STD140: LayoutRules = LayoutRules { relaxed_vectors: true, ..Self::STD140 };
    /// As in C, and in Direct3D's structured buffers.
    pub const C: LayoutRules = LayoutRules { component_aligned: true, ..Self::STD430 };
    pub const SCALAR: LayoutRules =
        LayoutRules { pads_arrays: false, pads_structs: false, ..Self::C };
    pub const DX_CONSTANTS: LayoutRules = LayoutRules {
        relaxed_vectors: true,
        aggregate_alignment: 16,
        thin_matrices: true,
        ..Self::SCALAR
    };
}

/// The rules in force at some depth inside a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    pub rules: LayoutRules,
    /// See [`Field::transposed`](crate::Field::transposed).
    pub transposed: bool,
    /// A later field lies in the padding after a matrix's last vector. SPIR-V counts that padding
    /// to a matrix, but not to an array, so the matrix is represented as one.
    pub(crate) shares_tail: bool,
}

impl Packing {
    pub fn within(self, transposed: Option<bool>) -> Packing {
        Packing { transposed: transposed.unwrap_or(self.transposed), ..self }
    }

    /// How many vectors a matrix is stored as, and their size. `None` if it is stored as one.
    pub(crate) fn stored_vectors(self, shape: Shape) -> Option<(u8, u8)> {
        let Shape::Matrix { count, size } = shape else { return None };
        let (count, size) = if self.transposed { (size, count) } else { (count, size) };
        (count > 1 && (size > 1 || self.rules.thin_matrices)).then_some((count, size))
    }
}

impl From<LayoutRules> for Packing {
    fn from(rules: LayoutRules) -> Packing {
        Packing { rules, transposed: false, shares_tail: false }
    }
}

/// Sizes and offsets stop growing at `u32::MAX`, which stands for too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub alignment: u32,
    /// Between an array's elements or a matrix's stored vectors.
    pub stride: u32,
}

/// Computes layouts, each record's once.
pub struct Layouter<'a> {
    pub(crate) types: &'a Types,
    pub(crate) module: &'a mut Module,
    pub(crate) records: &'a mut FxHashMap<(RecordId, Packing), Layout>,
}

impl Layouter<'_> {
    pub fn of(&mut self, ty: Ty, packing: Packing) -> Layout {
        let rules = packing.rules;
        match self.types.kind(ty) {
            TyKind::Numeric(Numeric { component, shape }) => {
                let bytes = component.scalar().bits() / 8;
                match packing.stored_vectors(shape) {
                    Some((count, size)) => repeat(vector(bytes, size, rules), count.into(), rules),
                    None => vector(bytes, shape.component_count(), rules),
                }
            }
            TyKind::Enum { underlying, .. } => vector(underlying.scalar().bits() / 8, 1, rules),
            TyKind::Reference(_) => vector(8, 1, rules),
            TyKind::Array { element, length } => {
                let element = with_stack(|| self.of(element, packing));
                let length = length.and_then(|length| default_length(self.module, length));
                repeat(element, length.unwrap_or(0), rules)
            }
            TyKind::Record(id) => {
                if let Some(&layout) = self.records.get(&(id, packing)) {
                    return layout;
                }
                let layout = with_stack(|| self.fields(id, packing, |_, _| {}));
                self.records.insert((id, packing), layout);
                layout
            }
            TyKind::Error | TyKind::Void | TyKind::String | TyKind::Opaque(_) => {
                Layout { size: 0, alignment: 1, stride: 0 }
            }
        }
    }

    /// Calls `place` with each field's offset and layout, and returns the record's own. An
    /// explicit offset is taken as it is: whether it is allowed is the front end's rule.
    pub fn fields(
        &mut self,
        record: RecordId,
        packing: Packing,
        mut place: impl FnMut(u32, Layout),
    ) -> Layout {
        let (rules, types) = (packing.rules, self.types);
        let least = if types[record].fields.is_empty() { 1 } else { rules.aggregate_alignment };
        let (mut next, mut size, mut alignment) = (0, 0, least);
        for field in &types[record].fields {
            let packing = packing.within(field.transposed);
            let layout = self.of(field.ty, packing);
            let offset = field.offset.unwrap_or_else(|| match field.ty.numeric() {
                Some(ty) if rules.relaxed_vectors && packing.stored_vectors(ty.shape).is_none() => {
                    let bytes = ty.component.scalar().bits() / 8;
                    let offset = round_up(next, if bytes > 4 { layout.alignment } else { bytes });
                    if offset % 16 + layout.size > 16 { round_up(offset, 16) } else { offset }
                }
                _ => round_up(next, layout.alignment),
            });
            let offset = round_up(offset, field.alignment.unwrap_or(1));
            place(offset, layout);
            next = offset.saturating_add(layout.size);
            size = size.max(next);
            alignment = alignment.max(layout.alignment);
        }
        let size = if rules.pads_structs { round_up(size, alignment) } else { size };
        Layout { size, alignment, stride: 0 }
    }
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

fn vector(bytes: u32, len: u8, rules: LayoutRules) -> Layout {
    let aligned_len = if rules.component_aligned { 1 } else { len.next_power_of_two() };
    Layout { size: bytes * u32::from(len), alignment: bytes * u32::from(aligned_len), stride: 0 }
}

fn repeat(element: Layout, count: u32, rules: LayoutRules) -> Layout {
    let alignment = element.alignment.max(rules.aggregate_alignment);
    let stride = round_up(element.size.max(1), alignment);
    let last = if rules.pads_arrays { stride } else { element.size };
    let size =
        count.checked_sub(1).map_or(0, |rest| stride.saturating_mul(rest).saturating_add(last));
    Layout { size, alignment, stride }
}

/// An array's length if no specialization constant is overridden. Offsets are fixed by this.
pub fn default_length(module: &mut Module, length: ConstId) -> Option<u32> {
    let value = default_value(module, length, &mut FxHashMap::default())?;
    module.integer(value)?.try_into().ok()
}

fn default_value(
    module: &mut Module,
    id: ConstId,
    known: &mut FxHashMap<ConstId, ConstId>,
) -> Option<ConstId> {
    if let Some(&value) = known.get(&id) {
        return Some(value);
    }
    let ty = module[id].ty;
    let (op, args): (_, Vec<Value>) = match &module[id].kind {
        &ConstantKind::Specialization { default, .. } => {
            return Some(module.constant(ty, ConstantKind::Scalar(default)));
        }
        ConstantKind::Derived(op, args) => (*op, args.to_vec()),
        ConstantKind::Composite(parts) => {
            (wavec_ir::Op::Construct, parts.iter().map(|&part| part.into()).collect())
        }
        _ => return Some(id),
    };
    let defaults = args.into_iter().map(|arg| match arg.as_constant() {
        Some(arg) => with_stack(|| default_value(module, arg, known)).map(Value::from),
        None => Some(arg),
    });
    let defaults: Vec<Value> = defaults.collect::<Option<_>>()?;
    let value = module.fold(op, ty, &defaults)?;
    known.insert(id, value);
    Some(value)
}
