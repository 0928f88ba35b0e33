//! One shader to compile, and what to write if it compiles.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use wavec::{Batch, Code, Diagnostic, Options, Output, Source};

use crate::product::{Destination, Product};
use crate::write;

pub(crate) struct Job {
    pub(crate) source: Source,
    pub(crate) options: Options,
    pub(crate) products: Vec<Product>,
    pub(crate) entry_points: EntryPoints,
    /// What the job's relative paths were joined to. Depfiles leave it out again.
    pub(crate) directory: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryPoints {
    One,
    /// A module for each one. With several, each output has its entry point in its name.
    All,
    /// Likewise, and a file that has none is a header.
    Any,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) compiled: usize,
    pub(crate) failed: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) omitted_diagnostics: usize,
    /// Held back, so that jobs print in their order.
    pub(crate) stdout: Vec<u8>,
}

/// The file at `path`, or standard input for `-`.
pub(crate) fn source(path: &Path) -> anyhow::Result<Source> {
    if path != Path::new("-") {
        return Ok(Source::file(path));
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("can't read standard input")?;
    Ok(Source::bytes("<stdin>", &bytes))
}

impl Job {
    pub(crate) fn new(source: Source, options: Options, products: Vec<Product>) -> Job {
        Job { source, options, products, entry_points: EntryPoints::One, directory: PathBuf::new() }
    }

    /// Makes the job do what it would do if it were started in `directory`.
    pub(crate) fn move_to(&mut self, directory: &Path) {
        self.source = Source::file(directory.join(self.source.path()));
        for path in &mut self.options.include_paths {
            *path = directory.join(&path);
        }
        for product in &mut self.products {
            if let Destination::File(path) = &mut product.destination {
                *path = directory.join(&path);
            }
        }
        self.directory = directory.to_owned();
    }

    pub(crate) fn output_files(&self) -> impl Iterator<Item = &Path> {
        self.products.iter().filter_map(|product| match &product.destination {
            Destination::File(path) => Some(path.as_path()),
            Destination::Stdout => None,
        })
    }

    /// `is_taken` tells whether a path was given to some job before entry points were known.
    pub(crate) fn run(&self, batch: &Batch<'_>, is_taken: &dyn Fn(&Path) -> bool) -> Outcome {
        let mut outputs = match self.entry_points {
            EntryPoints::One => Vec::new(),
            EntryPoints::All | EntryPoints::Any => batch.compile_all(&self.source, &self.options),
        };
        if outputs.is_empty() && self.entry_points != EntryPoints::Any {
            outputs.push(batch.compile(&self.source, &self.options));
        }

        let mut outcome = Outcome::default();
        for output in &outputs {
            outcome.diagnostics.extend_from_slice(output.diagnostics());
            outcome.omitted_diagnostics += output.omitted_diagnostics();
            if !output.succeeded() {
                outcome.failed += 1;
                continue;
            }
            let entry = output.entry_point().filter(|_| outputs.len() > 1);
            match self.deliver(output, entry, is_taken, &mut outcome.stdout) {
                Ok(()) => outcome.compiled += 1,
                Err(error) => {
                    let message = format!("{error:#}");
                    outcome.diagnostics.push(Diagnostic::error(
                        Code::Io,
                        self.source.path(),
                        &message,
                    ));
                    outcome.failed += 1;
                }
            }
        }
        outcome
    }

    fn deliver(
        &self,
        output: &Output,
        entry: Option<&str>,
        is_taken: &dyn Fn(&Path) -> bool,
        stdout: &mut Vec<u8>,
    ) -> anyhow::Result<()> {
        // All are made first, so that a product that can't be made leaves no other behind.
        let contents = (self.products.iter())
            .map(|product| product.format.render(output, &self.directory))
            .collect::<anyhow::Result<Vec<_>>>()?;
        for (product, bytes) in self.products.iter().zip(contents) {
            let Destination::File(path) = &product.destination else {
                stdout.extend(bytes);
                continue;
            };
            let mut path = Cow::Borrowed(path.as_path());
            if let Some(entry) = entry {
                path = path.with_extension(format!("{}.spv", entry.replace("::", "."))).into();
                anyhow::ensure!(!is_taken(&path), "another job writes `{}`", path.display());
            }
            write::replace(&path, &bytes)
                .with_context(|| format!("can't write `{}`", path.display()))?;
        }
        Ok(())
    }
}
