//! Runs jobs side by side, and reports on them in the order in which they were given.

use std::io::{IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wavec::Compiler;

use crate::job::{Job, Outcome};
use crate::report::Reporter;

#[derive(Clone, Copy, Default)]
pub(crate) struct Schedule {
    /// `None` is one for each processor.
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) show_progress: bool,
}

#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) compiled: usize,
    pub(crate) failed: usize,
    /// Files that turned out to have no entry point.
    pub(crate) headers: usize,
}

/// As much as the main thread has, so that a job does the same on any thread.
const STACK_SIZE: usize = 8 << 20;

pub(crate) fn run(jobs: &[Job], schedule: Schedule, reporter: &mut Reporter) -> Result<Totals> {
    let writers = claim_outputs(jobs)?;
    // The process ends with the batch, and needn't take its caches apart first.
    let compiler = ManuallyDrop::new(Compiler::new());
    let batch = ManuallyDrop::new(compiler.batch());

    let progress = (schedule.show_progress && std::io::stderr().is_terminal()).then(|| {
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {elapsed}");
        ProgressBar::new(jobs.len() as u64).with_style(style.expect("the template is valid"))
    });
    let run = |job: &Job| {
        let outcome = job.run(&batch, &|path| writers.contains_key(&normalize(path)));
        progress.iter().for_each(|bar| bar.inc(1));
        outcome
    };
    let outcomes: Vec<Outcome> = match thread_count(jobs.len(), schedule) {
        1 => jobs.iter().map(run).collect(),
        threads => (rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE))
            .build()
            .context("can't start threads")?
            .install(|| jobs.par_iter().with_max_len(1).map(run).collect()),
    };
    progress.iter().for_each(ProgressBar::finish_and_clear);

    let mut totals = Totals::default();
    for (job, outcome) in jobs.iter().zip(outcomes) {
        totals.compiled += outcome.compiled;
        totals.failed += outcome.failed;
        totals.headers += usize::from(outcome.compiled + outcome.failed == 0);
        reporter.job(job, &outcome);
        if let Err(error) = print(&outcome.stdout) {
            let message = format!("can't write to standard output: {error}");
            reporter.error(wavec::Code::Io, job.source.path(), &message);
            totals.failed += 1;
        }
    }
    reporter.finish();
    Ok(totals)
}

/// A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(bytes: &[u8]) -> std::io::Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn thread_count(jobs: usize, schedule: Schedule) -> usize {
    if jobs <= 1 {
        return 1;
    }
    let threads = schedule.threads.or_else(|| std::thread::available_parallelism().ok());
    threads.map_or(1, NonZeroUsize::get).min(jobs)
}

/// Which job writes each file. No file may be written twice, and none may be its job's source.
fn claim_outputs(jobs: &[Job]) -> Result<FxHashMap<PathBuf, &Job>> {
    let mut writers = FxHashMap::default();
    for job in jobs {
        let source = job.source.path();
        for path in job.output_files().filter(|path| !path.starts_with("/dev/null")) {
            let key = normalize(path);
            if key.file_name() == source.file_name() && key == normalize(source) {
                bail!("the output `{}` would overwrite its own source", path.display());
            }
            if let Some(first) = writers.insert(key, job) {
                let (first, second) = (first.source.path().display(), source.display());
                bail!("`{first}` and `{second}` would both be written to `{}`", path.display());
            }
        }
    }
    Ok(writers)
}

/// The path without `.` and `..`, found without asking the file system.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
