//! glslc's flags.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use wavec::glsl::ResourceKind::*;
use wavec::{Define, Emit, Language, SpirvVersion, Stage, WarningLevel, names};

use super::Request;
use super::arguments::Arguments;
use super::khronos::{self, Flags, Resources};
use crate::job::{self, Job};
use crate::product::{Format, Product};

pub(super) const HELP: &str = "\
Compile with glslc's flags and defaults

Usage: wavec glslc [FLAG]... FILE...

Input:    -x glsl|hlsl  -fshader-stage=STAGE  -fentry-point=NAME  -std=VERSION
          -DNAME[=VALUE]  -I DIR  @FILE  - (standard input)
Output:   -o FILE  -c  -S  -E  -mfmt=bin|c|num  -M  -MM  -MD  -MF FILE  -MT TARGET
Code:     --target-env=vulkan1.N  --target-spv=spv1.N  -O0  -O  -Os  -g
          -finvert-y  -fnan-clamp  -fhlsl-offsets  -fhlsl-16bit-types  -fhlsl-functionality1
Bindings: -fauto-bind-uniforms  -fauto-map-locations  -fpreserve-bindings  -fhlsl-iomap
          -f{image,sampler,texture,ubo,cbuffer,ssbo,uav}-binding-base [STAGE] BASE
          -fresource-set-binding [STAGE] REGISTER SET BINDING...
Messages: -w  -Werror
";

/// A file, with the flags that apply to the files after them.
#[derive(Clone, Copy, Default)]
struct Input<'a> {
    path: &'a str,
    language: Option<Language>,
    stage: Option<Stage>,
    entry: Option<&'a str>,
}

#[derive(Default)]
struct Outputs<'a> {
    path: Option<&'a str>,
    separate: bool,
    assembly: bool,
    preprocessed: bool,
    encoding: Option<Format>,
    only_dependencies: bool,
    also_dependencies: bool,
    depfile: Option<&'a str>,
    rule_target: Option<&'a str>,
}

pub(super) fn parse(mut args: Arguments) -> Result<Request> {
    let mut flags = Flags::new();
    let mut outputs = Outputs::default();
    let (mut inputs, mut next) = (Vec::new(), Input::default());
    let mut spirv: Option<SpirvVersion> = None;

    while let Some(argument) = args.next()? {
        if argument == "-" || !argument.starts_with('-') {
            inputs.push(Input { path: argument, ..next });
            continue;
        }
        let options = &mut flags.options;
        match args.flag(argument, &["-D", "-I", "-o", "-x", "-MF", "-MT"]) {
            "-h" | "--help" => return Ok(Request::Help),
            "--version" => return Ok(Request::Version),

            "-x" => next.language = Some(args.value_as(names::language)?),
            "-fshader-stage" => next.stage = Some(args.value_as(names::stage)?),
            "-fentry-point" => next.entry = Some(args.value()?),
            "-std" => options.glsl.version = Some(args.value_as(khronos::glsl_version)?),
            "-D" => options.defines.push(Define::parse(args.value()?, Language::Glsl)),
            "-I" => options.include_paths.push(args.value()?.into()),

            "-o" => outputs.path = Some(args.value()?),
            "-c" => outputs.separate = true,
            "-S" => outputs.assembly = true,
            "-E" => outputs.preprocessed = true,
            "-mfmt" => outputs.encoding = Some(args.value_as(encoding)?),
            "-M" | "-MM" => outputs.only_dependencies = true,
            "-MD" => outputs.also_dependencies = true,
            "-MF" => outputs.depfile = Some(args.value()?),
            "-MT" => outputs.rule_target = Some(args.value()?),

            "--target-env" => match args.value()? {
                name if name.starts_with("opengl") => bail!(khronos::NO_OPENGL),
                "vulkan" => options.target = wavec::VulkanVersion::V1_0.into(),
                name => options.target = names::target(name).ok_or_else(|| args.invalid(name))?,
            },
            "--target-spv" => {
                let version = |name: &str| khronos::spirv_version(name.strip_prefix("spv")?);
                spirv = Some(args.value_as(version)?);
            }
            "-O0" => options.optimize = false,
            "-O" | "-Os" => options.optimize = true,
            "-g" => options.debug_info = true,
            "-finvert-y" => options.glsl.invert_y = true,
            "-fnan-clamp" => options.glsl.nan_clamp = true,
            "-fhlsl-offsets" => options.glsl.hlsl_offsets = true,
            "-fhlsl-16bit-types" => options.hlsl.enable_16bit_types = true,
            "-fhlsl_functionality1" | "-fhlsl-functionality1" => options.hlsl.reflect = true,

            "-fauto-bind-uniforms" => options.glsl.auto_bindings = true,
            "-fauto-map-locations" => options.glsl.auto_locations = true,
            "-fpreserve-bindings" => options.preserve_bindings = true,
            // Registers always give bindings here.
            "-fhlsl-iomap" => flags.maps_by_register = true,
            "-fimage-binding-base" => flags.read_bases(&mut args, Resources::Kind(Image))?,
            "-fsampler-binding-base" => flags.read_bases(&mut args, Resources::Kind(Sampler))?,
            "-ftexture-binding-base" => flags.read_bases(&mut args, Resources::Kind(Texture))?,
            "-fssbo-binding-base" => flags.read_bases(&mut args, Resources::Kind(StorageBuffer))?,
            "-fubo-binding-base" | "-fcbuffer-binding-base" => {
                flags.read_bases(&mut args, Resources::Kind(UniformBuffer))?;
            }
            "-fuav-binding-base" => flags.read_bases(&mut args, Resources::UnorderedAccessViews)?,
            "-fresource-set-binding" => flags.read_set_bindings(&mut args)?,

            "-w" => options.warnings.level = WarningLevel::Allow,
            "-Werror" if options.warnings.level == WarningLevel::Allow => {}
            "-Werror" => options.warnings.level = WarningLevel::Deny,

            "-fauto-combined-image-sampler" | "-flimit" | "-flimit-file" | "--show-limits" => {
                return Err(args.unsupported());
            }
            _ => return Err(args.unknown()),
        }
    }

    outputs.validate(inputs.len())?;
    let options = &mut flags.options;
    options.target.spirv = spirv.unwrap_or(options.target.spirv);
    options.names = options.debug_info || !options.optimize;
    if outputs.preprocessed || outputs.only_dependencies {
        options.emit = Emit::Preprocessed;
    }
    if outputs.only_dependencies {
        options.warnings.level = WarningLevel::Allow;
    }
    let jobs = inputs.iter().map(|input| {
        let path = Path::new(input.path);
        let mut options = flags.options_for(path, input.language, input.stage)?;
        if options.language == Some(Language::Hlsl) {
            options.entry = Some(input.entry.unwrap_or("main").to_owned());
        }
        Ok(Job::new(job::source(path)?, options, outputs.products(path)?))
    });
    jobs.collect::<Result<_>>().map(Request::Jobs)
}

