//! The flags with which the native commands say how to compile.

use std::path::PathBuf;

use clap::Args;
use wavec::hlsl::{self, BufferLayout, MatrixOrder, Shift};
use wavec::{Code, Define, Language, Options, Stage, Target, WarningLevel, names};

#[derive(Args)]
pub(super) struct ShaderFlags {
    /// Define a macro, as 1 if no value is given
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Search this folder for included files
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    include_paths: Vec<PathBuf>,
    /// glsl or hlsl [default: from the file's name or text]
    #[arg(long, value_parser = named(names::language, "glsl or hlsl"))]
    lang: Option<Language>,
    /// vert, frag, comp, … or vs, ps, cs, … [default: from the file's name or text]
    #[arg(long, value_parser = named(names::stage, STAGES))]
    stage: Option<Stage>,
    /// The function to compile [default: from the text]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// vulkan1.0 to vulkan1.4 [default: vulkan1.2]
    #[arg(long, value_parser = named(names::target, "vulkan1.0 to vulkan1.4"))]
    target: Option<Target>,
    /// -O0 turns the optimiser off
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s"])]
    #[arg(hide_possible_values = true)]
    level: Option<String>,
    /// Put the source text and lines in the module, for debuggers
    #[arg(short = 'g', long)]
    debug: bool,
    /// Leave the names of variables, types and functions out of the module
    #[arg(long, conflicts_with = "debug")]
    strip: bool,
    /// Negate the y of the position that is written
    #[arg(long)]
    invert_y: bool,
    /// Keep resources that no code uses
    #[arg(long)]
    preserve_bindings: bool,
    /// Let resources of different kinds share a binding
    #[arg(long)]
    allow_aliased_bindings: bool,

    /// Give bindings and locations to declarations that have none
    #[arg(long, help_heading = "GLSL")]
    auto_bind: bool,

    /// 2016, 2017, 2018, 2021 or 202x [default: 2021]
    #[arg(long, value_name = "YEAR", help_heading = "HLSL")]
    #[arg(value_parser = named(names::hlsl_version, "2016, 2017, 2018, 2021 or 202x"))]
    hlsl_version: Option<hlsl::Version>,
    /// Make half and the min types 16 bits wide
    #[arg(long = "16bit-types", help_heading = "HLSL")]
    enable_16bit_types: bool,
    /// Add to the b, s, t or u registers of all spaces (u=16) or of one (u:2=16)
    #[arg(long = "shift", value_name = "CLASS[:SPACE]=N", help_heading = "HLSL")]
    #[arg(value_delimiter = ',', value_parser = named(shift, "a shift such as u=16 or u:2=16"))]
    shifts: Vec<Shift>,
    /// The layout of buffers: relaxed, gl, dx or scalar [default: relaxed]
    #[arg(long, help_heading = "HLSL", value_parser = named(layout, "relaxed, gl, dx or scalar"))]
    layout: Option<BufferLayout>,
    /// Store matrices row by row unless they say otherwise
    #[arg(long, help_heading = "HLSL")]
    row_major: bool,
    /// Put all functions with a [shader] attribute in one module
    #[arg(long, help_heading = "HLSL", conflicts_with_all = ["entry", "stage"])]
    library: bool,
    /// Allow only the named SPIR-V extensions; KHR stands for all of Khronos's
    #[arg(long = "extension", value_name = "NAME", help_heading = "HLSL")]
    #[arg(value_parser = named(names::spirv_extension, "KHR, or a name that starts with SPV_"))]
    extensions: Vec<String>,

    /// Treat warnings as errors
    #[arg(long, help_heading = "Messages")]
    deny_warnings: bool,
    /// Don't report the warnings with this code
    #[arg(long, value_name = "CODE", help_heading = "Messages")]
    #[arg(value_parser = named(names::code, "a code such as truncation"))]
    allow: Vec<Code>,
}

const STAGES: &str =
    "vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall";

impl ShaderFlags {
    pub(super) fn options(self) -> Options {
        let mut options = Options::default();
        // As for HLSL in both languages, so that `#if NAME` works.
        options.defines =
            self.defines.iter().map(|text| Define::parse(text, Language::Hlsl)).collect();
        options.include_paths = self.include_paths;
        options.language = self.lang;
        options.stage = self.stage;
        options.entry = self.entry;
        options.library = self.library;
        options.target = self.target.unwrap_or_default();
        options.optimize = self.level.as_deref() != Some("0");
        options.debug_info = self.debug;
        options.names = !self.strip;
        options.preserve_bindings = self.preserve_bindings;
        options.allow_aliased_bindings = self.allow_aliased_bindings;

        options.glsl.auto_bindings = self.auto_bind;
        options.glsl.auto_locations = self.auto_bind;
        options.glsl.invert_y = self.invert_y;

        options.hlsl.version = self.hlsl_version.unwrap_or_default();
        options.hlsl.enable_16bit_types = self.enable_16bit_types;
        options.hlsl.shifts = self.shifts;
        options.hlsl.layout = self.layout.unwrap_or_default();
        options.hlsl.extensions = self.extensions;
        options.hlsl.invert_y = self.invert_y;
        if self.row_major {
            options.hlsl.matrix_order = MatrixOrder::RowMajor;
        }

        if self.deny_warnings {
            options.warnings.level = WarningLevel::Deny;
        }
        options.warnings.overrides.extend(self.allow.iter().map(|&it| (it, WarningLevel::Allow)));
        options
    }
}

fn named<T>(
    parse: fn(&str) -> Option<T>,
    expected: &'static str,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| parse(text).ok_or_else(|| format!("expected {expected}"))
}

fn shift(text: &str) -> Option<Shift> {
    let (registers, amount) = text.split_once('=')?;
    let (class, space) = match registers.split_once(':') {
        Some((class, space)) => (class, Some(space.parse().ok()?)),
        None => (registers, None),
    };
    Some(Shift { class: names::register_class(class)?, space, amount: amount.parse().ok()? })
}

fn layout(name: &str) -> Option<BufferLayout> {
    match name {
        "relaxed" => Some(BufferLayout::Relaxed),
        "gl" => Some(BufferLayout::Gl),
        "dx" => Some(BufferLayout::Dx),
        "scalar" => Some(BufferLayout::Scalar),
        _ => None,
    }
}
