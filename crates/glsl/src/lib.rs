//! The GLSL front end: checks a parsed shader against the language's rules.

mod builtins;
mod checker;
mod extension;
mod gate;
mod opaque;
mod options;
mod wave;

pub use builtins::builtin_functions;
use checker::Checker;
pub use options::{BindingBase, Options, ResourceKind, Settings};
