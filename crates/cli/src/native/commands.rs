//! Reads the jobs of a `compile_commands.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use wavec::{Code, Source};

use crate::job::Job;
use crate::peer::{self, Request, Tool};
use crate::report::Reporter;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

#[derive(Default)]
pub(super) struct List {
    pub(super) jobs: Vec<Job>,
    /// Commands with wrong flags. They have been reported.
    pub(super) refused: usize,
    /// Commands of other tools, such as a C++ compiler.
    pub(super) foreign: usize,
}

pub(super) fn read(path: &Path, reporter: &mut Reporter) -> Result<List> {
    let context = || format!("can't read `{}`", path.display());
    let text = Source::bytes(path, &std::fs::read(path).with_context(context)?);
    let entries: Vec<Entry> =
        serde_json::from_str(text.contents().unwrap_or_default()).with_context(context)?;
    let here = std::env::current_dir().unwrap_or_default();

    let mut list = List::default();
    for entry in entries {
        let directory = path.with_file_name(&entry.directory);
        let directory = directory.strip_prefix(&here).unwrap_or(&directory);
        match jobs(&entry, directory) {
            Ok(Some(jobs)) => list.jobs.extend(jobs),
            Ok(None) => list.foreign += 1,
            Err(error) => {
                let file = directory.join(&entry.file);
                reporter.error(Code::InvalidOption, &file, &format!("{error:#}"));
                list.refused += 1;
            }
        }
    }
    ensure!(
        list.jobs.len() + list.refused > 0 || list.foreign == 0,
        "`{}` has no glslc, glslang or dxc command",
        path.display()
    );
    Ok(list)
}

/// `None` for the command of another tool.
fn jobs(entry: &Entry, directory: &Path) -> Result<Option<Vec<Job>>> {
    let command = match (&entry.arguments, &entry.command) {
        (Some(arguments), _) => arguments,
        (None, Some(command)) => &peer::split_words(command)?,
        (None, None) => bail!("its entry has neither `arguments` nor `command`"),
    };
    let Some((tool, arguments)) = Tool::of_command(command) else { return Ok(None) };
    let Request::Jobs(mut jobs) = tool.parse(arguments, directory)? else {
        bail!("its command compiles nothing");
    };
    for job in &mut jobs {
        ensure!(job.source.contents().is_none(), "a listed command can't read standard input");
        job.move_to(directory);
    }
    Ok(Some(jobs))
}
