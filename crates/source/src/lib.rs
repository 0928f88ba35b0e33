//! What every stage of the compiler shares: positions, names, tokens and diagnostics.

mod code;
mod diagnostic;
mod file;
mod id;
mod map;
mod shader;
mod span;
mod symbol;
mod token;

pub use code::Code;
pub use diagnostic::{Diagnostic, Diagnostics, Label, Severity};
pub use file::SourceFile;
pub use id::{Arena, Id};
pub use map::{Expansion, Location, SourceMap};
pub use shader::{Language, SpirvVersion, Stage, Target, VulkanVersion};
pub use span::{Loc, Span};
pub use symbol::Symbol;
pub use token::{
    Directive, DirectiveKind, ExtensionBehavior, GlslVersion, Profile, Token, TokenKind,
    TokenStream,
};

/// Runs one level of a recursion over user input, on a new stack segment if this one is nearly
/// full. Generated shaders nest deeper than any thread's stack allows.
#[inline]
pub fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 * 1024, 4 * 1024 * 1024, level)
}
