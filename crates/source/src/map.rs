//! A job's address space: which file or macro expansion each [`Loc`] belongs to.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::{Loc, SourceFile, Span, Symbol, TokenKind};

/// Filled by the preprocessor, and read when a position is shown to someone.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// In the order of their addresses. Each has one spare address, for the end of its last token.
    regions: Vec<Region>,
    inclusions: Vec<Inclusion>,
    last: u32,
}

#[derive(Clone, Debug)]
struct Region {
    start: Loc,
    origin: Origin,
}

#[derive(Clone, Debug)]
enum Origin {
    Inclusion(usize),
    Expansion { name: Symbol, body: Loc, invocation: Span },
}

#[derive(Clone, Debug)]
struct Inclusion {
    file: Arc<SourceFile>,
    directive: Span,
    marks: Vec<LineMark>,
}

/// What a `#line` says about the lines that follow it.
#[derive(Clone, Copy, Debug)]
struct LineMark {
    after_line: u32,
    next_line: u32,
    name: Option<Symbol>,
}

/// A span as a place in a file.
#[derive(Clone, Debug)]
pub struct Location<'a> {
    pub file: &'a Arc<SourceFile>,
    /// Bytes of the file's text.
    pub range: Range<usize>,
    /// The file's path, or the name that `#line` gave it.
    pub path: &'a Path,
    /// Of the start, counted from 1 or from where `#line` says.
    pub line: u32,
}

impl Location<'_> {
    /// Of the start, in characters and counted from 1.
    pub fn column(&self) -> u32 {
        self.file.column(self.range.start)
    }

    pub fn text(&self) -> &str {
        &self.file.text()[self.range.clone()]
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column())
    }
}

/// One step of the way that a token took from a macro's body to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    pub name: Symbol,
    /// The token in the macro's definition.
    pub spelling: Span,
    pub invocation: Span,
}

/// A byte of one inclusion.
#[derive(Clone, Copy)]
struct Position {
    inclusion: usize,
    offset: usize,
}

impl SourceMap {
    /// Returns the address of the file's first byte, or `None` if the address space is full.
    /// `directive` is the `#include`, or [`Span::NONE`].
    pub fn add_file(&mut self, file: Arc<SourceFile>, directive: Span) -> Option<Loc> {
        let len = u32::try_from(file.text().len()).ok()?;
        let start = self.add_region(len, Origin::Inclusion(self.inclusions.len()))?;
        self.inclusions.push(Inclusion { file, directive, marks: Vec::new() });
        Some(start)
    }

    /// Returns the address that stands for `body.start`, or `None` if the address space is full.
    #[inline]
    pub fn add_expansion(&mut self, name: Symbol, body: Span, invocation: Span) -> Option<Loc> {
        let origin = Origin::Expansion { name, body: body.start, invocation };
        self.add_region(body.end.0 - body.start.0, origin)
    }

    #[inline]
    fn add_region(&mut self, len: u32, origin: Origin) -> Option<Loc> {
        let last = self.last.checked_add(len)?.checked_add(1)?;
        let start = Loc(self.last + 1);
        self.last = last;
        self.regions.push(Region { start, origin });
        Some(start)
    }

    /// Renumbers the lines after the one that holds `at`, and renames them if a name is given.
    pub fn add_line_mark(&mut self, at: Loc, next_line: u32, name: Option<Symbol>) {
        let Some(position) = self.use_site(at.into(), |span| span.start) else { return };
        let Inclusion { file, marks, .. } = &mut self.inclusions[position.inclusion];
        let name = name.or_else(|| marks.last()?.name);
        marks.push(LineMark { after_line: file.line(position.offset), next_line, name });
    }

