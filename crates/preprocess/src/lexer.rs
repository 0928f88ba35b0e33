//! Text to tokens. It reports nothing, since only the preprocessor knows which code is active.

use std::sync::OnceLock;

use wavec_source::{Loc, Symbol, Token, TokenKind};

use crate::rules::Rules;

/// The flags that leave this crate.
pub(crate) const SPACING: u8 = Token::LINE_START | Token::SPACE_BEFORE;
/// The token may be a built-in macro or an error, so it is never just copied.
pub(crate) const SPECIAL: u8 = 4;
/// The token named a macro inside that macro's own expansion, and never expands again.
pub(crate) const PAINTED: u8 = 8;

/// Each token's `loc` is its offset in `text`.
pub(crate) fn lex(text: &str, rules: &Rules) -> Vec<Token> {
    let (joined, cuts) = join_lines(text, rules);
    if cuts.is_empty() {
        return lex_joined(text, rules);
    }
    let mut tokens = lex_joined(&joined, rules);
    let mut cuts = cuts.iter().peekable();
    let mut removed = 0;
    let mut original = |offset: usize| {
        while let Some(cut) = cuts.next_if(|cut| cut.at <= offset) {
            removed += cut.len;
        }
        offset + removed
    };
    for token in &mut tokens {
        let offset = token.loc.0 as usize;
        let (first, last) = (original(offset), original(offset + usize::from(token.len) - 1));
        token.loc = Loc(first as u32);
        token.len = u16::try_from(last + 1 - first).unwrap_or(u16::MAX);
    }
    tokens
}

/// A line continuation that was taken out before the joined text's byte `at`.
struct Cut {
    at: usize,
    len: usize,
}

/// The text without its line continuations. Both results are empty if it has none.
fn join_lines(text: &str, rules: &Rules) -> (String, Vec<Cut>) {
    let (mut joined, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
    for backslash in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let mut rest = &text[backslash + 1..];
        if rules.blanks_after_continuation {
            rest = rest.trim_start_matches([' ', '\t']);
        }
        if let Some(next) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r'])) {
            joined.push_str(&text[copied..backslash]);
            copied = text.len() - next.len();
            cuts.push(Cut { at: joined.len(), len: copied - backslash });
        }
    }
    if !cuts.is_empty() {
        joined.push_str(&text[copied..]);
    }
    (joined, cuts)
}

fn lex_joined(text: &str, rules: &Rules) -> Vec<Token> {
    /// The flags that a blank gives the next token.
    static BLANKS: [u8; 256] = {
        let mut table = [0; 256];
        (table[b'\n' as usize], table[b'\r' as usize]) = (SPACING, SPACING);
        (table[b' ' as usize], table[b'\t' as usize]) = (Token::SPACE_BEFORE, Token::SPACE_BEFORE);
        (table[0x0b], table[0x0c]) = (Token::SPACE_BEFORE, Token::SPACE_BEFORE);
        table
    };
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(bytes.len() / 4 + 4);
    let (mut at, mut flags) = (0, SPACING);
    while let Some(&byte) = bytes.get(at) {
        let spacing = BLANKS[usize::from(byte)];
        if spacing != 0 {
            at += 1;
            flags |= spacing;
            continue;
        }
        let blank = match byte {
            b'/' => comment_len(&bytes[at..]),
            // A byte order mark is left over when a program reads or joins files by itself.
            0xef => text[at..].starts_with('\u{feff}').then_some(3),
            _ => None,
        };
        if let Some(len) = blank {
            at += len;
            flags |= Token::SPACE_BEFORE;
            continue;
        }
        let rest = &text[at..];
        let (kind, len) = scan(rest, rules);
        tokens.push(token(kind, &rest[..len], Loc(at as u32), flags));
        at += len;
        flags = 0;
    }
    tokens
}

#[inline(always)]
pub(crate) fn token(kind: TokenKind, text: &str, loc: Loc, flags: u8) -> Token {
    static PUNCTUATION: [OnceLock<Symbol>; 64] = [const { OnceLock::new() }; 64];
    let (symbol, special) = match kind {
        TokenKind::Identifier => (Symbol::new(text), may_be_built_in(text)),
        TokenKind::Number | TokenKind::String | TokenKind::Character => (Symbol::new(text), false),
        TokenKind::Stray => (Symbol::new(text), true),
        _ => (
            *PUNCTUATION[kind as usize].get_or_init(|| Symbol::new(text)),
            matches!(kind, TokenKind::Hash | TokenKind::HashHash),
        ),
    };
    let len = u16::try_from(text.len()).unwrap_or(u16::MAX);
    Token { text: symbol, loc, len, kind, flags: if special { flags | SPECIAL } else { flags } }
}

fn may_be_built_in(name: &str) -> bool {
    may_be_predefined(name) || matches!(name, "defined" | "_Pragma")
}

pub(crate) fn may_be_predefined(name: &str) -> bool {
    name.starts_with("__") || name.starts_with("GL_") || name == "VULKAN"
}

fn comment_len(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'/', b'/', ..] => Some(line_len(bytes)),
        [b'/', b'*', body @ ..] => memchr::memchr_iter(b'/', body)
            .find(|&slash| body[..slash].ends_with(b"*"))
            .map(|slash| slash + 3),
        _ => None,
    }
}

