//! The table of macros, and what fills it: `#define`, `#undef` and the options.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavec_source::{Arena, Code, SourceFile, Span, Symbol, Token, TokenKind, define_id};

use crate::lexer::{SPECIAL, lex};
use crate::preprocessor::{Flow, Preprocessor, span_of};
use crate::{Define, limits};

define_id! {
    pub(crate) struct MacroId;
}

pub(crate) struct Macro {
    pub(crate) name: Token,
    /// In [`Macros::parameters`]. `None` for a macro without parentheses.
    pub(crate) parameters: Option<Range<usize>>,
    /// Whether the last parameter takes all further arguments.
    pub(crate) variadic: bool,
    /// In [`Macros::bodies`].
    pub(crate) body: Range<usize>,
    pub(crate) pastes: bool,
    /// Whether its expansion is being read.
    pub(crate) active: bool,
}

#[derive(Default)]
pub(crate) struct Macros {
    /// `None` hides a predefined macro.
    pub(crate) by_name: FxHashMap<Symbol, Option<MacroId>>,
    /// Never shrinks, since a directive among a macro's arguments may undefine it.
    pub(crate) all: Arena<MacroId, Macro>,
    pub(crate) parameters: Vec<Symbol>,
    pub(crate) bodies: Vec<Token>,
    /// What `#pragma push_macro` found in `by_name`.
    pushed: FxHashMap<Symbol, Vec<Option<Option<MacroId>>>>,
}

impl Macros {
    #[inline]
    pub(crate) fn has(&self, token: &Token) -> bool {
        token.kind == TokenKind::Identifier && self.by_name.contains_key(&token.text)
    }

    pub(crate) fn get(&self, name: Symbol) -> Option<MacroId> {
        *self.by_name.get(&name)?
    }

    pub(crate) fn push(&mut self, name: Symbol) {
        self.pushed.entry(name).or_default().push(self.by_name.get(&name).copied());
    }

    pub(crate) fn pop(&mut self, name: Symbol) {
        match self.pushed.get_mut(&name).and_then(Vec::pop) {
            Some(Some(entry)) => _ = self.by_name.insert(name, entry),
            Some(None) => _ = self.by_name.remove(&name),
            None => {}
        }
    }

    fn are_equal(&self, a: &Macro, b: &Macro) -> bool {
        let parameters = |of: &Macro| of.parameters.clone().map(|range| &self.parameters[range]);
        let body = |of: &Macro| {
            let tokens = self.bodies[of.body.clone()].iter().enumerate();
            tokens.map(|(i, token)| (token.text, i > 0 && token.flags & Token::SPACE_BEFORE != 0))
        };
        a.variadic == b.variadic && parameters(a) == parameters(b) && body(a).eq(body(b))
    }
}