    /// Where a span is used: what comes from a macro's body stands for the outermost invocation.
    /// `None` for [`Span::NONE`].
    pub fn resolve(&self, span: Span) -> Option<Location<'_>> {
        let first = self.use_site(span, |span| span.start)?;
        let mut range = self.extent(span.start)?;
        // A span is cut down to its first token if it ends in another file, or before it starts,
        // as when a macro swaps its arguments.
        if let Some(last) = self.use_site(span, |span| span.end)
            && last.inclusion == first.inclusion
            && last.offset > first.offset
        {
            // It may end in an argument of the invocation that its start stands for.
            let is_expanded = self.expansions(span).next().is_some();
            range.end = if is_expanded { range.end.max(last.offset) } else { last.offset };
        }
        let Inclusion { file, marks, .. } = &self.inclusions[first.inclusion];
        let text = file.text();
        let boundary = |at: usize| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let range = boundary(range.start)..boundary(range.end);

        let (mut path, mut line) = (file.path(), file.line(range.start));
        if let Some(mark) = marks[..marks.partition_point(|mark| mark.after_line < line)].last() {
            line = mark.next_line.saturating_add(line - mark.after_line - 1);
            path = mark.name.map_or(path, |name| Path::new(name.as_str()));
        }
        Some(Location { file, range, path, line })
    }

    /// The macros that the span's first token came through, innermost first.
    pub fn expansions(&self, span: Span) -> impl Iterator<Item = Expansion> {
        let step = |loc: Loc| match self.region(loc)? {
            (&Origin::Expansion { name, body, invocation }, offset) => {
                Some(Expansion { name, spelling: Loc(body.0 + offset).into(), invocation })
            }
            (Origin::Inclusion(_), _) => None,
        };
        std::iter::successors(step(span.start), move |inner| step(inner.invocation.start))
    }

    /// The `#include` directives that led to where the span is used, innermost first.
    pub fn includes(&self, span: Span) -> impl Iterator<Item = Span> {
        let step = |span: &Span| {
            let position = self.use_site(*span, |span| span.start)?;
            Some(self.inclusions[position.inclusion].directive).filter(|&span| span != Span::NONE)
        };
        std::iter::successors(step(&span), step)
    }

    fn region(&self, loc: Loc) -> Option<(&Origin, u32)> {
        let after = self.regions.partition_point(|region| region.start <= loc);
        let region = self.regions[..after].last().filter(|_| loc.0 <= self.last)?;
        Some((&region.origin, loc.0 - region.start.0))
    }

    /// Follows one end of a span out of all macros.
    fn use_site(&self, mut span: Span, end: fn(Span) -> Loc) -> Option<Position> {
        loop {
            match self.region(end(span))? {
                (&Origin::Inclusion(inclusion), offset) => {
                    return Some(Position { inclusion, offset: offset as usize });
                }
                (Origin::Expansion { invocation, .. }, _) => span = *invocation,
            }
        }
    }

    /// The bytes of the token that starts at `loc`, or of the invocation that it comes from.
    fn extent(&self, loc: Loc) -> Option<Range<usize>> {
        let first = self.use_site(loc.into(), |span| span.start)?;
        let last = self.use_site(loc.into(), |span| span.end)?;
        if last.inclusion == first.inclusion && last.offset > first.offset {
            return Some(first.offset..last.offset);
        }
        let rest = self.inclusions[first.inclusion].file.text().get(first.offset..);
        Some(first.offset..first.offset + token_len(rest.unwrap_or_default()))
    }
}

/// How much to underline for the token at the start of `text`.
fn token_len(text: &str) -> usize {
    let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    match text.chars().next() {
        None | Some('\n' | '\r') => 0,
        Some('0'..='9') => run(|c| c.is_ascii_alphanumeric() || c == '.'),
        Some('"') => text[1..].find(['"', '\n']).map_or(1, |end| end + 2),
        Some(c) if c.is_alphabetic() || c == '_' => run(|c| c.is_alphanumeric() || c == '_'),
        Some(c) => (TokenKind::PUNCTUATION.iter())
            .filter(|(_, spelling)| text.starts_with(spelling))
            .fold(c.len_utf8(), |longest, (_, spelling)| longest.max(spelling.len())),
    }
}
