//! DXC's flags, in their `-`, `--` and `/` spellings.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use wavec::hlsl::{
    Binding, BufferLayout, Denormals, MatrixOrder, RegisterBinding, RegisterClass, Settings,
    ShaderModel, Shift, StageIoOrder,
};
use wavec::{
    Code, Define, Emit, Language, Options, SpirvVersion, Stage, Target, VulkanVersion,
    WarningLevel, Warnings, names,
};

use super::Request;
use super::arguments::Arguments;
use crate::job::{self, Job};
use crate::product::{CName, Format, Product};

pub(super) const HELP: &str = "\
Compile with DXC's flags and defaults

Usage: wavec dxc -spirv -T PROFILE [FLAG]... FILE

Input:     -T PROFILE  -E NAME  -HV VERSION  -D NAME[=VALUE]  -I DIR  -enable-16bit-types  @FILE
Output:    -Fo FILE  -Fc FILE  -Fh FILE  -Vn NAME  -P  -Fi FILE  -M  -MD  -MF FILE
Code:      -fspv-target-env=ENV  -fspv-extension=NAME  -fspv-entrypoint-name=NAME
           -Od  -O0..-O3  -Zi  -fspv-debug=file|source|line|tool  -fspv-reflect  -Gis  -denorm MODE
           -ffinite-math-only  -fspv-enable-maximal-reconvergence  -fspv-use-vulkan-memory-model
Layout:    -Zpr  -Zpc  -fvk-use-{gl,dx,scalar}-layout  -fspv-use-legacy-buffer-matrix-order
Bindings:  -fvk-{b,s,t,u}-shift AMOUNT SPACE|all  -fvk-auto-shift-bindings  -auto-binding-space N
           -fvk-bind-register REGISTER SPACE BINDING SET  -fvk-bind-globals BINDING SET
           -fvk-bind-{resource,sampler,counter}-heap BINDING SET
           -fspv-flatten-resource-arrays  -fspv-preserve-bindings  -fspv-use-unknown-image-format
Interface: -fvk-invert-y  -fvk-use-dx-position-w  -fvk-stage-io-order=decl|alpha  -pack-optimized
           -fvk-support-nonzero-base-{instance,vertex}  -fspv-preserve-interface
Messages:  -WX  -no-warnings  -Wno-NAME  -Werror[=NAME]  -Wno-error=NAME
";

/// These only concern DXIL or how DXC works and talks, or ask for what wavec does anyway.
const NO_EFFECT: &str = "Ges Gfa Gfp Gpp Vd Zs Zsb Zss Cc Lx Ni No nologo Qembed_debug \
    Qsource_in_debug_module Qstrip_debug Qstrip_priv Qstrip_reflect Qstrip_rootsignature \
    all-resources-bound res-may-alias no-legacy-cbuf-layout pack-prefix-stable \
    enable-payload-qualifiers disable-payload-qualifiers export-shaders-only \
    flegacy-resource-reservation fnew-inlining-behavior fdisable-loc-tracking \
    fdiagnostics-show-option fno-diagnostics-show-option fspv-reduce-load-size \
    fspv-fix-func-call-arguments fvk-allow-rwstructuredbuffer-arrays";

/// Likewise, with a value.
const NO_EFFECT_WITH_VALUE: &str = "rootsig-define force-rootsig-ver validator-version \
    default-linkage encoding fdiagnostics-format fspv-max-id";

const UNSUPPORTED: &str = "Gec Fd Fe Fre Frs Fsh H Vi Oconfig exports ast-dump \
    ignore-line-directives fspv-print-all";

#[derive(Default)]
struct Outputs<'a> {
    object: Option<&'a str>,
    assembly: Option<&'a str>,
    header: Option<&'a str>,
    variable: Option<&'a str>,
    preprocess: bool,
    preprocessed: Option<&'a str>,
    print_dependencies: bool,
    write_dependencies: bool,
    depfile: Option<&'a str>,
}

