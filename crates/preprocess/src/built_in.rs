//! The macros and operators that no `#define` makes.

use wavec_source::{Code, Loc, Token, TokenKind};

use crate::expand::Input;
use crate::lexer::{self, PAINTED, SPACING, SPECIAL};
use crate::preprocessor::{Flow, Preprocessor};

#[derive(Clone, Copy)]
enum BuiltIn {
    Line,
    File,
    Version,
    Counter,
    IncludeLevel,
    Pragma,
    HasInclude,
    /// Asks about a feature of clang's, which wavec hasn't.
    HasFeature,
    Predefined(&'static str),
}

impl Preprocessor<'_> {
    fn built_in(&self, name: &str) -> Option<BuiltIn> {
        let clang = self.rules.clang_extensions;
        Some(match name {
            "__LINE__" => BuiltIn::Line,
            "__FILE__" => BuiltIn::File,
            "__VERSION__" if self.rules.versions => BuiltIn::Version,
            "__COUNTER__" if clang => BuiltIn::Counter,
            "__INCLUDE_LEVEL__" if clang => BuiltIn::IncludeLevel,
            "_Pragma" if clang => BuiltIn::Pragma,
            "__has_include" if clang => BuiltIn::HasInclude,
            "__has_feature" | "__has_extension" | "__has_builtin" | "__has_attribute" if clang => {
                BuiltIn::HasFeature
            }
            _ if lexer::may_be_predefined(name) => {
                BuiltIn::Predefined((self.options.predefined)(name, self.version)?)
            }
            _ => return None,
        })
    }

    pub(crate) fn is_defined(&self, name: &Token) -> bool {
        match self.macros.by_name.get(&name.text) {
            Some(entry) => entry.is_some(),
            None => name.flags & SPECIAL != 0 && self.built_in(name.text.as_str()).is_some(),
        }
    }

    /// Returns whether the name was replaced with pending tokens.
    pub(crate) fn expand_built_in(&mut self, name: &Token, input: &mut Input) -> Flow<bool> {
        let value = match self.built_in(name.text.as_str()) {
            None if self.in_condition && name.text.as_str() == "defined" => {
                self.defined_operator(name, input).into()
            }
            Some(BuiltIn::Line) => {
                let end = self.use_site(name)?;
                self.map.resolve(end.into()).map_or(0, |location| location.line)
            }
            Some(BuiltIn::File) => match self.open_files.last().and_then(|file| file.number) {
                Some(number) => number,
                None => {
                    let end = self.use_site(name)?;
                    let path = self.map.resolve(end.into()).map(|at| at.path.to_string_lossy());
                    let text = lexer::quote(&path.unwrap_or_default());
                    self.replace(name, &[lexer::token(TokenKind::String, &text, name.loc, 0)]);
                    return Ok(true);
                }
            },
            Some(BuiltIn::Version) => self.version_number().into(),
            Some(BuiltIn::Counter) => {
                self.counter += 1;
                self.counter - 1
            }
            Some(BuiltIn::IncludeLevel) => self.open_files.len().saturating_sub(1) as u32,
            // In an argument, it waits until the expansion is rescanned.
            Some(BuiltIn::Pragma) if input.file.is_some() => {
                self.pragma_operator(name, input)?;
                return Ok(true);
            }
            Some(BuiltIn::HasInclude) if self.in_condition => {
                let operand = self.parenthesized(name, input);
                operand.map_or(Ok(false), |operand| self.has_include(name.span(), &operand))?.into()
            }
            Some(BuiltIn::HasFeature) if self.in_condition => {
                self.parenthesized(name, input);
                0
            }
            Some(BuiltIn::Predefined(body)) => {
                self.replace(name, &lexer::lex(body, self.rules));
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.replace(name, &[lexer::token(TokenKind::Number, &value.to_string(), name.loc, 0)]);
        Ok(true)
    }

    /// Where a token stands, or the end of the outermost invocation that it comes from.
    fn use_site(&mut self, token: &Token) -> Flow<Loc> {
        let steps = self.map.expansions(token.span()).map(|step| step.invocation.end);
        let (depth, end) = steps.enumerate().last().unwrap_or((0, token.loc));
        self.spend(depth, token.span())?;
        Ok(end)
    }

    /// Makes tokens pending that all have the place of `name`, and that don't expand.
    fn replace(&mut self, name: &Token, tokens: &[Token]) {
        self.pending.extend(tokens.iter().enumerate().rev().map(|(index, token)| {
            let spacing = if index == 0 { name.flags } else { token.flags } & SPACING;
            Token { text: token.text, kind: token.kind, flags: spacing | PAINTED, ..*name }
        }));
    }

    fn defined_operator(&mut self, operator: &Token, input: &mut Input) -> bool {
        if self.is_es() && self.map.expansions(operator.span()).next().is_some() {
            let message = "in GLSL ES, `defined` can't come from a macro";
            self.error(Code::InvalidDirective, operator.span(), message);
        }
        let open = self.next_if(TokenKind::OpenParen, input);
        let name = self.next_raw(input);
        let Some(name) = self.macro_name(operator.span(), name.as_slice()) else { return false };
        if open.is_some() && self.next_if(TokenKind::CloseParen, input).is_none() {
            self.expected("`)`", name.span(), None);
        }
        self.is_defined(&name)
    }

    fn pragma_operator(&mut self, operator: &Token, input: &mut Input) -> Flow {
        let Some(operand) = self.parenthesized(operator, input) else { return Ok(()) };
        match &self.expanded(&operand)?[..] {
            [string] if string.kind == TokenKind::String => {
                let mut tokens = lexer::lex(&lexer::unquote(string), self.rules);
                for token in &mut tokens {
                    (token.loc, token.len) = (string.loc, string.len);
                }
                self.spend(tokens.len(), operator.span())?;
                self.pragma(operator.span().to(string.span()), &tokens);
            }
            other => self.expected("one string", operator.span(), other.last()),
        }
        self.check_error_count(operator.span())
    }

    /// The unexpanded tokens between the parentheses that must follow an operator.
    fn parenthesized(&mut self, operator: &Token, input: &mut Input) -> Option<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        if self.next_if(TokenKind::OpenParen, input).is_some() {
            while let Some(token) = self.next_raw(input) {
                match token.kind {
                    TokenKind::CloseParen if depth == 0 => return Some(tokens),
                    TokenKind::CloseParen => depth -= 1,
                    TokenKind::OpenParen => depth += 1,
                    _ => {}
                }
                tokens.push(token);
            }
        }
        let message = format!("`{}` needs an operand in parentheses", operator.text);
        self.error(Code::InvalidMacro, operator.span(), message);
        None
    }
}