impl Preprocessor<'_> {
    pub(crate) fn apply_defines(&mut self) -> Flow {
        for define in self.options.defines {
            let text = match define {
                Define::Set { name, value } => [name, " ", value].concat(),
                Define::Unset { name } => name.clone(),
            };
            let mut tokens = lex(&text, self.rules);
            let source = Arc::new(SourceFile::new("<command line>", text));
            let base = self.map.add_file(source, Span::NONE);
            let base = base.ok_or_else(|| self.out_of_addresses(Span::NONE))?;
            tokens.iter_mut().for_each(|token| token.loc.0 += base.0);
            match define {
                Define::Set { .. } => self.define(base.into(), &tokens),
                Define::Unset { .. } => self.undefine(base.into(), &tokens),
            }
        }
        Ok(())
    }

    /// The first operand of a directive that needs a macro's name.
    pub(crate) fn macro_name(&mut self, head: Span, operands: &[Token]) -> Option<Token> {
        let name = operands.first().filter(|name| name.kind == TokenKind::Identifier);
        if name.is_none() {
            self.expected("a macro's name", head, operands.first());
        }
        name.copied()
    }

    fn name_to_change(&mut self, head: Span, operands: &[Token]) -> Option<Token> {
        let name = self.macro_name(head, operands)?;
        if name.flags & SPECIAL != 0
            && (name.text.as_str() == "defined" || self.is_reserved(name.text.as_str()))
        {
            let message = format!("`{}` is reserved, and can't be defined or undefined", name.text);
            self.error(Code::ReservedName, name.span(), message);
            return None;
        }
        Some(name)
    }

    pub(crate) fn undefine(&mut self, head: Span, operands: &[Token]) {
        let Some(name) = self.name_to_change(head, operands) else { return };
        self.expect_end(&operands[1..]);
        if name.flags & SPECIAL != 0 {
            self.macros.by_name.insert(name.text, None);
        } else {
            self.macros.by_name.remove(&name.text);
        }
    }

    pub(crate) fn define(&mut self, head: Span, operands: &[Token]) {
        let Some(name) = self.name_to_change(head, operands) else { return };
        let (mut body, mut parameters, mut variadic) = (&operands[1..], None, false);
        if let [open, rest @ ..] = body
            && open.kind == TokenKind::OpenParen
            && open.flags & Token::SPACE_BEFORE == 0
        {
            body = rest;
            let first = self.macros.parameters.len();
            let Some(takes_more) = self.parameter_list(open.span(), &mut body) else { return };
            (parameters, variadic) = (Some(first..self.macros.parameters.len()), takes_more);
        }
        if !self.check_operators(body, parameters.clone()) {
            return;
        }

        let first = self.macros.bodies.len();
        self.macros.bodies.extend_from_slice(body);
        let pastes = body.iter().any(|token| token.kind == TokenKind::HashHash);
        let body = first..self.macros.bodies.len();
        let id =
            self.macros.all.push(Macro { name, parameters, variadic, body, pastes, active: false });
        if let Some(Some(old)) = self.macros.by_name.insert(name.text, Some(id))
            && !self.macros.are_equal(&self.macros.all[old], &self.macros.all[id])
        {
            let earlier = self.macros.all[old].name.span();
            let message = format!("macro `{}` is defined again, differently", name.text);
            let severity = self.rules.redefinition;
            if let Some(diagnostic) =
                self.report(severity, Code::MacroRedefined, name.span(), message)
            {
                diagnostic.label(earlier, "the earlier definition");
            }
        }
    }

    /// Takes the tokens up to the `)`, and returns whether the macro is variadic.
    fn parameter_list(&mut self, open: Span, tokens: &mut &[Token]) -> Option<bool> {
        use TokenKind::{CloseParen, Comma, Ellipsis, Identifier};
        let first = self.macros.parameters.len();
        let take = |tokens: &mut &[Token], kind| {
            tokens.first().filter(|token| token.kind == kind)?;
            tokens.split_off_first().copied()
        };
        if take(tokens, CloseParen).is_some() {
            return Some(false);
        }
        loop {
            let (name, dots) = (take(tokens, Identifier), take(tokens, Ellipsis));
            let Some(token) = name.or(dots) else {
                self.expected("a parameter's name", open, tokens.first());
                return None;
            };
            let name = name.map_or_else(|| Symbol::new("__VA_ARGS__"), |name| name.text);
            let earlier = &self.macros.parameters[first..];
            let problem = if dots.is_some() && !self.rules.variadic_macros {
                Some((Code::InvalidMacro, "this language has no variadic macros".into()))
            } else if earlier.contains(&name) {
                Some((Code::InvalidMacro, format!("two parameters are named `{name}`")))
            } else if earlier.len() == limits::PARAMETERS {
                Some((Code::LimitExceeded, format!("more than {} parameters", earlier.len())))
            } else {
                None
            };
            if let Some((code, message)) = problem {
                self.error(code, token.span(), message);
                return None;
            }
            self.macros.parameters.push(name);
            if take(tokens, CloseParen).is_some() {
                return Some(dots.is_some());
            }
            if dots.is_some() || take(tokens, Comma).is_none() {
                self.expected("`)`", token.span(), tokens.first());
                return None;
            }
        }
    }

    /// Whether every `#` and `##` of a body has its operands.
    fn check_operators(&mut self, body: &[Token], parameters: Option<Range<usize>>) -> bool {
        let parameters = parameters.map(|range| &self.macros.parameters[range]);
        let problem = body.iter().enumerate().find_map(|(index, token)| {
            let next = body.get(index + 1);
            let message = match token.kind {
                TokenKind::HashHash if index == 0 || next.is_none() => {
                    "`##` needs a token on each side"
                }
                TokenKind::Hash
                    if parameters
                        .is_some_and(|all| next.is_none_or(|n| !all.contains(&n.text))) =>
                {
                    "`#` must be followed by a parameter"
                }
                _ => return None,
            };
            Some((token.span(), message))
        });
        if let Some((span, message)) = problem {
            self.error(Code::InvalidMacro, span, message);
        }
        problem.is_none()
    }

    /// Where a macro's body is spelled. `None` if it is empty.
    pub(crate) fn body_span(&self, id: MacroId) -> Option<Span> {
        span_of(&self.macros.bodies[self.macros.all[id].body.clone()])
    }
}
