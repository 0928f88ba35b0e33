//! Number and string literals.

use wavec_ir::{ConstantKind, Scalar, TypeId};
use wavec_sema::literal::{self, Number};
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::Checker;
use crate::extension::Extension::*;
use crate::gate::Gate;

impl Checker<'_> {
    pub(crate) fn number(&mut self, text: &str, span: Span) -> ExprId {
        use Component::*;
        let invalid = |this: &mut Self, reason: &str| {
            this.sema.error(Code::InvalidLiteral, span, format!("`{text}` isn't valid: {reason}"))
        };
        let (number, suffix) = match literal::parse(text) {
            Ok(_) if text.starts_with("0b") || text.starts_with("0B") => {
                return invalid(self, "GLSL has no binary numbers");
            }
            Ok((Number::Float(_), _)) if text.contains(['x', 'X']) => {
                return invalid(self, "GLSL has no hexadecimal floats");
            }
            Ok(parsed) => parsed,
            Err(reason) => return invalid(self, reason),
        };
        let is = |expected: &str| suffix.eq_ignore_ascii_case(expected);
        let component = match number {
            Number::Float(_) if is("") || is("f") => F32,
            Number::Float(_) if is("lf") => F64,
            Number::Float(_) if is("hf") => F16,
            Number::Float(_) => return invalid(self, "the suffix is unknown"),
            _ if is("") => I32,
            _ if is("u") => U32,
            _ if is("l") => I64,
            _ if is("ul") => U64,
            _ if is("s") => I16,
            _ if is("us") => U16,
            _ if is("f") || is("lf") || is("hf") => {
                return invalid(self, "a float needs a point or an exponent");
            }
            _ => return invalid(self, "the suffix is unknown"),
        };
        let bits = component.scalar().bits();
        if bits != 32 && !self.require(Gate::arithmetic(component), text, span) {
            return self.sema.poison(span);
        }
        match number {
            Number::Float(value) if component == F32 => {
                let bits = (value as f32).to_bits().into();
                let constant = self.sema.module.scalar_constant(Scalar::F32, bits);
                self.sema.constant(constant, Ty::FLOAT, span)
            }
            Number::Float(value) => self.sema.number(value, component, span),
            Number::Integer { value, .. } if bits < 64 && value >> bits != 0 => {
                invalid(self, &format!("it doesn't fit in {bits} bits"))
            }
            Number::Integer { value, .. } => self.sema.integer(value, component, span),
        }
    }

    pub(crate) fn string(&mut self, range: ast::Range) -> ExprId {
        let span = self.span(range);
        let gate = const { Gate::extension(&[GL_EXT_debug_printf, GL_EXT_spirv_intrinsics]) };
        if !self.require_feature(gate, "a string", span) {
            return self.sema.poison(span);
        }
        let mut text = String::new();
        for tok in range.first.0..=range.last.0 {
            let written = self.sema.ast.text(ast::Tok(tok));
            if has_invalid_escape(written) {
                return self.sema.error(
                    Code::InvalidLiteral,
                    span,
                    "this string has an invalid escape",
                );
            }
            text += &literal::unquote(written);
        }
        let kind = ConstantKind::String(Symbol::new(&text));
        let constant = self.sema.module.constant(TypeId::VOID, kind);
        self.sema.constant(constant, Ty::STRING, span)
    }
}

fn has_invalid_escape(literal: &str) -> bool {
    let mut escapes = literal.split("\\\\").flat_map(|piece| piece.split('\\').skip(1));
    escapes.any(|escape| match escape.as_bytes() {
        [b'x', digit, ..] => !digit.is_ascii_hexdigit(),
        [first, ..] => !b"01234567abfnrtv'\"?".contains(first),
        [] => true,
    })
}
