//! Constructors, casts and initializer lists. All three see their values as one row of scalars,
//! whatever the braces and the nesting of structs.

use smallvec::SmallVec;
use wavec_ir::Function;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Rules, Ty, TyKind};
use wavec_source::{Code, Span, with_stack};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::record::insert_bits;
use crate::{intrinsics, resources};

/// The most scalars that one initializer or cast may move one by one.
const MAX_LEAVES: u64 = 1 << 20;

/// Values that are being used up, each taken apart only as far as it has to be.
struct Supply {
    /// The next is last.
    values: Vec<ExprId>,
    steps: Vec<ExprId>,
    span: Span,
}

impl<'a> Checker<'a> {
    /// A value of `ty`. An array with no length gets one.
    pub(crate) fn initializer(&mut self, id: ast::ExprId, ty: Ty) -> ExprId {
        let expr = self.sema.ast.expr(id);
        let unsized_element =
            self.sema.tree.types.array(ty).filter(|(_, length)| length.is_none()).map(|it| it.0);
        if !matches!(expr.kind, ast::ExprKind::InitializerList(_)) {
            let value = self.expression(id);
            let given = self.sema.tree.types.array(self.sema.ty(value)).map(|(element, _)| element);
            return if unsized_element.is_some() && given == unsized_element {
                value
            } else {
                self.convert(value, ty)
            };
        }
        let (span, mut values) = (self.sema.ast.span(expr.range), Vec::new());
        self.push_listed(id, &mut values);
        if ty.is_error() || self.sema.any_error(&values) {
            return self.sema.poison(span);
        }
        let given = self.leaves_in(&values);
        let ty = match unsized_element {
            Some(element) => {
                let length = given.div_ceil(self.leaf_count(element).max(1)).clamp(1, MAX_LEAVES);
                self.sema.fixed_array(element, length as u32)
            }
            None => ty,
        };
        self.fill_exactly(ty, &values, span)
    }

    fn push_listed(&mut self, id: ast::ExprId, values: &mut Vec<ExprId>) {
        match &self.sema.ast.expr(id).kind {
            ast::ExprKind::InitializerList(items) => {
                items.iter().for_each(|&item| with_stack(|| self.push_listed(item, values)))
            }
            _ => {
                let value = self.expression(id);
                values.push(value);
            }
        }
    }

    /// `T(a, b, …)`
    pub(crate) fn construct(&mut self, ty: Ty, arguments: &[ExprId], span: Span) -> ExprId {
        if ty.is_error() || self.sema.any_error(arguments) {
            return self.sema.poison(span);
        }
        match (ty.numeric(), arguments) {
            (None, []) if intrinsics::is_ray_query(self, ty) => {
                let query = self.sema.temporary(ty, span);
                self.sema.sequence(&[query], query, span)
            }
            (None, &[value]) => self.cast(value, ty, span),
            (Some(it), &[value])
                if it.shape.component_count() == 1 && self.leaves_in(arguments) == 1 =>
            {
                self.cast(value, ty, span)
            }
            (Some(it), _)
                if arguments.iter().all(|&it| self.sema.ty(it).numeric().is_some())
                    && self.leaves_in(arguments) == self.leaf_count(ty) =>
            {
                let converted: SmallVec<[ExprId; 4]> = arguments
                    .iter()
                    .map(|&value| self.sema.convert_components(value, it.component))
                    .collect();
                self.sema.construct_numeric(it, &converted, span)
            }
            (Some(_), _) => self.fill_exactly(ty, arguments, span),
            (None, _) => resources::construct(self, ty, arguments, span).unwrap_or_else(|| {
                let message = format!("`{}` has no constructor", self.sema.type_name(ty));
                self.sema
                    .report(Code::InvalidConstructor, span, message)
                    .help("initialize a variable with `{ … }`");
                self.sema.poison(span)
            }),
        }
    }

    /// `(T)value`
    pub(crate) fn cast(&mut self, value: ExprId, to: Ty, span: Span) -> ExprId {
        let from = self.sema.ty(value);
        if from.is_error() || to.is_error() {
            return self.sema.poison(span);
        }
        if to == Ty::VOID {
            let (value, nothing) = (self.concrete(value), self.sema.zero(Ty::VOID, span));
            return self.sema.sequence(&[value], nothing, span);
        }
        if self.implicit_cost(from, to).is_some() {
            return self.convert_as_costed(value, to);
        }
        if let Some(converted) = resources::construct(self, to, &[value], span) {
            return converted;
        }
        let value = resources::contents(self, value);
        let from = self.sema.ty(value);
        let (have, want) = (self.leaf_count(from), self.leaf_count(to));
        let is_flat = from.numeric().is_none() || to.numeric().is_none();
        if self.arithmetic_type(from).is_some()
            && have == 1
            && !matches!(self.sema.kind(to), TyKind::Opaque(_))
        {
            return self.splat_cast(value, to, span);
        }
        if is_flat && have >= want && from != Ty::VOID {
            return self.flat_cast(value, to, span);
        }
        let message = format!(
            "`{}` can't be cast to `{}`",
            self.sema.type_name(from),
            self.sema.type_name(to)
        );
        self.sema.error(Code::TypeMismatch, span, message)
    }

