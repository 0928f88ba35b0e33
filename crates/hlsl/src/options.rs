//! What the HLSL front end is told about a job.

use wavec_source::{Stage, Symbol, Target};

#[derive(Clone, Debug)]
pub struct Options {
    pub profile: Profile,
    /// The function to compile, as `main` or `space::main`. A library ignores it.
    pub entry: Symbol,
    /// The entry point's name in the module, if not its name in the source. A library ignores it.
    pub output_name: Option<Symbol>,
    pub target: Target,
    pub settings: Settings,
}

impl Options {
    pub fn new(profile: Profile, target: Target) -> Options {
        let settings = Settings::default();
        Options { profile, entry: Symbol::new("main"), output_name: None, target, settings }
    }
}

/// The part of DXC's `-T` before the shader model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// One entry point. Unlike in DXC, this can be a ray tracing stage.
    Stage(Stage),
    /// Every function with a `[shader("..")]` attribute is an entry point.
    Library,
}

/// Choices that only concern HLSL. The defaults are DXC's, with the newest shader model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Settings {
    pub version: Version,
    pub shader_model: ShaderModel,
    /// The preprocessor expands the operands of `##` before it joins them, as FXC's did.
    pub legacy_macro_expansion: bool,
    /// `half` and the `min` types are 16 bits wide, and `float16_t`, `int16_t` and `uint16_t`
    /// exist. Otherwise they are 32 bits wide, and the `min` types have relaxed precision.
    pub enable_16bit_types: bool,
    /// Of matrices that have no modifier and follow no `#pragma pack_matrix`.
    pub matrix_order: MatrixOrder,
    pub layout: BufferLayout,
    /// A templated load or store on a byte-address buffer takes a matrix row by row, not column
    /// by column.
    pub legacy_buffer_matrix_order: bool,

    /// Added to `register` numbers to give bindings. The last one for a space wins, and then the
    /// last one for all spaces.
    pub shifts: Vec<Shift>,
    /// If given, structured and byte-address buffers take these in place of `shifts`.
    pub buffer_shifts: Option<Vec<Shift>>,
    /// A `vk::binding` is shifted like a register.
    pub shift_explicit_bindings: bool,
    /// A resource with no `register` gets the lowest free binding at or above the shift of the
    /// class that it would have, not the lowest of all.
    pub auto_shift_bindings: bool,
    /// If there are any, they replace shifts and `vk::binding`, and every resource needs a
    /// `register` that is listed here.
    pub register_bindings: Vec<RegisterBinding>,
    /// Where `$Globals` goes. Otherwise it is bound like a resource with no `register`.
    pub globals_binding: Option<Binding>,
    /// The descriptor set of resources that name no space or set.
    pub default_space: u32,
    /// Where `ResourceDescriptorHeap` goes. Otherwise it takes the next free binding of set 0.
    pub resource_heap_binding: Option<Binding>,
    /// Likewise for `SamplerDescriptorHeap`.
    pub sampler_heap_binding: Option<Binding>,
    /// Likewise for the counters of buffers in `ResourceDescriptorHeap`.
    pub counter_heap_binding: Option<Binding>,
    /// Each element of a sized array of resources is a variable with a binding of its own.
    pub flatten_resource_arrays: bool,
    /// Storage images with no `vk::image_format` have the format `Unknown`, not one guessed from
    /// their element type.
    pub unknown_image_format: bool,

    /// The order in which inputs and outputs with no `vk::location` get their locations.
    pub stage_io_order: StageIoOrder,
    /// Inputs and outputs that fit share a location, and are told apart by `Component`.
    pub pack_signatures: bool,
    /// Stage inputs stay in the module even if no code reads them.
    pub preserve_interface: bool,
    /// Negates the `y` of the `SV_Position` that a vertex, domain, geometry or mesh shader writes.
    /// It has no effect on the other stages, so that a whole project can be given it.
    pub invert_y: bool,
    /// A pixel shader reads the reciprocal of Vulkan's `w` from `SV_Position`, as in Direct3D.
    pub dx_position_w: bool,
    /// `SV_InstanceID` is Vulkan's instance index less the draw's first instance.
    pub nonzero_base_instance: bool,
    /// `SV_VertexID` is Vulkan's vertex index less the draw's base vertex.
    pub nonzero_base_vertex: bool,
    /// Semantics, counter buffers and resource types are recorded in decorations
    /// (SPV_GOOGLE_hlsl_functionality1 and SPV_GOOGLE_user_type).
    pub reflect: bool,

    /// Entry points get the execution mode `MaximallyReconvergesKHR`.
    pub maximal_reconvergence: bool,
    /// The module uses the Vulkan memory model.
    pub vulkan_memory_model: bool,
    /// `min`, `max` and `clamp` may assume that no operand is NaN.
    pub finite_math_only: bool,
    /// All floating-point arithmetic is `precise`.
    pub ieee_strict: bool,
    pub denormals: Denormals,
    /// The SPIR-V extensions that the module may use, where `KHR` stands for all of Khronos's.
    /// Empty allows any. A module that needs another one is refused after emission, so the front
    /// end only asks where it has a choice.
    pub extensions: Vec<String>,
}

