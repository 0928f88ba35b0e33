//! Writes the IR as SPIR-V for Vulkan.
//!
//! Emission starts at the entry points and declares each function, variable, type and constant
//! when it is first used. It hides the restrictions of SPIR-V's instructions and versions, and
//! declares just the capabilities and extensions that the result needs.

mod arithmetic;
mod bits;
mod composite;
mod constant;
mod control;
mod convert;
mod debug;
mod decoration;
mod emitter;
mod entry_point;
mod environment;
mod function;
mod global;
mod heap;
mod instruction;
mod memory;
mod narrow;
mod options;
mod requirements;
mod text;
mod types;
mod wave;
mod writer;

use spirv::Capability;
use wavec_ir::Module;
use wavec_source::Diagnostics;

use crate::emitter::Emitter;
pub use crate::options::{Discard, Options};
pub use crate::text::disassemble;

/// The module's words, or `None` after reporting why the target can't express it.
///
/// A jump may only target its own construct, the innermost loop, or the innermost switch or scope
/// with no loop between.
pub fn emit(module: &Module, options: &Options, diagnostics: &mut Diagnostics) -> Option<Vec<u32>> {
    let mut emitter = Emitter::run(module, options, module.vulkan_memory_model);
    // An operand or a type asked for the Vulkan memory model, which changes earlier accesses too.
    if !emitter.vulkan_memory_model && emitter.out.needs.has(Capability::VulkanMemoryModel) {
        emitter = Emitter::run(module, options, true);
    }
    emitter.finish(diagnostics)
}
