//! Makes nodes that name a variable or a part of something, and checks reads and writes of them.

use smallvec::SmallVec;
use wavec_ir::{Op, TypeId, Value};
use wavec_source::{Code, Span, with_stack};

use super::Sema;
use crate::builtin::Lowering;
use crate::tree::{
    Expr, ExprId, ExprKind, Intrinsic, Precision, Storage, Swizzle, Traits, VariableId,
};
use crate::{Component, Numeric, Shape, Ty, TyKind};

impl Sema<'_> {
    pub fn variable(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.tree.variables[id];
        let traits = variable.traits
            | match variable.storage {
                Storage::Constant(_) => Traits::CONSTANT | Traits::READ_ONLY,
                Storage::Alias(place) => self.traits(place),
                Storage::Local | Storage::Global(_) => Traits::PLACE,
            };
        let (ty, precision) = (variable.ty, variable.precision);
        self.tree.exprs.push(Expr { kind: ExprKind::Variable(id), ty, span, traits, precision })
    }

    /// A new, undefined place. List it in a [`sequence`](Self::sequence) ahead of its uses.
    pub fn temporary(&mut self, ty: Ty, span: Span) -> ExprId {
        let temporary = self.push(ExprKind::Temporary, ty, Traits::PLACE, span);
        self.once_place(temporary)
    }

    /// A part of `base`, which is a place if that is, and keeps its qualifiers.
    pub fn project(&mut self, kind: ExprKind, ty: Ty, base: ExprId, span: Span) -> ExprId {
        let base = self.tree.exprs[base];
        if base.ty.is_error() || ty.is_error() {
            return self.poison(span);
        }
        self.tree.exprs.push(Expr { kind, ty, span, ..base })
    }

    /// The block that a buffer or reference points to, seen as `ty`.
    pub fn deref(&mut self, pointer: ExprId, ty: Ty, traits: Traits, span: Span) -> ExprId {
        if self.ty(pointer).is_error() {
            return pointer;
        }
        let traits = traits | Traits::PLACE | self.traits(pointer) & Traits::EFFECTS;
        self.push(ExprKind::Deref(pointer), ty, traits, span)
    }

    /// A field of a record, by its position.
    pub fn field(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let Some(record) = self.tree.types.record_id(self.ty(base)) else {
            return self.poison(span);
        };
        let field = &self.tree.types[record].fields[index as usize];
        let (ty, traits, precision) = (field.ty, field.traits, field.precision);
        let id = self.project(ExprKind::Field(base, index), ty, base, span);
        let expr = &mut self.tree.exprs[id];
        expr.traits |= traits;
        expr.precision = precision;
        id
    }

    /// Indexes an array, matrix or vector with a scalar integer, and checks a constant index.
    pub fn index(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let base_ty = self.ty(base);
        if self.any_error(&[base, index]) {
            return self.poison(span);
        }
        let element = match self.kind(base_ty) {
            TyKind::Record(_) => None,
            _ => self.tree.types.part(base_ty, 0),
        };
        let Some(element) = element else {
            let message = format!("`{}` can't be indexed", self.type_name(base_ty));
            return self.error(Code::InvalidOperands, span, message);
        };
        if let Some(fixed) = self.evaluate_integer(index) {
            let count = self.tree.types.part_count(base_ty, &self.module);
            if fixed < 0 || count.is_some_and(|count| fixed >= count.into()) {
                let message = format!("index {fixed} is outside `{}`", self.type_name(base_ty));
                return self.error(Code::IndexOutOfRange, self.span(index), message);
            }
        }
        self.element(base, index, element, span)
    }

    /// An index that has been checked.
    pub fn element(&mut self, base: ExprId, index: ExprId, ty: Ty, span: Span) -> ExprId {
        self.require_readable(index);
        let index_traits = self.traits(index);
        let id = self.project(ExprKind::Index(base, index), ty, base, span);
        let traits = &mut self.tree.exprs[id].traits;
        *traits = *traits & (index_traits | !Traits::CONSTANT) | index_traits & Traits::EFFECTS;
        id
    }

    /// A field, element, vector or component, by a position that is known to exist.
    pub fn part(&mut self, base: ExprId, index: u32, span: Span) -> ExprId {
        let ty = self.ty(base);
        if let TyKind::Record(_) = self.kind(ty) {
            return self.field(base, index, span);
        }
        let Some(part) = self.tree.types.part(ty, index) else { return base };
        let index = self.uint(index, span);
        self.element(base, index, part, span)
    }

    /// Components of a scalar or vector that are known to exist.
    pub fn pick(&mut self, base: ExprId, components: &[u8], span: Span) -> ExprId {
        let expr = self.tree.exprs[base];
        let Some(Numeric { component, .. }) = expr.ty.numeric() else { return self.poison(span) };
        if let ExprKind::Swizzle(vector, inner) = expr.kind {
            let through = components.iter().map(|&index| inner.components()[usize::from(index)]);
            return self.pick(vector, &through.collect::<SmallVec<[u8; 4]>>(), span);
        }
        if let [only] = *components {
            return self.part(base, only.into(), span);
        }
        let ty = Ty::vector(component, components.len() as u8);
        let swizzle = Swizzle::new(components);
        let id = self.project(ExprKind::Swizzle(base, swizzle), ty, base, span);
        if swizzle.repeats() {
            self.tree.exprs[id].traits |= Traits::READ_ONLY;
        }
        id
    }

    /// A swizzle of a scalar or vector. `sets` are the language's letters, such as `xyzw`.
    pub fn swizzle(&mut self, base: ExprId, letters: &str, sets: &[&str], span: Span) -> ExprId {
        let ty = self.ty(base);
        let Some(shape) = ty.shape() else { return self.poison(span) };
        let components = sets.iter().find_map(|set| {
            let positions = letters.bytes().map(|letter| set.bytes().position(|it| it == letter));
            positions.map(|position| Some(position? as u8)).collect::<Option<SmallVec<[u8; 4]>>>()
        });
        let exists = |&index: &u8| index < shape.component_count();
        let message = match components {
            Some(components) if components.len() > 4 => {
                "a swizzle has at most four components".into()
            }
            Some(components) if components.iter().all(exists) => {
                return self.pick(base, &components, span);
            }
            _ => format!("`{}` has no component `{letters}`", self.type_name(ty)),
        };
        self.error(Code::NoSuchMember, span, message)
    }

    /// One place of type `ty` whose direct parts are `parts`.
    pub fn gather(&mut self, ty: Ty, parts: &[ExprId], span: Span) -> ExprId {
        let list = self.tree.list(parts);
        self.join_places(ExprKind::Gather(list), ty, parts, span)
    }

    /// An array of type `ty` whose elements have their direct parts in `arrays`.
    pub fn zip(&mut self, ty: Ty, arrays: &[ExprId], span: Span) -> ExprId {
        let list = self.tree.list(arrays);
        self.join_places(ExprKind::Zip(list), ty, arrays, span)
    }

    fn join_places(&mut self, kind: ExprKind, ty: Ty, parts: &[ExprId], span: Span) -> ExprId {
        if self.any_error(parts) {
            return self.poison(span);
        }
        let (mut all, mut any) = (Traits::PLACE | Traits::CONSTANT, Traits::empty());
        for &part in parts {
            all &= self.traits(part);
            any |= self.traits(part) & (Traits::READ_ONLY | Traits::EFFECTS);
        }
        self.push(kind, ty, all | any, span)
    }

    /// A place that `read` reads. `write` is given the new value and returns the code that stores
    /// it. Operands that the two share must be [`once`](Self::once) nodes.
    pub fn accessor(
        &mut self,
        read: ExprId,
        write: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let Expr { ty, span, .. } = self.tree.exprs[read];
        let incoming = self.push(ExprKind::Incoming, ty, Traits::empty(), span);
        let write = write(self, incoming);
        self.push(ExprKind::Accessor { read, write, incoming }, ty, Traits::PLACE, span)
    }

    /// A pointer to a place. The node keeps the place's type and qualifiers.
    pub fn address(&mut self, place: ExprId) -> ExprId {
        self.mark_written(place);
        let Expr { ty, span, .. } = self.tree.exprs[place];
        let id = self.project(ExprKind::Address(place), ty, place, span);
        self.tree.exprs[id].traits -= Traits::PLACE | Traits::CONSTANT | Traits::WRITE_ONLY;
        id
    }

    /// The `uint` length of an array that is the last field of a buffer.
    pub fn runtime_length(&mut self, array: ExprId, span: Span) -> Option<ExprId> {
        let (block, field) = match self.tree.exprs[array].kind {
            ExprKind::Field(block, field) => (block, field),
            ExprKind::Variable(id) => match self.tree.variables[id].storage {
                Storage::Alias(place) => return self.runtime_length(place, span),
                _ => return None,
            },
            _ => return None,
        };
        let lowering = Lowering::Whole(|b, call| {
            let field = Value::literal(call.detail as u32);
            b.emit(Op::ArrayLength, TypeId::U32, &[call.args[0], field])
        });
        let block = self.address(block);
        let intrinsic = Intrinsic { name: "length", lowering, detail: field.into() };
        let id = self.intrinsic(intrinsic, Ty::new(Component::U32, Shape::Scalar), &[block], span);
        let effects = self.traits(block) & Traits::EFFECTS;
        let expr = &mut self.tree.exprs[id];
        (expr.traits, expr.precision) = (effects, Precision::High);
        Some(id)
    }

    /// What a place is a part of, as far as the tree tells.
    pub fn root(&self, mut place: ExprId) -> ExprId {
        loop {
            place = match self.tree.exprs[place].kind {
                ExprKind::Field(base, _)
                | ExprKind::Index(base, _)
                | ExprKind::Swizzle(base, _)
                | ExprKind::OncePlace(base)
                | ExprKind::Address(base) => base,
                ExprKind::Sequence(items) => self.tree[items][self.tree[items].len() - 1],
                _ => return place,
            };
        }
    }

    pub fn root_variable(&self, place: ExprId) -> Option<VariableId> {
        match self.tree.exprs[self.root(place)].kind {
            ExprKind::Variable(id) => Some(id),
            _ => None,
        }
    }

    pub fn require_readable(&mut self, value: ExprId) {
        let Expr { traits, ty, span, .. } = self.tree.exprs[value];
        // On an image the qualifier is about its texels, not about the handle.
        if traits.contains(Traits::WRITE_ONLY)
            && self.tree.types.opaque(self.tree.types.innermost(ty)).is_none()
        {
            let message = format!("{} is write-only", self.describe(value));
            self.report(Code::NotReadable, span, message);
        }
    }

    pub fn is_writable(&self, place: ExprId) -> bool {
        self.traits(place) & (Traits::PLACE | Traits::READ_ONLY) == Traits::PLACE
    }

    /// Reports and returns false unless `target` can be written.
    pub fn require_writable(&mut self, target: ExprId) -> bool {
        let Expr { traits, ty, span, kind, .. } = self.tree.exprs[target];
        if ty.is_error() {
            return false;
        }
        let message = match kind {
            _ if self.is_writable(target) => return true,
            ExprKind::Swizzle(base, _)
                if !self.traits(base).contains(Traits::READ_ONLY)
                    && traits.contains(Traits::PLACE) =>
            {
                "a swizzle that repeats a component can't be written".into()
            }
            _ if traits.contains(Traits::READ_ONLY) => {
                format!("{} is read-only", self.describe(target))
            }
            _ => "this is a value, not something that can be written".into(),
        };
        self.report(Code::NotAssignable, span, message);
        false
    }

    pub(super) fn mark_written(&mut self, place: ExprId) {
        match self.tree.exprs[self.root(place)].kind {
            ExprKind::Variable(id) => {
                let variable = &mut self.tree.variables[id];
                variable.is_written = true;
                if let Storage::Alias(place) = variable.storage {
                    self.mark_written(place);
                }
            }
            ExprKind::Gather(parts) | ExprKind::Zip(parts) => {
                for index in 0..self.tree[parts].len() {
                    with_stack(|| self.mark_written(self.tree[parts][index]));
                }
            }
            _ => {}
        }
    }

    fn describe(&self, place: ExprId) -> String {
        match self.root_variable(place).map(|id| self.tree.variables[id].name.as_str()) {
            Some("") | None => "this".into(),
            Some(name) => format!("`{name}`"),
        }
    }
}
