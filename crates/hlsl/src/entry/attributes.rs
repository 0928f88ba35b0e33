//! Turns an entry point's attributes into execution modes.

use wavec_ir::spirv::ExecutionMode as Mode;
use wavec_ir::{ConstId, ExecutionMode, Operand, WaveSize};
use wavec_sema::{Rules, Ty};
use wavec_source::{Code, SpirvVersion, Stage, Symbol};

use super::{Entry, stage_name};
use crate::checker::Checker;
use crate::declaration::Attribute;
use crate::{Denormals, ShaderModel};

const MAX_THREADS: i128 = 1024;

/// The attributes of pixel shaders that take no argument.
const PIXEL_MODES: &[(&str, Mode)] = &[
    ("earlydepthstencil", Mode::EarlyFragmentTests),
    ("vk::post_depth_coverage", Mode::PostDepthCoverage),
    ("vk::early_and_late_tests", Mode::EarlyAndLateFragmentTestsAMD),
    ("vk::depth_unchanged", Mode::DepthUnchanged),
    ("vk::stencil_ref_unchanged_front", Mode::StencilRefUnchangedFrontAMD),
    ("vk::stencil_ref_greater_equal_front", Mode::StencilRefGreaterFrontAMD),
    ("vk::stencil_ref_less_equal_front", Mode::StencilRefLessFrontAMD),
    ("vk::stencil_ref_unchanged_back", Mode::StencilRefUnchangedBackAMD),
    ("vk::stencil_ref_greater_equal_back", Mode::StencilRefGreaterBackAMD),
    ("vk::stencil_ref_less_equal_back", Mode::StencilRefLessBackAMD),
];

/// Vulkan allows one mode of each of these groups.
const EXCLUSIVE_MODES: &[[Mode; 3]] = &[
    [Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged],
    [
        Mode::StencilRefUnchangedFrontAMD,
        Mode::StencilRefGreaterFrontAMD,
        Mode::StencilRefLessFrontAMD,
    ],
    [Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
];

fn applies_to(attribute: &str, stage: Stage) -> bool {
    let tessellates = matches!(stage, Stage::TessControl | Stage::TessEvaluation);
    match attribute {
        "numthreads" => stage.has_workgroups(),
        "wavesize" => stage == Stage::Compute,
        "waveopsincludehelperlanes" => stage == Stage::Fragment,
        "maxvertexcount" | "instance" => stage == Stage::Geometry,
        "outputtopology" => tessellates || stage == Stage::Mesh,
        "domain" | "partitioning" | "outputcontrolpoints" => tessellates,
        "patchconstantfunc" | "maxtessfactor" => tessellates,
        _ => stage == Stage::Fragment || PIXEL_MODES.iter().all(|it| it.0 != attribute),
    }
}

impl Checker<'_> {
    /// An attribute's string, or a report that it isn't one.
    pub(super) fn text_argument(&mut self, attribute: &Attribute) -> Option<Symbol> {
        let argument = attribute.arguments[0];
        let text = self.string(argument);
        if text.is_none() && !self.sema.ty(argument).is_error() {
            let message = format!("`{}` takes a string", attribute.name);
            self.sema.report(Code::InvalidAttribute, attribute.span, message);
        }
        text
    }

    /// What an attribute's string stands for, or a report that it is none of `choices`.
    pub(super) fn choice<T: Copy>(
        &mut self,
        attribute: &Attribute,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let text = self.text_argument(attribute)?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.as_str()));
        if found.is_none() {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
            let message = format!("`{}` can't be `{text}` here", attribute.name);
            let error = self.sema.report(Code::InvalidAttribute, attribute.span, message);
            error.help(format!("the choices are {}", names.join(", ")));
        }
        found.map(|&(_, value)| value)
    }
}

impl Entry<'_, '_> {
    pub(super) fn add_mode(&mut self, mode: Mode, number: u32) {
        self.modes.push(ExecutionMode { mode, operands: [Operand::Literal(number)].into() });
    }

    pub(super) fn required(&mut self, name: &str) -> Option<Attribute> {
        let found = self.declaration.attribute(name).cloned();
        if found.is_none() {
            let message = format!("{} shader needs `[{name}]`", stage_name(self.stage));
            self.checker.sema.report(Code::InvalidEntryPoint, self.declaration.span, message);
        }
        found
    }

    pub(super) fn required_choice<T: Copy>(
        &mut self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let attribute = self.required(name)?;
        self.checker.choice(&attribute, choices)
    }

    pub(super) fn optional_choice<T: Copy>(
        &mut self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        self.checker.choice(self.declaration.attribute(name)?, choices)
    }

    /// An attribute's number, which must be from 1 to `most`.
    pub(super) fn count(&mut self, attribute: &Attribute, most: u32) -> Option<u32> {
        let what = format!("`{}`", attribute.name);
        let count = self.checker.sema.require_u32(attribute.arguments[0], &what)?;
        if !(1..=most).contains(&count) {
            let message = format!("{what} must be from 1 to {most}");
            self.checker.sema.report(Code::InvalidAttribute, attribute.span, message);
            return None;
        }
        Some(count)
    }

