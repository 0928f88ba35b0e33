//! Takes composites apart and puts them together: constructors, flat casts and comparisons.

use smallvec::SmallVec;
use wavec_ir::{Function, Op};
use wavec_source::{Code, Span, with_stack};

use super::Sema;
use crate::tree::{ExprId, ExprKind};
use crate::{Component, Numeric, Shape, Ty};

const MAX_COMPARED_PARTS: u32 = 1 << 16;

type Exprs = SmallVec<[ExprId; 8]>;

/// Values cut into their scalars.
#[derive(Debug, Default)]
pub struct Flattened {
    /// Evaluates the values. Put these in a [`sequence`](Sema::sequence) ahead of the scalars.
    pub steps: Exprs,
    pub scalars: Exprs,
}

impl Sema<'_> {
    /// A composite from its direct parts, which have the right types.
    pub fn construct(&mut self, ty: Ty, parts: &[ExprId], span: Span) -> ExprId {
        if parts.len() > Function::MAX_ARGUMENTS {
            let message =
                format!("a SPIR-V composite has at most {} parts", Function::MAX_ARGUMENTS);
            return self.error(Code::LimitExceeded, span, message);
        }
        let list = self.tree.list(parts);
        self.derive(ExprKind::Construct(list), ty, parts, span)
    }

    /// Cuts scalars, vectors and matrices into their components, in order.
    pub fn flatten(&mut self, values: &[ExprId]) -> Flattened {
        let mut flat = Flattened::default();
        for &value in values {
            let value = self.once(value);
            flat.steps.push(value);
            self.push_scalars(value, &mut flat.scalars);
        }
        flat
    }

    /// Appends the components of a scalar, vector or matrix that may be evaluated many times.
    pub fn push_scalars(&mut self, value: ExprId, scalars: &mut Exprs) {
        let Some((_, count)) = self.ty(value).shape().and_then(Shape::parts) else {
            return scalars.push(value);
        };
        for index in 0..count {
            let part = self.part(value, index.into(), self.span(value));
            self.push_scalars(part, scalars);
        }
    }

    /// A scalar, vector or matrix from the first of `scalars`, each converted to its component.
    pub fn assemble(&mut self, ty: Numeric, scalars: &[ExprId], span: Span) -> ExprId {
        let Some((shape, count)) = ty.shape.parts() else {
            return self.convert_components(scalars[0], ty.component);
        };
        let chunks = scalars.chunks(shape.component_count().into()).take(count.into());
        let parts: Exprs =
            chunks.map(|it| self.assemble(Numeric { shape, ..ty }, it, span)).collect();
        self.construct(ty.into(), &parts, span)
    }

    /// A scalar, vector or matrix from the components of `values`, converted. They must have
    /// enough; any more are dropped.
    pub fn construct_numeric(&mut self, ty: Numeric, values: &[ExprId], span: Span) -> ExprId {
        let shapes: SmallVec<[Shape; 8]> =
            values.iter().filter_map(|&it| self.ty(it).shape()).collect();
        if shapes.len() < values.len() {
            return self.poison(span);
        }
        let total: usize = shapes.iter().map(|shape| usize::from(shape.component_count())).sum();
        let is_direct = total == ty.shape.component_count().into()
            && match ty.shape {
                Shape::Matrix { size, .. } => shapes.iter().all(|&it| it == Shape::Vector(size)),
                _ => !shapes.iter().any(|shape| shape.is_matrix()),
            };
        if is_direct {
            let parts: Exprs =
                values.iter().map(|&it| self.convert_components(it, ty.component)).collect();
            return self.construct(ty.into(), &parts, span);
        }
        if let (&[value], [Shape::Vector(_)], false) = (values, &shapes[..], ty.shape.is_matrix()) {
            let kept = self.truncate(value, ty.shape, span);
            return self.derive(ExprKind::Convert(kept), ty.into(), &[kept], span);
        }
        let flat = self.flatten(values);
        let whole = self.assemble(ty, &flat.scalars, span);
        self.sequence(&flat.steps, whole, span)
    }

    /// The first components of a vector, the upper left of a matrix, or the first component of
    /// either. `shape` is no larger than the value's in any direction.
    pub fn truncate(&mut self, value: ExprId, shape: Shape, span: Span) -> ExprId {
        let Some(from) = self.ty(value).numeric().filter(|from| from.shape != shape) else {
            return value;
        };
        let ty = Ty::new(from.component, shape);
        match (from.shape, shape) {
            (Shape::Matrix { .. }, Shape::Matrix { count, size }) => {
                let matrix = self.once(value);
                let vector = |index: u8| {
                    let vector = self.part(matrix, index.into(), span);
                    self.truncate(vector, Shape::Vector(size), span)
                };
                let vectors: Exprs = (0..count).map(vector).collect();
                let smaller = self.construct(ty, &vectors, span);
                self.sequence(&[matrix], smaller, span)
            }
            (Shape::Matrix { .. }, _) => {
                let first = self.part(value, 0, span);
                self.truncate(first, shape, span)
            }
            _ => {
                let kept = self.pick(value, &[0, 1, 2, 3][..shape.component_count().into()], span);
                self.retype(kept, ty)
            }
        }
    }

    /// Whether two values of one type are equal in every component, as a scalar bool.
    pub fn all_equal(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let ty = self.ty(left);
        match ty.shape() {
            Some(Shape::Scalar) => return self.op(Op::Eq, Ty::BOOL, &[left, right], span),
            Some(Shape::Vector(_)) => {
                let each =
                    self.op(Op::Eq, ty.with_component(Component::Bool), &[left, right], span);
                return self.op(Op::All, Ty::BOOL, &[each], span);
            }
            _ if self.any_error(&[left, right]) => return self.poison(span),
            _ => {}
        }
        if self.compared_parts(ty) > MAX_COMPARED_PARTS {
            let message =
                format!("a comparison takes at most {MAX_COMPARED_PARTS} elements and fields");
            return self.error(Code::LimitExceeded, span, message);
        }
        let Some(count) = self.tree.types.part_count(ty, &self.module) else {
            let message = format!("values of type `{}` can't be compared", self.type_name(ty));
            return self.error(Code::InvalidOperands, span, message);
        };
        let (left, right) = (self.once(left), self.once(right));
        let mut equal = None;
        for index in 0..count {
            let parts = (self.part(left, index, span), self.part(right, index, span));
            let next = with_stack(|| self.all_equal(parts.0, parts.1, span));
            equal = Some(
                equal.map_or(next, |so_far| self.op(Op::And, Ty::BOOL, &[so_far, next], span)),
            );
        }
        let equal = equal.unwrap_or_else(|| self.integer(1, Component::Bool, span));
        self.sequence(&[left, right], equal, span)
    }

    fn compared_parts(&self, ty: Ty) -> u32 {
        let types = &self.tree.types;
        if let Some(id) = types.record_id(ty) {
            let parts = types[id].fields.iter().map(|field| self.compared_parts(field.ty));
            return parts.fold(0, u32::saturating_add).max(1);
        }
        let Some((element, _)) = types.array(ty) else { return 1 };
        let length = types.part_count(ty, &self.module).unwrap_or(1);
        with_stack(|| self.compared_parts(element)).saturating_mul(length)
    }
}
