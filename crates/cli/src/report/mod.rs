//! Prints diagnostics on standard error.

mod highlight;

use std::io::{IsTerminal, Write};
use std::path::Path;

use miette::{GraphicalReportHandler, GraphicalTheme};
use rustc_hash::FxHashSet;
use wavec::{Code, Diagnostic, Severity};

use crate::job::{Job, Outcome};

/// The most errors, and the most warnings, that one run prints. Each job has a limit of its own.
const LIMIT: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum MessageFormat {
    /// With the source text around each message
    Human,
    /// FILE:LINE:COLUMN: error: MESSAGE
    Short,
}

pub(crate) struct Reporter {
    /// `None` is the human format on a terminal, and the short one elsewhere.
    format: Option<MessageFormat>,
    color: clap::ColorChoice,
    /// An error in a header is printed once, however many jobs include it.
    printed: FxHashSet<String>,
    errors: usize,
    warnings: usize,
    omitted: usize,
}

impl Reporter {
    pub(crate) fn new(format: Option<MessageFormat>, color: clap::ColorChoice) -> Reporter {
        Reporter {
            format,
            color,
            printed: FxHashSet::default(),
            errors: 0,
            warnings: 0,
            omitted: 0,
        }
    }

    pub(crate) fn job(&mut self, job: &Job, outcome: &Outcome) {
        let errors_before = self.errors;
        for diagnostic in &outcome.diagnostics {
            self.diagnostic(diagnostic);
        }
        self.omitted += outcome.omitted_diagnostics;
        if outcome.failed > 0 && self.errors == errors_before && self.errors < LIMIT {
            let output = job.output_files().next();
            let output = output.map(|path| format!(", so `{}` is not written", path.display()));
            let line = format!(
                "{}: note: has an error that is shown above{}",
                job.source.path().display(),
                output.unwrap_or_default()
            );
            print(&format!("{}\n", wavec::printable(&line)));
            self.errors += 1;
        }
    }

    pub(crate) fn error(&mut self, code: Code, path: &Path, message: &str) {
        self.diagnostic(&Diagnostic::error(code, path, message));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let count = match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        let plain = diagnostic.plain();
        let headline = plain.lines().next().unwrap_or_default();
        if !self.printed.insert(headline.to_owned()) {
            return;
        }
        if *count >= LIMIT {
            self.omitted += 1;
            return;
        }
        *count += 1;
        let on_terminal = || std::io::stderr().is_terminal();
        if self.format.map_or_else(on_terminal, |format| format == MessageFormat::Human) {
            let mut text = String::new();
            match self.handler().render_report(&mut text, diagnostic) {
                Ok(()) => print(&(text + "\n")),
                Err(_) => print(&plain),
            }
        } else {
            print(&plain);
        }
    }

    fn handler(&self) -> GraphicalReportHandler {
        let colored = match self.color {
            clap::ColorChoice::Always => true,
            clap::ColorChoice::Never => false,
            clap::ColorChoice::Auto => {
                let unwanted = std::env::var_os("NO_COLOR").is_some_and(|set| !set.is_empty());
                std::io::stderr().is_terminal() && !unwanted
            }
        };
        // The terminal wraps long messages itself, and they stay whole for whoever searches a log.
        let handler = GraphicalReportHandler::new().with_links(false).with_wrap_lines(false);
        if colored {
            handler
                .with_theme(GraphicalTheme::unicode())
                .with_syntax_highlighting(highlight::Syntax)
        } else {
            handler.with_theme(GraphicalTheme::unicode_nocolor()).without_syntax_highlighting()
        }
    }

    pub(crate) fn finish(&mut self) {
        match std::mem::take(&mut self.omitted) {
            0 => {}
            1 => print("wavec: note: 1 more message is not shown\n"),
            count => print(&format!("wavec: note: {count} more messages are not shown\n")),
        }
    }
}

/// In one write, as builds run many compilers on one terminal. If standard error is closed there
/// is nobody left to tell, and the exit status still says what happened.
pub(crate) fn print(text: &str) {
    _ = std::io::stderr().write_all(text.as_bytes());
}
