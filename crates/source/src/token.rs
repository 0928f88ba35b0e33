//! What the preprocessor hands to the parser and the checkers.

use crate::{Loc, Span, Symbol};

macro_rules! token_kinds {
    ($($name:ident = $text:literal,)*) => {
        /// Keywords are identifiers here: which words are reserved is the parser's business.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum TokenKind {
            Identifier,
            /// An integer or floating-point literal with its suffix, not yet validated.
            Number,
            /// With its quotes and escapes as written.
            String,
            Character,
            /// A character that no token starts with.
            Stray,
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl TokenKind {
            pub const PUNCTUATION: &[(TokenKind, &str)] = &[$((TokenKind::$name, $text),)*];
        }
    };
}

token_kinds! {
    OpenParen = "(", CloseParen = ")", OpenBracket = "[", CloseBracket = "]",
    OpenBrace = "{", CloseBrace = "}", Comma = ",", Semicolon = ";", Colon = ":",
    ColonColon = "::", Dot = ".", Ellipsis = "...", Question = "?",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%",
    Amp = "&", Pipe = "|", Caret = "^", Tilde = "~", Bang = "!",
    AmpAmp = "&&", PipePipe = "||", CaretCaret = "^^", Shl = "<<", Shr = ">>",
    Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=",
    EqualEqual = "==", BangEqual = "!=", PlusPlus = "++", MinusMinus = "--",
    Equal = "=", PlusEqual = "+=", MinusEqual = "-=", StarEqual = "*=", SlashEqual = "/=",
    PercentEqual = "%=", AmpEqual = "&=", PipeEqual = "|=", CaretEqual = "^=",
    ShlEqual = "<<=", ShrEqual = ">>=", Hash = "#", HashHash = "##",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub text: Symbol,
    pub loc: Loc,
    /// Bytes in the source, line continuations included.
    pub len: u16,
    pub kind: TokenKind,
    /// [`Token::LINE_START`] and its like.
    pub flags: u8,
}

const _: () = assert!(size_of::<Token>() <= 16);

impl Token {
    pub const LINE_START: u8 = 1;
    pub const SPACE_BEFORE: u8 = 2;

    #[inline]
    pub fn span(&self) -> Span {
        Span { start: self.loc, end: Loc(self.loc.0 + u32::from(self.len)) }
    }
}

/// A job after preprocessing.
#[derive(Clone, Debug, Default)]
pub struct TokenStream {
    pub tokens: Vec<Token>,
    /// In source order.
    pub directives: Vec<Directive>,
}

/// A directive that means something to the checker.
#[derive(Clone, Debug)]
pub struct Directive {
    /// The index of the first token that it affects.
    pub position: u32,
    pub span: Span,
    pub kind: DirectiveKind,
}

#[derive(Clone, Debug)]
pub enum DirectiveKind {
    Version(GlslVersion),
    Extension {
        name: Symbol,
        behavior: ExtensionBehavior,
    },
    /// The tokens after `#pragma`, unexpanded.
    Pragma(Vec<Token>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlslVersion {
    pub number: u16,
    pub profile: Profile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtensionBehavior {
    Require,
    Enable,
    Warn,
    Disable,
}
