//! The GLSL front end: checks a parsed shader against the language's rules.

mod options;

pub use options::{BindingBase, Options, ResourceKind, Settings};
