//! Where a name or feature is available, and the errors for where it isn't.

use wavec_sema::Component;
use wavec_source::{Code, Profile, Span, Stage};

use crate::Checker;
use crate::extension::Extension::{self, *};
use crate::extension::{Extensions, NEVER};

/// A set of stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stages(u16);

impl Stages {
    pub(crate) const ALL: Stages = Stages(u16::MAX);
    pub(crate) const FRAGMENT: Stages = Stages::of(&[Stage::Fragment]);
    pub(crate) const WORKGROUPS: Stages = Stages::of(&[Stage::Compute, Stage::Task, Stage::Mesh]);
    pub(crate) const RAY_TRACING: Stages = {
        use Stage::*;
        Stages::of(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable])
    };

    pub(crate) const fn of(mut stages: &[Stage]) -> Stages {
        let mut bits = 0;
        while let [first, rest @ ..] = stages {
            bits |= 1 << *first as u16;
            stages = rest;
        }
        Stages(bits)
    }

    pub(crate) const fn and(self, more: Stages) -> Stages {
        Stages(self.0 | more.0)
    }

    pub(crate) fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u16 & 1 != 0
    }
}

/// Open in its stages, from a version on or with any one of its extensions.
///
/// `Gate::since(400, 320).or(&[GL_ARB_gpu_shader5]).only(Stages::FRAGMENT)`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub(crate) desktop: u16,
    pub(crate) es: u16,
    pub(crate) extensions: Extensions,
    pub(crate) stages: Stages,
}

impl Gate {
    pub(crate) const ALWAYS: Gate = Gate::since(0, 0);

    /// Either version may be [`NEVER`].
    pub(crate) const fn since(desktop: u16, es: u16) -> Gate {
        Gate { desktop, es, extensions: Extensions::NONE, stages: Stages::ALL }
    }

    pub(crate) const fn desktop(version: u16) -> Gate {
        Gate::since(version, NEVER)
    }

    /// Provided by any of these, and by no version.
    pub(crate) const fn extension(any_of: &[Extension]) -> Gate {
        Gate::since(NEVER, NEVER).or(any_of)
    }

    pub(crate) const fn or(self, any_of: &[Extension]) -> Gate {
        Gate { extensions: self.extensions.with(any_of), ..self }
    }

    pub(crate) const fn only(self, stages: Stages) -> Gate {
        Gate { stages, ..self }
    }

    pub(crate) const fn anywhere(self) -> Gate {
        self.only(Stages::ALL)
    }

    /// For computing with values of this type. The storage extensions don't open it.
    pub(crate) const fn arithmetic(component: Component) -> Gate {
        use Component::*;
        match component {
            I8 | U8 => const { Gate::extension(&[GL_EXT_shader_explicit_arithmetic_types_int8]) },
            I16 | U16 => {
                const {
                    Gate::extension(&[
                        GL_EXT_shader_explicit_arithmetic_types_int16,
                        GL_AMD_gpu_shader_int16,
                    ])
                }
            }
            I64 | U64 => {
                const {
                    Gate::extension(&[
                        GL_EXT_shader_explicit_arithmetic_types_int64,
                        GL_ARB_gpu_shader_int64,
                    ])
                }
            }
            F16 => {
                const {
                    Gate::extension(&[
                        GL_EXT_shader_explicit_arithmetic_types_float16,
                        GL_AMD_gpu_shader_half_float,
                    ])
                }
            }
            BF16 => const { Gate::extension(&[GL_EXT_bfloat16]) },
            F64 => {
                const {
                    Gate::desktop(400).or(&[
                        GL_ARB_gpu_shader_fp64,
                        GL_ARB_vertex_attrib_64bit,
                        GL_EXT_shader_explicit_arithmetic_types_float64,
                    ])
                }
            }
            _ => Gate::ALWAYS,
        }
    }
}

impl Checker<'_> {
    pub(crate) fn stage(&self) -> Stage {
        self.options.stage
    }

    pub(crate) fn is_es(&self) -> bool {
        self.version.profile == Profile::Es
    }

    /// Whether the extension is enabled at this point of the shader.
    #[inline]
    pub(crate) fn has(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    /// Of two least versions, the one for this shader's profile.
    pub(crate) fn least_version(&self, desktop: u16, es: u16) -> u16 {
        if self.is_es() { es } else { desktop }
    }

    #[inline]
    pub(crate) fn is_open(&self, gate: Gate) -> bool {
        gate.stages.contains(self.stage())
            && (self.version.number >= self.least_version(gate.desktop, gate.es)
                || self.extensions.intersects(gate.extensions))
    }

    /// Reports and returns false unless the gate is open. `name` is source text.
    #[inline]
    pub(crate) fn require(&mut self, gate: Gate, name: &str, span: Span) -> bool {
        let is_open = self.is_open(gate);
        if !is_open {
            self.report_closed(gate, &format!("`{name}`"), span);
        }
        is_open
    }

    /// Like [`require`](Self::require), for something that is described in words.
    #[inline]
    pub(crate) fn require_feature(&mut self, gate: Gate, what: &str, span: Span) -> bool {
        let is_open = self.is_open(gate);
        if !is_open {
            self.report_closed(gate, what, span);
        }
        is_open
    }

    #[cold]
    fn report_closed(&mut self, gate: Gate, what: &str, span: Span) {
        if !gate.stages.contains(self.stage()) {
            let message = format!("{what} isn't available in {} shaders", self.stage());
            self.sema.report(Code::WrongStage, span, message);
            return;
        }
        let (version, suffix) = if self.is_es() { (gate.es, " es") } else { (gate.desktop, "") };
        let version = (version != NEVER).then(|| format!("`#version {version}{suffix}`"));
        let extensions = gate.extensions.iter();
        let extensions = extensions.filter(|it| self.least_version(it.desktop, it.es) != NEVER);
        let extensions = extensions.map(|it| format!("`#extension {}`", it.name));
        let ways: Vec<String> = version.into_iter().chain(extensions).collect();
        let message = match (ways.is_empty(), self.is_es()) {
            (true, true) => format!("{what} isn't available in GLSL ES"),
            (true, false) => format!("{what} is only available in GLSL ES"),
            (false, _) => format!("{what} needs {}", ways.join(" or ")),
        };
        self.sema.report(Code::NeedsExtension, span, message);
    }
}
