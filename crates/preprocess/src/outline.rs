//! What can be known of a file before any macro is: its tokens, where its directives are, and
//! which branches belong together, so that an inactive region is skipped with one jump.

use std::ops::Range;

use wavec_source::{Symbol, Token, TokenKind};

use crate::lexer::lex;
use crate::rules::Rules;

#[derive(Debug)]
pub(crate) struct Outline {
    /// Each `loc` is an offset in the file.
    pub(crate) tokens: Vec<Token>,
    pub(crate) lines: Vec<Line>,
    /// The lines whose conditionals don't nest, which is an error in inactive code too.
    pub(crate) mismatches: Vec<(usize, &'static str)>,
    /// A comment that is never closed, which is an error wherever it starts.
    pub(crate) open_comment: Option<Token>,
    /// The macro whose definition makes the whole file inactive.
    pub(crate) guard: Option<Symbol>,
}

/// A directive.
#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) keyword: Keyword,
    /// From the `#` on.
    pub(crate) tokens: Range<usize>,
    /// The line that ends the branch that this one opens. Past the last line if none does.
    pub(crate) next_branch: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Define,
    Undef,
    Include,
    Line,
    /// `# 12 "file"`
    LineMarker,
    Error,
    Warning,
    Pragma,
    Version,
    Extension,
    /// A lone `#`, or a conditional directive that belongs to no `#if`.
    Ignored,
    Unknown,
}

impl Keyword {
    fn of(name: &Token, rules: &Rules) -> Keyword {
        match name.text.as_str() {
            "if" => Keyword::If,
            "ifdef" => Keyword::Ifdef,
            "ifndef" => Keyword::Ifndef,
            "elif" => Keyword::Elif,
            "else" => Keyword::Else,
            "endif" => Keyword::Endif,
            "define" => Keyword::Define,
            "undef" => Keyword::Undef,
            "include" => Keyword::Include,
            "line" => Keyword::Line,
            "error" => Keyword::Error,
            "pragma" => Keyword::Pragma,
            "version" if rules.versions => Keyword::Version,
            "extension" if rules.versions => Keyword::Extension,
            "warning" if rules.clang_extensions => Keyword::Warning,
            _ if rules.clang_extensions && name.kind == TokenKind::Number => Keyword::LineMarker,
            _ => Keyword::Unknown,
        }
    }
}

impl Outline {
    pub(crate) fn new(text: &str, rules: &Rules) -> Outline {
        let mut tokens = lex(text, rules);
        let open_comment = tokens.pop_if(|last| last.text.as_str().starts_with("/*"));
        let lines = find_lines(&tokens, rules);
        let mut outline =
            Outline { tokens, lines, mismatches: Vec::new(), open_comment, guard: None };
        outline.link_branches();
        outline.guard = outline.find_guard();
        outline
    }

    fn link_branches(&mut self) {
        // The first and the latest line of each open conditional.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for index in 0..self.lines.len() {
            let keyword = self.lines[index].keyword;
            match keyword {
                Keyword::If | Keyword::Ifdef | Keyword::Ifndef => open.push((index, index)),
                Keyword::Elif | Keyword::Else | Keyword::Endif => {
                    let Some((first, latest)) = open.pop() else {
                        self.mismatches.push((index, "has no `#if`"));
                        self.lines[index].keyword = Keyword::Ignored;
                        continue;
                    };
                    self.lines[latest].next_branch = index;
                    if keyword != Keyword::Endif {
                        open.push((first, index));
                        if self.lines[latest].keyword == Keyword::Else {
                            self.mismatches.push((index, "comes after `#else`"));
                        }
                    }
                }
                _ => {}
            }
        }
        self.mismatches.extend(open.iter().map(|&(first, _)| (first, "has no `#endif`")));
    }

    fn find_guard(&self) -> Option<Symbol> {
        let first = self.lines.first()?;
        let last = self.lines.get(first.next_branch)?;
        let encloses_all = first.keyword == Keyword::Ifndef
            && first.tokens == (0..3)
            && last.keyword == Keyword::Endif
            && last.tokens.end == self.tokens.len();
        encloses_all.then(|| self.tokens[2].text)
    }
}

fn find_lines(tokens: &[Token], rules: &Rules) -> Vec<Line> {
    let starts_line = |token: &Token| token.flags & Token::LINE_START != 0;
    let mut lines = Vec::new();
    for (start, token) in tokens.iter().enumerate() {
        if token.kind == TokenKind::Hash && starts_line(token) {
            let rest = &tokens[start + 1..];
            let len = rest.iter().position(starts_line).unwrap_or(rest.len());
            let name = rest[..len].first();
            let keyword = name.map_or(Keyword::Ignored, |name| Keyword::of(name, rules));
            lines.push(Line { keyword, tokens: start..start + 1 + len, next_branch: usize::MAX });
        }
    }
    lines
}

/// How far one inclusion of a file has been read.
pub(crate) struct Cursor<'f> {
    pub(crate) outline: &'f Outline,
    /// The address of the file's first byte.
    pub(crate) base: u32,
    /// The tokens that are left before the next directive.
    pub(crate) run: &'f [Token],
    /// The index of that directive.
    pub(crate) line: usize,
}

impl<'f> Cursor<'f> {
    pub(crate) fn new(outline: &'f Outline, base: u32) -> Cursor<'f> {
        let end = outline.lines.first().map_or(outline.tokens.len(), |line| line.tokens.start);
        Cursor { outline, base, run: &outline.tokens[..end], line: 0 }
    }

    /// Goes to the text after a directive, or to the end of the file if there is no such line.
    pub(crate) fn go_past(&mut self, line: usize) {
        let Outline { tokens, lines, .. } = self.outline;
        self.line = line.saturating_add(1);
        let start = lines.get(line).map_or(tokens.len(), |line| line.tokens.end);
        let end = lines.get(self.line).map_or(tokens.len(), |line| line.tokens.start);
        self.run = &tokens[start..end];
    }

    /// Gives one of the file's tokens its address in the job.
    #[inline]
    pub(crate) fn place(&self, mut token: Token) -> Token {
        token.loc.0 += self.base;
        token
    }

    #[inline]
    pub(crate) fn next_in_run(&mut self) -> Option<Token> {
        self.run.split_off_first().map(|&token| self.place(token))
    }

    pub(crate) fn tokens_of(&self, line: &Line) -> impl Iterator<Item = Token> {
        self.outline.tokens[line.tokens.clone()].iter().map(|&token| self.place(token))
    }
}
