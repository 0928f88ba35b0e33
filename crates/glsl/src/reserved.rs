//! The names that a shader can't declare.

use wavec_source::{Code, Span, Symbol};

use crate::extension::Extension::*;
use crate::{Checker, qualifier, type_name};

impl Checker<'_> {
    pub(crate) fn check_name(&mut self, name: Symbol, span: Span) {
        let text = name.as_str();
        // Most names are short, and no keyword that gets here is.
        if text.len() < 3 {
            return;
        }
        let message = if text.starts_with("gl_") && !self.has(GL_EXT_spirv_intrinsics) {
            "names that start with `gl_` are reserved".into()
        } else if type_name::lookup(text).is_some_and(|(_, gate)| self.is_open(*gate)) {
            format!("`{name}` is a type")
        } else if qualifier::lookup(text).is_some_and(|(_, gate)| self.is_open(gate.anywhere()))
            || self.is_reserved(text)
        {
            format!("`{name}` is a reserved word")
        } else {
            return;
        };
        self.report(Code::ReservedName, span, message);
    }

    #[rustfmt::skip]
    fn is_reserved(&self, word: &str) -> bool {
        match word {
            "common" | "partition" | "active" | "asm" | "class" | "union" | "enum" | "typedef"
            | "template" | "this" | "goto" | "inline" | "noinline" | "public" | "static"
            | "extern" | "external" | "interface" | "long" | "short" | "half" | "fixed"
            | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3"
            | "fvec4" | "sampler3DRect" | "filter" | "sizeof" | "cast" | "namespace" | "using"
            | "superp" | "atomic_uint" | "double" => true,
            "resource" | "subroutine" => self.is_es() || self.version.number >= 420,
            "noperspective" | "patch" | "sample" | "dvec2" | "dvec3" | "dvec4" => self.is_es(),
            _ => false,
        }
    }
}
