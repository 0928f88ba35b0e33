//! Finds places, and reads and writes them whatever they are made of.

use wavec_ir::{Flags, Op, Type, TypeId, Value, Values};
use wavec_source::with_stack;

use super::Lowerer;
use super::memory::Pointer;
use crate::tree::{ExprId, ExprKind, Precision, Storage, Swizzle, Traits, VariableId};
use crate::{Shape, Ty, TyKind};

/// An evaluated expression that hasn't been read yet.
#[derive(Clone, Debug)]
pub(super) struct Place {
    operand: Operand,
    ty: Ty,
    traits: Traits,
    precision: Precision,
}

#[derive(Clone, Debug)]
pub(super) enum Operand {
    Value(Value),
    Pointer(Pointer),
    /// A vector of a matrix that is stored as an array of its other vectors.
    Across(Pointer, Value),
    Swizzled(Box<Place>, Swizzle),
    /// A part of something that can only be read and written whole.
    Part(Box<Place>, Value),
    Gathered(Vec<Place>),
    Zipped(Vec<Place>),
    Each(Each),
    Accessor {
        read: ExprId,
        write: ExprId,
        incoming: ExprId,
        /// The index of the [`Each`] that it lies in.
        element: Option<(ExprId, Value)>,
    },
}

/// The operands of [`ExprKind::Each`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Each {
    index: ExprId,
    element: ExprId,
}

impl Place {
    /// Whether it lies in a variable of descriptors.
    pub(super) fn is_bound(&self) -> bool {
        use wavec_ir::spirv::StorageClass::{Function, Private};
        matches!(&self.operand, Operand::Pointer(it) if !matches!(it.class, Function | Private))
    }

    pub(super) fn as_each(&self) -> Option<Each> {
        if let Operand::Each(each) = self.operand { Some(each) } else { None }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let tree = self.cx.tree;
        let expr = &tree.exprs[id];
        let inner = |this: &mut Self, id| with_stack(|| this.place(id));
        let operand = match expr.kind {
            ExprKind::Variable(variable) => self.variable(variable).operand,
            ExprKind::Temporary => {
                let ty = self.locate(id);
                let address = self.b.variable(ty);
                Operand::Pointer(self.pointer(address))
            }
            ExprKind::Field(base, index) => {
                let (base, index) = (inner(self, base), self.b.u32(index));
                self.locate(id);
                self.part(base, index).operand
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (inner(self, base), self.value(index));
                self.locate(id);
                self.part(base, index).operand
            }
            ExprKind::Swizzle(base, swizzle) => {
                Operand::Swizzled(Box::new(inner(self, base)), swizzle)
            }
            ExprKind::Deref(pointer) => {
                let address = self.value(pointer);
                let mut pointer = self.pointer(address);
                let block = tree.types.record_id(expr.ty).and_then(|id| tree.types[id].block);
                pointer.alignment = block.map_or(pointer.alignment, |block| block.alignment);
                Operand::Pointer(pointer)
            }
            ExprKind::Gather(parts) => {
                Operand::Gathered(tree[parts].iter().map(|&it| inner(self, it)).collect())
            }
            ExprKind::Zip(arrays) => {
                Operand::Zipped(tree[arrays].iter().map(|&it| inner(self, it)).collect())
            }
            ExprKind::Accessor { read, write, incoming } => {
                Operand::Accessor { read, write, incoming, element: self.element }
            }
            ExprKind::Each { index, element } => Operand::Each(Each { index, element }),
            ExprKind::Sequence(items) => {
                let (steps, last) = tree[items].split_at(tree[items].len() - 1);
                steps.iter().for_each(|&step| with_stack(|| self.step(step)));
                inner(self, last[0]).operand
            }
            ExprKind::Once(_) | ExprKind::OncePlace(_) | ExprKind::Incoming => {
                match self.bound.get(&id) {
                    Some(place) => place.operand.clone(),
                    None => {
                        let ty = self.locate(id);
                        Operand::Value(
                            self.unsupported(ty, "a value is used before it is computed"),
                        )
                    }
                }
            }
            _ => Operand::Value(self.value(id)),
        };
        Place { operand, ty: expr.ty, traits: expr.traits, precision: expr.precision }
    }

    fn step(&mut self, id: ExprId) {
        match self.cx.tree.exprs[id].kind {
            ExprKind::Once(value) => {
                let value = self.value(value);
                self.bind(id, value);
            }
            ExprKind::OncePlace(place) => {
                let place = self.place(place);
                self.bound.insert(id, place);
            }
            _ => self.discard(id),
        }
    }

