//! Tree-sitter grammars for preprocessed HLSL and GLSL, which read one [`class`] byte a token.

#![expect(unsafe_code, reason = "the parsers are generated C")]

pub mod class;

use tree_sitter_language::LanguageFn;

unsafe extern "C" {
    fn tree_sitter_wavec_glsl() -> *const ();
    fn tree_sitter_wavec_hlsl() -> *const ();
}

// SAFETY: tree-sitter generated both functions.
pub const GLSL: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_wavec_glsl) };
pub const HLSL: LanguageFn = unsafe { LanguageFn::from_raw(tree_sitter_wavec_hlsl) };
