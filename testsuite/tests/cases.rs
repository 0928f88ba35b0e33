//! Makes tests of every shader in `cases/` and `examples/`. `docs/testing.md` has their format.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use wavec::hlsl::{BufferLayout, MatrixOrder, RegisterClass, Shift};
use wavec::{Compiler, Emit, Options, Output, Severity, Source, names};
use wavec_testsuite::{Case, Device, Dispatch, Mark, Shader, validate};

const SNAPSHOTS: [&str; 5] = ["tree", "ir", "spvasm", "bindings", "messages"];
const HEADERS: [&str; 2] = ["h", "hlsli"];
const LEVELS: [(bool, &str); 2] = [(false, "at -O0"), (true, "when optimised")];

fn main() -> Result<ExitCode> {
    // Paths in names and messages are relative, so that they are the same on every machine.
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let devices = Dispatch(env!("CARGO_BIN_EXE_dispatch")).devices()?;
    let mut trials = Vec::new();
    for folder in ["cases", "examples"] {
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file()
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
            {
                trials.extend(trials_of(entry.path(), &devices));
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: String, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
}

fn trials_of(path: &Path, devices: &[Device]) -> Vec<Trial> {
    let name = path.display().to_string();
    let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
    if HEADERS.contains(&extension.as_str()) {
        return Vec::new();
    }
    if SNAPSHOTS.contains(&extension.as_str()) {
        let owner = Case::load(&path.with_extension(""));
        let owned = owner.is_ok_and(|case| case.snapshots.contains(&extension));
        return Vec::from_iter(
            (!owned).then(|| trial(name, || bail!("no case has this snapshot"))),
        );
    }
    let case = match Case::load(path) {
        Ok(case) => Arc::new(case),
        Err(error) => return vec![trial(name, || Err(error))],
    };
    let count = case.run.as_ref().map_or(0, |run| if run.has_texels() { 1 } else { devices.len() });
    let runs = devices[..count].iter().map(|&device| {
        let case = Arc::clone(&case);
        trial(format!("{name} on {} lanes", device.lanes), move || execute(&case, device))
    });
    let mut trials: Vec<_> = runs.collect();
    trials.insert(0, trial(name, move || check(&case)));
    trials
}

/// The diagnostics, the module's validity and the snapshots.
fn check(case: &Case) -> Result<()> {
    for (optimize, level) in LEVELS {
        drop(module(case, optimize).context(level)?);
    }
    for kind in &case.snapshots {
        let text = snapshot(case, kind).with_context(|| format!("for the `{kind}` snapshot"))?;
        let path = std::path::absolute(format!("{}.{kind}", case.path.display()))?;
        expect_test::expect_file![path].assert_eq(&text);
    }
    Ok(())
}

fn execute(case: &Case, device: Device) -> Result<()> {
    let run = case.run.as_ref().context("the case doesn't run")?;
    let earlier = case.earlier_stages.iter().map(|path| Case::load(path));
    let earlier = earlier.collect::<Result<Vec<_>>>()?;
    for (optimize, level) in LEVELS {
        let shaders = earlier.iter().chain([case]).map(|case| shader(case, optimize));
        run.check(shaders.collect::<Result<_>>().context(level)?, device).context(level)?;
    }
    Ok(())
}

fn shader(case: &Case, optimize: bool) -> Result<Shader> {
    let output = module(case, optimize)?;
    let module = output.spirv().context("a case with errors can't run")?.to_vec();
    Ok(Shader { module, entry: output.entry_point().unwrap_or("main").into() })
}

/// Compiles to SPIR-V, with exactly the marked diagnostics, and validates the module.
fn module(case: &Case, optimize: bool) -> Result<Output> {
    let mut options = options(case)?;
    options.optimize = optimize;
    let output = compile(case, &options);
    let marks = output.diagnostics().iter().map(|diagnostic| {
        let severity = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        let place = diagnostic.location.as_ref().filter(|place| place.path == case.path);
        Mark {
            line: place.map(|place| place.line),
            what: format!("{severity} {}", diagnostic.code.name()),
        }
    });
    let mut marks: Vec<_> = marks.collect();
    marks.sort();
    ensure!(
        marks == case.marks,
        "the case marks {:?}, but wavec says:\n{}",
        case.marks,
        messages(&output)
    );
    if let Some(words) = output.spirv() {
        let environment = environment(&options);
        let mut flags = vec!["--target-env", &environment];
        flags.extend(case.validator_flags.iter().map(String::as_str));
        validate(words, &flags)?;
    }
    Ok(output)
}

fn environment(options: &Options) -> String {
    format!("vulkan1.{}", options.target.vulkan as u32)
}

fn snapshot(case: &Case, kind: &str) -> Result<String> {
    let mut options = options(case)?;
    options.emit = match kind {
        "tree" => Emit::Tree,
        "ir" => Emit::Ir,
        "spvasm" | "bindings" => Emit::Spirv,
        "messages" => return Ok(messages(&compile(case, &options))),
        _ => bail!("snapshots are one of {SNAPSHOTS:?}"),
    };
    let output = compile(case, &options);
    let text = output.text().map(str::to_owned).or_else(|| output.spirv().map(wavec::disassemble));
    let text = text.with_context(|| messages(&output))?;
    Ok(if kind == "bindings" { bindings(&text) } else { text })
}

/// A line for each variable with a binding: its name, its decorations, and any image type.
fn bindings(assembly: &str) -> String {
    let after = |start: String| assembly.lines().filter_map(move |line| line.strip_prefix(&start));
    let image = |variable: &str| {
        let mut id = variable;
        loop {
            let definition = after(format!("{id} = ")).next()?;
            if let Some(operands) = definition.strip_prefix("OpTypeImage ") {
                return operands.split_once(' ').map(|(_, shape)| shape.trim());
            }
            id = definition.split(' ').find(|word| word.starts_with('%'))?;
        }
    };
    let bound =
        after("OpDecorate ".into()).filter_map(|line| Some(line.split_once(" Binding ")?.0));
    let describe = |id: &str| {
        let decorations = ["OpDecorate", "OpDecorateString", "OpDecorateId"]
            .into_iter()
            .flat_map(|op| after(format!("{op} {id} ")));
        let facts = after(format!("OpName {id} ")).chain(decorations);
        facts.chain(image(id)).collect::<Vec<_>>().join(", ") + "\n"
    };
    let mut lines: Vec<String> = bound.map(describe).collect();
    lines.sort();
    lines.concat()
}

fn compile(case: &Case, options: &Options) -> Output {
    Compiler::new().compile(&Source::file(&case.shader), options)
}

fn messages(output: &Output) -> String {
    output.diagnostics().iter().map(|diagnostic| diagnostic.plain()).collect()
}

fn options(case: &Case) -> Result<Options> {
    let mut options = Options::default();
    options.diagnostic_limit = usize::MAX;
    for words in &case.options {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        set(&mut options, &words).with_context(|| format!("`{}` is no option", words.join(" ")))?;
    }
    Ok(options)
}

fn set(options: &mut Options, words: &[&str]) -> Option<()> {
    match *words {
        ["O0"] => options.optimize = false,
        ["target", name] => options.target = names::target(name)?,
        ["language", name] => options.language = Some(names::language(name)?),
        ["stage", name] => options.stage = Some(names::stage(name)?),
        ["entry", name] => options.entry = Some(name.into()),
        ["define", name, ref value @ ..] => _ = options.define(name, value.join(" ")),
        ["hlsl-version", name] => options.hlsl.version = names::hlsl_version(name)?,
        ["extension", name] => options.hlsl.extensions.push(name.into()),
        ["16-bit-types"] => options.hlsl.enable_16bit_types = true,
        ["row-major"] => options.hlsl.matrix_order = MatrixOrder::RowMajor,
        ["maximal-reconvergence"] => options.hlsl.maximal_reconvergence = true,
        ["library"] => options.library = true,
        ["invert-y"] => options.hlsl.invert_y = true,
        ["dx-position-w"] => options.hlsl.dx_position_w = true,
        ["nonzero-base"] => {
            (options.hlsl.nonzero_base_vertex, options.hlsl.nonzero_base_instance) = (true, true);
        }
        ["pack-signatures"] => options.hlsl.pack_signatures = true,
        ["preserve-interface"] => options.hlsl.preserve_interface = true,
        ["ieee-strict"] => options.hlsl.ieee_strict = true,
        ["preserve-bindings"] => options.preserve_bindings = true,
        ["flatten-arrays"] => options.hlsl.flatten_resource_arrays = true,
        ["reflect"] => options.hlsl.reflect = true,
        ["auto-shift"] => options.hlsl.auto_shift_bindings = true,
        ["shift", letter, amount] => {
            use RegisterClass::{B, S, T, U};
            let class = [B, S, T, U]["bstu".find(letter)?];
            options.hlsl.shifts.push(Shift { class, space: None, amount: amount.parse().ok()? });
        }
        ["layout", "gl"] => options.hlsl.layout = BufferLayout::Gl,
        ["layout", "dx"] => options.hlsl.layout = BufferLayout::Dx,
        ["layout", "scalar"] => options.hlsl.layout = BufferLayout::Scalar,
        _ => return None,
    }
    Some(())
}
