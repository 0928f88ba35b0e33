//! Lowers expressions that compute values.

use smallvec::SmallVec;
use wavec_ir::{Flags, Op, TypeId, Value, Values};
use wavec_source::with_stack;

use super::{Call, Lowerer};
use crate::builtin::Lowering;
use crate::tree::{ExprId, ExprKind, Intrinsic, Precision, Storage, Traits};
use crate::{Shape, Ty};

impl Lowerer<'_, '_> {
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        match self.cx.tree.exprs[id].kind {
            ExprKind::Constant(constant) => constant.into(),
            _ => with_stack(|| self.compute(id)),
        }
    }

    /// Evaluates an expression for its effects. A place is found but not read.
    pub(super) fn discard(&mut self, id: ExprId) {
        self.place(id);
    }

    fn compute(&mut self, id: ExprId) -> Value {
        let tree = self.cx.tree;
        match tree.exprs[id].kind {
            ExprKind::Constant(constant) => constant.into(),
            ExprKind::Error => {
                let ty = self.locate(id);
                self.unsupported(ty, "this expression has an error")
            }
            ExprKind::Op(op, operands) => {
                let intrinsic = Intrinsic { name: "", lowering: Lowering::Op(op), detail: 0 };
                self.apply(&intrinsic, &tree[operands], id)
            }
            ExprKind::Intrinsic(intrinsic, operands) => {
                self.apply(&tree.intrinsics[intrinsic], &tree[operands], id)
            }
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                let ty = self.locate(id);
                self.adapt(value, ty)
            }
            ExprKind::Splat(operand) => {
                let value = self.value(operand);
                let ty = self.locate(id);
                self.b.splat(ty, value)
            }
            ExprKind::Construct(parts) => {
                let parts: Values = tree[parts].iter().map(|&part| self.value(part)).collect();
                self.mark_precise_fields(tree.exprs[id].ty, &parts);
                let ty = self.locate(id);
                self.construct(ty, parts)
            }
            ExprKind::Call(function, arguments) => self.call(function, &tree[arguments], id),
            ExprKind::Assign(target, value) => {
                let place = self.place(target);
                let value = self.value(value);
                self.locate(id);
                self.assign(&place, value)
            }
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no, id),
            ExprKind::Address(place) => {
                let place = self.place(place);
                self.locate(id);
                self.address(&place)
            }
            ExprKind::Variable(_)
            | ExprKind::Temporary
            | ExprKind::Field(..)
            | ExprKind::Index(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Deref(_)
            | ExprKind::Gather(_)
            | ExprKind::Zip(_)
            | ExprKind::Each { .. }
            | ExprKind::Accessor { .. }
            | ExprKind::Incoming
            | ExprKind::Sequence(_)
            | ExprKind::Once(_)
            | ExprKind::OncePlace(_) => {
                let place = self.place(id);
                self.locate(id);
                self.load(&place)
            }
        }
    }

    fn mark_precise_fields(&mut self, ty: Ty, parts: &[Value]) {
        let types = &self.cx.tree.types;
        let Some(record) = types.record_id(ty) else { return };
        for (field, part) in types[record].fields.iter().zip(parts) {
            if let Some(inst) = part.as_inst().filter(|_| field.traits.contains(Traits::PRECISE)) {
                self.b.function.insts[inst].flags |= Flags::PRECISE;
                self.cx.has_precise = true;
            }
        }
    }

    /// Has the next instructions belong to this expression, and returns its IR type.
    pub(super) fn locate(&mut self, id: ExprId) -> TypeId {
        let expr = &self.cx.tree.exprs[id];
        self.b.loc = expr.span.start;
        self.b.flags = self.flags_of(expr.ty, expr.precision);
        self.value_type(expr.ty)
    }

    pub(super) fn flags_of(&self, ty: Ty, precision: Precision) -> Flags {
        if precision.relaxes(ty, &self.cx.tree.types) { Flags::RELAXED } else { Flags::empty() }
    }

    fn apply(&mut self, intrinsic: &Intrinsic, operands: &[ExprId], id: ExprId) -> Value {
        let exprs = &self.cx.tree.exprs;
        let args: SmallVec<[Value; 6]> = operands.iter().map(|&it| self.value(it)).collect();
        let result = self.locate(id);
        let matrix = |id: ExprId| exprs[id].ty.shape().and_then(Shape::full_matrix);
        let split = match intrinsic.lowering {
            Lowering::Whole(_) => None,
            Lowering::Op(op) if takes_matrices(op) => None,
            _ if result == TypeId::VOID => operands.iter().find_map(|&operand| matrix(operand)),
            _ => matrix(id),
        };
        let Some((count, _)) = split else {
            return self.expand(intrinsic, &args, result, operands, id);
        };
        let vector_type = self.b.module.types.part(result, 0).unwrap_or(TypeId::VOID);
        let mut vectors = Values::new();
        for index in 0..u32::from(count) {
            let part = |(&operand, &arg): (&ExprId, &Value)| match exprs[operand].kind {
                _ if matrix(operand).is_none() => arg,
                ExprKind::Address(_) => {
                    let index = self.b.u32(index);
                    self.b.access(arg, &[index])
                }
                _ => self.b.extract(arg, index),
            };
            let parts: Values = operands.iter().zip(&args).map(part).collect();
            vectors.push(self.expand(intrinsic, &parts, vector_type, operands, id));
        }
        if result == TypeId::VOID { vectors[0] } else { self.b.construct(result, &vectors) }
    }

    fn expand(
        &mut self,
        intrinsic: &Intrinsic,
        args: &[Value],
        result: TypeId,
        operands: &[ExprId],
        id: ExprId,
    ) -> Value {
        let expander = match intrinsic.lowering {
            Lowering::Op(op) => return self.b.emit(op, result, args),
            Lowering::EachVector(expander) | Lowering::Whole(expander) => expander,
        };
        let exprs = &self.cx.tree.exprs;
        let mut call = Call {
            args,
            result,
            detail: intrinsic.detail,
            traits: operands.first().map_or(Traits::empty(), |&first| exprs[first].traits),
            name: intrinsic.name,
            span: exprs[id].span,
            stage: self.cx.entry.stage,
            diagnostics: self.cx.diagnostics,
            modes: &mut self.cx.entry.modes,
            workgroup_size: self.cx.entry.workgroup_size,
        };
        expander(&mut self.b, &mut call)
    }

    fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId, id: ExprId) -> Value {
        let condition = self.value(condition);
        if let Some(known) = condition.as_constant().and_then(|it| self.b.module.integer(it)) {
            return self.value(if known != 0 { yes } else { no });
        }
        let is_numeric = self.cx.tree.exprs[id].ty.shape().is_some_and(|shape| !shape.is_matrix());
        if self.b.derive_constants
            || is_numeric && self.is_harmless(yes, 3) && self.is_harmless(no, 3)
        {
            let (yes, no) = (self.value(yes), self.value(no));
            self.locate(id);
            return match (yes == self.b.bool(true), no == self.b.bool(false)) {
                (true, _) => self.b.apply(Op::Or, &[condition, no]),
                (_, true) => self.b.apply(Op::And, &[condition, yes]),
                _ => self.b.select(condition, yes, no),
            };
        }
        let construct = self.b.open(Op::If, &[condition], Flags::empty());
        let first = self.value(yes);
        let ty = match self.value_type(self.cx.tree.exprs[id].ty) {
            TypeId::VOID => TypeId::VOID,
            _ => self.b.type_of(first),
        };
        let carried = usize::from(ty != TypeId::VOID);
        self.b.jump(Op::Exit, construct, &[first][..carried]);
        self.b.next_region(Op::Else, &[]);
        let mut second = self.value(no);
        if ty != TypeId::VOID {
            second = self.adapt(second, ty);
        }
        self.b.jump(Op::Exit, construct, &[second][..carried]);
        self.b.close();
        self.locate(id);
        if ty == TypeId::VOID { self.b.undefined(ty) } else { self.b.param(ty) }
    }

    /// Whether an expression is so cheap and safe that it may as well always be evaluated.
    fn is_harmless(&self, id: ExprId, depth: u32) -> bool {
        use Op::*;
        let tree = self.cx.tree;
        let inner = |&operand: &ExprId| depth > 0 && self.is_harmless(operand, depth - 1);
        match tree.exprs[id].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Variable(variable) => {
                matches!(tree.variables[variable].storage, Storage::Local | Storage::Constant(_))
            }
            ExprKind::Index(base, index) => {
                matches!(tree.exprs[index].kind, ExprKind::Constant(_)) && inner(&base)
            }
            ExprKind::Field(operand, _)
            | ExprKind::Swizzle(operand, _)
            | ExprKind::Convert(operand)
            | ExprKind::Splat(operand) => inner(&operand),
            ExprKind::Conditional(condition, yes, no) => [condition, yes, no].iter().all(inner),
            ExprKind::Construct(operands)
            | ExprKind::Op(
                Add | Sub | Neg | Not | And | Or | Eq | Ne | Lt | Le | Gt | Ge,
                operands,
            ) => tree[operands].iter().all(inner),
            _ => false,
        }
    }
}

/// Whether an operation that gives a matrix is meant for the whole of it.
fn takes_matrices(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Transpose
            | OuterProduct
            | MatrixTimesScalar
            | MatrixTimesMatrix
            | MatrixInverse
            | RayQueryGetIntersectionObjectToWorldKHR
            | RayQueryGetIntersectionWorldToObjectKHR
            | Copy
            | Native { .. }
    )
}
