//! What a row of the table says.

use wavec_ir::spirv::{BuiltIn, MemorySemantics};
use wavec_ir::{Scalar, WaveOp};
use wavec_sema::Component;
use wavec_source::Language;

/// One operation, with its name in each language that has it.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub hlsl: Option<&'static str>,
    /// The major and minor number of the shader model that brought the HLSL name.
    pub shader_model: (u8, u8),
    pub glsl: Option<&'static str>,
    pub gate: Gate,
    pub operands: Operands,
    pub action: Action,
    pub doc: &'static str,
}

/// An operation as one language has it.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub name: &'static str,
    pub language: Language,
    pub operation: &'static Operation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Wave(WaveOp),
    /// [`WaveOp::Rotate`] with a cluster size.
    ClusteredRotate,
    /// A variable in GLSL and a function in HLSL.
    Read(BuiltIn),
    /// Waits for the active lanes, and orders this memory.
    ControlBarrier(MemorySemantics),
    MemoryBarrier(MemorySemantics),
    /// Counts the earlier lanes of a partition in which a condition holds.
    CountInPartition,
    IsHelper,
}

/// The components of the value that an operation works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// Every parameter has one type.
    Fixed,
    Numbers,
    /// Integers, and in GLSL bools.
    Bits,
    /// Numbers and bools.
    Any,
    /// Numbers, and in GLSL bools.
    NumbersOrGlslBools,
    /// 32-bit numbers.
    Words,
    /// Numbers of 16 bits or more.
    WideNumbers,
}

/// The device feature that an operation belongs to, which GLSL turns on by extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    Basic,
    Vote,
    Ballot,
    Shuffle,
    ShuffleRelative,
    Arithmetic,
    Clustered,
    Quad,
    Rotate,
    Partitioned,
    QuadControl,
    Demote,
    ArbBallot,
    ArbVote,
    /// The votes of [`Gate::ArbVote`] under the names that GLSL 4.60 gave them.
    Glsl460,
    AmdBallot,
}

impl Gate {
    /// GLSL needs every one of these.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Gate::Basic => &["GL_KHR_shader_subgroup_basic"],
            Gate::Vote => &["GL_KHR_shader_subgroup_vote"],
            Gate::Ballot => &["GL_KHR_shader_subgroup_ballot"],
            Gate::Shuffle => &["GL_KHR_shader_subgroup_shuffle"],
            Gate::ShuffleRelative => &["GL_KHR_shader_subgroup_shuffle_relative"],
            Gate::Arithmetic => &["GL_KHR_shader_subgroup_arithmetic"],
            Gate::Clustered => &["GL_KHR_shader_subgroup_clustered"],
            Gate::Quad => &["GL_KHR_shader_subgroup_quad"],
            Gate::Rotate => &["GL_KHR_shader_subgroup_rotate"],
            Gate::Partitioned => &["GL_NV_shader_subgroup_partitioned"],
            Gate::QuadControl => &["GL_KHR_shader_subgroup_vote", "GL_EXT_shader_quad_control"],
            Gate::Demote => &["GL_EXT_demote_to_helper_invocation"],
            Gate::ArbBallot => &["GL_ARB_shader_ballot"],
            Gate::ArbVote => &["GL_ARB_shader_group_vote"],
            Gate::Glsl460 => &[],
            Gate::AmdBallot => &["GL_AMD_shader_ballot"],
        }
    }

    /// Whether the feature builds on the subgroups of Vulkan 1.1 and SPIR-V 1.3.
    pub fn needs_subgroups(self) -> bool {
        use Gate::*;
        !matches!(self, Demote | ArbBallot | ArbVote | Glsl460 | AmdBallot)
    }

    /// The further extension that GLSL needs for operands of this component.
    pub fn extension_for(self, component: Component) -> Option<&'static str> {
        match component.scalar() {
            _ if !self.needs_subgroups() => None,
            Scalar::I8 | Scalar::U8 => Some("GL_EXT_shader_subgroup_extended_types_int8"),
            Scalar::I16 | Scalar::U16 => Some("GL_EXT_shader_subgroup_extended_types_int16"),
            Scalar::I64 | Scalar::U64 => Some("GL_EXT_shader_subgroup_extended_types_int64"),
            Scalar::F16 => Some("GL_EXT_shader_subgroup_extended_types_float16"),
            _ => None,
        }
    }
}

impl Operation {
    pub fn spelling(&'static self, language: Language) -> Option<Spelling> {
        let name = match language {
            Language::Glsl => self.glsl?,
            Language::Hlsl => self.hlsl?,
        };
        Some(Spelling { name, language, operation: self })
    }
}

impl Spelling {
    /// Whether the name is read, not called.
    pub fn is_variable(self) -> bool {
        self.language == Language::Glsl && matches!(self.operation.action, Action::Read(_))
    }
}
