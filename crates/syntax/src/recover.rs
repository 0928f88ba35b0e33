//! Reports syntax errors, and cuts out the statement or declaration around each.
//!
//! The grammar is asked directly where a text first goes wrong and what could have come there.

use std::ops::Range;

use wavec_grammars::class::*;
use wavec_source::{Code, Diagnostics, Language, Token, TokenKind};

use crate::parser::{Grammar, Input, Node, Parser};
use crate::split::{nesting, opens_block, unmatched_brace};

const MAX_ERRORS: usize = 100;

/// How many tokens a job may parse again in asking the grammar. Past it, errors say less.
const FUEL: usize = 200_000;

const PUNCTUATION: [(u8, &str); 11] = [
    (SEMICOLON, "`;`"),
    (CLOSE_PAREN, "`)`"),
    (CLOSE_BRACKET, "`]`"),
    (CLOSE_TEMPLATE, "`>`"),
    (CLOSE_BRACE, "`}`"),
    (OPEN_BRACE, "`{`"),
    (OPEN_MEMBERS, "`{`"),
    (COLON, "`:`"),
    (OPEN_PAREN, "`(`"),
    (OPEN_BRACKET, "`[`"),
    (WHILE, "`while`"),
];

pub(crate) struct Recovery<'a> {
    tokens: &'a [Token],
    classes: &'a [u8],
    language: Language,
    errors: usize,
    fuel: usize,
}

impl<'a> Recovery<'a> {
    pub(crate) fn new(tokens: &'a [Token], classes: &'a [u8], language: Language) -> Self {
        Recovery { tokens, classes, language, errors: 0, fuel: FUEL }
    }

