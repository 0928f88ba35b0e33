//! What `#version`, `#extension` and `#pragma` mean, and the macros that follow from the version.

use wavec_ir::spirv::Capability;
use wavec_source::{
    Code, Diagnostics, DirectiveKind, ExtensionBehavior, GlslVersion, Profile, Span, Stage, Token,
    TokenStream,
};

use crate::extension::Extension::{self, *};
use crate::extension::NEVER;
use crate::gate::Gate;
use crate::{Checker, Options};

pub(crate) const DESKTOP_VERSIONS: &[u16] = &[140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
pub(crate) const ES_VERSIONS: &[u16] = &[310, 320];

/// The body of a macro that glslang predefines for this version, if `name` is one.
pub fn predefined_macro(
    name: &str,
    version: Option<GlslVersion>,
    options: &Options,
) -> Option<&'static str> {
    let version = options.settings.version.or(version);
    let is_es = version.is_some_and(|version| version.profile == Profile::Es);
    let is_defined = match name {
        "VULKAN" => return Some("100"),
        "GL_ES" => is_es,
        "GL_FRAGMENT_PRECISION_HIGH" => true,
        "GL_core_profile" => !is_es && version.is_some_and(|version| version.number >= 150),
        _ if name == stage_macro(options.stage) => !is_es,
        _ => Extension::named(name)?.describe().has_macro(is_es),
    };
    is_defined.then_some("1")
}

fn stage_macro(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "GL_VERTEX_SHADER",
        Stage::TessControl => "GL_TESSELLATION_CONTROL_SHADER",
        Stage::TessEvaluation => "GL_TESSELLATION_EVALUATION_SHADER",
        Stage::Geometry => "GL_GEOMETRY_SHADER",
        Stage::Fragment => "GL_FRAGMENT_SHADER",
        Stage::Compute => "GL_COMPUTE_SHADER",
        Stage::Task => "GL_TASK_SHADER_EXT",
        Stage::Mesh => "GL_MESH_SHADER_EXT",
        Stage::RayGeneration => "GL_RAY_GENERATION_SHADER_EXT",
        Stage::Intersection => "GL_INTERSECTION_SHADER_EXT",
        Stage::AnyHit => "GL_ANY_HIT_SHADER_EXT",
        Stage::ClosestHit => "GL_CLOSEST_HIT_SHADER_EXT",
        Stage::Miss => "GL_MISS_SHADER_EXT",
        Stage::Callable => "GL_CALLABLE_SHADER_EXT",
    }
}

/// The shader's version, or after an error the one that it most likely means.
pub(crate) fn version(
    stream: &TokenStream,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> GlslVersion {
    let declared = stream.directives.iter().find_map(|directive| match directive.kind {
        DirectiveKind::Version(version) => Some((version, directive.span)),
        _ => None,
    });
    let forced = options.settings.version.map(|version| (version, Span::NONE));
    let newest = GlslVersion { number: 460, profile: Profile::Core };
    let Some((version, span)) = forced.or(declared) else {
        let span = stream.tokens.first().map_or(Span::NONE, Token::span);
        let error = diagnostics.error(Code::InvalidDirective, span, "the shader has no `#version`");
        error.help("start it with `#version 460`");
        return newest;
    };
    let GlslVersion { number, profile } = version;
    let es = |number| GlslVersion { number, profile: Profile::Es };
    let (message, meant) = match (profile, ES_VERSIONS.contains(&number)) {
        (Profile::Es, true) => return version,
        (Profile::Es, false) => ("Vulkan takes GLSL ES 310 or 320".into(), es(320)),
        (_, true) => (format!("version {number} needs the profile `es`"), es(number)),
        (Profile::Compatibility, _) => ("Vulkan has no compatibility profile".into(), newest),
        _ if DESKTOP_VERSIONS.contains(&number) => return version,
        _ if number < 140 => ("Vulkan takes GLSL 140 or later".into(), newest),
        _ => (format!("GLSL has no version {number}"), newest),
    };
    diagnostics.error(Code::InvalidDirective, span, message);
    meant
}

/// Where each stage is available.
pub(crate) const fn stage_gate(stage: Stage) -> Gate {
    match stage {
        Stage::Vertex | Stage::Fragment => Gate::ALWAYS,
        Stage::Geometry => {
            Gate::since(150, 320).or(&[GL_EXT_geometry_shader, GL_OES_geometry_shader])
        }
        Stage::TessControl | Stage::TessEvaluation => Gate::since(400, 320).or(&[
            GL_ARB_tessellation_shader,
            GL_EXT_tessellation_shader,
            GL_OES_tessellation_shader,
        ]),
        Stage::Compute => Gate::since(420, 310).or(&[GL_ARB_compute_shader]),
        Stage::Task | Stage::Mesh => Gate::extension(&[GL_EXT_mesh_shader]),
        _ => Gate::desktop(460),
    }
}

impl Checker<'_> {
    /// Has the directives before the token at `position` take effect.
    pub(crate) fn apply_directives(&mut self, position: u32) {
        while let [directive, rest @ ..] = self.directives
            && directive.position <= position
        {
            self.directives = rest;
            match &directive.kind {
                DirectiveKind::Version(_) => {}
                DirectiveKind::Extension { name, behavior } => {
                    self.extension_directive(name.as_str(), *behavior, directive.span);
                }
                DirectiveKind::Pragma(tokens) => self.pragma(tokens),
            }
        }
    }

    fn extension_directive(&mut self, name: &str, behavior: ExtensionBehavior, span: Span) {
        let is_enabled = behavior != ExtensionBehavior::Disable;
        if name == "all" {
            let all = crate::extension::EXTENSIONS.iter();
            return all.for_each(|it| self.extensions.set(it.extension, is_enabled));
        }
        let Some(extension) = Extension::named(name) else {
            let message = format!("wavec doesn't support `{name}`");
            match behavior {
                ExtensionBehavior::Require => self.report(Code::Unsupported, span, message),
                ExtensionBehavior::Disable => {}
                _ => drop(self.sema.diagnostics.warning(Code::Unsupported, span, message)),
            }
            return;
        };
        let described = extension.describe();
        let least = self.least_version(described.desktop, described.es);
        if is_enabled && least != NEVER {
            self.require(Gate::since(least, least), name, span);
        }
        self.enable(extension, is_enabled);
        self.sema.module.variable_offsets |= self.has(GL_EXT_texture_offset_non_const);
    }

    fn enable(&mut self, extension: Extension, is_enabled: bool) {
        self.extensions.set(extension, is_enabled);
        extension.describe().implied.iter().for_each(|&implied| self.enable(implied, is_enabled));
    }

    /// The specification has unknown pragmas ignored.
    fn pragma(&mut self, tokens: &[Token]) {
        let words: Vec<&str> = tokens.iter().map(|token| token.text.as_str()).collect();
        match words[..] {
            ["use_vulkan_memory_model"] => self.sema.module.vulkan_memory_model = true,
            ["use_variable_pointers"] => {
                self.sema.module.capabilities.push(Capability::VariablePointers);
            }
            ["STDGL", "invariant", "(", "all", ")"] => self.interface.is_all_invariant = true,
            _ => {}
        }
    }
}