    fn bind(&mut self, id: ExprId, value: Value) {
        let expr = &self.cx.tree.exprs[id];
        let (ty, traits, precision) = (expr.ty, expr.traits, expr.precision);
        self.bound.insert(id, Place { operand: Operand::Value(value), ty, traits, precision });
    }

    pub(super) fn variable(&mut self, id: VariableId) -> Place {
        let variable = &self.cx.tree.variables[id];
        let operand = match variable.storage {
            Storage::Constant(constant) => Some(Operand::Value(constant.into())),
            Storage::Alias(place) => Some(self.place(place).operand),
            Storage::Local => self.locals.get(&id).cloned(),
            Storage::Global(_) => {
                let global = self.cx.global(self.b.module, id);
                global.map(|global| Operand::Pointer(self.pointer(global.into())))
            }
        };
        let operand = operand.unwrap_or_else(|| {
            let ty = self.value_type(variable.ty);
            let message = format!("`{}` belongs to another function", variable.name);
            Operand::Value(self.unsupported(ty, &message))
        });
        Place { operand, ty: variable.ty, traits: variable.traits, precision: variable.precision }
    }

    /// A field, element, vector or component of a place.
    fn part(&mut self, whole: Place, index: Value) -> Place {
        let types = &self.cx.tree.types;
        let fixed = self.b.module.index_value(index);
        let ty = types.part(whole.ty, fixed.unwrap_or(0)).unwrap_or(whole.ty);
        let (traits, precision) = (whole.traits, whole.precision);
        let shape = whole.ty.shape();
        let operand = match whole.operand {
            Operand::Gathered(mut parts) if fixed.is_some_and(|it| (it as usize) < parts.len()) => {
                return parts.swap_remove(fixed.unwrap_or(0) as usize);
            }
            // A vector of one component, or a matrix of one vector, is represented as its part.
            operand if shape.and_then(Shape::parts).is_some_and(|(_, count)| count == 1) => operand,
            Operand::Value(value) => self.part_of_value(value, index),
            Operand::Pointer(pointer) => match self.b.module.types[pointer.pointee] {
                Type::Struct(_) if shape.is_some() => {
                    let vectors = self.b.u32(0);
                    Operand::Across(self.offset(pointer, vectors), index)
                }
                _ => Operand::Pointer(self.offset(pointer, index)),
            },
            Operand::Across(vectors, position) => {
                let vector = self.offset(vectors, index);
                Operand::Pointer(self.offset(vector, position))
            }
            Operand::Swizzled(vector, swizzle) => {
                let picks: Values =
                    swizzle.components().iter().map(|&it| self.b.u32(it.into())).collect();
                let table = self
                    .b
                    .construct(TypeId::vector(wavec_ir::Scalar::U32, picks.len() as u8), &picks);
                let index = self.component(table, index);
                self.part(*vector, index).operand
            }
            Operand::Each(each) => {
                self.bind(each.index, index);
                let outer = self.element.replace((each.index, index));
                let element = self.place(each.element);
                self.element = outer;
                element.operand
            }
            Operand::Zipped(arrays) => {
                let parts = arrays.into_iter().map(|array| self.part(array, index)).collect();
                match types.kind(ty) {
                    TyKind::Array { .. } => Operand::Zipped(parts),
                    _ => Operand::Gathered(parts),
                }
            }
            operand @ (Operand::Part(..) | Operand::Gathered(_) | Operand::Accessor { .. }) => {
                Operand::Part(Box::new(Place { operand, ..whole }), index)
            }
        };
        Place { operand, ty, traits, precision }
    }

    /// Only a vector can be indexed dynamically without being in memory.
    fn part_of_value(&mut self, whole: Value, index: Value) -> Operand {
        let ty = self.b.type_of(whole);
        let count = self.b.module.part_count(ty);
        let fixed =
            self.b.module.index_value(index).filter(|&it| count.is_none_or(|count| it < count));
        if let Some(index) = fixed {
            return Operand::Value(self.b.extract(whole, index));
        }
        if ty.shape().is_some() {
            return Operand::Value(self.component(whole, index));
        }
        let address = match whole.as_constant() {
            Some(constant) => self.cx.table(self.b.module, constant).into(),
            None => self.spill(whole),
        };
        let pointer = self.pointer(address);
        Operand::Pointer(self.offset(pointer, index))
    }