    /// The nodes of the invalid declaration in `range`, which grows if the mistake goes on.
    #[cold]
    pub(crate) fn recover(
        &mut self,
        parser: &mut Parser,
        range: &mut Range<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Node> {
        let classes = &self.classes[range.clone()];
        let broken = self.find_broken(&mut parser.grammar, range.clone(), diagnostics);

        if self.errors >= MAX_ERRORS {
            let message = format!("stopped after {MAX_ERRORS} syntax errors");
            diagnostics.error(Code::LimitExceeded, self.tokens[range.end - 1].span(), message);
            range.end = self.classes.len();
        } else if broken.is_none()
            && let Some(brace) = self.stray_brace(range.end)
        {
            // A body has ended early or lacks its `{`, and these are the rest of its statements.
            range.end = brace + 1;
        } else if let Some(broken) = broken {
            let mut nodes = Vec::new();
            if parser.grammar.parse(&Input::new(classes, &broken), classes.len(), &mut nodes) {
                return nodes;
            }
        }
        vec![Node::broken(0..range.len())]
    }

    /// Reports each error, and returns the ranges to cut out, or `None` for everything.
    fn find_broken(
        &mut self,
        grammar: &mut Grammar,
        range: Range<usize>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Range<usize>>> {
        let classes = &self.classes[range.clone()];
        let count = |wanted: &[u8]| classes.iter().filter(|class| wanted.contains(class)).count();
        let is_closed = count(&[OPEN_BRACE, OPEN_MEMBERS]) <= count(&[CLOSE_BRACE]);
        let all = Input::new(classes, &[]);
        let mut broken: Vec<Range<usize>> = Vec::new();
        // What has been accepted so far, less what has no bearing on the rest.
        let mut context = Input::default();
        let mut next = 0;
        while let Some(offset) = grammar.first_error(&context.bytes, &all.bytes[next..]) {
            let stuck = next + offset.checked_sub(context.bytes.len())?;
            context.bytes.extend(&all.bytes[next..stuck]);
            context.tokens.extend(&all.tokens[next..stuck]);
            let mut error = all.tokens.get(stuck).map_or(classes.len(), |&token| token as usize);
            // With no `;` before it, a declaration's type can read as a struct's variable, and its
            // attribute as an index.
            let overran = matches!(
                (&context.bytes[..], classes.get(error)),
                ([.., CLOSE_BRACE, NAME], Some(&NAME))
                    | ([.., NAME | NUMBER | CLOSE_PAREN, OPEN_BRACKET], Some(&OPEN_BRACKET))
            );
            if overran && self.starts_line(range.start + error - 1) {
                context.truncate(context.bytes.len() - 1);
                error -= 1;
            }
            context = compress(&context);

            let (expected, lacks_semicolon) = self.expected(grammar, &context.bytes);
            self.report(range.start + error, &expected, lacks_semicolon, diagnostics);
            if !is_closed || error == classes.len() || self.errors >= MAX_ERRORS {
                return None;
            }
            let kept = self.item_start(grammar, &context.bytes, classes[error])?;
            let start = context.tokens.get(kept).map_or(error, |&token| token as usize);
            if start == 0 && self.stray_brace(range.end).is_some() {
                return None;
            }
            let resumes_here = lacks_semicolon
                && start < error
                && self.starts_line(range.start + error)
                && matches!(
                    self.tokens[range.start + error].kind,
                    TokenKind::Identifier | TokenKind::OpenBracket
                )
                && classes[error] != ELSE
                && classes[start..error].iter().map(|&class| nesting(class)).sum::<isize>() == 0;
            let end = if resumes_here { error } else { item_end(classes, start, error) };
            broken.retain(|earlier| earlier.start < start);
            broken.push(start..end);
            context.truncate(kept);
            context.push(BROKEN, start);
            next = all.tokens.partition_point(|&token| (token as usize) < end);
        }
        Some(broken)
    }

    fn stray_brace(&self, from: usize) -> Option<usize> {
        unmatched_brace(&self.classes[from..]).map(|offset| from + offset)
    }

    fn starts_line(&self, token: usize) -> bool {
        self.tokens[token].flags & Token::LINE_START != 0
    }

    fn accepts(&mut self, grammar: &mut Grammar, context: &[u8], class: u8) -> bool {
        self.fuel = self.fuel.saturating_sub(context.len());
        self.fuel > 0 && grammar.first_error(context, &[class]).is_none_or(|at| at > context.len())
    }

    /// What could follow `context`, and whether a `;` would end it.
    fn expected(&mut self, grammar: &mut Grammar, context: &[u8]) -> (String, bool) {
        let mut accepts = |class| self.accepts(grammar, context, class);
        let phrase = if accepts(IF) {
            "a statement"
        } else if accepts(BROKEN) {
            "a declaration"
        } else if accepts(NUMBER) {
            "an expression"
        } else if accepts(STRUCT) {
            "a type"
        } else {
            let punctuation = PUNCTUATION.iter().find(|(class, _)| accepts(*class));
            let wants_name = context.last() != Some(&CLOSE_BRACE) && accepts(NAME);
            let words = wants_name.then_some("a name").into_iter();
            let words: Vec<_> = words.chain(punctuation.map(|(_, text)| *text)).collect();
            return (words.join(" or "), matches!(punctuation, Some((SEMICOLON, _))));
        };
        (phrase.to_owned(), false)
    }

    fn report(
        &mut self,
        error: usize,
        expected: &str,
        lacks_semicolon: bool,
        diagnostics: &mut Diagnostics,
    ) {
        self.errors += 1;
        let token = self.tokens.get(error);
        let found = match token {
            None => "end of file".to_owned(),
            Some(token) if token.kind == TokenKind::String => "string".to_owned(),
            Some(token) if token.kind == TokenKind::Character => "character".to_owned(),
            Some(token) => format!("`{}`", token.text),
        };
        let message = match expected {
            "" => format!("unexpected {found}"),
            _ => format!("expected {expected}, found {found}"),
        };
        // DXC points to where the `;` belongs, and glslang to what stands in its place.
        let points_back = lacks_semicolon && self.language == Language::Hlsl;
        let place = if points_back || token.is_none() { error - 1 } else { error };
        diagnostics.error(Code::Syntax, self.tokens[place].span(), message);
    }

    /// How much of `context` comes before the innermost statement or declaration that is open.
    fn item_start(&mut self, grammar: &mut Grammar, context: &[u8], found: u8) -> Option<usize> {
        let mut closed = 0_usize;
        for kept in (1..=context.len()).rev() {
            let last = context[kept - 1];
            let is_empty = kept == context.len() && found == CLOSE_BRACE;
            let is_boundary =
                matches!(last, SEMICOLON | OPEN_BRACE | OPEN_MEMBERS | CLOSE_BRACE | BROKEN | ELSE);
            if closed == 0
                && is_boundary
                && !is_empty
                && self.accepts(grammar, &context[..kept], BROKEN)
            {
                return Some(kept);
            }
            match last {
                CLOSE_BRACE => closed += 1,
                OPEN_BRACE | OPEN_MEMBERS => closed = closed.saturating_sub(1),
                _ => {}
            }
        }
        (self.fuel > 0).then_some(0)
    }
}

/// Drops the statements and members that are complete, so that asking the grammar is quick.
fn compress(input: &Input) -> Input {
    let mut kept = Input::default();
    // Each open brace, and the length of `kept` up to and with it.
    let mut braces = Vec::new();
    let mut parens = 0;
    for (index, (&class, &token)) in input.bytes.iter().zip(&input.tokens).enumerate() {
        if class == CLOSE_BRACE
            && let Some((OPEN_BRACE, length)) = braces.pop()
        {
            kept.truncate(length);
        }
        kept.push(class, token as usize);
        match class {
            OPEN_PAREN | OPEN_CAST => parens += 1,
            CLOSE_PAREN => parens -= 1,
            OPEN_BRACE | OPEN_MEMBERS => braces.push((class, kept.bytes.len())),
            SEMICOLON if parens == 0 => {
                let next = input.bytes.get(index + 1);
                if !matches!(next, None | Some(&(ELSE | WHILE | CLOSE_BRACE))) {
                    kept.truncate(braces.last().map_or(0, |&(_, length)| length));
                }
            }
            _ => {}
        }
    }
    kept
}

/// Where the statement or declaration that runs from `start` past `error` seems to end.
fn item_end(classes: &[u8], start: usize, error: usize) -> usize {
    // The semicolons that a `for` header still owes.
    let mut header = 0;
    let mut parens = 0;
    let (mut has_if, mut ends_with_brace) = (false, false);
    let mut index = start;
    while let Some(&class) = classes.get(index) {
        let mut is_end = false;
        match class {
            CLOSE_BRACE => return index.max(start + 1),
            IF => has_if = true,
            FOR => (header, parens) = (2, i32::from(classes.get(index + 1) != Some(&OPEN_PAREN))),
            OPEN_PAREN | OPEN_CAST => parens += 1,
            CLOSE_PAREN => parens -= 1,
            SEMICOLON if header > 0 && parens > 0 => header -= 1,
            SEMICOLON => is_end = true,
            CBUFFER | NAMESPACE => ends_with_brace = true,
            OPEN_BRACE | OPEN_MEMBERS => {
                is_end = ends_with_brace || opens_block(classes, index);
                let Some(length) = unmatched_brace(&classes[index + 1..]) else { break };
                index += length + 1;
                is_end &= !matches!(classes.get(index + 1), Some(&(CLOSE_PAREN | COMMA)));
            }
            _ => {}
        }
        index += 1;
        let goes_on = match classes.get(index) {
            Some(&ELSE) => has_if,
            Some(&WHILE) => classes[start] == DO,
            _ => false,
        };
        if is_end && index > error && !goes_on {
            return index;
        }
    }
    classes.len()
}
