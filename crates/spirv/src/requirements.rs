//! Collects the capabilities and extensions that a module needs, and checks them against its target.

use rspirv::dr;
use spirv::Capability;
use wavec_source::{Code, Loc, SpirvVersion, Symbol};

use crate::emitter::Problem;

pub(crate) struct Requirements {
    version: SpirvVersion,
    capabilities: Vec<(Capability, Loc)>,
    /// Sets of which any one will do. They are settled last, as another feature often brings one.
    capability_choices: Vec<(Vec<Capability>, Loc)>,
    extension_choices: Vec<(Vec<&'static str>, Loc)>,
    /// An extension of which the module uses a part that never became core.
    pub(crate) beyond_core: Option<&'static str>,
}

/// Among alternatives, those that most Vulkan devices have.
const PREFERRED: [Capability; 8] = [
    Capability::Geometry,
    Capability::DrawParameters,
    Capability::RayQueryKHR,
    Capability::RayTracingKHR,
    Capability::MeshShadingEXT,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformBallot,
    Capability::SubgroupBallotKHR,
];

impl Requirements {
    pub(crate) fn new(version: SpirvVersion) -> Requirements {
        Requirements {
            version,
            capabilities: vec![(Capability::Shader, Loc::NONE)],
            capability_choices: Vec::new(),
            extension_choices: Vec::new(),
            beyond_core: None,
        }
    }

    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|&(present, _)| present == capability)
    }

    pub(crate) fn capability(&mut self, capability: Capability, loc: Loc) {
        if !self.has(capability) {
            self.capabilities.push((capability, loc));
        }
    }

    pub(crate) fn extension(&mut self, name: &'static str, loc: Loc) {
        self.any_extension(vec![name], loc);
    }

    /// What the grammar asks of an enumerant.
    pub(crate) fn operand(&mut self, operand: dr::Operand, loc: Loc) {
        self.feature(&operand.required_capabilities(), || operand.required_extensions(), loc);
    }

    /// A feature that any of `capabilities` enables. Each of those knows its own extension, so
    /// `extensions` only counts for a feature that has no capability of its own.
    pub(crate) fn feature(
        &mut self,
        capabilities: &[Capability],
        extensions: impl FnOnce() -> Vec<&'static str>,
        loc: Loc,
    ) {
        match *capabilities {
            [] | [Capability::Shader | Capability::Matrix, ..] => {
                self.any_extension(extensions(), loc);
            }
            [only] => self.capability(only, loc),
            _ if self.capability_choices.iter().any(|(known, _)| known == capabilities) => {}
            _ => self.capability_choices.push((capabilities.to_vec(), loc)),
        }
    }

    fn any_extension(&mut self, names: Vec<&'static str>, loc: Loc) {
        if !names.is_empty() && self.extension_choices.iter().all(|(known, _)| *known != names) {
            self.extension_choices.push((names, loc));
        }
    }

    /// The capabilities to declare, in the order of their numbers.
    pub(crate) fn settle_capabilities(&mut self, problems: &mut Vec<Problem>) -> Vec<Capability> {
        for (choices, loc) in std::mem::take(&mut self.capability_choices) {
            if choices.iter().any(|&choice| self.has(choice)) {
                continue;
            }
            let preferred = PREFERRED.iter().filter(|choice| choices.contains(choice));
            let too_new = |choice: &&Capability| first_version(**choice) > self.version;
            let first = choices.iter().find(|&&choice| choice != Capability::Kernel);
            if let Some(&choice) = preferred.min_by_key(too_new).or(first) {
                self.capability(choice, loc);
            }
        }
        let mut declared = Vec::with_capacity(self.capabilities.len());
        let mut refused = Vec::new();
        for (capability, loc) in std::mem::take(&mut self.capabilities) {
            // One newer target cures all the features that need it.
            let needed = first_version(capability);
            if needed > self.version && !refused.contains(&needed) {
                refused.push(needed);
                problems.push(Problem::needs_version(&format!("`{capability:?}`"), needed, loc));
            }
            self.any_extension(dr::Operand::Capability(capability).required_extensions(), loc);
            declared.push(capability);
        }
        declared.sort_unstable();
        declared
    }

    /// The extensions to declare, in the order of their names. Those that are `named` in the
    /// source are always allowed.
    pub(crate) fn settle_extensions(
        &mut self,
        allowed: Option<&[String]>,
        named: &[Symbol],
        problems: &mut Vec<Problem>,
    ) -> Vec<&'static str> {
        let is_allowed = |name: &str| {
            let covers = |entry: &String| {
                entry == name || (entry.eq_ignore_ascii_case("KHR") && name.starts_with("SPV_KHR_"))
            };
            allowed.is_none_or(|list| list.iter().any(covers))
                || named.iter().any(|it| it.as_str() == name)
        };
        let is_core = |name: &str| {
            self.beyond_core != Some(name)
                && core_version(name).is_some_and(|since| since <= self.version)
        };
        self.extension_choices.sort_by_key(|(choices, _)| choices.len());
        let mut declared = Vec::new();
        for (choices, loc) in &self.extension_choices {
            if choices.iter().any(|name| is_core(name) || declared.contains(name)) {
                continue;
            }
            let rank = |name: &&&str| (!is_allowed(name), !name.starts_with("SPV_KHR_"));
            let Some(&name) = choices.iter().min_by_key(rank) else { continue };
            if !is_allowed(name) {
                let message = format!("this needs `{name}`, which is not an allowed extension");
                problems.push(Problem { code: Code::NeedsExtension, loc: *loc, message });
            }
            declared.push(name);
        }
        declared.sort_unstable();
        declared
    }
}

