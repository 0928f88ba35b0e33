//! glslangValidator's flags.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use wavec::glsl::ResourceKind::*;
use wavec::{Define, Emit, Language, Stage, WarningLevel, names};

use super::Request;
use super::arguments::Arguments;
use super::khronos::{self, Flags, Resources};
use crate::job::{self, Job};
use crate::product::{CName, Format, Product};

pub(super) const HELP: &str = "\
Compile with glslangValidator's flags and defaults

Usage: wavec glslang -V [FLAG]... FILE...

Input:    -S STAGE  -D (HLSL)  -e NAME  --sep NAME  --glsl-version VERSION  --stdin
          -DNAME[=VALUE]  -UNAME  -IDIR  -PTEXT  @FILE
Output:   -o FILE  -x  --vn NAME  -E  -H  --spirv-dis  --depfile FILE
Code:     --target-env vulkan1.N|spirv1.N  -Od  -O  -Os  -g  -g0
          --iy  --nan-clamp  --nsf  --discard-is-terminate  --hlsl-offsets
          --hlsl-enable-16bit-types  --hlsl-dx-position-w  -fhlsl_functionality1  --fua
Bindings: --amb  --aml  --hlsl-iomap  --rsb [STAGE] SET | REGISTER SET BINDING...
          --shift-{image,sampler,texture,combined-sampler,ubo,cbuffer,ssbo,uav,as}-binding
              [STAGE] BASE | BASE SET...
Messages: -w  --quiet
";

#[derive(Default)]
struct Outputs<'a> {
    path: Option<&'a str>,
    format: Option<Format>,
    print_assembly: bool,
    depfile: Option<&'a str>,
}

pub(super) fn parse(mut args: Arguments) -> Result<Request> {
    let mut flags = Flags::new();
    let mut outputs = Outputs::default();
    let mut inputs = Vec::new();
    let (mut language, mut stage, mut spirv) = (None, None, None);
    let (mut entry, mut source_entry, mut optimize) = (None, None, None);
    let mut for_vulkan = false;

    while let Some(argument) = args.next()? {
        if !argument.starts_with('-') {
            if argument.ends_with(".conf") {
                return Err(args.unsupported());
            }
            inputs.push(argument);
            continue;
        }
        let options = &mut flags.options;
        let flag = args.flag(argument, &["-D", "-U", "-I", "-P", "-G"]);
        // It reads long flags in any case, and takes many in the plural too.
        let lower_case = flag.starts_with("--").then(|| flag.to_ascii_lowercase());
        let flag = lower_case.as_deref().unwrap_or(flag);
        let flag = flag.strip_suffix('s').filter(|it| it.ends_with("binding")).unwrap_or(flag);
        if let Some(resources) = shifted_resources(flag) {
            flags.read_bases(&mut args, resources)?;
            continue;
        }
        match flag {
            "-h" | "--help" => return Ok(Request::Help),
            "-v" | "--version" => return Ok(Request::Version),

            "--stdin" => inputs.push("-"),
            "-S" => stage = Some(args.value_as(names::stage)?),
            "-D" => match args.attached() {
                Some(definition) => options.defines.push(Define::parse(definition, Language::Glsl)),
                None => language = Some(Language::Hlsl),
            },
            "--d" | "--define-macro" => {
                options.defines.push(Define::parse(args.value()?, Language::Glsl))
            }
            "-U" | "--u" | "--undef-macro" => {
                options.defines.push(Define::Unset { name: args.value()?.to_owned() });
            }
            "-I" => options.include_paths.push(args.value()?.into()),
            "-P" | "--p" | "--preamble-text" => read_preamble(args.value()?, &mut options.defines)?,
            "-e" | "--entry-point" => entry = Some(args.value()?),
            "--sep" | "--source-entrypoint" => source_entry = Some(args.value()?),
            "--glsl-version" => options.glsl.version = Some(args.value_as(khronos::glsl_version)?),

            "-o" => outputs.path = Some(args.value()?),
            "-x" => _ = outputs.format.get_or_insert(Format::Numbers),
            "--vn" | "--variable-name" => {
                outputs.format = Some(Format::WordArray(CName::new(args.value()?)?));
            }
            "-E" => options.emit = Emit::Preprocessed,
            "-H" => (outputs.print_assembly, for_vulkan) = (true, true),
            "--spirv-dis" => outputs.print_assembly = true,
            "--depfile" => outputs.depfile = Some(args.value()?),

            "-V" | "-V100" => for_vulkan = true,
            "-G" => bail!(khronos::NO_OPENGL),
            "--client" | "--target-env" => match args.value()? {
                name if name.starts_with("opengl") => bail!(khronos::NO_OPENGL),
                "vulkan100" => for_vulkan = true,
                name => match (names::target(name), name.strip_prefix("spirv")) {
                    (Some(target), _) => (options.target, for_vulkan) = (target, true),
                    (None, number) => {
                        let version = number.and_then(khronos::spirv_version);
                        spirv = Some(version.ok_or_else(|| args.invalid(name))?);
                    }
                },
            },
            "-Od" => optimize = Some(false),
            "-O" | "-Os" => optimize = Some(true),
            "-g" => (options.debug_info, options.names) = (true, true),
            "-g0" => (options.debug_info, options.names) = (false, false),
            "--iy" | "--invert-y" => options.glsl.invert_y = true,
            "--nan-clamp" => options.glsl.nan_clamp = true,
            "--nsf" | "--no-storage-format" => {
                (options.glsl.no_storage_format, options.hlsl.unknown_image_format) = (true, true);
            }
            "--discard-is-terminate" => options.glsl.discard_is_terminate = true,
            "--hlsl-offsets" => options.glsl.hlsl_offsets = true,
            "--hlsl-enable-16bit-types" => options.hlsl.enable_16bit_types = true,
            "--hlsl-dx-position-w" => options.hlsl.dx_position_w = true,
            "-fhlsl_functionality1" => options.hlsl.reflect = true,
            "--fua" | "--flatten-uniform-array" | "--flatten-uniform-arrays" => {
                options.hlsl.flatten_resource_arrays = true;
            }

            "--amb" | "--auto-map-binding" => options.glsl.auto_bindings = true,
            "--aml" | "--auto-map-locations" => options.glsl.auto_locations = true,
            "--rsb" | "--resource-set-binding" => flags.read_set_bindings(&mut args)?,

            "-w" | "--suppress-warnings" | "-s" => options.warnings.level = WarningLevel::Allow,
            // These ask for what wavec does anyway, or only concern how glslang works and talks.
            "--quiet" | "-l" | "-t" | "-C" | "-d" | "--spirv-val" | "--enhanced-msgs" => {}
            "--error-column" | "--absolute-path" | "--relax-set-binding-limits" => {}
            "--hlsl-iomap" | "--hlsl-iomapper" | "--hlsl-iomapping" => {
                flags.maps_by_register = true
            }

            "-gV" | "-gVS" => bail!("`{flag}` is not supported; `-g` gives source text and lines"),
            "-R"
            | "-r"
            | "--relaxed-errors"
            | "-i"
            | "-q"
            | "-c"
            | "--ku"
            | "--keep-uncalled"
            | "--no-link"
            | "--lto"
            | "--auto-sampled-textures"
            | "--hlsl-dx9-compatible"
            | "--validate-io"
            | "--uniform-base"
            | "--bindings-per-resource-type" => {
                return Err(args.unsupported());
            }
            _ => return Err(args.unknown()),
        }
    }

    let options = &mut flags.options;
    options.target.spirv = spirv.unwrap_or(options.target.spirv);
    let preprocessed = options.emit == Emit::Preprocessed;
    ensure!(!inputs.is_empty(), "no input files");
    ensure!(for_vulkan || preprocessed, "{}; pass `-V`", khronos::NO_OPENGL);
    ensure!(inputs.len() == 1 || outputs.path.is_none(), "linking several files is not supported");

    let jobs = inputs.iter().map(|input| {
        let path = Path::new(input);
        let mut options = flags.options_for(path, language, stage)?;
        let is_hlsl = options.language == Some(Language::Hlsl);
        options.optimize = optimize.unwrap_or(is_hlsl);
        options.entry = source_entry.or(is_hlsl.then(|| entry.unwrap_or("main"))).map(Into::into);
        options.output_entry = entry.map(Into::into);
        let products = match preprocessed {
            true => vec![Product::new("-", Format::Text)],
            false => outputs.products(stage.or_else(|| names::stage_of_file(path)))?,
        };
        Ok(Job::new(job::source(path)?, options, products))
    });
    jobs.collect::<Result<_>>().map(Request::Jobs)
}