fn line_len(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

/// The kind and length of the token that starts `text`, which isn't empty.
#[inline(always)]
pub(crate) fn scan(text: &str, rules: &Rules) -> (TokenKind, usize) {
    use TokenKind::*;
    let bytes = text.as_bytes();
    let next = bytes.get(1).copied().unwrap_or(0);
    let or_assign = |plain, assign| if next == b'=' { (assign, 2) } else { (plain, 1) };
    let doubled = next == bytes[0];
    match bytes[0] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => (Identifier, identifier_len(text, rules)),
        b'0'..=b'9' => (Number, number_len(bytes)),
        b'.' if next.is_ascii_digit() => (Number, number_len(bytes)),
        b'.' if bytes.starts_with(b"...") => (Ellipsis, 3),
        b'.' => (Dot, 1),
        b'(' => (OpenParen, 1),
        b')' => (CloseParen, 1),
        b'[' => (OpenBracket, 1),
        b']' => (CloseBracket, 1),
        b'{' => (OpenBrace, 1),
        b'}' => (CloseBrace, 1),
        b',' => (Comma, 1),
        b';' => (Semicolon, 1),
        b'?' => (Question, 1),
        b'~' => (Tilde, 1),
        b':' if doubled => (ColonColon, 2),
        b':' => (Colon, 1),
        b'#' if doubled => (HashHash, 2),
        b'#' => (Hash, 1),
        b'+' if doubled => (PlusPlus, 2),
        b'+' => or_assign(Plus, PlusEqual),
        b'-' if doubled => (MinusMinus, 2),
        b'-' => or_assign(Minus, MinusEqual),
        b'&' if doubled => (AmpAmp, 2),
        b'&' => or_assign(Amp, AmpEqual),
        b'|' if doubled => (PipePipe, 2),
        b'|' => or_assign(Pipe, PipeEqual),
        b'^' if doubled => (CaretCaret, 2),
        b'^' => or_assign(Caret, CaretEqual),
        b'<' if bytes.starts_with(b"<<=") => (ShlEqual, 3),
        b'<' if doubled => (Shl, 2),
        b'<' => or_assign(Less, LessEqual),
        b'>' if bytes.starts_with(b">>=") => (ShrEqual, 3),
        b'>' if doubled => (Shr, 2),
        b'>' => or_assign(Greater, GreaterEqual),
        b'*' => or_assign(Star, StarEqual),
        // A comment that is never closed.
        b'/' if next == b'*' => (Stray, bytes.len()),
        b'/' => or_assign(Slash, SlashEqual),
        b'%' => or_assign(Percent, PercentEqual),
        b'!' => or_assign(Bang, BangEqual),
        b'=' => or_assign(Equal, EqualEqual),
        b'"' => quoted(bytes, String),
        b'\'' => quoted(bytes, Character),
        _ => match identifier_len(text, rules) {
            0 => (Stray, text.chars().next().map_or(1, char::len_utf8)),
            len => (Identifier, len),
        },
    }
}

#[inline]
fn word_len(bytes: &[u8]) -> usize {
    static IN_WORD: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    bytes.iter().position(|&byte| !IN_WORD[usize::from(byte)]).unwrap_or(bytes.len())
}

#[inline(always)]
fn identifier_len(text: &str, rules: &Rules) -> usize {
    let len = word_len(text.as_bytes());
    match text.as_bytes().get(len) {
        Some(b'$' | 0x80..) if rules.extended_identifiers => extended_identifier_len(text),
        _ => len,
    }
}

#[cold]
fn extended_identifier_len(text: &str) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(text.len())
}

/// Unlike C's preprocessing numbers, these stop before a swizzle and before the `+` of `0xE+1`.
fn number_len(bytes: &[u8]) -> usize {
    let hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut len = word_len(bytes);
    if let [b'.', after @ ..] = &bytes[len..] {
        let fraction = &after[..word_len(after)];
        let has_fraction = if hex {
            fraction.iter().any(|byte| byte.eq_ignore_ascii_case(&b'p'))
        } else {
            bytes[..len].iter().all(u8::is_ascii_digit) && !is_swizzle(fraction)
        };
        if has_fraction {
            let infinity = usize::from(after.starts_with(b"#INF"));
            len += 1 + infinity + word_len(&after[infinity..]);
        }
    }
    let exponent = if hex { b'p' } else { b'e' };
    if bytes[len - 1].eq_ignore_ascii_case(&exponent)
        && let [b'+' | b'-', digits @ ..] = &bytes[len..]
    {
        len += 1 + word_len(digits);
    }
    len
}

fn is_swizzle(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(|byte| b"xyzwrgbastpq".contains(byte))
}

/// A literal with no closing quote is a stray token that takes the rest of its line.
fn quoted(bytes: &[u8], kind: TokenKind) -> (TokenKind, usize) {
    let mut escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        if matches!(byte, b'\n' | b'\r') {
            break;
        }
        if byte == bytes[0] && !escaped {
            return (kind, at + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    (TokenKind::Stray, line_len(bytes))
}

/// The text of tokens, with one space wherever there were blanks between them.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.flags & Token::SPACE_BEFORE != 0 && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.text.as_str());
    }
    text
}

/// What stands between the quotes of a string, with `\\` and `\"` resolved.
pub(crate) fn unquote(string: &Token) -> String {
    let text = string.text.as_str();
    let mut chars = text[1..text.len() - 1].chars().peekable();
    std::iter::from_fn(|| match chars.next()? {
        '\\' => chars.next_if(|next| matches!(next, '\\' | '"')).or(Some('\\')),
        other => Some(other),
    })
    .collect()
}

/// The string literal that [`unquote`] turns back into `text`.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}
