//! Finds the `inout` parameters that must stand for their argument's own place.
//!
//! An atomic operation on a copy would be no use, and a function that ends the invocation never
//! gets to copy a ray's payload back.

use wavec_ir::spirv::StorageClass;
use wavec_sema::tree::{ExprId, ExprKind, FunctionId, Mode, Storage};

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