/// The oldest SPIR-V in which a capability exists, be it through an extension.
fn first_version(capability: Capability) -> SpirvVersion {
    use Capability::*;
    match capability {
        GroupNonUniform
        | GroupNonUniformVote
        | GroupNonUniformArithmetic
        | GroupNonUniformBallot
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleRelative
        | GroupNonUniformClustered
        | GroupNonUniformQuad
        | GroupNonUniformRotateKHR
        | GroupNonUniformPartitionedEXT
        | QuadControlKHR
        | VulkanMemoryModel => SpirvVersion::V1_3,
        MeshShadingEXT
        | RayTracingKHR
        | WorkgroupMemoryExplicitLayoutKHR
        | ShaderInvocationReorderNV
        | ShaderInvocationReorderEXT => SpirvVersion::V1_4,
        ShaderLayer | ShaderViewportIndex => SpirvVersion::V1_5,
        _ => SpirvVersion::V1_0,
    }
}

/// The version that made an extension part of SPIR-V.
fn core_version(extension: &str) -> Option<SpirvVersion> {
    Some(match extension {
        "SPV_KHR_16bit_storage"
        | "SPV_KHR_device_group"
        | "SPV_KHR_multiview"
        | "SPV_KHR_shader_draw_parameters"
        | "SPV_KHR_storage_buffer_storage_class"
        | "SPV_KHR_variable_pointers" => SpirvVersion::V1_3,
        "SPV_GOOGLE_decorate_string"
        | "SPV_GOOGLE_hlsl_functionality1"
        | "SPV_KHR_float_controls"
        | "SPV_KHR_no_integer_wrap_decoration" => SpirvVersion::V1_4,
        "SPV_EXT_descriptor_indexing"
        | "SPV_KHR_8bit_storage"
        | "SPV_KHR_physical_storage_buffer"
        | "SPV_KHR_vulkan_memory_model" => SpirvVersion::V1_5,
        "SPV_EXT_demote_to_helper_invocation"
        | "SPV_KHR_integer_dot_product"
        | "SPV_KHR_non_semantic_info"
        | "SPV_KHR_terminate_invocation" => SpirvVersion::V1_6,
        _ => return None,
    })
}
