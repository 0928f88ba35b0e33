//! What glslc and glslang have in common: they are one compiler with two sets of flags.

use std::path::Path;

use anyhow::{Result, bail};
use wavec::glsl::{self, BindingBase, ResourceKind};
use wavec::hlsl::{self, RegisterBinding, RegisterClass, Shift};
use wavec::{Language, Options, SpirvVersion, Stage, VulkanVersion, names};

use super::arguments::Arguments;

/// Flags whose meaning depends on the language and stage of each input.
pub(super) struct Flags {
    pub(super) options: Options,
    /// HLSL resources take the base of their register's letter, not that of their kind.
    pub(super) maps_by_register: bool,
    bases: Vec<Base>,
    register_bindings: Vec<(Option<Stage>, RegisterBinding)>,
    default_sets: Vec<(Option<Stage>, u32)>,
}

struct Base {
    stage: Option<Stage>,
    resources: Resources,
    set: Option<u32>,
    base: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Resources {
    Kind(ResourceKind),
    UnorderedAccessViews,
}

impl Flags {
    pub(super) fn new() -> Flags {
        let mut options = Options::default();
        options.target = VulkanVersion::V1_0.into();
        options.optimize = false;
        options.allow_aliased_bindings = true;
        // Their HLSL has the operators of 2018, which work on vectors and don't short-circuit.
        options.hlsl.version = hlsl::Version::V2018;
        options.hlsl.auto_shift_bindings = true;
        options.hlsl.shift_explicit_bindings = true;
        Flags {
            options,
            maps_by_register: false,
            bases: Vec::new(),
            register_bindings: Vec::new(),
            default_sets: Vec::new(),
        }
    }

    /// Reads `[STAGE] BASE`, or `[STAGE] BASE SET [BASE SET]…`.
    pub(super) fn read_bases(&mut self, args: &mut Arguments, resources: Resources) -> Result<()> {
        let stage = args.take_if(names::stage);
        let mut next = Some(args.number()?);
        while let Some(base) = next {
            let set = args.take_if(|text| text.parse().ok());
            self.bases.push(Base { stage, resources, set, base });
            next = args.take_if(|text| text.parse().ok());
        }
        Ok(())
    }

    /// Reads `[STAGE] SET`, or `[STAGE] REGISTER SET BINDING…`.
    pub(super) fn read_set_bindings(&mut self, args: &mut Arguments) -> Result<()> {
        let stage = args.take_if(names::stage);
        if let Some(set) = args.take_if(|text| text.parse().ok()) {
            self.default_sets.push((stage, set));
            return Ok(());
        }
        let mut next = Some(args.value_as(super::dxc::register)?);
        while let Some((class, number)) = next {
            let to = hlsl::Binding { set: args.number()?, binding: args.number()? };
            self.register_bindings.push((stage, RegisterBinding { class, number, space: 0, to }));
            next = args.take_if(super::dxc::register);
        }
        Ok(())
    }

    pub(super) fn options_for(
        &self,
        path: &Path,
        language: Option<Language>,
        stage: Option<Stage>,
    ) -> Result<Options> {
        let mut options = self.options.clone();
        let language = language.or_else(|| names::language_of_file(path)).unwrap_or(Language::Glsl);
        (options.language, options.stage) = (Some(language), stage);

        let stage = stage.or_else(|| names::stage_of_file(path));
        let applies = |only: Option<Stage>| match (only, stage) {
            (Some(_), None) => bail!("give the stage of `{}`, as flags need it", path.display()),
            _ => Ok(only.is_none() || only == stage),
        };
        let mut buffer_shifts = Vec::new();
        for &Base { stage, resources, set, base } in &self.bases {
            if !applies(stage)? {
                continue;
            }
            if let Resources::Kind(kind) = resources {
                options.glsl.binding_bases.push(BindingBase { kind, set, base });
            }
            let amount = base.try_into()?;
            let shift = |class| Shift { class, space: set, amount };
            options.hlsl.shifts.extend(register_class(resources, self.maps_by_register).map(shift));
            if let Resources::Kind(ResourceKind::StorageBuffer) = resources {
                buffer_shifts.extend([RegisterClass::T, RegisterClass::U].map(shift));
            }
        }
        options.hlsl.buffer_shifts = (!self.maps_by_register).then_some(buffer_shifts);
        for &(stage, binding) in &self.register_bindings {
            if applies(stage)? {
                options.hlsl.register_bindings.push(binding);
            }
        }
        for &(stage, set) in &self.default_sets {
            if applies(stage)? {
                (options.glsl.default_set, options.hlsl.default_space) = (set, set);
            }
        }
        options.hlsl.invert_y = options.glsl.invert_y;
        Ok(options)
    }
}

fn register_class(resources: Resources, maps_by_register: bool) -> Option<RegisterClass> {
    match resources {
        Resources::Kind(ResourceKind::UniformBuffer) => Some(RegisterClass::B),
        Resources::Kind(ResourceKind::Sampler) => Some(RegisterClass::S),
        Resources::Kind(ResourceKind::Texture) => Some(RegisterClass::T),
        Resources::Kind(ResourceKind::Image) => (!maps_by_register).then_some(RegisterClass::U),
        Resources::UnorderedAccessViews => maps_by_register.then_some(RegisterClass::U),
        Resources::Kind(_) => None,
    }
}

/// From `1.3` and its like.
pub(super) fn spirv_version(number: &str) -> Option<SpirvVersion> {
    use SpirvVersion::*;
    let minor: usize = number.strip_prefix("1.")?.parse().ok()?;
    [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6].get(minor).copied()
}

/// From `450`, `450core` or `310es`.
pub(super) fn glsl_version(text: &str) -> Option<glsl::Version> {
    let (number, profile) = text.split_at_checked(3)?;
    let profile = match profile {
        "" | "core" => glsl::Profile::Core,
        "compatibility" => glsl::Profile::Compatibility,
        "es" => glsl::Profile::Es,
        _ => return None,
    };
    Some(glsl::Version { number: number.parse().ok()?, profile })
}

pub(super) const NO_OPENGL: &str = "wavec compiles only for Vulkan, not for OpenGL";