pub(super) fn parse(mut args: Arguments, directory: &Path) -> Result<Request> {
    let mut options = Options::default();
    options.language = Some(Language::Hlsl);
    options.target = VulkanVersion::V1_0.into();
    options.allow_aliased_bindings = true;
    let mut outputs = Outputs::default();
    let (mut inputs, mut entry) = (Vec::new(), "main");
    let (mut spirv, mut has_profile) = (false, false);
    // Where the argument after `-P` is among the inputs, if it is one.
    let mut after_preprocess = None;

    while let Some(argument) = args.next()? {
        let Some(text) = flag_text(argument, directory) else {
            inputs.push(argument);
            continue;
        };
        let joined = ["D", "I", "E", "T", "HV", "Fo", "Fc", "Fh", "Fi", "Vn", "MF", "W"];
        match args.flag(text, &joined) {
            "help" | "?" => return Ok(Request::Help),
            "version" => return Ok(Request::Version),
            "spirv" => spirv = true,

            "T" => {
                (options.stage, options.hlsl.shader_model) = args.value_as(profile)?;
                (options.library, has_profile) = (options.stage.is_none(), true);
            }
            "E" => entry = args.value()?,
            "D" => options.defines.push(Define::parse(args.value()?, Language::Hlsl)),
            "I" => options.include_paths.push(args.value()?.into()),

            "Fo" => outputs.object = Some(args.value()?),
            "Fc" => outputs.assembly = Some(args.value()?),
            "Fh" => outputs.header = Some(args.value()?),
            "Vn" => outputs.variable = Some(args.value()?),
            "P" => (outputs.preprocess, after_preprocess) = (true, Some(inputs.len())),
            "Fi" => outputs.preprocessed = Some(args.value()?),
            "M" => outputs.print_dependencies = true,
            "MD" => outputs.write_dependencies = true,
            "MF" => outputs.depfile = Some(args.value()?),

            "fspv-target-env" => options.target = args.value_as(target)?,
            "fspv-entrypoint-name" => options.output_entry = Some(args.value()?.to_owned()),
            "fspv-preserve-bindings" => options.preserve_bindings = true,
            "Od" | "O0" | "fcgl" => options.optimize = false,
            "O1" | "O2" | "O3" => options.optimize = true,
            "Zi" => options.debug_info = true,
            "fspv-debug" => match args.value()? {
                "file" | "source" | "line" | "tool" => options.debug_info = true,
                _ => bail!("`{argument}` is not supported; `-Zi` gives source text and lines"),
            },

            "no-warnings" => options.warnings.level = WarningLevel::Allow,
            "W" => warning_flag(&mut options.warnings, args.attached().unwrap_or_default()),

            flag if setting_flag(&mut options.hlsl, flag, &mut args)? => {}
            flag if is_listed(NO_EFFECT, flag) => {}
            flag if is_listed(NO_EFFECT_WITH_VALUE, flag) => _ = args.value()?,
            flag if is_listed(UNSUPPORTED, flag) => return Err(args.unsupported()),
            _ => return Err(args.unknown()),
        }
    }

    // Older versions take the preprocessor's output as `-P FILE`.
    if let Some(index) = after_preprocess.filter(|&index| index < 2 && inputs.len() == 2) {
        outputs.preprocessed = Some(inputs.remove(index));
    }
    let input = match inputs[..] {
        [input] => Path::new(input),
        [] => bail!("no input file"),
        [first, second, ..] => bail!("more than one input file: `{first}` and `{second}`"),
    };
    if outputs.preprocess || outputs.print_dependencies {
        options.emit = Emit::Preprocessed;
        options.library |= !has_profile;
    } else {
        ensure!(spirv, "wavec emits only SPIR-V, not DXIL; pass `-spirv`");
        ensure!(has_profile, "no profile; pass one such as `-T cs_6_0`");
    }
    options.entry = (!options.library).then(|| entry.to_owned());
    let products = outputs.products(input, entry)?;
    Ok(Request::Jobs(vec![Job::new(job::source(input)?, options, products)]))
}

/// The flag without its `-`, `--` or `/`, or `None` for a file.
fn flag_text<'a>(argument: &'a str, directory: &Path) -> Option<&'a str> {
    let Some(text) = argument.strip_prefix('/') else {
        let text = argument.strip_prefix('-').filter(|text| !text.is_empty())?;
        return Some(text.strip_prefix('-').unwrap_or(text));
    };
    // `/Data/a.hlsl` could define a macro, and `/Iinc/lib` could be a file.
    let may_be_flag = !text.contains('/') || text.starts_with(['D', 'I', 'F', 'M']);
    (may_be_flag && !directory.join(argument).is_file()).then_some(text)
}

