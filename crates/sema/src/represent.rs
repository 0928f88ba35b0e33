//! The IR types that stand for source types: one as a value, and one for each packing in memory.
//!
//! The two differ beyond offsets and strides only in these ways, from which lowering can tell how
//! to convert without knowing the packing:
//! - A bool is a `uint` in memory.
//! - A matrix of one row or column may be an array of scalars in memory.
//! - A matrix whose padding another field uses is an array of its vectors in memory.
//! - A transposed matrix of integers or bools is, in memory, a struct around its stored vectors.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{self, StorageClass};
use wavec_ir::{Decoration, MatrixLayout, Member, Module, Scalar, Struct, Type, TypeId};
use wavec_source::with_stack;

use crate::layout::{Layout, Layouter, Packing};
use crate::{Numeric, RecordId, Ty, TyKind, Types};

#[derive(Debug, Default)]
pub(crate) struct Representations {
    known: FxHashMap<(Ty, Option<Packing>), TypeId>,
    records: FxHashMap<(RecordId, Option<Packing>), TypeId>,
    layouts: FxHashMap<(RecordId, Packing), Layout>,
}

pub(crate) struct Representer<'a> {
    pub(crate) types: &'a Types,
    pub(crate) module: &'a mut Module,
    pub(crate) cache: &'a mut Representations,
}

impl<'a> Representer<'a> {
    pub(crate) fn into_layouter(self) -> Layouter<'a> {
        Layouter { types: self.types, module: self.module, records: &mut self.cache.layouts }
    }

    fn layouter(&mut self) -> Layouter<'_> {
        Layouter { types: self.types, module: self.module, records: &mut self.cache.layouts }
    }

    /// A block has only its type in memory.
    #[inline]
    pub(crate) fn value_type(&mut self, ty: Ty) -> TypeId {
        match ty.numeric() {
            Some(Numeric { component, shape }) if shape.full_matrix().is_none() => {
                TypeId::vector(component.scalar(), shape.component_count())
            }
            _ => self.represent(ty, None),
        }
    }

    fn represent(&mut self, ty: Ty, packing: Option<Packing>) -> TypeId {
        if let Some(&known) = self.cache.known.get(&(ty, packing)) {
            return known;
        }
        let id = with_stack(|| match self.types.kind(ty) {
            TyKind::Error | TyKind::Void | TyKind::String => TypeId::VOID,
            TyKind::Numeric(numeric) => self.numeric(numeric, packing),
            TyKind::Enum { underlying, .. } => self.represent(Ty::scalar(underlying), packing),
            TyKind::Opaque(opaque) => opaque.ir,
            TyKind::Record(record) => self.record(record, packing),
            TyKind::Reference(record) => {
                let block = self.record(record, None);
                self.module.types.pointer(StorageClass::PhysicalStorageBuffer, block)
            }
            TyKind::Array { element, length } => {
                let element = self.represent(element, packing);
                let stride = packing.map(|packing| self.layouter().of(ty, packing).stride);
                self.module.types.intern(Type::Array { element, length, stride })
            }
        });
        self.cache.known.insert((ty, packing), id);
        id
    }

    fn numeric(&mut self, numeric: Numeric, packing: Option<Packing>) -> TypeId {
        let Numeric { component, shape } = numeric;
        let scalar = match component.scalar() {
            Scalar::Bool if packing.is_some() => Scalar::U32,
            scalar => scalar,
        };
        if let Some((count, size)) = as_matrix(numeric, packing) {
            let column = TypeId::vector(scalar, size);
            return self.module.types.intern(Type::Matrix { column, count });
        }
        let vectors = packing.map_or(shape.full_matrix(), |packing| packing.stored_vectors(shape));
        let Some((count, size)) = vectors else {
            return TypeId::vector(scalar, shape.component_count());
        };
        let stride = packing.map(|packing| self.layouter().of(numeric.into(), packing).stride);
        let length = Some(self.module.u32_constant(count.into()));
        let element = TypeId::vector(scalar, size);
        let array = self.module.types.intern(Type::Array { element, length, stride });
        if size == 1 || !packing.is_some_and(|packing| packing.transposed) {
            return array;
        }
        let members = vec![Member { offset: Some(0), ..Member::plain(array) }];
        self.module.types.add_struct(Struct { members, ..Struct::default() }).0
    }

    fn record(&mut self, id: RecordId, packing: Option<Packing>) -> TypeId {
        let types = self.types;
        let record = &types[id];
        let packing = record.block.map_or(packing, |block| block.rules.map(Packing::from));
        if let Some(&known) = self.cache.records.get(&(id, packing)) {
            return known;
        }
        // Known before its members are, since one may be a reference to the block itself.
        let block = record.block.map(|block| block.kind);
        let empty = Struct { name: record.name, block, members: Vec::new() };
        let (ty, struct_id) = self.module.types.add_struct(empty);
        self.cache.records.insert((id, packing), ty);

        let mut places = Vec::new();
        if let Some(packing) = packing {
            self.layouter().fields(id, packing, |offset, layout| places.push((offset, layout)));
        }
        let members = record.fields.iter().enumerate().map(|(index, field)| {
            let packing = packing.map(|packing| {
                let is_matrix = |kind| matches!(kind, TyKind::Numeric(it) if it.shape.is_matrix());
                let shares_tail = packing.shares_tail
                    || packing.rules.thin_matrices
                        && is_followed_in_its_row(&places[index..])
                        && types.contains(field.ty, is_matrix);
                Packing { shares_tail, ..packing.within(field.transposed) }
            });
            let mut decorations = field.decorations.clone();
            if field.precision.relaxes(field.ty, types) {
                decorations.push(Decoration::flag(spirv::Decoration::RelaxedPrecision));
            }
            Member {
                name: Some(field.name),
                ty: self.represent(field.ty, packing),
                offset: places.get(index).map(|&(offset, _)| offset),
                matrix: packing.and_then(|packing| self.matrix_layout(field.ty, packing)),
                decorations,
            }
        });
        self.module.types[struct_id].members = members.collect();
        ty
    }

    fn matrix_layout(&mut self, ty: Ty, packing: Packing) -> Option<MatrixLayout> {
        let matrix = self.types.innermost(ty);
        as_matrix(matrix.numeric()?, Some(packing)).map(|_| MatrixLayout {
            row_major: packing.transposed,
            stride: self.layouter().of(matrix, packing).stride,
        })
    }
}

/// The count and size of the vectors, if the type is a matrix in the IR too.
fn as_matrix(ty: Numeric, packing: Option<Packing>) -> Option<(u8, u8)> {
    let is_array = packing.is_some_and(|it| it.shares_tail && !it.transposed);
    ty.shape.full_matrix().filter(|_| ty.component.scalar().is_float() && !is_array)
}

/// Whether the second of these fields starts in the 16 bytes in which the first ends.
fn is_followed_in_its_row(fields: &[(u32, Layout)]) -> bool {
    let [(offset, layout), (next, _), ..] = fields else { return false };
    offset.saturating_add(layout.size).saturating_sub(1) / 16 == next / 16
}