    fn component(&mut self, vector: Value, index: Value) -> Value {
        match self.b.type_of(vector).shape() {
            Some((scalar, 2..)) => {
                self.b.emit(Op::VectorExtractDynamic, TypeId::scalar(scalar), &[vector, index])
            }
            _ => vector,
        }
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        let ty = self.value_type(place.ty);
        let value = match &place.operand {
            &Operand::Value(value) => value,
            Operand::Pointer(pointer) => self.load_pointer(pointer, ty, place.traits),
            Operand::Swizzled(vector, swizzle) => {
                let vector = self.load(vector);
                self.b.swizzle(vector, swizzle.components())
            }
            Operand::Part(whole, index) => {
                let operand = Operand::Value(self.load(whole));
                let part = self.part(Place { operand, ..**whole }, *index);
                self.load(&Place { operand: part.operand, ..*place })
            }
            &Operand::Accessor { read, element, .. } => {
                element.into_iter().for_each(|(id, index)| self.bind(id, index));
                self.value(read)
            }
            Operand::Across(..) | Operand::Gathered(_) | Operand::Zipped(_) | Operand::Each(_) => {
                let parts = self.parts(place);
                let parts = parts.iter().map(|part| self.load(part)).collect();
                self.construct(ty, parts)
            }
        };
        if !place.traits.contains(Traits::NON_UNIFORM) {
            return value;
        }
        self.b.with_flags(Flags::NON_UNIFORM, |b| b.apply(Op::Copy, &[value]))
    }

    /// Stores, and gives the value as the place keeps it.
    pub(super) fn assign(&mut self, place: &Place, value: Value) -> Value {
        let Operand::Accessor { write, incoming, element, .. } = place.operand else {
            self.store(place, value);
            return value;
        };
        element.into_iter().for_each(|(id, index)| self.bind(id, index));
        self.bind(incoming, value);
        let kept = self.place(write);
        if kept.ty == place.ty { self.load(&kept) } else { value }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        match &place.operand {
            Operand::Value(_) => {
                self.unsupported(TypeId::VOID, "this can't be written");
            }
            Operand::Pointer(pointer) => self.store_pointer(pointer, value, place.traits),
            Operand::Accessor { .. } => _ = self.assign(place, value),
            // The other parts may be unreadable, or another invocation's to write.
            Operand::Part(whole, index) if matches!(whole.operand, Operand::Gathered(_)) => {
                let index = self.b.convert(*index, wavec_ir::Scalar::U32);
                for (position, part) in (0..).zip(self.parts(whole)) {
                    let position = self.b.u32(position);
                    let is_meant = self.b.compare(Op::Eq, index, position);
                    self.b.open(Op::If, &[is_meant], Flags::empty());
                    self.store(&part, value);
                    self.b.close();
                }
            }
            Operand::Part(whole, index) => self.rewrite(whole, |this, copy| {
                let part = this.part(copy, *index);
                this.store(&part, value);
            }),
            Operand::Swizzled(vector, swizzle)
                if matches!(vector.operand, Operand::Accessor { .. }) =>
            {
                self.rewrite(vector, |this, copy| {
                    let operand = Operand::Swizzled(Box::new(copy), *swizzle);
                    this.store(&Place { operand, ..*place }, value);
                });
            }
            // Part by part, since other invocations may be writing what lies between them.
            Operand::Across(..)
            | Operand::Swizzled(..)
            | Operand::Gathered(_)
            | Operand::Each(_)
            | Operand::Zipped(_) => {
                let parts = self.parts(place);
                let is_whole = parts.len() == 1 && place.ty.numeric().is_some();
                for (index, part) in (0..).zip(&parts) {
                    let value = if is_whole { value } else { self.b.extract(value, index) };
                    self.store(part, value);
                }
            }
        }
    }

    /// Reads a place into a temporary, lets `change` write into that, and writes it back.
    fn rewrite(&mut self, place: &Place, change: impl FnOnce(&mut Self, Place)) {
        let before = self.load(place);
        let address = self.spill(before);
        let operand = Operand::Pointer(self.pointer(address));
        change(self, Place { operand, traits: Traits::empty(), ..*place });
        let after = self.b.load(address);
        self.store(place, after);
    }

    fn parts(&mut self, place: &Place) -> Vec<Place> {
        if let Operand::Gathered(parts) = &place.operand {
            return parts.clone();
        }
        let Some(count) = self.cx.tree.types.part_count(place.ty, self.b.module) else {
            self.unsupported(TypeId::VOID, "an array of unknown length can't be copied");
            return Vec::new();
        };
        let part = |index| {
            let index = self.b.u32(index);
            self.part(place.clone(), index)
        };
        (0..count).map(part).collect()
    }

    pub(super) fn address(&mut self, place: &Place) -> Value {
        match &place.operand {
            Operand::Pointer(pointer) => self.materialize(pointer),
            _ => {
                let value = self.load(place);
                self.spill(value)
            }
        }
    }
}
