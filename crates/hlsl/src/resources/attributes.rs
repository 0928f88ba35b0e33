//! Checks that attributes and qualifiers stand where they mean something.

use wavec_sema::Ty;
use wavec_source::{Code, Span};

use super::declare::Declared;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;
use wavec_sema::tree::ExprId;

/// Those that only a global variable or a buffer can have.
const OF_GLOBALS: &[&str] = &[
    "vk::binding",
    "vk::counter_binding",
    "vk::push_constant",
    "vk::constant_id",
    "vk::input_attachment_index",
    "vk::image_format",
    "vk::combinedimagesampler",
    "vk::shader_record_ext",
    "vk::shader_record_nv",
];

/// Reports the attributes of resources on a field, parameter or function, which is `what`.
pub(crate) fn forbid_attributes(checker: &mut Checker<'_>, declaration: &Declaration, what: &str) {
    checker.refuse_attributes(declaration, what, |name| OF_GLOBALS.contains(&name));
}

/// Checks `globallycoherent` and `reordercoherent` on a type.
pub(crate) fn note_coherence(checker: &mut Checker<'_>, ty: Ty, modifiers: Modifiers, span: Span) {
    let (ty, coherence) = (checker.sema.tree.types.innermost(ty), modifiers & Modifiers::COHERENCE);
    if coherence.is_empty() || ty.is_error() {
        return;
    }
    if checker.resource(ty).is_some_and(|it| it.kind.is_writable()) {
        checker.resources.coherent_types.insert(ty);
    } else {
        let message = format!("only a writable resource can be `{}`", coherence.word());
        checker.sema.report(Code::InvalidQualifier, span, message);
    }
}

/// SPIR-V marks only variables as coherent, so the global that a `globallycoherent` local or
/// parameter is given becomes so.
pub(crate) fn pass_coherence_back(checker: &mut Checker<'_>, holder: Modifiers, value: ExprId) {
    if !holder.intersects(Modifiers::COHERENCE) {
        return;
    }
    let root = checker.sema.root_variable(value);
    for declared in &mut checker.resources.declared {
        if let Declared::Variable(id, _, qualities) = declared {
            qualities.is_coherent |= Some(*id) == root;
        }
    }
}

impl Checker<'_> {
    pub(super) fn refuse_attributes(
        &mut self,
        declaration: &Declaration,
        what: &str,
        is_refused: impl Fn(&str) -> bool,
    ) {
        for attribute in declaration.attributes.iter().filter(|it| is_refused(it.name)) {
            let message = format!("`{}` doesn't apply to {what}", attribute.name);
            self.sema.report(Code::InvalidAttribute, attribute.span, message);
        }
    }

    /// The argument of an attribute at `position`, if the declaration has both.
    pub(super) fn attribute_number(
        &mut self,
        declaration: &Declaration,
        name: &str,
        position: usize,
    ) -> Option<u32> {
        let argument = *declaration.attribute(name)?.arguments.get(position)?;
        self.sema.require_u32(argument, "this argument")
    }
}
