//! Running one directive: conditionals, `#line`, messages and pragmas.

use wavec_source::{Code, DirectiveKind, Severity, Span, Symbol, Token, TokenKind};

use crate::lexer::{self, SPACING};
use crate::outline::{Cursor, Keyword};
use crate::preprocessor::{Flow, Preprocessor, span_of};

/// The tokens of a directive.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'t> {
    /// The `#` and the keyword.
    pub(crate) head: Span,
    pub(crate) whole: Span,
    pub(crate) operands: &'t [Token],
}

impl Preprocessor<'_> {
    /// Runs the directive at the cursor, and moves on to the next active text.
    pub(crate) fn directive(&mut self, cursor: &mut Cursor) -> Flow {
        let index = cursor.line;
        let keyword = cursor.outline.lines[index].keyword;
        cursor.go_past(index);
        match keyword {
            Keyword::If | Keyword::Ifdef | Keyword::Ifndef => self.branch(cursor, index, false),
            // Reached from active text, so an earlier branch was taken.
            Keyword::Elif | Keyword::Else | Keyword::Endif => self.branch(cursor, index, true),
            Keyword::Ignored => Ok(()),
            _ => self.with_parts(cursor, index, |this, parts| {
                this.command(keyword, parts, cursor.outline.lines[index].tokens.start == 0)
            }),
        }
    }

    fn with_parts<R>(
        &mut self,
        cursor: &Cursor,
        index: usize,
        work: impl FnOnce(&mut Self, Parts) -> Flow<R>,
    ) -> Flow<R> {
        self.with_buffer(|this, tokens| {
            let line = &cursor.outline.lines[index];
            tokens.extend(cursor.tokens_of(line));
            let named = matches!(line.keyword, Keyword::LineMarker | Keyword::Unknown);
            let (head, operands) = tokens.split_at(if named { 1 } else { 2 });
            let [head, whole] = [head, tokens].map(|part| span_of(part).unwrap_or_default());
            let result = work(this, Parts { head, whole, operands })?;
            this.check_error_count(head)?;
            Ok(result)
        })
    }

    /// Jumps from branch to branch until one is to be taken or the conditional ends.
    fn branch(&mut self, cursor: &mut Cursor, mut index: usize, taken: bool) -> Flow {
        while let Some(line) = cursor.outline.lines.get(index) {
            let enter = match line.keyword {
                Keyword::Else | Keyword::Endif => {
                    if line.tokens.len() > 2 {
                        self.with_parts(cursor, index, |this, parts| {
                            this.expect_end(parts.operands);
                            Ok(())
                        })?;
                    }
                    line.keyword == Keyword::Endif || !taken
                }
                _ if taken => false,
                keyword => {
                    self.with_parts(cursor, index, |this, parts| this.test(keyword, parts))?
                }
            };
            if enter {
                break;
            }
            index = line.next_branch;
        }
        cursor.go_past(index);
        Ok(())
    }

    fn test(&mut self, keyword: Keyword, parts: Parts) -> Flow<bool> {
        if matches!(keyword, Keyword::If | Keyword::Elif) {
            return self.condition(parts);
        }
        let Some(name) = self.macro_name(parts.head, parts.operands) else { return Ok(false) };
        self.expect_end(&parts.operands[1..]);
        Ok(self.is_defined(&name) == (keyword == Keyword::Ifdef))
    }

    fn command(&mut self, keyword: Keyword, parts: Parts, starts_file: bool) -> Flow {
        let Parts { head, whole, operands } = parts;
        match keyword {
            Keyword::Define => self.define(head, operands),
            Keyword::Undef => self.undefine(head, operands),
            Keyword::Include => self.include(parts)?,
            Keyword::Line => self.line(parts)?,
            // Flags may follow the name.
            Keyword::LineMarker => {
                self.line(Parts { operands: &operands[..operands.len().min(2)], ..parts })?;
            }
            Keyword::Error => self.user_message(Severity::Error, "#error", parts),
            Keyword::Warning => self.user_message(Severity::Warning, "#warning", parts),
            Keyword::Pragma => self.pragma(whole, operands),
            Keyword::Version => self.version_directive(parts, starts_file),
            Keyword::Extension => self.extension_directive(parts),
            _ if operands[0].kind == TokenKind::Stray => self.report_stray(&operands[0]),
            _ => {
                let message = format!("unknown directive `#{}`", operands[0].text);
                self.error(Code::InvalidDirective, head.to(operands[0].span()), message);
            }
        }
        Ok(())
    }

    fn user_message(&mut self, severity: Severity, directive: &str, parts: Parts) {
        let text = lexer::spell(parts.operands).replace(char::is_control, " ");
        let message = format!("{directive} {text}");
        self.report(severity, Code::UserMessage, parts.whole, message.trim_end());
    }

    fn line(&mut self, parts: Parts) -> Flow {
        let tokens = self.expanded(parts.operands)?;
        let mut rest = &tokens[..];
        let Some(line) = self.line_number(parts.head, &mut rest) else { return Ok(()) };
        let (mut name, mut number) = (None, None);
        match rest {
            [] => {}
            [string, after @ ..] if string.kind == TokenKind::String => {
                name = Some(Symbol::new(&lexer::unquote(string)));
                rest = after;
            }
            _ if self.rules.source_string_numbers => {
                number = self.line_number(parts.head, &mut rest);
                if number.is_none() {
                    return Ok(());
                }
            }
            [other, ..] => {
                self.expected("a file name in quotes", parts.head, Some(other));
                return Ok(());
            }
        }
        self.expect_end(rest);
        if let Some(file) = self.open_files.last_mut()
            && (name.is_some() || number.is_some())
        {
            file.number = number;
        }
        let next_line = line.saturating_add(self.line_names_itself().into());
        self.map.add_line_mark(parts.whole.end, next_line, name);
        Ok(())
    }

    fn line_number(&mut self, head: Span, tokens: &mut &[Token]) -> Option<u32> {
        let first = tokens.first();
        let number = if self.rules.source_string_numbers {
            u32::try_from(self.evaluate(head, tokens)?).ok()
        } else {
            tokens.split_off_first().and_then(|token| token.text.as_str().parse().ok())
        };
        if number.is_none() {
            self.expected("a line number", head, first);
        }
        number
    }

    pub(crate) fn pragma(&mut self, span: Span, tokens: &[Token]) {
        use TokenKind::{CloseParen, OpenParen, String};
        match tokens.first().map(|name| name.text.as_str()) {
            Some("once") => self.include_once(),
            Some(name @ ("push_macro" | "pop_macro")) if self.rules.clang_extensions => {
                if !tokens[1..].iter().map(|token| token.kind).eq([OpenParen, String, CloseParen]) {
                    return self.expected("`(\"NAME\")`", tokens[0].span(), None);
                }
                let operand = Symbol::new(&lexer::unquote(&tokens[2]));
                if name == "push_macro" {
                    self.macros.push(operand)
                } else {
                    self.macros.pop(operand)
                }
            }
            _ => {
                let tokens = tokens.iter().map(|&t| Token { flags: t.flags & SPACING, ..t });
                self.emit_directive(span, DirectiveKind::Pragma(tokens.collect()));
            }
        }
    }

    /// A directive's operands, with their macros expanded.
    pub(crate) fn expanded(&mut self, operands: &[Token]) -> Flow<Vec<Token>> {
        let mut tokens = operands.to_vec();
        self.expand_alone(&mut tokens, 0..operands.len())?;
        tokens.drain(..operands.len());
        Ok(tokens)
    }

    /// Reports `found`, or that nothing comes after `previous`.
    #[cold]
    pub(crate) fn expected(&mut self, what: &str, previous: Span, found: Option<&Token>) {
        let (span, message) = match found {
            Some(token) if token.kind == TokenKind::Stray => {
                let errors = self.diagnostics.error_count();
                self.report_stray(token);
                if self.diagnostics.error_count() > errors {
                    return;
                }
                (token.span(), format!("expected {what}"))
            }
            Some(token) => (token.span(), format!("expected {what}, found `{}`", token.text)),
            None => (previous, format!("expected {what} after this")),
        };
        self.error(Code::InvalidDirective, span, message);
    }

    pub(crate) fn expect_end(&mut self, rest: &[Token]) {
        let Some(span) = span_of(rest) else { return };
        // A blank that can't be seen needs its name.
        if rest[0].text.as_str().starts_with(char::is_whitespace) {
            return self.report_stray(&rest[0]);
        }
        let message = "extra tokens at the end of the directive";
        self.report(self.rules.extra_tokens, Code::InvalidDirective, span, message);
    }
}
