//! Compiles HLSL and GLSL to SPIR-V for Vulkan.
//!
//! ```
//! use wavec::{Compiler, Options, Source};
//!
//! let source = Source::text(
//!     "double.hlsl",
//!     "RWStructuredBuffer<uint> values;
//!      [numthreads(64, 1, 1)]
//!      void main(uint id : SV_DispatchThreadID) { values[id] *= 2; }",
//! );
//! let words = Compiler::new().compile(&source, &Options::default()).into_spirv()?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), wavec::Error>(())
//! ```
//!
//! A [`Compiler`] takes a [`Source`] and [`Options`], and gives an [`Output`] with the module and
//! its [`Diagnostic`]s. Included files come from the disk or from a [`FileSystem`]. Many jobs are
//! faster in one [`Batch`], which threads can share.

#![warn(missing_docs)]

mod bindings;
mod compiler;
mod diagnostic;
mod infer;
mod job;
pub mod names;
mod options;
mod output;
mod pipeline;
mod snippet;

pub use compiler::{Batch, Compiler, Source};
pub use diagnostic::{Diagnostic, Expansion, Label, Location, printable};
pub use options::{Emit, Options, WarningLevel, Warnings};
pub use output::{Error, Output};
pub use wavec_preprocess::{Define, FileSystem, MemoryFileSystem};
pub use wavec_source::{Code, Language, Severity, SpirvVersion, Stage, Target, VulkanVersion};
pub use wavec_spirv::disassemble;

/// The types of [`Options::glsl`].
pub mod glsl {
    pub use wavec_glsl::{BindingBase, ResourceKind, Settings};
    pub use wavec_source::{GlslVersion as Version, Profile};
}

/// The types of [`Options::hlsl`].
pub mod hlsl {
    pub use wavec_hlsl::{
        Binding, BufferLayout, Denormals, MatrixOrder, RegisterBinding, RegisterClass, Settings,
        ShaderModel, Shift, StageIoOrder, Version,
    };
}
