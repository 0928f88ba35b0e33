//! Array lengths: those that a declaration leaves open, `length()`, and the rules for indices.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{self, StorageClass};
use wavec_ir::{ConstId, ConstantKind, Effects, Op, TypeId};
use wavec_sema::check::MAX_ARRAY_LENGTH;
use wavec_sema::tree::{ExprId, ExprKind, Storage, Traits, VariableId};
use wavec_sema::{Component, RecordId, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Stage, Symbol, with_stack};

use crate::Checker;
use crate::checker::Meaning;
use crate::expression::PACK_420;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::opaque::OpaqueType;
use crate::qualifier::{GPU_SHADER5, Words};

/// What was declared as an array with no length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Variable(VariableId),
    Member(RecordId, usize),
}

/// The arrays whose lengths follow from their largest constant indices. Any other array with no
/// length has that of its buffer or descriptor array.
#[derive(Default)]
pub(crate) struct ImplicitSizes {
    /// In the order of their declarations, as the order of new types shows in the output.
    owners: Vec<Owner>,
    needed: FxHashMap<Owner, u32>,
}

impl ImplicitSizes {
    pub(crate) fn add(&mut self, owner: Owner) {
        self.owners.push(owner);
        self.needed.insert(owner, 0);
    }
}

impl Checker<'_> {
    pub(crate) fn is_unsized(&self, ty: Ty) -> bool {
        matches!(self.sema.tree.types.array(ty), Some((_, None)))
    }

    pub(crate) fn has_array_element(&self, ty: Ty) -> bool {
        let types = &self.sema.tree.types;
        types.array(ty).is_some_and(|(element, _)| types.array(element).is_some())
    }

    pub(crate) fn has_unsized_element(&self, mut ty: Ty) -> bool {
        while let Some((element, _)) = self.sema.tree.types.array(ty) {
            if self.is_unsized(element) {
                return true;
            }
            ty = element;
        }
        false
    }

    pub(crate) fn require_sized(&mut self, ty: Ty, span: Span) -> Ty {
        if self.is_unsized(ty) || self.has_unsized_element(ty) {
            return self.type_error(Code::InvalidType, span, "this array needs a length");
        }
        ty
    }

    /// A global array may leave out its outermost length; in ES, only if something else gives it.
    pub(crate) fn require_lengths(&mut self, ty: Ty, words: Words, span: Span) -> Ty {
        let is_given = self.arrayed_by(words).is_some()
            || self.has(GL_EXT_nonuniform_qualifier)
                && words.intersects(Words::UNIFORM | Words::BUFFER);
        let may_be_open = !self.is_es() || is_given;
        if may_be_open && !self.has_unsized_element(ty) { ty } else { self.require_sized(ty, span) }
    }

    /// Blocks and arrays of unknown length can only be accessed in parts.
    pub(crate) fn is_copyable(&self, ty: Ty) -> bool {
        ty.numeric().is_some() || !self.is_unsized(ty) && self.block_of(ty).is_none()
    }

    /// `declared` with the lengths that it leaves out taken from `actual`.
    pub(crate) fn with_lengths_of(&mut self, declared: Ty, actual: Ty) -> Ty {
        let types = &self.sema.tree.types;
        let (Some((element, length)), Some((given, given_length))) =
            (types.array(declared), types.array(actual))
        else {
            return declared;
        };
        let element = with_stack(|| self.with_lengths_of(element, given));
        self.sema.array(element, length.or(given_length))
    }

    pub(crate) fn note_implicit_size(&mut self, id: VariableId) {
        if self.is_unsized(self.sema.tree.variables[id].ty) {
            self.implicit_sizes.add(Owner::Variable(id));
        }
    }

    /// The block and position of the member that a variable is another name for.
    pub(crate) fn aliased_member(&self, id: VariableId) -> Option<(RecordId, usize)> {
        let Storage::Alias(place) = self.sema.tree.variables[id].storage else { return None };
        if let Owner::Member(record, index) = self.owner(place)? {
            Some((record, index))
        } else {
            None
        }
    }

    fn owner(&self, array: ExprId) -> Option<Owner> {
        match self.sema.tree.exprs[array].kind {
            ExprKind::Variable(id) => Some(self.variable_owner(id)),
            ExprKind::Field(block, index) => {
                let record = self.sema.tree.types.record_id(self.sema.ty(block))?;
                Some(Owner::Member(record, index as usize))
            }
            _ => None,
        }
    }

    fn variable_owner(&self, id: VariableId) -> Owner {
        self.aliased_member(id)
            .map_or(Owner::Variable(id), |(record, at)| Owner::Member(record, at))
    }

    /// Gives a length to an array that was declared without one, if this declaration does that.
    pub(crate) fn redeclare_array(&mut self, name: Symbol, ty: Ty, span: Span) -> bool {
        let Some(&mut Meaning::Variable(id)) = self.scopes.get_in_current(name) else {
            return false;
        };
        let (earlier, owner) = (self.sema.tree.variables[id].ty, Owner::Variable(id));
        let is_resized = (self.implicit_sizes.needed.contains_key(&owner) || self.is_arrayed(id))
            && self.with_lengths_of(earlier, ty) == ty;
        if is_resized {
            self.resize(id, ty, span);
        }
        is_resized
    }

    /// Changes the type of an array variable with no length to `ty`.
    pub(crate) fn resize(&mut self, id: VariableId, ty: Ty, span: Span) {
        let owner = self.variable_owner(id);
        if self.is_unsized(ty) {
            return;
        }
        let needed = self.implicit_sizes.needed.remove(&owner).unwrap_or(0);
        if self.sema.tree.types.part_count(ty, &self.sema.module).is_some_and(|len| len < needed) {
            let name = self.sema.tree.variables[id].name;
            let message = format!("`{name}` has been indexed at {}, past this length", needed - 1);
            self.report(Code::IndexOutOfRange, span, message);
        }
        self.sema.tree.variables[id].ty = ty;
        *self.type_of_owner(owner) = ty;
    }

    fn type_of_owner(&mut self, owner: Owner) -> &mut Ty {
        match owner {
            Owner::Variable(id) => &mut self.sema.tree.variables[id].ty,
            Owner::Member(record, index) => &mut self.sema.tree.types[record].fields[index].ty,
        }
    }

    pub(crate) fn settle_implicit_sizes(&mut self) {
        let ImplicitSizes { owners, needed } = std::mem::take(&mut self.implicit_sizes);
        for owner in owners {
            let ty = *self.type_of_owner(owner);
            if let (Some(&needed), Some((element, None))) =
                (needed.get(&owner), self.sema.tree.types.array(ty))
            {
                *self.type_of_owner(owner) = self.sema.fixed_array(element, needed.max(1));
            }
        }
    }

    /// The rules for an array's index, beside that a constant one is within a fixed length.
    pub(crate) fn check_array_index(
        &mut self,
        array: ExprId,
        element: Ty,
        length: Option<ConstId>,
        index: ExprId,
    ) {
        let span = self.sema.span(index);
        let is_constant = self.sema.traits(index).contains(Traits::CONSTANT);
        if !is_constant && element.numeric().is_none() && self.is_descriptor(element) {
            self.check_descriptor_index(array, element, span);
        }
        if !is_constant
            && self.is_es()
            && self.stage() == Stage::Fragment
            && self.built_in_of(array).is_none()
            && self.sema.root_variable(array).and_then(|id| self.storage_class_of(id))
                == Some(StorageClass::Output)
        {
            let message = "in GLSL ES, the index of a fragment output must be constant";
            self.report(Code::NotConstant, span, message);
        }
        let Some(length) = length else { return self.index_open_array(array, element, index) };
        if let ConstantKind::Specialization { default, .. } = self.sema.module[length].kind
            && let Some(fixed) = self.sema.evaluate_integer(index)
            && fixed >= default.into()
        {
            let message = format!("index {fixed} is outside the array's default length, {default}");
            self.report(Code::IndexOutOfRange, span, message);
        }
    }

    fn check_descriptor_index(&mut self, array: ExprId, element: Ty, span: Span) {
        let class = self.sema.root_variable(array).and_then(|id| self.storage_class_of(id));
        let gate = match (class, self.block_of(element)) {
            (_, None) => Gate::since(400, 320).or(GPU_SHADER5),
            (Some(StorageClass::Uniform), _) => Gate::since(0, 320).or(GPU_SHADER5),
            (Some(StorageClass::StorageBuffer), _) => Gate::desktop(0),
            _ => return,
        };
        let gate = gate.or(&[GL_EXT_nonuniform_qualifier]);
        self.require_feature(gate, "choosing a resource with a variable index", span);
    }

    fn index_open_array(&mut self, array: ExprId, element: Ty, index: ExprId) {
        let span = self.sema.span(index);
        let Some(owner) =
            self.owner(array).filter(|it| self.implicit_sizes.needed.contains_key(it))
        else {
            return;
        };
        let class = self.sema.root_variable(array).and_then(|id| self.storage_class_of(id));
        let is_bound = !matches!(class, Some(StorageClass::Input | StorageClass::Output));
        match self.sema.evaluate_integer(index) {
            Some(fixed) if fixed >= self.longest_implicit(owner).into() => {
                let message = format!("index {fixed} is past the most that this array can hold");
                self.report(Code::IndexOutOfRange, span, message);
            }
            Some(fixed) => {
                let needed = self.implicit_sizes.needed.entry(owner).or_default();
                *needed = (*needed).max((fixed + 1).max(0) as u32);
            }
            None if is_bound && self.is_descriptor(element) => {
                let gate = const { Gate::extension(&[GL_EXT_nonuniform_qualifier]) };
                self.require_feature(
                    gate,
                    "a variable index into resources of unknown number",
                    span,
                );
                self.implicit_sizes.needed.remove(&owner);
            }
            None => {
                let message = "an array needs a length before it is indexed with a variable";
                self.report(Code::InvalidType, span, message);
            }
        }
    }

    fn longest_implicit(&self, owner: Owner) -> u32 {
        let name = match owner {
            Owner::Variable(id) => self.sema.tree.variables[id].name,
            Owner::Member(record, index) => self.sema.tree.types[record].fields[index].name,
        };
        crate::predeclared::longest_array(name).unwrap_or(MAX_ARRAY_LENGTH)
    }

    /// Whether this is a resource, a block, or an array of them.
    pub(crate) fn is_descriptor(&self, ty: Ty) -> bool {
        let element = self.sema.tree.types.innermost(ty);
        self.block_of(element).is_some()
            || self.opaque(element).is_some_and(OpaqueType::is_resource)
    }

    /// `value.length()`
    pub(crate) fn length(&mut self, value: ExprId, span: Span) -> ExprId {
        let ty = self.sema.ty(value);
        let length = match self.sema.kind(ty) {
            TyKind::Error => return value,
            TyKind::Array { length: Some(length), .. } => {
                let scalar = self.sema.module[length].ty.shape().map(|(scalar, _)| scalar.into());
                Some(self.sema.constant(length, Ty::scalar(scalar.unwrap_or(Component::U32)), span))
            }
            TyKind::Array { length: None, .. } => {
                let class = self.sema.root_variable(value).and_then(|id| self.storage_class_of(id));
                let is_open = self
                    .owner(value)
                    .is_some_and(|it| self.implicit_sizes.needed.contains_key(&it));
                let is_bound = class == Some(StorageClass::StorageBuffer) && !is_open;
                is_bound.then(|| self.sema.runtime_length(value, span)).flatten()
            }
            TyKind::Numeric(numeric) if numeric.shape != Shape::Scalar => {
                self.require_feature(PACK_420, "the length of a vector or matrix", span);
                let count = self.sema.tree.types.part_count(ty, &self.sema.module);
                count.map(|count| self.sema.uint(count, span))
            }
            _ if self.cooperative_matrix(ty).is_some() => Some(self.matrix_length(ty, span)),
            _ => None,
        };
        match length {
            Some(length) => self.sema.retype(length, Ty::INT),
            None => {
                let message = format!("`{}` has no known length", self.sema.type_name(ty));
                self.sema.error(Code::InvalidOperands, span, message)
            }
        }
    }

    /// How many of a cooperative matrix's components one invocation holds. The driver decides.
    fn matrix_length(&mut self, ty: Ty, span: Span) -> ExprId {
        let opcode = spirv::Op::CooperativeMatrixLengthKHR as u16;
        let ty = self.sema.ir_type(ty);
        let matrix = self.sema.module.zero_constant(ty);
        let kind = ConstantKind::Derived(
            Op::Native { opcode, effects: Effects::PURE },
            [matrix.into()].into(),
        );
        let length = self.sema.module.constant(TypeId::U32, kind);
        self.sema.constant(length, Ty::UINT, span)
    }
}
