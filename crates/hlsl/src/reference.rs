//! Finds the `out` and `inout` parameters that must stand for their argument's own place.
//!
//! An atomic operation on a copy would be no use, copying shared memory back would undo the writes
//! of other invocations, and a function that ends the invocation never gets to copy a ray's
//! payload back.

use wavec_ir::spirv::StorageClass;
use wavec_sema::check::Formal;
use wavec_sema::tree::{ExprId, ExprKind, FunctionId, Mode, Storage, Traits};
use wavec_sema::{Shape, TyKind};

use crate::checker::Checker;
use crate::modifiers::Modifiers;
use crate::resources;

impl Checker<'_> {
    /// If `place` is in an `inout` parameter of the current function, that is no longer copied.
    pub(crate) fn keep_in_place(&mut self, place: ExprId) {
        if let Some((function, position)) = self.copied_parameter(place) {
            self.sema.tree.functions[function].parameters[position].mode = Mode::Reference;
        }
    }

    /// Stops copying the current function's `inout` structs, as any of them may be a payload.
    pub(crate) fn keep_payloads_in_place(&mut self) {
        let Some(function) = self.function else { return };
        let tree = &mut self.sema.tree;
        for parameter in &mut tree.functions[function].parameters {
            let is_struct = tree.types.record_id(tree.variables[parameter.variable].ty).is_some();
            if is_struct && parameter.mode == Mode::InOut {
                parameter.mode = Mode::Reference;
            }
        }
    }

    /// Makes the modes of `callee` final where they matter to this call, and hands on to the
    /// caller's parameters what they demand.
    pub(crate) fn settle_references(&mut self, callee: FunctionId, arguments: &[ExprId]) {
        let first = usize::from(self.functions[callee].owner.is_some());
        for (position, &argument) in arguments.iter().enumerate() {
            let modifiers = self.functions[callee].parameters[position].modifiers;
            resources::pass_coherence_back(self, modifiers, argument);
            if !modifiers.contains(Modifiers::IN | Modifiers::OUT) {
                continue;
            }
            if self.is_shared(argument) || self.copied_parameter(argument).is_some() {
                self.check_body(callee);
            }
            let mode = self.sema.tree.functions[callee].parameters[first + position].mode;
            if mode == Mode::Reference && self.sema.require_writable(argument) {
                self.keep_in_place(argument);
            }
        }
    }

    /// Settles how one call passes its `out` and `inout` arguments. As in DXC, what the function
    /// leaves unwritten keeps its value.
    pub(crate) fn choose_passing(&self, formals: &mut [Formal], arguments: &[ExprId]) {
        for (position, &argument) in arguments.iter().enumerate() {
            let (formal, ty) = (formals[position], self.sema.ty(argument));
            if !matches!(formal.mode, Mode::Out | Mode::InOut)
                || !self.sema.is_writable(argument)
                || self.sema.traits(argument).contains(Traits::WRITE_ONLY)
            {
                continue;
            }
            // Two arguments that may overlap stay apart until the function returns.
            let may_overlap = |other: usize| {
                other != position
                    && formals[other].mode != Mode::In
                    && self.sema.root_variable(arguments[other])
                        == self.sema.root_variable(argument)
            };
            if ty == formal.ty
                && self.may_be_shared(argument)
                && self.has_plain_address(argument)
                && !(0..arguments.len()).any(may_overlap)
            {
                formals[position].mode = Mode::Reference;
            } else if ty == formal.ty || ty.shape().is_some() && ty.shape() == formal.ty.shape() {
                formals[position].mode = Mode::InOut;
            }
        }
    }

    /// A parameter that isn't passed by value lies wherever its argument does.
    fn may_be_shared(&self, place: ExprId) -> bool {
        let root = self.sema.root_variable(place);
        let parameters = self.function.map(|it| &self.sema.tree.functions[it].parameters[..]);
        let mut parameters = parameters.unwrap_or_default().iter();
        self.is_shared(place)
            || parameters.any(|it| Some(it.variable) == root && it.mode != Mode::In)
    }

    /// Whether a pointer alone is enough to read and write the place.
    fn has_plain_address(&self, mut place: ExprId) -> bool {
        let (tree, traits) = (&self.sema.tree, self.sema.traits(place));
        if traits.coherence().is_some()
            || traits.contains(Traits::PRECISE)
            || tree.types.contains(self.sema.ty(place), |it| matches!(it, TyKind::Opaque(_)))
        {
            return false;
        }
        let is_matrix = |it| self.sema.ty(it).shape().is_some_and(Shape::is_matrix);
        loop {
            place = match tree.exprs[place].kind {
                ExprKind::Field(base, _) | ExprKind::Index(base, _) if !is_matrix(base) => base,
                ExprKind::Variable(id) => {
                    return !matches!(tree.variables[id].storage, Storage::Alias(_));
                }
                kind => return matches!(kind, ExprKind::Deref(_)),
            };
        }
    }

    fn copied_parameter(&self, place: ExprId) -> Option<(FunctionId, usize)> {
        let (function, root) = (self.function?, self.sema.root_variable(place)?);
        let mut parameters = self.sema.tree.functions[function].parameters.iter();
        Some((function, parameters.position(|it| it.variable == root && it.mode == Mode::InOut)?))
    }

    /// Whether other invocations can reach the place.
    fn is_shared(&self, place: ExprId) -> bool {
        match self.sema.tree.exprs[self.sema.root(place)].kind {
            ExprKind::Deref(_) => true,
            ExprKind::Variable(id) => matches!(
                &self.sema.tree.variables[id].storage,
                Storage::Global(global) if global.class != StorageClass::Private
            ),
            _ => false,
        }
    }
}
