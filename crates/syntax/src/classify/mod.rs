//! Gives each token its class, with the lookahead that keeps the grammars free of conflicts.

mod glsl;
mod hlsl;
mod names;

use wavec_grammars::class::*;
use wavec_source::{Language, TokenKind, TokenStream};

pub(crate) fn classify(stream: &TokenStream, language: Language) -> Vec<u8> {
    let tokens = &stream.tokens;
    // Until a token's turn comes, every word is a `NAME`.
    let mut classes = Classes(tokens.iter().map(|token| plain_class(token.kind)).collect());
    match language {
        Language::Glsl => glsl::refine(stream, &mut classes),
        Language::Hlsl => hlsl::refine(tokens, &mut classes),
    }
    classes.0
}

struct Classes(Vec<u8>);

impl Classes {
    /// Beyond either end there are semicolons.
    #[inline]
    fn near(&self, index: usize, offset: isize) -> u8 {
        self.0.get(index.wrapping_add_signed(offset)).copied().unwrap_or(SEMICOLON)
    }

    /// Whether a word here would be a whole statement.
    fn stands_alone(&self, index: usize) -> bool {
        self.near(index, 1) == SEMICOLON
            && matches!(
                self.near(index, -1),
                SEMICOLON | OPEN_BRACE | CLOSE_BRACE | CLOSE_PAREN | COLON | ELSE | DO
            )
    }

    fn is_parenthesized(&self, index: usize) -> bool {
        self.near(index, -1) == OPEN_PAREN && self.near(index, 1) == CLOSE_PAREN
    }
}

/// The keywords of both languages.
#[inline]
fn common_keyword(word: &str) -> u8 {
    match word {
        "if" => IF,
        "else" => ELSE,
        "for" => FOR,
        "while" => WHILE,
        "do" => DO,
        "switch" => SWITCH,
        "case" => CASE,
        "default" => DEFAULT,
        "break" => BREAK,
        "continue" => CONTINUE,
        "return" => RETURN,
        "discard" => DISCARD,
        "true" => TRUE,
        "false" => FALSE,
        "struct" => STRUCT,
        "in" | "out" | "inout" | "uniform" => QUALIFIER,
        _ => NAME,
    }
}

#[inline]
fn plain_class(kind: TokenKind) -> u8 {
    use TokenKind as K;
    match kind {
        K::Identifier => NAME,
        K::Number => NUMBER,
        K::String => STRING,
        K::Character => CHARACTER,
        K::Stray | K::Ellipsis | K::Hash | K::HashHash => STRAY,
        K::OpenParen => OPEN_PAREN,
        K::CloseParen => CLOSE_PAREN,
        K::OpenBracket => OPEN_BRACKET,
        K::CloseBracket => CLOSE_BRACKET,
        K::OpenBrace => OPEN_BRACE,
        K::CloseBrace => CLOSE_BRACE,
        K::Comma => COMMA,
        K::Semicolon => SEMICOLON,
        K::Colon => COLON,
        K::ColonColon => SCOPE,
        K::Dot => DOT,
        K::Question => QUESTION,
        K::Plus => PLUS,
        K::Minus => MINUS,
        K::Star => STAR,
        K::Slash => SLASH,
        K::Percent => PERCENT,
        K::Amp => BIT_AND,
        K::Pipe => BIT_OR,
        K::Caret => BIT_XOR,
        K::Tilde => COMPLEMENT,
        K::Bang => NOT,
        K::AmpAmp => AND,
        K::PipePipe => OR,
        K::CaretCaret => XOR,
        K::Shl => SHIFT_LEFT,
        K::Shr => SHIFT_RIGHT,
        K::Less => LESS,
        K::Greater => GREATER,
        K::LessEqual => LESS_EQUAL,
        K::GreaterEqual => GREATER_EQUAL,
        K::EqualEqual => EQUAL,
        K::BangEqual => NOT_EQUAL,
        K::PlusPlus => INCREMENT,
        K::MinusMinus => DECREMENT,
        K::Equal => ASSIGN,
        K::PlusEqual => PLUS_ASSIGN,
        K::MinusEqual => MINUS_ASSIGN,
        K::StarEqual => STAR_ASSIGN,
        K::SlashEqual => SLASH_ASSIGN,
        K::PercentEqual => PERCENT_ASSIGN,
        K::AmpEqual => BIT_AND_ASSIGN,
        K::PipeEqual => BIT_OR_ASSIGN,
        K::CaretEqual => BIT_XOR_ASSIGN,
        K::ShlEqual => SHIFT_LEFT_ASSIGN,
        K::ShrEqual => SHIFT_RIGHT_ASSIGN,
    }
}