/// Builds use a preamble to define macros and to turn on `#include`, which always works here.
fn read_preamble(text: &str, defines: &mut Vec<Define>) -> Result<()> {
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (directive, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let rest = rest.trim_start();
        let name = rest.split([' ', '\t', ':']).next().unwrap_or_default();
        match (directive, name) {
            ("#define", _) => {
                let close = rest.find(')').filter(|_| name.contains('('));
                let (name, value) = rest.split_at(close.map_or(name.len(), |close| close + 1));
                defines.push(Define::Set { name: name.into(), value: value.into() });
            }
            ("#undef", _) => defines.push(Define::Unset { name: name.into() }),
            ("#extension", "GL_GOOGLE_include_directive" | "GL_ARB_shading_language_include") => {}
            ("#extension", "GL_GOOGLE_cpp_style_line_directive") => {}
            _ => bail!("`{line}` is not supported in a preamble; put it in the shader"),
        }
    }
    Ok(())
}

fn shifted_resources(flag: &str) -> Option<Resources> {
    Some(Resources::Kind(match flag {
        "--sib" | "--shift-image-binding" => Image,
        "--ssb" | "--shift-sampler-binding" => Sampler,
        "--stb" | "--shift-texture-binding" => Texture,
        "--scsb" | "--shift-combined-sampler-binding" => CombinedSampler,
        "--sub" | "--shift-ubo-binding" | "--scb" | "--shift-cbuffer-binding" => UniformBuffer,
        "--sbb" | "--shift-ssbo-binding" => StorageBuffer,
        "--sab" | "--shift-as-binding" => AccelerationStructure,
        "--suavb" | "--shift-uav-binding" => return Some(Resources::UnorderedAccessViews),
        _ => return None,
    }))
}

impl Outputs<'_> {
    fn products(&self, stage: Option<Stage>) -> Result<Vec<Product>> {
        let path = match self.path {
            Some(path) => path.to_owned(),
            None => {
                let stage = stage.context("the output is named after the stage; pass `-S` or `-o`");
                format!("{}.spv", names::extension(stage?))
            }
        };
        let mut products = vec![Product::new(&path, self.format.clone().unwrap_or(Format::Binary))];
        if self.print_assembly {
            products.push(Product::new("-", Format::Assembly));
        }
        if let Some(depfile) = self.depfile {
            products.push(Product::new(depfile, Format::depfile_for(Path::new(&path))?));
        }
        Ok(products)
    }
}