fn encoding(name: &str) -> Option<Format> {
    match name {
        "bin" => Some(Format::Binary),
        "c" => Some(Format::Initializer),
        "num" => Some(Format::Numbers),
        _ => None,
    }
}

impl Outputs<'_> {
    fn is_text(&self) -> bool {
        self.assembly || self.preprocessed || self.only_dependencies
    }

    fn validate(&self, inputs: usize) -> Result<()> {
        ensure!(inputs > 0, "no input files");
        if inputs > 1 {
            ensure!(self.separate || self.is_text(), "several input files need `-c`");
            ensure!(self.path.is_none(), "`-o` can't name the outputs of several input files");
        }
        ensure!(self.encoding.is_none() || !self.is_text(), "`-mfmt` needs a binary output");
        ensure!(
            self.only_dependencies
                || self.also_dependencies
                || self.depfile.or(self.rule_target).is_none(),
            "`-MF` and `-MT` need `-M` or `-MD`"
        );
        Ok(())
    }

    fn products(&self, input: &Path) -> Result<Vec<Product>> {
        let (format, extension) = match &self.encoding {
            _ if self.preprocessed => (Format::Text, "spv"),
            _ if self.assembly => (Format::Assembly, "spvasm"),
            encoding => (encoding.clone().unwrap_or(Format::Binary), "spv"),
        };
        let own_name = || output_name(input, extension);
        let rule = || match (self.rule_target, self.path) {
            (Some(target), _) => Ok(Format::Depfile(target.to_owned())),
            (None, Some(path)) if !self.only_dependencies => Format::depfile_for(Path::new(path)),
            _ => Format::depfile_for(&own_name()),
        };
        if self.only_dependencies {
            return Ok(vec![Product::new(self.depfile.or(self.path).unwrap_or("-"), rule()?)]);
        }

        let path = match self.path {
            Some(path) => path.into(),
            None if self.preprocessed => "-".into(),
            None if self.separate || self.assembly => own_name(),
            None => PathBuf::from("a.spv"),
        };
        let mut products = vec![Product::new(path, format)];
        if self.also_dependencies {
            let beside = self.path.filter(|&path| path != "-").map_or_else(own_name, PathBuf::from);
            let default = || format!("{}.d", beside.display());
            products.push(Product::new(self.depfile.map_or_else(default, str::to_owned), rule()?));
        }
        Ok(products)
    }
}

/// In the current folder. An extension that names a stage is kept, and any other is replaced.
fn output_name(input: &Path, extension: &str) -> PathBuf {
    let name = Path::new(input.file_name().filter(|&name| name != "-").unwrap_or("a".as_ref()));
    match name.extension().and_then(|last| names::stage(last.to_str()?)) {
        Some(_) => format!("{}.{extension}", name.display()).into(),
        None => name.with_extension(extension),
    }
}
