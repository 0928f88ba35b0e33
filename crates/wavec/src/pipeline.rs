//! The way of a parsed shader to SPIR-V: check, lower, map wave operations, optimise, emit.

use wavec_hlsl::Profile;
use wavec_ir::{Module, Op};
use wavec_mapping::Features;
use wavec_passes::Level;
use wavec_sema::Program;
use wavec_source::{Code, Diagnostics, DirectiveKind, GlslVersion, Loc, Span, Symbol, TokenStream};
use wavec_spirv::Discard;
use wavec_syntax::Parsed;

use crate::infer::Entry;
use crate::job::Reading;
use crate::output::Artifact;
use crate::{Emit, Language, Options, Stage, bindings};

/// A language, with what its front end is told.
pub(crate) enum FrontEnd {
    Glsl(wavec_glsl::Options),
    Hlsl(wavec_hlsl::Options),
}

impl FrontEnd {
    pub(crate) fn new(language: Language, entry: Entry, options: &Options) -> FrontEnd {
        let (target, output_name) =
            (options.target, options.output_entry.as_deref().map(Symbol::new));
        match language {
            Language::Glsl => FrontEnd::Glsl(wavec_glsl::Options {
                // It is unknown only while the text is read to find it.
                stage: entry.stage.unwrap_or(Stage::Compute),
                target,
                output_name: output_name.unwrap_or(entry.name),
                settings: options.glsl.clone(),
            }),
            Language::Hlsl => FrontEnd::Hlsl(wavec_hlsl::Options {
                profile: entry.stage.map_or(Profile::Library, Profile::Stage),
                entry: entry.name,
                output_name,
                target,
                settings: options.hlsl.clone(),
            }),
        }
    }

    pub(crate) fn predefined_macro(
        &self,
        name: &str,
        version: Option<GlslVersion>,
    ) -> Option<&'static str> {
        match self {
            FrontEnd::Glsl(options) => wavec_glsl::predefined_macro(name, version, options),
            FrontEnd::Hlsl(options) => wavec_hlsl::predefined_macro(name, options),
        }
    }

    /// GLSL asks for each feature by its extension. HLSL promises partitions on every device,
    /// though few Vulkan devices have them.
    fn wave_features(&self) -> Features {
        let FrontEnd::Hlsl(wavec_hlsl::Options { settings, .. }) = self else {
            return Features::ALL;
        };
        Features {
            partitioned: settings.names_extension("SPV_NV_shader_subgroup_partitioned")
                || settings.names_extension("SPV_EXT_shader_subgroup_partitioned"),
            quad_control: settings.allows_extension("SPV_KHR_quad_control"),
        }
    }

    fn check(
        &self,
        stream: &TokenStream,
        parsed: &Parsed,
        diagnostics: &mut Diagnostics,
    ) -> Program {
        match self {
            FrontEnd::Glsl(options) => wavec_glsl::check(stream, parsed, options, diagnostics),
            FrontEnd::Hlsl(options) => wavec_hlsl::check(stream, parsed, options, diagnostics),
        }
    }
}

/// `None` only after an error. A stage that gives something after an error is overruled later.
pub(crate) fn run(
    reading: &Reading,
    front_end: &FrontEnd,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Artifact> {
    let stream = &reading.preprocessed.stream;
    if !reading.preprocessed.complete {
        return None;
    }
    if options.emit == Emit::Preprocessed {
        return Some(Artifact::Text(wavec_preprocess::print(stream)));
    }

    let mut program = front_end.check(stream, &reading.parsed, diagnostics);
    if diagnostics.has_errors() {
        return None;
    }
    if options.emit == Emit::Tree {
        let line_of =
            |loc: Loc| reading.preprocessed.map.resolve(loc.into()).map_or(0, |it| it.line);
        return Some(Artifact::Text(program.display(&line_of).to_string()));
    }

    if options.preserve_bindings {
        bindings::keep_all(&mut program.tree);
    }
    let mut module = wavec_sema::lower(program, diagnostics);
    verify(&module, "lowering", diagnostics)?;
    wavec_mapping::lower(&mut module, front_end.wave_features());
    verify(&module, "the wave mapping", diagnostics)?;

    let level = if options.optimize { Level::Full } else { Level::None };
    wavec_passes::run(&mut module, level, diagnostics);
    verify(&module, "the passes", diagnostics)?;
    if !options.allow_aliased_bindings {
        bindings::refuse_conflicts(&module, reading.language, diagnostics);
    }
    if options.emit == Emit::Ir {
        return Some(Artifact::Text(module.to_string()));
    }
    wavec_spirv::emit(&module, &emission(&module, reading, options), diagnostics)
        .map(Artifact::Spirv)
}

/// `None` if the step reported an error or, in a debug build, broke a rule of the IR.
fn verify(module: &Module, step: &str, diagnostics: &mut Diagnostics) -> Option<()> {
    if cfg!(debug_assertions)
        && !diagnostics.has_errors()
        && let Err(error) = wavec_ir::verify(module)
    {
        let message = format!("a fault in wavec: invalid IR after {step}: {error}");
        diagnostics.error(Code::Internal, Span::NONE, message);
    }
    (!diagnostics.has_errors()).then_some(())
}

fn emission<'a>(
    module: &Module,
    reading: &'a Reading,
    options: &'a Options,
) -> wavec_spirv::Options<'a> {
    let mut emission = wavec_spirv::Options {
        names: options.names,
        lines: options.debug_info.then_some(&reading.preprocessed.map),
        ..Default::default()
    };
    match reading.language {
        Language::Glsl => {
            let mut directives = reading.preprocessed.stream.directives.iter();
            emission.source = directives.find_map(|directive| match directive.kind {
                DirectiveKind::Version(version) => Some((Language::Glsl, version.number.into())),
                _ => None,
            });
            if options.glsl.discard_is_terminate {
                emission.discard = Discard::Terminate;
            }
        }
        Language::Hlsl => {
            let (model, extensions) = (options.hlsl.shader_model, &options.hlsl.extensions);
            let version = 100 * u32::from(model.major) + 10 * u32::from(model.minor);
            emission.source = Some((Language::Hlsl, version));
            emission.allowed_extensions = (!extensions.is_empty()).then_some(extensions);
            // A shader that asks for helper lanes must see those that `discard` makes.
            let mut insts = module.functions.values().flat_map(|function| function.insts.values());
            if insts.any(|inst| inst.op == Op::IsHelperInvocationEXT) {
                emission.discard = Discard::Demote;
            }
        }
    }
    emission
}