impl Settings {
    /// The last shift given for this space wins, then the last one given for all spaces.
    pub(crate) fn shift(&self, class: RegisterClass, space: u32, is_buffer: bool) -> i32 {
        let shifts = self.buffer_shifts.as_ref().filter(|_| is_buffer).unwrap_or(&self.shifts);
        let find = |space| shifts.iter().rfind(|it| it.class == class && it.space == space);
        find(Some(space)).or_else(|| find(None)).map_or(0, |it| it.amount)
    }

    /// Whether the user has asked for this very extension.
    pub fn names_extension(&self, name: &str) -> bool {
        self.extensions.iter().any(|listed| listed == name)
    }

    pub fn allows_extension(&self, name: &str) -> bool {
        self.extensions.is_empty()
            || self.names_extension(name)
            || name.starts_with("SPV_KHR_") && self.names_extension("KHR")
    }
}

/// The language version, as in DXC's `-HV`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Version {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

/// Decides which built-ins exist, and the `__SHADER_TARGET_*` macros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    pub major: u8,
    pub minor: u8,
}

impl ShaderModel {
    pub const fn new(major: u8, minor: u8) -> ShaderModel {
        ShaderModel { major, minor }
    }
}

impl Default for ShaderModel {
    fn default() -> ShaderModel {
        ShaderModel::new(6, 8)
    }
}

/// How a matrix lies in memory, in HLSL's terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

/// The rules for offsets and strides in buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BufferLayout {
    /// As [`BufferLayout::Gl`], but a vector needs only its component's alignment as long as it
    /// doesn't straddle 16 bytes.
    #[default]
    Relaxed,
    /// std140 for constant buffers, and std430 for the others and for push constants.
    Gl,
    /// Direct3D's: 16-byte rows for constant buffers, and tight packing for structured buffers.
    Dx,
    /// Everything is aligned to its component, as in VK_EXT_scalar_block_layout.
    Scalar,
}

/// The letter of a `register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegisterClass {
    /// Constant buffers.
    B,
    /// Samplers.
    S,
    /// Textures and buffers that are only read.
    T,
    /// Textures and buffers that can be written.
    U,
}

/// A number to add to the registers of one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    pub class: RegisterClass,
    /// `None` for every space.
    pub space: Option<u32>,
    pub amount: i32,
}

/// A place in Vulkan's descriptor sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// Where the resource at one `register` goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterBinding {
    pub class: RegisterClass,
    pub number: u32,
    pub space: u32,
    pub to: Binding,
}

/// The order in which stage inputs and outputs get their locations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StageIoOrder {
    #[default]
    Declaration,
    /// By semantic.
    Alphabetical,
}

/// What becomes of denormal 32-bit floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    /// The device decides.
    #[default]
    Any,
    /// The execution mode `DenormPreserve`.
    Preserve,
    /// The execution mode `DenormFlushToZero`.
    FlushToZero,
}
