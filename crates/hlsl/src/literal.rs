//! The types of literals.

use wavec_ir::{ConstantKind, TypeId};
use wavec_sema::literal::{Number, parse, unquote};
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::Version;
use crate::checker::Checker;

impl Checker<'_> {
    pub(crate) fn number(&mut self, text: &str, span: Span) -> ExprId {
        use Component::*;
        let (number, suffix) = match parse(text) {
            Ok((Number::Float(_), suffix)) if suffix.starts_with("#INF") => {
                (Number::Float(f64::INFINITY), &suffix[4..])
            }
            Ok(parsed) => parsed,
            Err(reason) => {
                return self.sema.error(
                    Code::InvalidLiteral,
                    span,
                    format!("`{text}` is malformed: {reason}"),
                );
            }
        };
        // HLSL 202x gives up literal types for C's rules.
        let has_literal_types = self.options.settings.version < Version::V202x;
        let is =
            |options: &[&str]| options.iter().any(|option| suffix.eq_ignore_ascii_case(option));
        // Until then one `l` doesn't make an integer wider.
        let is_wide = suffix.matches(['l', 'L']).count() > usize::from(has_literal_types);
        let component = match number {
            Number::Float(_) if suffix.is_empty() => {
                if has_literal_types {
                    LiteralFloat
                } else {
                    F32
                }
            }
            Number::Float(_) if is(&["f"]) => F32,
            Number::Float(_) if is(&["h"]) => self.half(),
            Number::Float(_) if is(&["l"]) => F64,
            Number::Integer { value, is_decimal } if suffix.is_empty() => match value {
                ..=0x7fff_ffff_ffff_ffff if has_literal_types => LiteralInt,
                _ => fitting(value, is_decimal, false),
            },
            Number::Integer { value, .. } if is(&["u", "ul", "lu", "ull", "llu"]) => {
                if is_wide || value > u32::MAX.into() { U64 } else { U32 }
            }
            Number::Integer { value, is_decimal } if is(&["l", "ll"]) => {
                fitting(value, is_decimal, is_wide)
            }
            _ => {
                return self.sema.error(
                    Code::InvalidLiteral,
                    span,
                    format!("`{suffix}` is not a suffix of this number"),
                );
            }
        };
        match number {
            Number::Integer { value, .. } => self.sema.integer(value, component, span),
            Number::Float(value) => self.sema.number(value, component, span),
        }
    }

    pub(crate) fn character(&mut self, text: &str, span: Span) -> ExprId {
        match unquote(text).as_bytes() {
            &[code] => self.sema.integer(code.into(), Component::LiteralInt, span),
            _ => self.sema.error(Code::InvalidLiteral, span, "expected one ASCII character"),
        }
    }

    pub(crate) fn joined_strings(&mut self, range: ast::Range) -> ExprId {
        let ast = self.sema.ast;
        let pieces = (range.first.0..=range.last.0).map(|index| ast.text(ast::Tok(index)));
        let text: String = pieces.filter(|piece| piece.starts_with('"')).map(unquote).collect();
        let constant =
            self.sema.module.constant(TypeId::VOID, ConstantKind::String(Symbol::new(&text)));
        self.sema.constant(constant, Ty::STRING, ast.span(range))
    }
}

/// The first of C's types for a literal with no `u` that holds the value.
fn fitting(value: u64, is_decimal: bool, is_wide: bool) -> Component {
    if !is_wide && i32::try_from(value).is_ok() {
        Component::I32
    } else if !is_wide && !is_decimal && u32::try_from(value).is_ok() {
        Component::U32
    } else if i64::try_from(value).is_ok() {
        Component::I64
    } else {
        Component::U64
    }
}
