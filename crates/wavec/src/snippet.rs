//! Shows a diagnostic to miette.
//!
//! miette draws one file for each diagnostic, and prints its text as it is. So each group of
//! nearby labels gets a short, printable excerpt, and all but the first are related diagnostics.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::diagnostic::is_unprintable;
use crate::{Diagnostic, Language, Location, Severity, printable};

/// Labels at most this many lines from the diagnostic are drawn with it, and no mark is taller.
const NEARBY_LINES: u32 = 8;
/// The bytes shown on each side of the labels. Generated files can be one huge line.
const MARGIN: usize = 240;
const LONGEST_MARK: usize = 800;

#[derive(Clone, Debug, Default)]
pub(crate) struct Snippets {
    own: Option<Excerpt>,
    notes: Vec<Note>,
}

#[derive(Clone, Debug)]
struct Note {
    message: String,
    excerpt: Excerpt,
}

#[derive(Clone, Debug)]
struct Excerpt {
    name: String,
    language: Option<Language>,
    text: String,
    /// Of the text's start, counted from 0 or from where `#line` says.
    line: usize,
    /// Of the first label, counted from 0.
    column: usize,
    labels: Vec<LabeledSpan>,
}

impl Snippets {
    fn new(diagnostic: &Diagnostic) -> Snippets {
        let own = diagnostic.location.as_ref();
        let (mut caption, mut nearby, mut notes) = (None, Vec::new(), Vec::new());
        let mut note = |location: &Location, message: String| {
            let excerpt = Excerpt::new(location, None, &[], diagnostic.language);
            notes.push(Note { message, excerpt });
        };
        let labels = diagnostic.labels.iter().map(|it| (&it.location, it.message.clone()));
        let expansions = (diagnostic.expansions.iter())
            .map(|it| (&it.location, format!("in the macro `{}`", it.name)));
        for (location, message) in labels.chain(expansions) {
            match own {
                Some(own) if caption.is_none() && own.is_same_as(location) => {
                    caption = Some(message);
                }
                Some(own) if are_near(own, location) => nearby.push((location, message)),
                _ => note(location, message),
            }
        }
        let own = own.map(|own| Excerpt::new(own, caption, &nearby, diagnostic.language));
        Snippets { own, notes }
    }
}

fn are_near(one: &Location, other: &Location) -> bool {
    Arc::ptr_eq(&one.file, &other.file)
        && one.path == other.path
        && one.line.abs_diff(other.line) <= NEARBY_LINES
        && one.span.start.abs_diff(other.span.start) <= 2 * LONGEST_MARK
}

/// What to underline: all of a short span, and the start of a long one.
fn mark(location: &Location) -> Range<usize> {
    let (file, Range { start, end }) = (&location.file, location.span.clone());
    let is_short = end - start <= LONGEST_MARK && file.line(end) - file.line(start) < NEARBY_LINES;
    if is_short {
        return start..end;
    }
    let rest = &file.text()[start..boundary(file.text(), start + MARGIN)];
    start..start + rest.find(['\r', '\n']).unwrap_or(rest.len())
}

fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

impl Excerpt {
    fn new(
        primary: &Location,
        caption: Option<String>,
        others: &[(&Location, String)],
        language: Option<Language>,
    ) -> Excerpt {
        let (file, own) = (&primary.file, mark(primary));
        let marks = || others.iter().map(|(location, _)| mark(location));
        let first = marks().fold(own.start, |first, mark| first.min(mark.start));
        let last = marks().fold(own.end, |last, mark| last.max(mark.end));
        // A line more on each side.
        let start = file.line_range(file.line_range(first).start.saturating_sub(1)).start;
        let end = file.line_range(file.line_range(last).end).end;
        let start = boundary(file.text(), start.max(first.saturating_sub(MARGIN)));
        let end = boundary(file.text(), end.min(last + MARGIN));

        let mut text = blank_out_controls(&file.text()[start..end]);
        // miette can't point past the last byte.
        text.extend((last == end).then_some(' '));

        let within = |mark: Range<usize>| mark.start - start..mark.end - start;
        let lines_before = file.line(own.start) - file.line(start);
        let mut labels = vec![LabeledSpan::new_primary_with_span(caption, within(own))];
        labels.extend((others.iter().zip(marks())).map(|((_, message), mark)| {
            LabeledSpan::new_with_span(Some(message.clone()), within(mark))
        }));
        Excerpt {
            name: printable(&primary.path.to_string_lossy()).into(),
            language,
            text,
            line: primary.line.saturating_sub(lines_before + 1) as usize,
            column: primary.column.saturating_sub(1) as usize,
            labels,
        }
    }

    fn labels(&self) -> Box<dyn Iterator<Item = LabeledSpan> + '_> {
        Box::new(self.labels.iter().cloned())
    }
}

/// Each stand-in has as many bytes as what it replaces, so that spans stay right.
fn blank_out_controls(text: &str) -> String {
    let stand_in = |(at, c): (usize, char)| match c {
        '\r' if !text[at..].starts_with("\r\n") => '\n',
        '\r' | '\n' | '\t' => c,
        _ if !is_unprintable(c) => c,
        _ => ['?', '¿', '\u{fffd}'][c.len_utf8() - 1],
    };
    text.char_indices().map(stand_in).collect()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let inner = self.text.read_span(span, lines_before, lines_after)?;
        // This is how miette asks for the position in the heading, which it would count in bytes.
        let is_heading = lines_before == 0 && span == self.labels[0].inner();
        let contents = MietteSpanContents::new_named(
            self.name.clone(),
            inner.data(),
            *inner.span(),
            self.line + inner.line(),
            if is_heading { self.column } else { inner.column() },
            inner.line_count(),
        );
        Ok(Box::new(match self.language {
            Some(Language::Glsl) => contents.with_language("GLSL"),
            Some(Language::Hlsl) => contents.with_language("HLSL"),
            None => contents,
        }))
    }
}

impl Diagnostic {
    fn snippets(&self) -> &Snippets {
        self.snippets.get_or_init(|| Snippets::new(self))
    }
}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.name()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        // Not worth a drawing each, as they repeat for every error in a header.
        let includes = self.includes.iter().map(|location| format!("included from {location}"));
        let lines: Vec<String> = self.help.iter().cloned().chain(includes).collect();
        (!lines.is_empty()).then(|| Box::new(lines.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.snippets().own.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(self.snippets().own.as_ref()?.labels())
    }

    fn related(&self) -> Option<Box<dyn Iterator<Item = &dyn miette::Diagnostic> + '_>> {
        let notes = Some(&self.snippets().notes).filter(|notes| !notes.is_empty())?;
        Some(Box::new(notes.iter().map(|note| note as &dyn miette::Diagnostic)))
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Note {}

impl miette::Diagnostic for Note {
    fn severity(&self) -> Option<miette::Severity> {
        Some(miette::Severity::Advice)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(self.excerpt.labels())
    }
}
