//! One call of a built-in function, and the steps of checking that the families share.

use smallvec::SmallVec;
use wavec_ir::spirv::StorageClass;
use wavec_ir::{ConstId, Effects};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering;
use wavec_sema::check::{Formal, Formals, choose, pass_arguments};
use wavec_sema::tree::{ExprId, ExprKind, Intrinsic, Precision, Storage, Traits};
use wavec_sema::{Rules, Sema};
use wavec_source::{Code, Span};

use crate::Checker;
use crate::gate::Gate;

/// The methods that give an `Option` have reported why if it is `None`.
pub(super) struct Site<'s, 'a> {
    pub(super) checker: &'s mut Checker<'a>,
    pub(super) name: &'static str,
    /// None of them is erroneous.
    pub(super) arguments: &'s [ExprId],
    pub(super) span: Span,
}

pub(super) type Arguments = SmallVec<[ExprId; 8]>;

/// What a call becomes.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub(super) lowering: Lowering,
    pub(super) result: Ty,
    pub(super) detail: u64,
    /// `None` is the highest of the arguments'.
    pub(super) precision: Option<Precision>,
    /// Beyond those that [`Sema::intrinsic`] infers.
    pub(super) effects: Effects,
}

impl Outcome {
    pub(super) fn new(lowering: Lowering, result: Ty) -> Outcome {
        Outcome { lowering, result, detail: 0, precision: None, effects: Effects::PURE }
    }
}

impl<'a> Site<'_, 'a> {
    pub(super) fn sema(&mut self) -> &mut Sema<'a> {
        &mut self.checker.sema
    }

    /// The type of an argument, which is void if there is no such argument.
    pub(super) fn ty(&self, position: usize) -> Ty {
        self.arguments.get(position).map_or(Ty::VOID, |&argument| self.checker.sema.ty(argument))
    }

    /// Picks the overload that fits the arguments best.
    pub(super) fn choose<K: Copy>(
        &mut self,
        overloads: impl IntoIterator<Item = (K, Formals)>,
    ) -> Option<K> {
        let types = self.checker.sema.types_of(self.arguments);
        let choice = choose(self.checker, overloads, &types);
        self.checker.sema.chosen(choice, self.name, &types, self.span)
    }

    /// Checks that the arguments fit the only overload there is.
    pub(super) fn fit(&mut self, formals: &[Formal]) -> Option<()> {
        self.choose([((), formals.into())])
    }

    /// Reports that no overload takes the arguments, unless they have told which one does.
    pub(super) fn expect<T>(&mut self, found: Option<T>) -> Option<T> {
        found.or_else(|| self.choose::<()>([]).and(None))
    }

    /// Makes the call from arguments that fit `formals`.
    pub(super) fn finish(
        &mut self,
        formals: &[Formal],
        arguments: &[ExprId],
        outcome: Outcome,
    ) -> Option<ExprId> {
        let Outcome { lowering, result, detail, precision, effects } = outcome;
        let (intrinsic, span) = (Intrinsic { name: self.name, lowering, detail }, self.span);
        Some(pass_arguments(self.checker, formals, arguments, span, |sema, passed| {
            let call = sema.intrinsic(intrinsic, result, passed, span);
            if let Some(precision) = precision {
                sema.tree.exprs[call].precision = precision;
            }
            sema.add_effects(call, effects)
        }))
    }

    /// Makes the call of the only overload there is.
    pub(super) fn call(&mut self, formals: &[Formal], outcome: Outcome) -> Option<ExprId> {
        self.fit(formals)?;
        self.finish(formals, self.arguments, outcome)
    }

    pub(super) fn refuse<T>(&mut self, argument: ExprId, message: String) -> Option<T> {
        let span = self.checker.sema.span(argument);
        self.checker.sema.report(Code::InvalidArgument, span, message);
        None
    }

    /// Requires the gate of one way to call the function, such as `with a bias`.
    pub(super) fn require(&mut self, gate: Gate, way: &str) -> Option<()> {
        let is_open = self.checker.is_open(gate)
            || self.checker.require_feature(gate, &format!("`{}` {way}", self.name), self.span);
        is_open.then_some(())
    }

    /// Replaces an argument by its value as a `ty`, which may depend on specialization.
    pub(super) fn constant(
        &mut self,
        argument: &mut ExprId,
        ty: Ty,
        what: &str,
    ) -> Option<ConstId> {
        let converted = self.checker.convert(*argument, ty);
        let sema = &mut self.checker.sema;
        let constant = sema.evaluate(converted).or_else(|| {
            sema.require_constant(converted, &format!("the {what} of `{}`", self.name))
        })?;
        *argument = sema.constant(constant, ty, sema.span(converted));
        Some(constant)
    }

    /// The value of an argument that must be an integer that no specialization changes.
    pub(super) fn fixed(&mut self, argument: ExprId, what: &str) -> Option<u32> {
        self.checker.sema.require_u32(argument, &format!("the {what} of `{}`", self.name))
    }

    /// The memory that a place is in. `None`, with no report, for a local variable or a value.
    pub(super) fn storage_class(&self, mut place: ExprId) -> Option<StorageClass> {
        let sema = &self.checker.sema;
        loop {
            place = match sema.tree.exprs[sema.root(place)].kind {
                ExprKind::Deref(_) => return Some(StorageClass::PhysicalStorageBuffer),
                ExprKind::Variable(id) => match &sema.tree.variables[id].storage {
                    Storage::Alias(aliased) => *aliased,
                    Storage::Global(global) => return Some(global.class),
                    Storage::Local | Storage::Constant(_) => return None,
                },
                _ => return None,
            };
        }
    }

    /// Checks that other invocations can reach the place.
    pub(super) fn require_shared_memory(&mut self, place: ExprId) -> Option<()> {
        use StorageClass::*;
        match self.storage_class(place) {
            Some(StorageBuffer | PhysicalStorageBuffer | Workgroup | TaskPayloadWorkgroupEXT) => {
                Some(())
            }
            _ => self.refuse(place, format!("`{}` needs buffer or shared memory", self.name)),
        }
    }

    /// Checks that the memory qualifiers of a place or an image allow these effects on it.
    pub(super) fn require_access(&mut self, target: ExprId, effects: Effects) -> Option<()> {
        let (name, traits) = (self.name, self.checker.sema.traits(target));
        let (code, message) =
            if effects.contains(Effects::READS) && traits.contains(Traits::WRITE_ONLY) {
                (Code::NotReadable, format!("`{name}` can't read what is `writeonly`"))
            } else if effects.contains(Effects::WRITES) && traits.contains(Traits::READ_ONLY) {
                (Code::NotAssignable, format!("`{name}` can't write what is `readonly`"))
            } else {
                return Some(());
            };
        let span = self.checker.sema.span(target);
        self.checker.sema.report(code, span, message);
        None
    }
}
