//! wavec's own commands: `compile`, `build` and `check`.

mod commands;
mod flags;
mod folders;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use wavec::Emit;

use crate::driver::{self, Schedule, Totals};
use crate::job::{self, Job};
use crate::product::{Format, Product};
use crate::report::{self, MessageFormat, Reporter};
use flags::ShaderFlags;

/// Compiles HLSL and GLSL to SPIR-V for Vulkan
#[derive(Parser)]
#[command(name = "wavec", version, after_help = PEERS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How to print errors and warnings
    #[arg(long, global = true, value_name = "FORMAT", help_heading = "Messages")]
    message_format: Option<MessageFormat>,
    /// When to colour them
    #[arg(long, global = true, value_name = "WHEN", help_heading = "Messages")]
    #[arg(default_value = "auto")]
    color: clap::ColorChoice,
}

const PEERS: &str = "\
In place of another compiler, with its flags and defaults:
  wavec glslc ARGS
  wavec glslang ARGS
  wavec dxc ARGS";

#[derive(Subcommand)]
enum Command {
    /// Compile one shader
    Compile(Compile),
    /// Compile files and folders, or a list of commands, side by side
    Build(Build),
    /// Report the errors in files and folders, and write nothing
    Check(Check),
}

#[derive(Args)]
struct Compile {
    /// The shader, or - for standard input
    file: PathBuf,
    /// Where to write, or - for standard output [default: NAME.spv here, or - for text]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "spv")]
    emit: Kind,
    /// Write a Make rule that names the included files
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    #[command(flatten)]
    shader: ShaderFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// A SPIR-V module
    Spv,
    /// SPIR-V assembly
    Spvasm,
    /// The IR after the passes
    Ir,
    /// The typed tree, with source lines, types and precision
    Tree,
    /// The source after preprocessing
    Preprocessed,
}

#[derive(Args)]
struct Build {
    /// Shaders, and folders to search for them
    #[arg(value_name = "PATH", required_unless_present = "commands")]
    paths: Vec<PathBuf>,
    /// The folder for the modules
    #[arg(short, long, value_name = "DIR", required_unless_present = "commands")]
    output: Option<PathBuf>,
    /// Run the glslc, glslang and dxc command lines of a compile_commands.json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "output", "ShaderFlags"])]
    commands: Option<PathBuf>,
    /// Compile every job, whatever earlier builds left
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    shader: ShaderFlags,
}

#[derive(Args)]
struct Check {
    /// Shaders, and folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    batch: BatchFlags,
    #[command(flatten)]
    shader: ShaderFlags,
}

#[derive(Args)]
struct BatchFlags {
    /// How many threads to use [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print no progress bar and no summary
    #[arg(short, long)]
    quiet: bool,
}

/// Returns whether all jobs succeeded.
pub(crate) fn run(arguments: Vec<OsString>) -> Result<bool> {
    let cli = Cli::parse_from(arguments);
    // A list of peers' commands prints as they do.
    let is_list = matches!(&cli.command, Command::Build(build) if build.commands.is_some());
    let format = cli.message_format.or((!is_list).then_some(MessageFormat::Human));
    let reporter = &mut Reporter::new(format, cli.color);

    match cli.command {
        Command::Compile(compile) => {
            Ok(driver::run(&[compile.job()?], Schedule::default(), reporter)?.failed == 0)
        }
        Command::Build(Build { commands: Some(list), batch, .. }) => {
            let list = commands::read(&list, reporter)?;
            let mut totals = batch.run(&list.jobs, reporter)?;
            totals.failed += list.refused;
            Ok(batch.summarize("compiled", &totals, list.foreign))
        }
        Command::Build(Build { paths, output, batch, shader, .. }) => {
            let jobs = folders::jobs(&paths, output.as_deref(), &shader.options())?;
            Ok(batch.summarize("compiled", &batch.run(&jobs, reporter)?, 0))
        }
        Command::Check(Check { paths, batch, shader }) => {
            let jobs = folders::jobs(&paths, None, &shader.options())?;
            Ok(batch.summarize("passed", &batch.run(&jobs, reporter)?, 0))
        }
    }
}

impl Compile {
    fn job(self) -> Result<Job> {
        ensure!(!self.file.is_dir(), "`{}` is a folder; use `wavec build`", self.file.display());
        let mut options = self.shader.options();
        let format;
        (options.emit, format) = match self.emit {
            Kind::Spv => (Emit::Spirv, Format::Binary),
            Kind::Spvasm => (Emit::Spirv, Format::Assembly),
            Kind::Ir => (Emit::Ir, Format::Text),
            Kind::Tree => (Emit::Tree, Format::Text),
            Kind::Preprocessed => (Emit::Preprocessed, Format::Text),
        };
        let output = match self.output {
            Some(output) => output,
            None if format == Format::Binary => {
                ensure!(self.file != Path::new("-"), "standard input has no name; pass `-o`");
                folders::module_name(self.file.file_name().unwrap_or_default().as_ref())
            }
            None => "-".into(),
        };
        let mut products = vec![Product::new(&output, format)];
        if let Some(depfile) = self.depfile {
            products.push(Product::new(depfile, Format::depfile_for(&output)?));
        }
        Ok(Job::new(job::source(&self.file)?, options, products))
    }
}

impl BatchFlags {
    fn run(&self, jobs: &[Job], reporter: &mut Reporter) -> Result<Totals> {
        driver::run(jobs, Schedule { threads: self.jobs, show_progress: !self.quiet }, reporter)
    }

    /// Returns whether all jobs succeeded.
    fn summarize(&self, verb: &str, totals: &Totals, foreign_commands: usize) -> bool {
        let counted = |count: usize, noun: &str| match count {
            1 => format!("1 {noun}"),
            _ => format!("{count} {noun}s"),
        };
        let mut line = format!("{} {verb}", counted(totals.compiled, "shader"));
        if totals.failed > 0 {
            line += &format!(", {} failed", totals.failed);
        }
        if totals.headers > 0 {
            line += &format!(", {} with no entry point skipped", counted(totals.headers, "file"));
        }
        if foreign_commands > 0 {
            line += &format!(", {} of other tools skipped", counted(foreign_commands, "command"));
        }
        if !self.quiet {
            report::print(&(line + "\n"));
        }
        totals.failed == 0
    }
}
