//! Tokens back to text, which preprocesses to the same tokens and directives.

use wavec_source::{
    DirectiveKind, ExtensionBehavior, Language, Profile, Token, TokenKind, TokenStream,
};

use crate::lexer;
use crate::rules::Rules;

/// Deeper blocks aren't indented further, so that the text stays linear in the tokens.
const DEEPEST_INDENT: usize = 16;

/// Keeps the line breaks and spaces between tokens, and indents by braces.
pub fn print(stream: &TokenStream) -> String {
    let mut text = String::new();
    let mut directives = stream.directives.iter().peekable();
    let mut depth = 0_usize;
    let mut previous: Option<&Token> = None;
    for position in 0..=stream.tokens.len() {
        while let Some(directive) = directives.next_if(|next| next.position as usize <= position) {
            if previous.take().is_some() {
                text.push('\n');
            }
            text += &directive_line(&directive.kind);
        }
        let Some(token) = stream.tokens.get(position) else { break };
        depth = depth.saturating_sub((token.kind == TokenKind::CloseBrace).into());
        match previous {
            Some(previous) if token.flags & Token::LINE_START == 0 => {
                if token.flags & Token::SPACE_BEFORE != 0 || would_join(previous, token) {
                    text.push(' ');
                }
            }
            _ => {
                text.extend(previous.map(|_| '\n'));
                text.extend(std::iter::repeat_n("    ", depth.min(DEEPEST_INDENT)));
            }
        }
        text += token.text.as_str();
        depth += usize::from(token.kind == TokenKind::OpenBrace);
        previous = Some(token);
    }
    text.extend(previous.map(|_| '\n'));
    text
}

fn directive_line(directive: &DirectiveKind) -> String {
    match directive {
        DirectiveKind::Version(version) => {
            let profile = match version.profile {
                Profile::Compatibility => " compatibility",
                Profile::Es if version.number > 100 => " es",
                Profile::Es | Profile::Core => "",
            };
            format!("#version {}{profile}\n", version.number)
        }
        DirectiveKind::Extension { name, behavior } => {
            let behavior = match behavior {
                ExtensionBehavior::Require => "require",
                ExtensionBehavior::Enable => "enable",
                ExtensionBehavior::Warn => "warn",
                ExtensionBehavior::Disable => "disable",
            };
            format!("#extension {name} : {behavior}\n")
        }
        DirectiveKind::Pragma(tokens) => format!("#pragma {}\n", lexer::spell(tokens)),
    }
}

/// Whether two tokens could read as others without a space between them.
fn would_join(left: &Token, right: &Token) -> bool {
    use TokenKind::{Dot, Minus, Number, Plus, Slash};
    let text = [left.text.as_str(), right.text.as_str()].concat();
    match (left.kind, right.kind) {
        // These may join with a third token, or start a comment.
        (Dot | Number, Dot) => true,
        (Slash, _) if text.starts_with("//") => true,
        // To C's preprocessor, `0xE+1` is one number.
        (Number, Plus | Minus) if left.text.as_str().ends_with(['e', 'E']) => true,
        // HLSL's identifiers include GLSL's.
        _ => lexer::scan(&text, Rules::of(Language::Hlsl)).1 != left.text.as_str().len(),
    }
}
