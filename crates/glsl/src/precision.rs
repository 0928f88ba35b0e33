//! Default precisions, and the precision of a declaration.

use wavec_ir::spirv::Dim;
use wavec_sema::tree::Precision;
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span, Stage};
use wavec_syntax::ast;

use crate::Checker;
use crate::opaque::{ImageClass, ImageType, OpaqueType};
use crate::qualifier::{Qualifiers, Words};

/// The `precision` statements in force, each with the depth of its scope.
#[derive(Default)]
pub(crate) struct DefaultPrecisions(Vec<(Ty, Precision, usize)>);

impl DefaultPrecisions {
    pub(crate) fn leave(&mut self, to_depth: usize) {
        while self.0.pop_if(|(_, _, depth)| *depth > to_depth).is_some() {}
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn precision_statement(&mut self, ty: &'a ast::Type) {
        let span = self.span(ty.range);
        let qualifiers = self.qualifiers(&ty.qualifiers);
        self.allow_only(&qualifiers, Words::empty(), "a `precision` statement");
        let ty = self.resolve_type(ty);
        if self.precision_class(ty) == Some(ty) {
            let depth = self.scopes.depth();
            self.precisions.0.retain(|&(earlier, _, at)| (earlier, at) != (ty, depth));
            self.precisions.0.push((ty, qualifiers.precision, depth));
        } else if !ty.is_error() {
            let message = "only `float`, `int` and opaque types have a default precision";
            self.report(Code::InvalidQualifier, span, message);
        }
    }

    /// The type whose default precision holds for `ty`, if it takes a precision at all.
    fn precision_class(&self, ty: Ty) -> Option<Ty> {
        let ty = self.sema.tree.types.innermost(ty);
        match ty.component() {
            Some(Component::F32) => Some(Ty::FLOAT),
            Some(Component::I32 | Component::U32) => Some(Ty::INT),
            Some(_) => None,
            None => matches!(self.opaque(ty)?, OpaqueType::Image(_) | OpaqueType::Sampler { .. })
                .then_some(ty),
        }
    }

    pub(crate) fn precision_of(&mut self, written: &Qualifiers, ty: Ty, span: Span) -> Precision {
        let Some(class) = self.precision_class(ty) else {
            let element = self.sema.tree.types.innermost(ty);
            if written.precision != Precision::None
                && !ty.is_error()
                && self.cooperative_matrix(element).is_none()
            {
                let message = format!("`{}` takes no precision", self.sema.type_name(ty));
                self.report(Code::InvalidQualifier, span, message);
            }
            return Precision::None;
        };
        if written.precision != Precision::None {
            return written.precision;
        }
        if let Some(&(_, precision, _)) = self.precisions.0.iter().rfind(|it| it.0 == class) {
            return precision;
        }
        self.predeclared_precision(class).unwrap_or_else(|| {
            let name = self.sema.type_name(class).to_string();
            let message = format!("`{name}` has no default precision here");
            let error = self.sema.report(Code::InvalidQualifier, span, message);
            error.help(format!("add `precision highp {name};`"));
            self.precisions.0.insert(0, (class, Precision::High, 0));
            Precision::High
        })
    }

    pub(crate) fn refuse_precision(&mut self, written: &Qualifiers, what: &str, span: Span) {
        if written.precision != Precision::None {
            self.report(
                Code::InvalidQualifier,
                span,
                format!("a precision doesn't apply to {what}"),
            );
        }
    }

    fn predeclared_precision(&self, class: Ty) -> Option<Precision> {
        if !self.is_es() {
            return Some(Precision::High);
        }
        match (class, self.stage() == Stage::Fragment) {
            (Ty::INT, true) => Some(Precision::Medium),
            (Ty::FLOAT, true) => None,
            (Ty::INT | Ty::FLOAT, false) => Some(Precision::High),
            _ => match self.opaque(class)? {
                OpaqueType::Image(ImageType {
                    class: ImageClass::Combined | ImageClass::Texture,
                    texel: Component::F32,
                    dim: Dim::Dim2D | Dim::DimCube,
                    arrayed: false,
                    multisampled: false,
                    shadow: false,
                })
                | OpaqueType::Sampler { .. } => Some(Precision::Low),
                _ => None,
            },
        }
    }
}
