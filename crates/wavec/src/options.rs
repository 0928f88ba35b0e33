//! How to compile a shader.

use std::path::PathBuf;

use crate::{Code, Define, Language, Stage, Target, glsl, hlsl};

/// How to compile a shader. By default the language, stage and entry point are inferred, and the
/// module is optimised and for Vulkan 1.2.
///
/// ```
/// use wavec::hlsl::{RegisterClass, Shift};
///
/// let mut options = wavec::Options::default();
/// options.target = wavec::VulkanVersion::V1_3.into();
/// options.define("STEP", "4");
/// options.include_paths.push("shaders/common".into());
/// options.hlsl.shifts.push(Shift { class: RegisterClass::U, space: None, amount: 16 });
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// `None` infers it from the file's name, or else from its text.
    pub language: Option<Language>,
    /// `None` infers it from the file's name and text.
    pub stage: Option<Stage>,
    /// The function to compile. `None` infers it from the text. In GLSL it can only be `main`.
    pub entry: Option<String>,
    /// The entry point's name in the module, if not its name in the source.
    pub output_entry: Option<String>,
    /// Puts all HLSL functions with a `[shader("..")]` attribute in one module, like DXC's `lib`
    /// profiles. `stage` and `entry` must be `None`.
    pub library: bool,
    /// Applied in order, before the shader's first line.
    pub defines: Vec<Define>,
    /// Searched in order: for `#include "…"` after the including file's folder.
    pub include_paths: Vec<PathBuf>,

    /// The Vulkan and SPIR-V versions.
    pub target: Target,
    /// What to make.
    pub emit: Emit,
    /// Without it, only what Vulkan requires is rewritten.
    pub optimize: bool,
    /// Puts the source text and each instruction's line in the module.
    pub debug_info: bool,
    /// Puts the names of variables, types and functions in the module. Reflection reads them.
    pub names: bool,
    /// Keeps resources in the module that no code uses.
    pub preserve_bindings: bool,
    /// Lets used resources of incompatible kinds share a binding, as `t0` and `u0` do unshifted.
    pub allow_aliased_bindings: bool,

    /// Which warnings are dropped, and which are errors.
    pub warnings: Warnings,
    /// The most errors, and the most warnings, that an [`Output`](crate::Output) holds. It always
    /// has room for one of each.
    pub diagnostic_limit: usize,

    /// What only applies to GLSL.
    pub glsl: glsl::Settings,
    /// What only applies to HLSL.
    pub hlsl: hlsl::Settings,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            language: None,
            stage: None,
            entry: None,
            output_entry: None,
            library: false,
            defines: Vec::new(),
            include_paths: Vec::new(),
            target: Target::default(),
            emit: Emit::Spirv,
            optimize: true,
            debug_info: false,
            names: true,
            preserve_bindings: false,
            allow_aliased_bindings: false,
            warnings: Warnings::default(),
            diagnostic_limit: 50,
            glsl: glsl::Settings::default(),
            hlsl: hlsl::Settings::default(),
        }
    }
}

impl Options {
    /// Adds a macro to [`defines`](Options::defines). The name may have a parameter list.
    pub fn define(&mut self, name: impl Into<String>, value: impl Into<String>) -> &mut Options {
        self.defines.push(Define::Set { name: name.into(), value: value.into() });
        self
    }
}

/// What a job makes. The forms of the tree and the IR are for people, and may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// The source after preprocessing, as text.
    Preprocessed,
    /// The typed tree, as text.
    Tree,
    /// The IR after the passes, as text.
    Ir,
    /// A SPIR-V module.
    Spirv,
}

/// What becomes of warnings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Warnings {
    /// For the codes that have no override.
    pub level: WarningLevel,
    /// The last one for a code wins.
    pub overrides: Vec<(Code, WarningLevel)>,
}

impl Warnings {
    pub(crate) fn level_of(&self, code: Code) -> WarningLevel {
        self.overrides.iter().rfind(|(it, _)| *it == code).map_or(self.level, |&(_, level)| level)
    }
}

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum WarningLevel {
    /// It is dropped.
    Allow,
    /// It is reported.
    #[default]
    Warn,
    /// It is an error.
    Deny,
}