/// DXC takes `_` for `-` in the names of its older flags.
fn is_listed(list: &str, flag: &str) -> bool {
    list.split(' ').any(|name| name == flag || name == flag.replace('_', "-"))
}

/// Returns whether the flag is one of these.
fn setting_flag(settings: &mut Settings, flag: &str, args: &mut Arguments) -> Result<bool> {
    match flag {
        "HV" => settings.version = args.value_as(names::hlsl_version)?,
        "enable-16bit-types" => settings.enable_16bit_types = true,
        "flegacy-macro-expansion" => settings.legacy_macro_expansion = true,
        "Zpr" => settings.matrix_order = MatrixOrder::RowMajor,
        "Zpc" => settings.matrix_order = MatrixOrder::ColumnMajor,
        "fvk-use-gl-layout" => settings.layout = BufferLayout::Gl,
        "fvk-use-dx-layout" => settings.layout = BufferLayout::Dx,
        "fvk-use-scalar-layout" => settings.layout = BufferLayout::Scalar,
        "fspv-use-legacy-buffer-matrix-order" => settings.legacy_buffer_matrix_order = true,

        "fvk-b-shift" => settings.shifts.push(shift(RegisterClass::B, args)?),
        "fvk-s-shift" => settings.shifts.push(shift(RegisterClass::S, args)?),
        "fvk-t-shift" => settings.shifts.push(shift(RegisterClass::T, args)?),
        "fvk-u-shift" => settings.shifts.push(shift(RegisterClass::U, args)?),
        "fvk-auto-shift-bindings" => settings.auto_shift_bindings = true,
        "fvk-bind-register" | "vkbr" => {
            let (class, number) = args.value_as(register)?;
            let (space, to) = (args.number()?, binding(args)?);
            settings.register_bindings.push(RegisterBinding { class, number, space, to });
        }
        "fvk-bind-globals" => settings.globals_binding = Some(binding(args)?),
        "fvk-bind-resource-heap" => settings.resource_heap_binding = Some(binding(args)?),
        "fvk-bind-sampler-heap" => settings.sampler_heap_binding = Some(binding(args)?),
        "fvk-bind-counter-heap" => settings.counter_heap_binding = Some(binding(args)?),
        "auto-binding-space" => settings.default_space = args.number()?,
        "fspv-flatten-resource-arrays" => settings.flatten_resource_arrays = true,
        "fspv-use-unknown-image-format" => settings.unknown_image_format = true,

        "fvk-stage-io-order" => {
            settings.stage_io_order = args.value_as(|order| match order {
                "decl" => Some(StageIoOrder::Declaration),
                "alpha" => Some(StageIoOrder::Alphabetical),
                _ => None,
            })?;
        }
        "pack-optimized" | "pack_optimized" => settings.pack_signatures = true,
        "fspv-preserve-interface" => settings.preserve_interface = true,
        "fvk-invert-y" => settings.invert_y = true,
        "fvk-use-dx-position-w" => settings.dx_position_w = true,
        "fvk-support-nonzero-base-instance" => settings.nonzero_base_instance = true,
        "fvk-support-nonzero-base-vertex" => settings.nonzero_base_vertex = true,
        "fspv-reflect" => settings.reflect = true,

        "fspv-enable-maximal-reconvergence" => settings.maximal_reconvergence = true,
        "fspv-use-vulkan-memory-model" => settings.vulkan_memory_model = true,
        "ffinite-math-only" => settings.finite_math_only = true,
        "fno-finite-math-only" => settings.finite_math_only = false,
        "Gis" => settings.ieee_strict = true,
        "denorm" => {
            settings.denormals = args.value_as(|mode| match mode {
                "any" => Some(Denormals::Any),
                "preserve" => Some(Denormals::Preserve),
                "ftz" => Some(Denormals::FlushToZero),
                _ => None,
            })?;
        }
        "fspv-extension" => settings.extensions.push(args.value_as(names::spirv_extension)?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Takes what follows `-W`. Warnings that only DXC has need no silencing, so any name is accepted.
fn warning_flag(warnings: &mut Warnings, text: &str) {
    if matches!(text, "X" | "error") {
        if warnings.level != WarningLevel::Allow {
            warnings.level = WarningLevel::Deny;
        }
        return;
    }
    if text == "no-everything" {
        warnings.level = WarningLevel::Allow;
    }
    let prefixes = [
        ("no-error=", WarningLevel::Warn),
        ("error=", WarningLevel::Deny),
        ("no-", WarningLevel::Allow),
    ];
    let named = prefixes.iter().find_map(|&(it, level)| Some((text.strip_prefix(it)?, level)));
    let Some((name, level)) = named else { return };
    let code = match name {
        "conversion" | "vector-conversion" => Some(Code::Truncation),
        "#warnings" | "#pragma-messages" => Some(Code::UserMessage),
        "ignored-attributes" | "unknown-attributes" | "vk-ignored-features" => {
            Some(Code::InvalidAttribute)
        }
        "unknown-pragmas" | "extra-tokens" => Some(Code::InvalidDirective),
        "literal-range" => Some(Code::InvalidLiteral),
        _ => names::code(name),
    };
    warnings.overrides.extend(code.map(|code| (code, level)));
}

/// From `cs_6_0` and its like. A library has no stage.
fn profile(text: &str) -> Option<(Option<Stage>, ShaderModel)> {
    let (kind, model) = text.split_once('_')?;
    let stage = match kind {
        "lib" => None,
        _ => Some(names::stage(kind).filter(|_| kind.len() == 2)?),
    };
    let model = match model.split_once('_')? {
        ("6", "x") => ShaderModel::new(6, 15),
        (major, minor) => ShaderModel::new(major.parse().ok()?, minor.parse().ok()?),
    };
    ((4..=6).contains(&model.major) && model.minor <= 15).then_some((stage, model))
}

fn target(name: &str) -> Option<Target> {
    match name {
        "vulkan1.1spirv1.4" => {
            Some(Target { vulkan: VulkanVersion::V1_1, spirv: SpirvVersion::V1_4 })
        }
        "universal1.5" => Some(VulkanVersion::V1_2.into()),
        _ => names::target(name),
    }
}

/// From `t3` and its like.
pub(super) fn register(text: &str) -> Option<(RegisterClass, u32)> {
    let (class, number) = text.split_at_checked(1)?;
    Some((names::register_class(class)?, number.parse().ok()?))
}

fn shift(class: RegisterClass, args: &mut Arguments) -> Result<Shift> {
    let amount = args.number()?;
    let space =
        args.value_as(|it| if it == "all" { Some(None) } else { it.parse().ok().map(Some) });
    Ok(Shift { class, space: space?, amount })
}

fn binding(args: &mut Arguments) -> Result<Binding> {
    Ok(Binding { binding: args.number()?, set: args.number()? })
}

impl Outputs<'_> {
    fn products(&self, input: &Path, entry: &str) -> Result<Vec<Product>> {
        let target = self.object.or(self.header).map_or(input, Path::new);
        if self.print_dependencies {
            return Ok(vec![Product::new("-", Format::depfile_for(target)?)]);
        }
        let or_beside_input = |path: Option<&str>, extension| {
            path.map_or_else(|| input.with_extension(extension), Into::into)
        };
        let mut products = Vec::new();
        if self.preprocess {
            products.push(Product::new(or_beside_input(self.preprocessed, "i"), Format::Text));
        } else {
            products.extend(self.object.map(|path| Product::new(path, Format::Binary)));
            products.extend(self.assembly.map(|path| Product::new(path, Format::Assembly)));
            if let Some(path) = self.header {
                let name = self.variable.map_or_else(|| format!("g_{entry}"), str::to_owned);
                products.push(Product::new(path, Format::ByteArray(CName::new(&name)?)));
            }
            if products.is_empty() {
                products.push(Product::new("-", Format::Assembly));
            }
        }
        if self.write_dependencies || self.depfile.is_some() {
            let rule = Format::depfile_for(target)?;
            products.push(Product::new(or_beside_input(self.depfile, "d"), rule));
        }
        Ok(products)
    }
}
