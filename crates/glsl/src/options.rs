//! What the GLSL front end is told about a job.

use wavec_source::{GlslVersion, Stage, Symbol, Target};

#[derive(Clone, Debug)]
pub struct Options {
    pub stage: Stage,
    pub target: Target,
    /// The entry point's name in the module. In the source it is always `main`.
    pub output_name: Symbol,
    pub settings: Settings,
}

impl Options {
    pub fn new(stage: Stage, target: Target) -> Options {
        Options { stage, target, output_name: Symbol::new("main"), settings: Settings::default() }
    }
}

/// Choices that only concern GLSL. The defaults are glslc's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    /// Replaces the shader's `#version`, or stands in for a missing one.
    pub version: Option<GlslVersion>,
    /// A used resource with no `binding` gets the lowest binding of its set that is at or above
    /// its kind's base and that no resource names. Without this, such a resource is an error.
    pub auto_bindings: bool,
    /// Stage inputs and outputs with no `location` get consecutive ones in the order of their
    /// declarations. Without this, they are errors.
    pub auto_locations: bool,
    /// Added to bindings, explicit and automatic alike. [`Settings::binding_base`] looks one up.
    pub binding_bases: Vec<BindingBase>,
    /// The descriptor set of resources that have no `set`.
    pub default_set: u32,
    /// Negates the `y` of the position that a vertex shader writes.
    pub invert_y: bool,
    /// `min`, `max` and `clamp` return the other operand when one is NaN.
    pub nan_clamp: bool,
    /// A vector in a block needs only its component's alignment, as long as it doesn't straddle
    /// 16 bytes.
    pub hlsl_offsets: bool,
    /// Storage images are declared with the format `Unknown`, whatever their qualifier says.
    pub no_storage_format: bool,
    /// `discard` ends the invocation in SPIR-V 1.6 too, where it otherwise demotes it to a helper.
    pub discard_is_terminate: bool,
}

impl Settings {
    /// The last base given for this set wins, then the last one given for all sets.
    pub fn binding_base(&self, kind: ResourceKind, set: u32) -> u32 {
        let find = |set| self.binding_bases.iter().rfind(|it| it.kind == kind && it.set == set);
        find(Some(set)).or_else(|| find(None)).map_or(0, |it| it.base)
    }
}

/// A number to add to the bindings of one kind of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingBase {
    pub kind: ResourceKind,
    /// `None` for every set.
    pub set: Option<u32>,
    pub base: u32,
}

/// The kinds of resource that have a binding base of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceKind {
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// `texture2D` and its like, and subpass inputs.
    Texture,
    /// `sampler2D` and its like.
    CombinedSampler,
    /// `image2D` and its like.
    Image,
    UniformBuffer,
    StorageBuffer,
    AccelerationStructure,
}