    /// Adds the modes that need no parameter, and reports attributes that don't belong.
    pub(super) fn add_common_modes(&mut self) {
        let (attributes, sema) = (&self.declaration.attributes, &mut self.checker.sema);
        for attribute in attributes {
            if !applies_to(attribute.name, self.stage) {
                let (name, stage) = (attribute.name, stage_name(self.stage));
                let message = format!("`{name}` has no effect on {stage} shader");
                sema.diagnostics.warning(Code::InvalidAttribute, attribute.span, message);
            } else if attribute.name == "vk::spvexecutionmode" {
                let number = sema.require_u32(attribute.arguments[0], "an execution mode");
                let mode = number.and_then(Mode::from_u32);
                if let (Some(number), None) = (number, mode) {
                    let message = format!("SPIR-V has no execution mode {number}");
                    sema.report(Code::InvalidAttribute, attribute.span, message);
                }
                self.modes.extend(mode.map(ExecutionMode::from));
            } else if attribute.name == "waveopsincludehelperlanes" {
                // An older target has no wave operations.
                if sema.module.target.spirv >= SpirvVersion::V1_3 {
                    let modes = [Mode::MaximallyReconvergesKHR, Mode::RequireFullQuadsKHR];
                    self.modes.extend(modes.map(ExecutionMode::from));
                }
            } else if let Some(&(_, mode)) = PIXEL_MODES.iter().find(|it| it.0 == attribute.name) {
                self.modes.push(mode.into());
            }
        }
        let settings = &self.checker.options.settings;
        if settings.maximal_reconvergence {
            self.modes.push(Mode::MaximallyReconvergesKHR.into());
        }
        match settings.denormals {
            Denormals::Any => {}
            Denormals::Preserve => self.add_mode(Mode::DenormPreserve, 32),
            Denormals::FlushToZero => self.add_mode(Mode::DenormFlushToZero, 32),
        }
    }

    pub(super) fn check_modes(&mut self) {
        for group in EXCLUSIVE_MODES {
            let mut given =
                group.iter().filter(|&&mode| self.modes.iter().any(|it| it.mode == mode));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                let message = format!("a shader can't be both `{first:?}` and `{second:?}`");
                self.checker.sema.report(Code::InvalidEntryPoint, self.declaration.span, message);
            }
        }
    }

    pub(super) fn workgroup_size(&mut self) -> Option<[ConstId; 3]> {
        let attribute = self.required("numthreads")?;
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let mut extent = attribute.arguments[axis];
            // A specialization constant must stay itself, so that the host can find it.
            if self.checker.sema.ty(extent) != Ty::INT {
                extent = self.checker.convert(extent, Ty::UINT);
            }
            self.checker.sema.require_constant(extent, "a number of threads")
        });
        let (size, sema) = ([x?, y?, z?], &mut self.checker.sema);
        let fixed = size.map(|extent| sema.module.integer(extent));
        let total: i128 = fixed.iter().flatten().map(|&extent| extent.max(0)).product();
        if !(1..=MAX_THREADS).contains(&total) {
            let message = format!("a group has from 1 to {MAX_THREADS} threads, not {total}");
            sema.report(Code::InvalidAttribute, attribute.span, message);
            return None;
        }
        Some(
            [0, 1, 2]
                .map(|it| fixed[it].map_or(size[it], |it| sema.module.u32_constant(it as u32))),
        )
    }

    pub(super) fn wave_size(&mut self) -> Option<WaveSize> {
        let attribute =
            self.declaration.attribute("wavesize").filter(|_| self.stage == Stage::Compute)?;
        let sema = &mut self.checker.sema;
        let sizes = attribute.arguments.iter().map(|&it| sema.require_u32(it, "a wave size"));
        let sizes: Vec<u32> = sizes.collect::<Option<_>>()?;
        let (min, max, preferred) = (sizes[0], *sizes.get(1).unwrap_or(&sizes[0]), sizes.get(2));
        let model = self.checker.options.settings.shader_model;
        let problem = match sizes.len() {
            _ if !sizes.iter().all(|size| size.is_power_of_two() && (4..=128).contains(size)) => {
                "a wave size must be a power of two from 4 to 128"
            }
            2.. if model < ShaderModel::new(6, 8) => "a range of wave sizes needs shader model 6.8",
            2.. if min >= max => "the first wave size must be less than the second",
            _ if preferred.is_some_and(|size| !(min..=max).contains(size)) => {
                "the preferred wave size must be in the range"
            }
            _ => return Some(WaveSize { min, max, preferred: preferred.copied() }),
        };
        sema.report(Code::InvalidAttribute, attribute.span, problem);
        None
    }
}