    /// Before HLSL 2021, aggregates convert if they are the same row of scalars.
    pub(crate) fn converts_flat_implicitly(&self, from: Ty, to: Ty) -> bool {
        let is_aggregate = |ty| {
            matches!(self.sema.kind(ty), TyKind::Record(_) | TyKind::Array { length: Some(_), .. })
        };
        let are_arrays =
            self.sema.tree.types.array(from).is_some() && self.sema.tree.types.array(to).is_some();
        if !is_aggregate(from) || !is_aggregate(to) || self.is_2021() && !are_arrays {
            return false;
        }
        let count = self.leaf_count(from);
        count == self.leaf_count(to)
            && count <= MAX_LEAVES
            && self.leaf_types(from) == self.leaf_types(to)
    }

    /// The first scalars of `value` as a `to`.
    pub(crate) fn flat_cast(&mut self, value: ExprId, to: Ty, span: Span) -> ExprId {
        self.fill(to, &[value], span)
    }

    fn splat_cast(&mut self, value: ExprId, to: Ty, span: Span) -> ExprId {
        let has_resource =
            self.sema.tree.types.contains(to, |kind| matches!(kind, TyKind::Opaque(_)));
        let is_zero = self
            .sema
            .evaluate(value)
            .is_some_and(|it| self.sema.module[it].kind == wavec_ir::ConstantKind::Scalar(0));
        if is_zero && !has_resource {
            return self.sema.zero(to, span);
        }
        let value = self.concrete_unless_constant(value);
        let value = self.sema.once(value);
        let whole = self.spread(value, to, span);
        self.sema.sequence(&[value], whole, span)
    }

    fn spread(&mut self, value: ExprId, to: Ty, span: Span) -> ExprId {
        match self.sema.kind(to) {
            TyKind::Numeric(_) => self.convert_as_costed(value, to),
            TyKind::Enum { .. } => self.leaf(value, to),
            TyKind::Opaque(_) => {
                let ty = self.sema.ir_type(to);
                let nothing = self.sema.module.constant(ty, wavec_ir::ConstantKind::Undefined);
                self.sema.constant(nothing, to, span)
            }
            _ if self.leaf_count(to) > MAX_LEAVES => self.too_many(span),
            _ => self.aggregate(to, span, &mut |this, part| {
                with_stack(|| this.spread(value, part, span))
            }),
        }
    }

    fn fill_exactly(&mut self, ty: Ty, values: &[ExprId], span: Span) -> ExprId {
        let (given, wanted) = (self.leaves_in(values), self.leaf_count(ty));
        if given == wanted {
            return self.fill(ty, values, span);
        }
        let message =
            format!("`{}` has {wanted} components, and {given} are given", self.sema.type_name(ty));
        self.sema.error(Code::InvalidConstructor, span, message)
    }

    fn fill(&mut self, ty: Ty, values: &[ExprId], span: Span) -> ExprId {
        if self.leaf_count(ty) > MAX_LEAVES {
            return self.too_many(span);
        }
        let mut supply = Supply { values: values.to_vec(), steps: Vec::new(), span };
        // Taking a value apart evaluates it early, so all are where the order could show.
        if values.len() > 1
            && values.iter().any(|&it| self.sema.traits(it).contains(Traits::EFFECTS))
        {
            for value in &mut supply.values {
                *value = self.concrete_unless_constant(*value);
                *value = self.sema.once(*value);
            }
            supply.steps.clone_from(&supply.values);
        }
        supply.values.reverse();
        let whole = self.take(&mut supply, ty);
        self.sema.sequence(&supply.steps, whole, span)
    }

    fn take(&mut self, supply: &mut Supply, ty: Ty) -> ExprId {
        let (span, wanted) = (supply.span, self.leaf_count(ty));
        while let Some(&next) = supply.values.last().filter(|_| wanted > 0) {
            let from = self.sema.ty(next);
            let is_leaf = |ty| self.logical_parts(ty).is_none();
            if from == ty
                || is_leaf(from) && is_leaf(ty)
                || from.shape().is_some() && from.shape() == ty.shape()
            {
                supply.values.pop();
                return self.leaf(next, ty);
            }
            if is_leaf(from)
                || self.leaf_count(from) <= wanted && !is_leaf(ty) && self.leaf_count(from) > 0
            {
                break;
            }
            supply.values.pop();
            let whole = self.concrete_unless_constant(next);
            let whole = self.sema.once(whole);
            supply.steps.push(whole);
            let parts = self.split(whole);
            supply.values.extend(parts.into_iter().rev());
        }
        if self.logical_parts(ty).is_none() {
            return self.sema.error(Code::InvalidConstructor, span, "too few values");
        }
        self.aggregate(ty, span, &mut |this, part| with_stack(|| this.take(supply, part)))
    }

