//! Operations on constants. The checkers' constant expressions and the optimiser both use them.

mod evaluate;
mod number;

pub use evaluate::{Numbers, evaluate};
pub use number::Number;
use smallvec::SmallVec;
use wavec_source::with_stack;

use crate::{ConstId, Constant, ConstantKind, Module, Op, Scalar, Type, TypeId, Value, ValueKind};

type Parts = SmallVec<[ConstId; 4]>;

/// Each `Insert` copies its composite, so filling a long array by folding would be quadratic.
const MAX_COPIED_PARTS: u32 = 1024;

impl Module {
    /// The result of a pure operation on constants and literals, if it is known.
    ///
    /// Specialization constants and undefined values can be moved in and out of composites, but
    /// nothing is computed from them.
    pub fn fold(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<ConstId> {
        match (op, args) {
            (Op::Copy, [value]) => value.as_constant(),
            (Op::CopyLogical, [value]) => self.copy_logical(value.as_constant()?, ty),
            (Op::Construct, _) => self.fold_construct(ty, args),
            (Op::Extract | Op::VectorExtractDynamic, [composite, path @ ..]) => {
                path.iter().try_fold(composite.as_constant()?, |composite, &index| {
                    self.constant_part(composite, self.index_value(index)?)
                })
            }
            (Op::Insert, [part, composite, path @ ..]) => {
                self.fold_insert(part.as_constant()?, composite.as_constant()?, path)
            }
            (Op::VectorInsertDynamic, &[vector, part, index]) => {
                self.fold_insert(part.as_constant()?, vector.as_constant()?, &[index])
            }
            (Op::Shuffle, [first, second, picks @ ..]) => {
                let mut all = self.constant_parts(first.as_constant()?)?;
                all.extend(self.constant_parts(second.as_constant()?)?);
                let pick = |&pick: &Value| all.get(self.index_value(pick)? as usize).copied();
                let parts: Parts = picks.iter().map(pick).collect::<Option<_>>()?;
                Some(self.composite(ty, &parts))
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let arms = [if_false.as_constant()?, if_true.as_constant()?];
                self.fold_select(ty, condition.as_constant()?, arms)
            }
            _ => self.fold_arithmetic(op, ty, args),
        }
    }

    /// An operation that waits for specialization, if `OpSpecConstantOp` allows it in a shader.
    pub fn derive(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<ConstId> {
        use Op::*;
        let mut constants = args.iter().filter_map(|arg| arg.as_constant());
        let from = self[constants.clone().next()?].ty;
        if !constants.any(|id| self.is_specialized(id)) {
            return None;
        }
        let both = |test: fn(Scalar) -> bool| {
            [from, ty].iter().all(|ty| ty.shape().is_some_and(|(scalar, _)| test(scalar)))
        };
        let exact = both(|scalar| !scalar.is_float());
        let op = match op {
            Add | Sub | Mul | Div | Rem | Mod | Neg | Not | And | Or | Xor | Shl | Shr if exact => {
                op
            }
            Eq | Ne | Lt | Le | Gt | Ge if exact => op,
            Convert if exact || both(Scalar::is_float) => op,
            Bitcast if exact && from.shape()?.1 == ty.shape()?.1 => Convert,
            Select if ty.shape().is_some() => op,
            Extract | Insert | Shuffle | QuantizeToF16 => op,
            Construct => return self.derive_vector(ty, args),
            _ => return None,
        };
        Some(self.constant(ty, ConstantKind::Derived(op, args.into())))
    }

    /// The value of a fixed scalar.
    pub fn number(&self, id: ConstId) -> Option<Number> {
        let Constant { ty, kind: ConstantKind::Scalar(bits) } = self[id] else { return None };
        Some(Number::from_bits(ty.shape()?.0, bits))
    }

    /// The value of a fixed float.
    pub fn float(&self, id: ConstId) -> Option<f64> {
        self.number(id).filter(|number| number.scalar().is_float()).map(Number::to_float)
    }

    pub fn number_constant(&mut self, number: Number) -> ConstId {
        self.scalar_constant(number.scalar(), number.bits())
    }

    /// A part of a composite constant. `None` if it is out of range or waits for specialization.
    pub fn constant_part(&mut self, composite: ConstId, index: u32) -> Option<ConstId> {
        let Constant { ty, ref kind } = self[composite];
        if let ConstantKind::Composite(parts) = kind {
            return parts.get(index as usize).copied();
        }
        let in_range = self.part_count(ty).is_none_or(|count| index < count);
        let part = self.types.part(ty, index).filter(|_| in_range)?;
        match kind {
            ConstantKind::Null => Some(self.zero_constant(part)),
            ConstantKind::Undefined => Some(self.constant(part, ConstantKind::Undefined)),
            _ => None,
        }
    }

    fn constant_parts(&mut self, composite: ConstId) -> Option<Parts> {
        let count = self.part_count(self[composite].ty)?;
        (0..count).map(|index| self.constant_part(composite, index)).collect()
    }

    fn composite(&mut self, ty: TypeId, parts: &[ConstId]) -> ConstId {
        let undefined = |&part: &ConstId| self[part].kind == ConstantKind::Undefined;
        if !parts.is_empty() && parts.iter().all(undefined) {
            return self.constant(ty, ConstantKind::Undefined);
        }
        self.constant(ty, ConstantKind::Composite(parts.into()))
    }

    fn fold_construct(&mut self, ty: TypeId, args: &[Value]) -> Option<ConstId> {
        let mut parts = Parts::new();
        for arg in args {
            let part = arg.as_constant()?;
            match (ty.shape(), self[part].ty.shape()) {
                (Some(_), Some((_, 2..))) => parts.extend(self.constant_parts(part)?),
                _ => parts.push(part),
            }
        }
        // A cooperative matrix is made from the one value that fills it.
        let count = if let Type::Native(_) = self.types[ty] { 1 } else { self.part_count(ty)? };
        (count as usize == parts.len()).then(|| self.composite(ty, &parts))
    }

    /// A vector from parts, some of which are derived vectors.
    fn derive_vector(&mut self, ty: TypeId, args: &[Value]) -> Option<ConstId> {
        let component = TypeId::scalar(ty.shape()?.0);
        let mut parts = SmallVec::<[Value; 4]>::new();
        for &arg in args {
            let Some(count) = self.part_count(self[arg.as_constant()?].ty) else {
                parts.push(arg);
                continue;
            };
            for index in 0..count {
                let args = [arg, Value::literal(index)];
                let known = self.fold(Op::Extract, component, &args);
                parts.push(known.or_else(|| self.derive(Op::Extract, component, &args))?.into());
            }
        }
        self.fold_construct(ty, &parts)
    }

    fn fold_insert(
        &mut self,
        part: ConstId,
        composite: ConstId,
        path: &[Value],
    ) -> Option<ConstId> {
        let Some((&index, rest)) = path.split_first() else { return Some(part) };
        let ty = self[composite].ty;
        self.part_count(ty).filter(|&count| count <= MAX_COPIED_PARTS)?;
        let mut parts = self.constant_parts(composite)?;
        let slot = parts.get_mut(self.index_value(index)? as usize)?;
        *slot = with_stack(|| self.fold_insert(part, *slot, rest))?;
        Some(self.composite(ty, &parts))
    }

    /// `arms` holds the values for false and for true.
    fn fold_select(
        &mut self,
        ty: TypeId,
        condition: ConstId,
        arms: [ConstId; 2],
    ) -> Option<ConstId> {
        let conditions = self.components(condition)?;
        let arm = |condition: Number| arms[usize::from(condition.bits() != 0)];
        if let [whole] = conditions[..] {
            return Some(arm(whole));
        }
        let picked =
            conditions.iter().zip(0..).map(|(&at, index)| self.constant_part(arm(at), index));
        let parts: Parts = picked.collect::<Option<_>>()?;
        Some(self.composite(ty, &parts))
    }

    fn copy_logical(&mut self, value: ConstId, ty: TypeId) -> Option<ConstId> {
        match self[value].kind.clone() {
            _ if self[value].ty == ty => Some(value),
            ConstantKind::Composite(mut parts) => {
                for (part, index) in parts.iter_mut().zip(0..) {
                    let ty = self.types.part(ty, index)?;
                    *part = with_stack(|| self.copy_logical(*part, ty))?;
                }
                Some(self.constant(ty, ConstantKind::Composite(parts)))
            }
            kind @ (ConstantKind::Null | ConstantKind::Undefined) => Some(self.constant(ty, kind)),
            _ => None,
        }
    }

    fn fold_arithmetic(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<ConstId> {
        let operands = args.iter().filter(|arg| !matches!(arg.kind(), ValueKind::Literal(_)));
        let operands: SmallVec<[Numbers; 3]> =
            operands.map(|arg| self.components(arg.as_constant()?)).collect::<Option<_>>()?;
        let rows = match self.types[self[args.first()?.as_constant()?].ty] {
            Type::Matrix { column, .. } => column.shape()?.1.into(),
            _ => 0,
        };
        let first = if let Type::Struct(_) = self.types[ty] { self.types.part(ty, 0)? } else { ty };
        let mut results = evaluate(op, self.types.scalar_of(first)?, rows, &operands)?.into_iter();
        let constant = self.assemble(ty, &mut results)?;
        results.next().is_none().then_some(constant)
    }

    /// The components of a fixed scalar, vector or matrix.
    fn components(&self, id: ConstId) -> Option<Numbers> {
        self.types.scalar_of(self[id].ty)?;
        let mut numbers = Numbers::new();
        match &self[id].kind {
            ConstantKind::Composite(parts) => {
                for &part in parts {
                    numbers.extend(self.components(part)?);
                }
            }
            _ => numbers.push(self.number(id)?),
        }
        Some(numbers)
    }

    fn assemble(
        &mut self,
        ty: TypeId,
        numbers: &mut impl Iterator<Item = Number>,
    ) -> Option<ConstId> {
        if let Type::Scalar(scalar) = self.types[ty] {
            return Some(self.number_constant(numbers.next()?.convert(scalar)));
        }
        let count = self.part_count(ty)?;
        let parts = (0..count).map(|index| self.assemble(self.types.part(ty, index)?, numbers));
        let parts = parts.collect::<Option<_>>()?;
        Some(self.constant(ty, ConstantKind::Composite(parts)))
    }
}
