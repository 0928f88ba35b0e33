//! Diagnostics as they leave the library: owned, and with their places resolved.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavec_source::{SourceFile, SourceMap, Span};

use crate::snippet::Snippets;
use crate::{Code, Language, Severity};

/// Macros and includes can nest hundreds deep. The innermost few tell the story.
const LONGEST_CHAIN: usize = 8;

/// An error or a warning. Its texts hold no control characters.
///
/// It implements [`miette::Diagnostic`], and [`plain`](Diagnostic::plain) gives the lines that
/// editors and build logs understand.
///
/// ```
/// use wavec::{Code, Compiler, Options, Source};
///
/// let source = Source::text("a.hlsl", "\n#include \"missing.h\"");
/// let output = Compiler::new().compile(&source, &Options::default());
/// let error = &output.diagnostics()[0];
/// assert_eq!(error.code, Code::IncludeNotFound);
/// assert!(error.plain().starts_with("a.hlsl:2:10: error: can't find `missing.h`"));
/// ```
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// After [`Options::warnings`](crate::Options::warnings) is applied.
    pub severity: Severity,
    /// What kind of problem it is. Codes are stable, and messages are not.
    pub code: Code,
    /// Short and lower case, with source text in backticks.
    pub message: String,
    /// The job's main file.
    pub shader: PathBuf,
    /// `None` if it is about the job as a whole. Within a macro, this is where the macro is used.
    pub location: Option<Location>,
    /// Other places that matter. One at the diagnostic's own location is its caption.
    pub labels: Vec<Label>,
    /// The macros that the text came through, innermost first and at most eight.
    pub expansions: Vec<Expansion>,
    /// The `#include`s that led to the location, innermost first and at most eight.
    pub includes: Vec<Location>,
    /// What to do about it.
    pub help: Option<String>,
    pub(crate) language: Option<Language>,
    pub(crate) snippets: OnceLock<Snippets>,
}

/// A place with a remark.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// The place.
    pub location: Location,
    /// The remark.
    pub message: String,
}

/// A macro that some text came through.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expansion {
    /// The macro's name.
    pub name: String,
    /// The text in the macro's definition.
    pub location: Location,
}

/// A range of a file. It displays as `FILE:LINE:COLUMN`.
#[derive(Clone)]
pub struct Location {
    /// The file's path, or the name that `#line` gave it.
    pub path: PathBuf,
    /// Of the start, counted from 1 or from where `#line` says.
    pub line: u32,
    /// Of the start, in characters and counted from 1.
    pub column: u32,
    /// Bytes of [`file_text`](Location::file_text).
    pub span: Range<usize>,
    pub(crate) file: Arc<SourceFile>,
}

impl Location {
    fn resolve(span: Span, map: &SourceMap) -> Option<Location> {
        let found = map.resolve(span)?;
        let (path, file) = (found.path.to_owned(), Arc::clone(found.file));
        Some(Location { path, line: found.line, column: found.column(), span: found.range, file })
    }

    /// The whole file, decoded, as it was compiled.
    pub fn file_text(&self) -> &str {
        self.file.text()
    }

    pub(crate) fn is_same_as(&self, other: &Location) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.span == other.span
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.path.to_string_lossy()), self.line, self.column)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Diagnostic {
    /// An error about a job as a whole, for a tool to report its own failures in the same way.
    pub fn error(code: Code, shader: &Path, message: &str) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            code,
            message: printable(message).into(),
            shader: shader.to_owned(),
            location: None,
            labels: Vec::new(),
            expansions: Vec::new(),
            includes: Vec::new(),
            help: None,
            language: None,
            snippets: OnceLock::new(),
        }
    }

    pub(crate) fn resolve(
        found: &wavec_source::Diagnostic,
        map: &SourceMap,
        shader: &Path,
        language: Language,
    ) -> Diagnostic {
        let place = |span| Location::resolve(span, map);
        let labels = found.labels.iter().filter_map(|label| {
            Some(Label { location: place(label.span)?, message: printable(&label.message).into() })
        });
        let expansions = map.expansions(found.span).take(LONGEST_CHAIN).filter_map(|step| {
            let name = printable(step.name.as_str()).into();
            Some(Expansion { name, location: place(step.spelling)? })
        });
        Diagnostic {
            severity: found.severity,
            location: place(found.span),
            labels: labels.collect(),
            expansions: expansions.collect(),
            includes: map.includes(found.span).take(LONGEST_CHAIN).filter_map(place).collect(),
            help: found.help.as_deref().map(|help| printable(help).into()),
            language: Some(language),
            ..Diagnostic::error(found.code, shader, &found.message)
        }
    }

    /// `FILE:LINE:COLUMN: error: MESSAGE [CODE]`, then a line for each note.
    pub fn plain(&self) -> String {
        let mut text = self.headline() + "\n";
        let mut note = |place: &dyn fmt::Display, note: fmt::Arguments| {
            _ = writeln!(text, "{place}: note: {note}");
        };
        for Label { location, message } in &self.labels {
            note(location, format_args!("{message}"));
        }
        for Expansion { name, location } in &self.expansions {
            note(location, format_args!("in the macro `{name}`"));
        }
        for location in &self.includes {
            note(location, format_args!("included from here"));
        }
        if let Some(help) = &self.help {
            note(&self.place(), format_args!("{help}"));
        }
        text
    }

    pub(crate) fn headline(&self) -> String {
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        format!("{}: {severity}: {} [{}]", self.place(), self.message, self.code.name())
    }

    fn place(&self) -> String {
        match &self.location {
            Some(location) => location.to_string(),
            None => printable(&self.shader.to_string_lossy()).into(),
        }
    }
}

/// The message, after the shader's path if there is no location to show.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.location.is_none() {
            write!(f, "{}: ", self.place())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Whether a character could command a terminal, or reorder the text around it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with its control characters escaped, so that a terminal shows it as one line of text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match is_unprintable(c) {
            true => escaped.extend(c.escape_default()),
            false => escaped.push(c),
        }
    }
    escaped.into()
}
