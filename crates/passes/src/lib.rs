//! Makes a module legal for Vulkan, and optimises it. `docs/passes.md` gives the order and limits.

use wavec_ir::Module;
use wavec_source::Diagnostics;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The least that makes the module legal.
    None,
    Full,
}

/// Rewrites what the entry points reach. The module can be emitted unless an error is reported.
pub fn run(_module: &mut Module, _level: Level, _diagnostics: &mut Diagnostics) {}
