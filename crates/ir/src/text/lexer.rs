//! Cuts the text form into tokens. A token is its own spelling, and a line's end is `"\n"`.

use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ParseError {
    pub line: usize,
    pub problem: String,
}

pub(super) type Result<T> = std::result::Result<T, ParseError>;

pub(super) struct Tokens<'t> {
    pub(super) all: Vec<&'t str>,
    position: usize,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Tokens<'t> {
        let mut all = Vec::new();
        for line in text.lines() {
            let mut rest = line.trim();
            while !rest.is_empty() && !rest.starts_with("//") {
                let (token, after) = rest.split_at(token_length(rest));
                all.push(token);
                rest = after.trim_start();
            }
            all.push("\n");
        }
        Tokens { all, position: 0 }
    }

    /// Empty at the end of the text.
    pub(super) fn peek(&self) -> &'t str {
        self.all.get(self.position).copied().unwrap_or_default()
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        self.position += usize::from(found);
        found
    }

    pub(super) fn skip_empty_lines(&mut self) {
        while self.eat("\n") {}
    }

    /// Takes the next token if `read` accepts it.
    pub(super) fn take_if<T>(&mut self, read: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        read(self.peek()).inspect(|_| self.position += 1)
    }

    pub(super) fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'t str) -> Option<T>,
    ) -> Result<T> {
        self.take_if(read).ok_or_else(|| self.expected(what))
    }

    pub(super) fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.take(what, |token| token.parse().ok())
    }

    /// The number after `keyword`, if that comes next.
    pub(super) fn number_after(&mut self, keyword: &str) -> Result<Option<u32>> {
        self.eat(keyword).then(|| self.parse("a number")).transpose()
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&describe(token))) }
    }

    pub(super) fn expected(&self, what: &str) -> ParseError {
        self.error(format!("expected {what}, found {}", describe(self.peek())))
    }

    pub(super) fn error(&self, problem: String) -> ParseError {
        let earlier = self.all.iter().take(self.position).filter(|token| **token == "\n");
        ParseError { line: earlier.count() + 1, problem }
    }
}

fn describe(token: &str) -> String {
    match token {
        "" => "the end of the text".into(),
        "\n" => "the end of the line".into(),
        _ => format!("`{token}`"),
    }
}

fn token_length(text: &str) -> usize {
    if text.starts_with("->") {
        return 2;
    }
    let mut rest = text.strip_prefix(['%', '@', '$', '#']).unwrap_or(text);
    if let Some(inside) = rest.strip_prefix('"') {
        rest = inside.split_once('"').map_or("", |(_, after)| after);
    }
    rest =
        rest.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || "_.-".contains(next));
    (text.len() - rest.len()).max(text.chars().next().map_or(0, char::len_utf8))
}
