//! The faces that take another compiler's flags. They only translate them into jobs.

mod arguments;
mod dxc;
mod glslang;
mod glslc;
mod khronos;

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use crate::driver::{self, Schedule};
use crate::job::Job;
use crate::report::Reporter;
use arguments::Arguments;

#[derive(Clone, Copy)]
pub(crate) enum Tool {
    Glslc,
    Glslang,
    Dxc,
}

pub(crate) enum Request {
    Jobs(Vec<Job>),
    Help,
    Version,
}

impl Tool {
    /// The tool that a command line calls, as `glslc …` or as `wavec glslc …`, and its arguments.
    pub(crate) fn of_command<S: AsRef<OsStr>>(command: &[S]) -> Option<(Tool, &[S])> {
        let (program, rest) = command.split_first()?;
        let program = Path::new(program).file_stem()?;
        if let Some(tool) = Tool::named(program) {
            return Some((tool, rest));
        }
        let (first, rest) = rest.split_first()?;
        Some((Tool::named(first.as_ref())?, rest))
    }

    fn named(name: &OsStr) -> Option<Tool> {
        match name.to_str()? {
            "glslc" => Some(Tool::Glslc),
            "glslang" | "glslangValidator" => Some(Tool::Glslang),
            "dxc" => Some(Tool::Dxc),
            _ => None,
        }
    }

    /// Response files are looked for in `directory`. All other paths stay as they are given.
    pub(crate) fn parse(self, arguments: &[String], directory: &Path) -> Result<Request> {
        let arguments = arguments::expand_response_files(arguments, directory)?;
        let arguments = Arguments::new(&arguments);
        match self {
            Tool::Glslc => glslc::parse(arguments),
            Tool::Glslang => glslang::parse(arguments),
            Tool::Dxc => dxc::parse(arguments, directory),
        }
    }

    fn help(self) -> &'static str {
        match self {
            Tool::Glslc => glslc::HELP,
            Tool::Glslang => glslang::HELP,
            Tool::Dxc => dxc::HELP,
        }
    }
}

pub(crate) use arguments::split_words;

/// Returns whether all jobs succeeded.
pub(crate) fn run(tool: Tool, arguments: &[OsString]) -> Result<bool> {
    let arguments = (arguments.iter().cloned())
        .map(|word| word.into_string().map_err(|word| anyhow!("`{}` isn't UTF-8", word.display())))
        .collect::<Result<Vec<_>>>()?;
    let text = match tool.parse(&arguments, Path::new(""))? {
        Request::Jobs(jobs) => {
            let mut reporter = Reporter::new(None, clap::ColorChoice::Auto);
            return Ok(driver::run(&jobs, Schedule::default(), &mut reporter)?.failed == 0);
        }
        Request::Help => tool.help(),
        Request::Version => concat!("wavec ", env!("CARGO_PKG_VERSION"), "\n"),
    };
    driver::print(text.as_bytes()).context("can't write to standard output")?;
    Ok(true)
}
