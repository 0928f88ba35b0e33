//! The typed tree, the machinery that both checkers use to build it, and its lowering to IR.
//!
//! A front end owns a [`Sema`] and implements [`Rules`]; the functions of [`check`] ask it about
//! rules and never about which language it is. The [`tree`] that they build is explicit: no
//! implicit conversion, matrix convention, copy-out or short-circuit rule is left in it.

pub mod builtin;
pub mod check;
mod display;
pub mod layout;
pub mod literal;
pub mod lower;
mod numeric;
mod represent;
mod scope;
pub mod tree;
mod types;

pub use check::{Rules, Sema};
pub use lower::lower;
pub use numeric::{Component, Numeric, Shape};
pub use scope::Scopes;
pub use types::{Block, Field, Opaque, Record, RecordId, Ty, TyKind, Types};

/// A checked shader.
#[derive(Debug)]
pub struct Program {
    pub tree: tree::Tree,
    /// Holds the tree's constants, and the types of those. Lowering adds the rest.
    pub module: wavec_ir::Module,
    representations: represent::Representations,
}
