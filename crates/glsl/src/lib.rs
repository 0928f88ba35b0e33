//! The GLSL front end: checks a parsed shader against the language's rules.

mod array;
mod attribute;
mod block;
mod builtins;
mod call;
mod call_graph;
mod checker;
mod construct;
mod convert;
mod directive;
mod entry_point;
mod expression;
mod extension;
mod function;
mod gate;
mod inline_spirv;
mod interface;
mod layout;
mod literal;
mod location;
#[cfg(test)]
mod manual;
mod opaque;
mod operator;
mod options;
mod precision;
mod predeclared;
mod qualifier;
mod reference;
mod reserved;
mod resource;
mod type_name;
mod types;
mod variable;
mod wave;

use wavec_sema::Program;
use wavec_source::{Diagnostics, TokenKind, TokenStream};
use wavec_syntax::Parsed;
use wavec_syntax::ast::DeclKind;

pub use builtins::builtin_functions;
use checker::Checker;
pub use directive::predefined_macro;
use gate::Gate;
pub use options::{BindingBase, Options, ResourceKind, Settings};

/// Checks a whole shader. The result can only be lowered if nothing was reported as an error.
pub fn check(
    stream: &TokenStream,
    parsed: &Parsed,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Program {
    let mut checker = Checker::new(stream, options, diagnostics);
    for unit in parsed.units(stream) {
        checker.sema.ast = unit;
        for decl in &unit.tree.decls {
            checker.declaration(decl);
            let next = stream.tokens.get(unit.position(decl.range.last) as usize + 1);
            if let Some(token) = next.filter(|token| token.kind == TokenKind::Semicolon)
                && !matches!(decl.kind, DeclKind::Error(_))
            {
                checker.require_feature(Gate::desktop(460), "an empty declaration", token.span());
            }
        }
    }
    checker.apply_directives(u32::MAX);
    checker.finish(stream.tokens.last().map(|token| token.span()).unwrap_or_default());
    checker.sema.finish()
}