    fn leaf(&mut self, value: ExprId, to: Ty) -> ExprId {
        match self.sema.kind(to) {
            TyKind::Enum { underlying, .. } => {
                let integer = self.convert(value, Ty::scalar(underlying));
                self.sema.retype(integer, to)
            }
            _ => self.convert(value, to),
        }
    }

    /// Builds a composite from what `part` gives for each base, member or element, in order.
    fn aggregate(
        &mut self,
        ty: Ty,
        span: Span,
        part: &mut dyn FnMut(&mut Self, Ty) -> ExprId,
    ) -> ExprId {
        let Some((types, repeats)) = self.logical_parts(ty) else { return self.sema.poison(span) };
        if repeats as usize > Function::MAX_ARGUMENTS {
            return self.too_many(span);
        }
        let mut values: Vec<ExprId> =
            (0..repeats).flat_map(|_| &types).map(|&ty| part(self, ty)).collect();
        if let Some(info) =
            self.struct_info(ty).filter(|info| info.members.iter().any(|it| it.bits.is_some()))
        {
            let members: Vec<_> =
                info.members.iter().map(|member| (member.field, member.bits)).collect();
            let own = values.split_off(values.len() - members.len());
            for ((field, bits), value) in members.into_iter().zip(own) {
                let Some(bits) = bits else {
                    values.push(value);
                    continue;
                };
                let storage = self.sema.tree.types.part(ty, field).unwrap_or(Ty::UINT);
                let word = if bits.offset == 0 {
                    Some(self.sema.zero(storage, span))
                } else {
                    values.pop()
                };
                values.extend(word.map(|word| insert_bits(&mut self.sema, word, value, bits)));
            }
        }
        self.sema.construct(ty, &values, span)
    }

    /// The base, members or elements of a value that may be evaluated many times.
    fn split(&mut self, whole: ExprId) -> Vec<ExprId> {
        let (ty, span) = (self.sema.ty(whole), self.sema.span(whole));
        match (self.sema.tree.types.record_id(ty), self.struct_info(ty)) {
            (Some(record), Some(info)) => {
                let (base, count) = (info.base, info.members.len() as u32);
                let base = base.map(|base| self.upcast(whole, base));
                base.into_iter()
                    .chain((0..count).map(|index| self.member(whole, record, index, span)))
                    .collect()
            }
            _ => {
                let count = self.sema.tree.types.part_count(ty, &self.sema.module).unwrap_or(0);
                (0..count.min(MAX_LEAVES as u32))
                    .map(|index| self.sema.part(whole, index, span))
                    .collect()
            }
        }
    }

    /// The types of a composite's parts as the source sees them, and how often that list repeats.
    fn logical_parts(&self, ty: Ty) -> Option<(SmallVec<[Ty; 4]>, u32)> {
        if let Some(info) = self.struct_info(ty) {
            return Some((
                info.base
                    .into_iter()
                    .chain(info.members.iter().map(|it| it.declaration.ty))
                    .collect(),
                1,
            ));
        }
        let types = &self.sema.tree.types;
        Some((SmallVec::from_elem(types.part(ty, 0)?, 1), types.part_count(ty, &self.sema.module)?))
    }

    fn leaves_in(&self, values: &[ExprId]) -> u64 {
        values
            .iter()
            .fold(0, |sum, &value| self.leaf_count(self.sema.ty(value)).saturating_add(sum))
    }

    pub(crate) fn leaf_count(&self, ty: Ty) -> u64 {
        match (ty.shape(), self.struct_info(ty)) {
            (Some(shape), _) => shape.component_count().into(),
            (_, Some(info)) if info.is_complete => info.leaf_count,
            _ => self.count_leaves(ty),
        }
    }

    pub(crate) fn count_leaves(&self, ty: Ty) -> u64 {
        self.logical_parts(ty).map_or(1, |(types, repeats)| {
            let once = types
                .iter()
                .fold(0, |sum, &part| with_stack(|| self.leaf_count(part)).saturating_add(sum));
            once.saturating_mul(repeats.into())
        })
    }

    pub(crate) fn leaf_types(&self, ty: Ty) -> Vec<Ty> {
        match self.logical_parts(ty) {
            Some(_) if self.leaf_count(ty) == 0 => Vec::new(),
            Some((types, repeats)) => {
                let once: Vec<Ty> =
                    types.iter().flat_map(|&part| with_stack(|| self.leaf_types(part))).collect();
                once.repeat(repeats as usize)
            }
            None => vec![ty],
        }
    }

    fn too_many(&mut self, span: Span) -> ExprId {
        let message = format!(
            "an initializer or cast has at most {MAX_LEAVES} components, and {} in one array",
            Function::MAX_ARGUMENTS
        );
        self.sema.error(Code::LimitExceeded, span, message)
    }
}
