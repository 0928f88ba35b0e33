//! Writes the IR as SPIR-V for Vulkan.

mod options;

use rspirv::binary::Disassemble;
use wavec_ir::Module;
use wavec_source::{Code, Diagnostics, Span};

pub use options::{Discard, Options};

/// The module's words, or `None` after reporting why the target can't express it.
pub fn emit(
    _module: &Module,
    _options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u32>> {
    diagnostics.error(Code::Unsupported, Span::NONE, "this build can't write SPIR-V");
    None
}

/// A module as assembly text, or a comment that says why it can't be read.
pub fn disassemble(words: &[u32]) -> String {
    match rspirv::dr::load_words(words) {
        Ok(module) => module.disassemble() + "\n",
        Err(error) => format!("; {error}\n"),
    }
}
