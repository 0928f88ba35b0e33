//! Building one expansion from a macro's body: arguments, `#` and `##`.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use wavec_source::{Code, Span, Token, TokenKind};

use crate::define::MacroId;
use crate::lexer::{self, SPACING};
use crate::limits;
use crate::preprocessor::{Flow, Preprocessor};

impl Preprocessor<'_> {
    /// Makes the expansion pending. `shift` takes the body's addresses to the expansion's.
    pub(crate) fn substitute(
        &mut self,
        id: MacroId,
        shift: u32,
        invocation: Span,
        buffer: &mut Vec<Token>,
        arguments: &[Range<usize>],
    ) -> Flow {
        let body = self.macros.all[id].body.clone();
        // One more, for the expansion's entry in the source map.
        self.spend(body.len() + 1, invocation)?;
        if arguments.is_empty() && !self.macros.all[id].pastes {
            let tokens = self.macros.bodies[body].iter().rev();
            self.pending.extend(tokens.map(|&token| shifted(token, shift)));
            return Ok(());
        }
        self.with_buffer(|this, result| {
            this.fill_in(id, shift, invocation, buffer, arguments, result)?;
            this.pending.extend(result.iter().rev());
            Ok(())
        })
    }

    fn fill_in(
        &mut self,
        id: MacroId,
        shift: u32,
        invocation: Span,
        buffer: &mut Vec<Token>,
        arguments: &[Range<usize>],
        result: &mut Vec<Token>,
    ) -> Flow {
        let definition = &self.macros.all[id];
        let mut body = definition.body.clone();
        let parameters = definition.parameters.clone().unwrap_or_default();
        let variadic = definition.variadic.then(|| parameters.len() - 1);
        let parameter_at = |this: &Self, index: usize| {
            let token = &this.macros.bodies[index];
            this.macros.parameters[parameters.clone()].iter().position(|&name| name == token.text)
        };
        // An argument is expanded only if that is needed, and only once.
        let mut done: SmallVec<[Option<Range<usize>>; 8]> = smallvec![None; arguments.len()];
        let mut argument =
            |this: &mut Self, buffer: &mut Vec<Token>, index: usize, expand: bool| {
                let raw = arguments[index].clone();
                Ok(match &mut done[index] {
                    _ if !expand => raw,
                    Some(expanded) => expanded.clone(),
                    slot => slot.insert(this.expand_argument(buffer, raw, invocation)?).clone(),
                })
            };
        // The `##` that waits for its right side, and where in `result` its left side starts.
        let (mut paste, mut left) = (None, 0);

        while let Some(index) = body.next() {
            let token = shifted(self.macros.bodies[index], shift);
            let start = result.len();
            if token.kind == TokenKind::HashHash {
                paste = Some(token);
                continue;
            } else if token.kind == TokenKind::Hash
                && !body.is_empty()
                && let Some(parameter) = parameter_at(self, body.start)
            {
                body.next();
                let tokens = argument(self, buffer, parameter, self.rules.expand_before_quoting)?;
                result.push(self.stringize(&token, &buffer[tokens])?);
            } else if let Some(parameter) = parameter_at(self, index) {
                let is_pasted = paste.is_some()
                    || !body.is_empty()
                        && self.macros.bodies[body.start].kind == TokenKind::HashHash;
                let expand = !is_pasted || self.options.expand_before_pasting;
                let tokens = argument(self, buffer, parameter, expand)?;
                // `, ## __VA_ARGS__` pastes nothing, and drops the comma if there is no argument.
                if paste.is_some()
                    && variadic == Some(parameter)
                    && self.macros.bodies[index - 2].kind == TokenKind::Comma
                {
                    paste = None;
                    result.pop_if(|last| tokens.is_empty() && last.kind == TokenKind::Comma);
                }
                self.spend(tokens.len(), invocation)?;
                result.extend_from_slice(&buffer[tokens]);
                if let Some(first) = result.get_mut(start) {
                    first.flags = first.flags & !SPACING | token.flags & SPACING;
                }
            } else {
                result.push(token);
            }

            match paste.take() {
                Some(operator) if left < start && start < result.len() => {
                    if let Some(joined) =
                        self.paste(&result[start - 1], &operator, &result[start])?
                    {
                        result[start - 1] = joined;
                        result.remove(start);
                    }
                }
                // Pasting with an empty argument leaves the other side as it is.
                Some(_) => {}
                None => left = start,
            }
        }
        Ok(())
    }

    fn stringize(&mut self, operator: &Token, argument: &[Token]) -> Flow<Token> {
        let mut text = String::from('"');
        for (index, token) in argument.iter().enumerate() {
            if index > 0 && token.flags & Token::SPACE_BEFORE != 0 {
                text.push(' ');
            }
            match token.kind {
                TokenKind::String | TokenKind::Character | TokenKind::Stray => {
                    text.push_str(&lexer::escape(token.text.as_str()));
                }
                _ => text.push_str(token.text.as_str()),
            }
            if text.len() > limits::TOKEN_BYTES {
                break;
            }
        }
        text.push('"');
        self.made_by(operator, TokenKind::String, &text, operator.flags)
    }

    fn paste(&mut self, left: &Token, operator: &Token, right: &Token) -> Flow<Option<Token>> {
        let text = [left.text.as_str(), right.text.as_str()].concat();
        let (kind, len) = lexer::scan(&text, self.rules);
        if len == text.len() && kind != TokenKind::Stray {
            return self.made_by(operator, kind, &text, left.flags).map(Some);
        }
        // In C these are parts of one preprocessing number, as in `1 ## .xxx` and `1.0 ## .xx`.
        let is_number = left.kind == TokenKind::Number;
        if !(is_number && matches!(right.kind, TokenKind::Dot | TokenKind::Identifier)) {
            let message = format!("pasting `{}` and `{}` gives no token", left.text, right.text);
            self.error(Code::InvalidMacro, operator.span(), message);
            self.check_error_count(operator.span())?;
        }
        Ok(None)
    }

    /// A new token, which takes the place of the operator that made it.
    fn made_by(&mut self, operator: &Token, kind: TokenKind, text: &str, flags: u8) -> Flow<Token> {
        let limit = limits::TOKEN_BYTES;
        if text.len() > limit {
            let message = format!("`{}` makes a token of more than {limit} bytes", operator.text);
            return Err(self.exceeded(operator.span(), message));
        }
        self.spend(text.len(), operator.span())?;
        Ok(Token { len: operator.len, ..lexer::token(kind, text, operator.loc, flags & SPACING) })
    }
}

#[inline]
fn shifted(mut token: Token, shift: u32) -> Token {
    token.loc.0 += shift;
    token
}
