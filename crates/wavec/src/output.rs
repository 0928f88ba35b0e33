//! What a job gives back.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use wavec_source::SourceFile;

use crate::{Diagnostic, Severity, Stage};

/// The result of one job, whether or not it succeeded.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Output {
    pub(crate) artifact: Option<Artifact>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) omitted_diagnostics: usize,
    pub(crate) files: Vec<Arc<SourceFile>>,
    pub(crate) entry_point: Option<String>,
    pub(crate) stage: Option<Stage>,
}

#[derive(Clone, Debug)]
pub(crate) enum Artifact {
    Spirv(Vec<u32>),
    Text(String),
}

impl Output {
    pub(crate) fn failure(diagnostic: Diagnostic) -> Output {
        Output { diagnostics: vec![diagnostic], ..Output::default() }
    }

    /// Whether there is no error, and so a module or text.
    pub fn succeeded(&self) -> bool {
        self.artifact.is_some()
    }

    /// The module, if the job was to emit one and succeeded.
    pub fn spirv(&self) -> Option<&[u32]> {
        match &self.artifact {
            Some(Artifact::Spirv(words)) => Some(words),
            _ => None,
        }
    }

    /// The text, if the job was to emit text and succeeded.
    pub fn text(&self) -> Option<&str> {
        match &self.artifact {
            Some(Artifact::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// The module without its warnings, or the diagnostics if there is no module.
    pub fn into_spirv(self) -> Result<Vec<u32>, Error> {
        match self.artifact {
            Some(Artifact::Spirv(words)) => Ok(words),
            _ => Err(Error { diagnostics: self.diagnostics }),
        }
    }

    /// Errors and warnings, in the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many more there were past [`diagnostic_limit`](crate::Options::diagnostic_limit).
    pub fn omitted_diagnostics(&self) -> usize {
        self.omitted_diagnostics
    }

    /// The main file, then each included file once. A failed job lists those that it got to.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path())
    }

    /// The compiled function's name in the source. `None` for a library, and if the job didn't
    /// get that far.
    pub fn entry_point(&self) -> Option<&str> {
        self.entry_point.as_deref()
    }

    /// The stage of [`entry_point`](Output::entry_point).
    pub fn stage(&self) -> Option<Stage> {
        self.stage
    }
}

/// A job that gave no module. It displays as its errors, one to a line.
#[derive(Clone, Debug)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The job's errors and warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the shader gave no module")?;
        let mut errors = self.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        errors.try_for_each(|error| write!(f, "\n{}", error.headline()))
    }
}

impl std::error::Error for Error {}

impl miette::Diagnostic for Error {
    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        Some(Box::new(self.diagnostics.iter().map(|it| it as &dyn miette::Diagnostic)))
    }
}
