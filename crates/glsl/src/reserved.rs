//! The names that a shader can't declare.

use wavec_ir::spirv::Dim;
use wavec_source::{Code, Span, Symbol};

use crate::extension::Extension::*;
use crate::opaque::{ImageClass, OpaqueType};
use crate::type_name::BuiltInType;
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
            || self.is_reserved_type(text)
        {
            format!("`{name}` is a reserved word")
        } else {
            return;
        };
        self.report(Code::ReservedName, span, message);
    }

    /// The core language's images and samplers are reserved even in versions that lack them.
    fn is_reserved_type(&self, word: &str) -> bool {
        let Some((BuiltInType::Opaque(OpaqueType::Image(image)), _)) = type_name::lookup(word)
        else {
            return false;
        };
        match image.class {
            _ if image.texel.scalar().bits() == 64 => false,
            ImageClass::Storage => self.is_es() || !(image.arrayed && image.dim == Dim::DimCube),
            ImageClass::Combined => self.is_es(),
            _ => false,
        }
    }

    #[rustfmt::skip]
    fn is_reserved(&self, word: &str) -> bool {
        match word {
            "common" | "partition" | "active" | "asm" | "class" | "union" | "enum" | "typedef"
            | "template" | "this" | "goto" | "inline" | "noinline" | "public" | "static"
            | "extern" | "external" | "interface" | "long" | "short" | "half" | "fixed"
            | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3"
            | "fvec4" | "sampler3DRect" | "filter" | "sizeof" | "cast" | "namespace" | "using"
            | "superp" | "double" => true,
            "resource" | "subroutine" | "atomic_uint" => self.is_es() || self.version.number >= 420,
            "noperspective" | "patch" | "sample" | "dvec2" | "dvec3" | "dvec4" => self.is_es(),
            _ => false,
        }
    }
}
