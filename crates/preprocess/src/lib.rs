//! One preprocessor for GLSL and HLSL.
//!
//! A file is lexed once into tokens and a table of its directives, and a [`Cache`] shares that
//! between jobs. [`preprocess`] then copies the active runs of tokens and expands their macros.

mod built_in;
mod condition;
mod define;
mod directive;
mod expand;
mod files;
mod glsl;
mod include;
mod lexer;
pub mod limits;
mod outline;
mod preprocessor;
mod print;
mod rules;
mod substitute;

use std::path::PathBuf;
use std::sync::Arc;

use wavec_source::{Diagnostics, GlslVersion, Language, SourceFile, SourceMap, TokenStream};

pub use files::{Cache, File, FileSystem, MemoryFileSystem};
pub use print::print;

/// A macro that is defined or undefined before the main file, as by `-D` and `-U`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Define {
    /// The name may have a parameter list.
    Set {
        name: String,
        value: String,
    },
    Unset {
        name: String,
    },
}

impl Define {
    /// From `NAME=VALUE`, or from `NAME` with the value that the language's compilers give it:
    /// nothing in GLSL and 1 in HLSL.
    pub fn parse(argument: &str, language: Language) -> Define {
        let default = rules::Rules::of(language).default_define;
        let (name, value) = argument.split_once('=').unwrap_or((argument, default));
        Define::Set { name: name.into(), value: value.into() }
    }
}

/// The body of a predefined macro, given its name and the `#version` so far.
///
/// It is asked only about `VULKAN` and names that begin with `GL_` or `__`, when they are used.
pub type Predefined<'a> = &'a dyn Fn(&str, Option<GlslVersion>) -> Option<&'static str>;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub language: Language,
    pub file_system: &'a dyn FileSystem,
    pub cache: &'a Cache,
    pub include_dirs: &'a [PathBuf],
    /// Applied in order.
    pub defines: &'a [Define],
    pub predefined: Predefined<'a>,
    /// Takes the place of the shader's `#version`, as with `glslc -std`.
    pub forced_version: Option<GlslVersion>,
    /// Expands arguments before pasting them, as with `dxc -flegacy-macro-expansion`.
    pub expand_before_pasting: bool,
}

impl<'a> Options<'a> {
    pub fn new(language: Language, file_system: &'a dyn FileSystem, cache: &'a Cache) -> Self {
        Options {
            language,
            file_system,
            cache,
            include_dirs: &[],
            defines: &[],
            predefined: &|_, _| None,
            forced_version: None,
            expand_before_pasting: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Preprocessed {
    pub stream: TokenStream,
    /// Resolves the spans of the tokens and of the diagnostics.
    pub map: SourceMap,
    /// The main file, then each included file once, in the order of first use.
    pub files: Vec<Arc<SourceFile>>,
    /// False if a missing file or a limit cut the tokens short, so parsing them is pointless.
    pub complete: bool,
}

pub fn preprocess(main: &File, options: &Options, diagnostics: &mut Diagnostics) -> Preprocessed {
    preprocessor::Preprocessor::new(options, diagnostics).run(main)
}
