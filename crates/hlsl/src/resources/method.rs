//! What the tables of methods share.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use wavec_sema::Ty;
use wavec_sema::builtin::{Expander, Lowering};
use wavec_sema::check::{Formal, pass_arguments};
use wavec_sema::tree::{ExprId, Intrinsic, Mode};
use wavec_source::{Code, Span};

use super::kinds::{Kind, Resource};
use crate::checker::Checker;
use crate::template::TemplateArgument;

/// A call of a resource's method.
pub(super) struct Site<'s> {
    pub(super) name: &'static str,
    pub(super) object: ExprId,
    pub(super) resource: Resource,
    pub(super) explicit: Option<&'s [TemplateArgument]>,
    pub(super) arguments: &'s [ExprId],
    pub(super) span: Span,
}

/// A method of a buffer.
pub(super) struct Method {
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    pub(super) applies: fn(&Kind) -> bool,
    pub(super) is_template: bool,
    pub(super) arguments: RangeInclusive<usize>,
    pub(super) check: fn(&mut Checker<'_>, &Site<'_>) -> ExprId,
}

macro_rules! methods {
    ($($name:literal $(<$template:ident>)? ($arguments:expr) if $applies:expr, $doc:literal
        => $check:expr;)*) => {
        pub(super) static METHODS: &[Method] = &[$(Method {
            name: $name,
            doc: $doc,
            applies: $applies,
            is_template: !stringify!($($template)?).is_empty(),
            arguments: $arguments,
            check: $check,
        }),*];
    };
}
pub(super) use methods;

/// `None` if the table has no such method for the object.
pub(super) fn call(checker: &mut Checker<'_>, table: &[Method], site: &Site<'_>) -> Option<ExprId> {
    let method =
        table.iter().find(|it| it.name == site.name && (it.applies)(site.resource.kind))?;
    let fits = method.arguments.contains(&site.arguments.len())
        && (method.is_template || site.explicit.is_none());
    Some(match () {
        () if checker.sema.any_error(site.arguments) => checker.sema.poison(site.span),
        () if fits => (method.check)(checker, site),
        () => site.mismatch(checker, method.doc),
    })
}

impl Site<'_> {
    #[cold]
    pub(super) fn mismatch(&self, checker: &mut Checker<'_>, doc: &str) -> ExprId {
        let message = format!(
            "`{}` of a `{}` doesn't take these arguments",
            self.name, self.resource.kind.name
        );
        checker.sema.report(Code::NoMatchingOverload, self.span, message).help(doc);
        checker.sema.poison(self.span)
    }

    /// Passes the arguments to an expander, which gets `object` ahead of them.
    pub(super) fn expand(
        &self,
        checker: &mut Checker<'_>,
        object: ExprId,
        formals: &[Formal],
        result: Ty,
        (expander, detail): (Expander, u64),
    ) -> ExprId {
        let intrinsic = Intrinsic { name: self.name, lowering: Lowering::Whole(expander), detail };
        pass_arguments(checker, formals, self.arguments, self.span, |sema, passed| {
            let mut operands = SmallVec::<[ExprId; 8]>::from_elem(object, 1);
            operands.extend_from_slice(passed);
            sema.intrinsic(intrinsic, result, &operands, self.span)
        })
    }

    /// Reports a `status` argument that a buffer's load has beside its position.
    pub(super) fn refuse_status(&self, checker: &mut Checker<'_>) {
        if let Some(&status) = self.arguments.get(1) {
            let message = "Vulkan gives a residency status only for textures and typed buffers";
            checker.sema.report(Code::Unsupported, checker.sema.span(status), message);
        }
    }
}

pub(super) fn input(ty: Ty) -> Formal {
    Formal { ty, mode: Mode::In }
}

pub(super) fn output(ty: Ty) -> Formal {
    Formal { ty, mode: Mode::Out }
}

impl Checker<'_> {
    /// An operation that needs no conversions.
    pub(super) fn expansion(
        &mut self,
        (expander, detail): (Expander, u64),
        ty: Ty,
        operands: &[ExprId],
        span: Span,
    ) -> ExprId {
        let intrinsic = Intrinsic { name: "access", lowering: Lowering::Whole(expander), detail };
        self.sema.intrinsic(intrinsic, ty, operands, span)
    }
}
