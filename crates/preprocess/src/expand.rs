//! Finding macro invocations and rescanning what they expand to.
//!
//! An expansion is pushed on one stack of pending tokens, and its macro stays active until a
//! token from below it is read. Only the expansion of arguments recurses.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_source::{Code, Span, Token, TokenKind, with_stack};

use crate::define::MacroId;
use crate::lexer::{PAINTED, SPACING, SPECIAL};
use crate::limits;
use crate::outline::{Cursor, Keyword};
use crate::preprocessor::{Flow, Preprocessor};

/// An expansion that is being read.
pub(crate) struct Active {
    id: MacroId,
    /// How many pending tokens lie below it.
    floor: usize,
}

/// What a scan may read: the pending tokens above `floor`, and then the file.
pub(crate) struct Input<'c, 'f> {
    pub(crate) floor: usize,
    pub(crate) file: Option<&'c mut Cursor<'f>>,
}

/// The tokens of each argument, as a range of a buffer.
pub(crate) type Arguments = SmallVec<[Range<usize>; 8]>;

impl Preprocessor<'_> {
    /// The next pending token that is no macro. The file is read only to finish an invocation.
    #[inline]
    pub(crate) fn next_expanded(&mut self, input: &mut Input) -> Flow<Option<Token>> {
        while self.pending.len() > input.floor
            && let Some(mut token) = self.next_raw(input)
        {
            if token.kind != TokenKind::Identifier || !self.expand(&mut token, input)? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    /// Appends the expansion of `buffer[tokens]` to `buffer`, reading nothing beyond them.
    pub(crate) fn expand_alone(&mut self, buffer: &mut Vec<Token>, tokens: Range<usize>) -> Flow {
        let mut input = Input { floor: self.pending.len(), file: None };
        let outer = self.active.len();
        self.pending.extend(buffer[tokens].iter().rev());
        while let Some(token) = self.next_expanded(&mut input)? {
            buffer.push(token);
        }
        self.end_expansions(outer);
        Ok(())
    }

    /// The next token before any directive.
    #[inline]
    pub(crate) fn next_raw(&mut self, input: &mut Input) -> Option<Token> {
        let left = self.pending.len();
        if left == input.floor && input.file.is_none() {
            return None;
        }
        while let Some(ended) = self.active.pop_if(|active| active.floor >= left) {
            self.macros.all[ended.id].active = false;
        }
        self.pending.pop().or_else(|| input.file.as_mut()?.next_in_run())
    }

    /// Takes the next token if it is of this kind.
    pub(crate) fn next_if(&mut self, kind: TokenKind, input: &mut Input) -> Option<Token> {
        let next = self.pending[input.floor..].last().or_else(|| input.file.as_ref()?.run.first());
        if next?.kind == kind { self.next_raw(input) } else { None }
    }

    pub(crate) fn end_expansions(&mut self, keep: usize) {
        for ended in self.active.drain(keep..) {
            self.macros.all[ended.id].active = false;
        }
    }

    /// Returns whether the name was replaced with pending tokens.
    fn expand(&mut self, name: &mut Token, input: &mut Input) -> Flow<bool> {
        if name.flags & PAINTED != 0 {
            return Ok(false);
        }
        let id = match self.macros.by_name.get(&name.text) {
            Some(&Some(id)) => id,
            None if name.flags & SPECIAL != 0 => return self.expand_built_in(name, input),
            _ => return Ok(false),
        };
        let definition = &self.macros.all[id];
        if definition.active {
            name.flags |= PAINTED;
            return Ok(false);
        }
        if definition.parameters.is_none() {
            self.push_expansion(id, name, name.span(), &mut Vec::new(), &[])?;
            return Ok(true);
        }
        if self.next_if(TokenKind::OpenParen, input).is_none() {
            return Ok(false);
        }
        self.with_buffer(|this, buffer| {
            let mut arguments = Arguments::new();
            if let Some(close) = this.read_arguments(id, name, input, buffer, &mut arguments)? {
                let invocation = name.span().to(close);
                this.spend(buffer.len(), invocation)?;
                if this.check_count(id, invocation, &mut arguments) {
                    this.push_expansion(id, name, invocation, buffer, &arguments)?;
                }
            }
            this.check_error_count(name.span())
        })?;
        Ok(true)
    }

    /// Reads up to the `)`, and returns its span.
    fn read_arguments(
        &mut self,
        id: MacroId,
        name: &Token,
        input: &mut Input,
        buffer: &mut Vec<Token>,
        arguments: &mut Arguments,
    ) -> Flow<Option<Span>> {
        let definition = &self.macros.all[id];
        let most = match &definition.parameters {
            Some(parameters) if definition.variadic => parameters.len(),
            _ => usize::MAX,
        };
        let (mut depth, mut start) = (0_usize, 0);
        loop {
            let Some(mut token) = self.next_raw(input) else {
                if self.directive_in_arguments(name, input)? {
                    continue;
                }
                return Ok(None);
            };
            match token.kind {
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth > 0 => depth -= 1,
                TokenKind::CloseParen => {
                    arguments.push(start..buffer.len());
                    return Ok(Some(token.span()));
                }
                TokenKind::Comma if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(start..buffer.len());
                    start = buffer.len();
                    continue;
                }
                // Its macro may have ended by the time that the argument is expanded.
                TokenKind::Identifier
                    if !self.active.is_empty()
                        && self
                            .macros
                            .get(token.text)
                            .is_some_and(|id| self.macros.all[id].active) =>
                {
                    token.flags |= PAINTED;
                }
                _ => {}
            }
            token.flags &= !Token::LINE_START;
            buffer.push(token);
        }
    }

    /// Runs the directive that interrupts some arguments. Returns false if they can't go on.
    #[cold]
    fn directive_in_arguments(&mut self, name: &Token, input: &mut Input) -> Flow<bool> {
        let Some(cursor) = input.file.as_mut().filter(|file| file.line < file.outline.lines.len())
        else {
            let message = format!("the arguments of macro `{}` have no `)`", name.text);
            self.error(Code::InvalidMacro, name.span(), message);
            return Ok(false);
        };
        let line = &cursor.outline.lines[cursor.line];
        let includes = line.keyword == Keyword::Include;
        if includes || !self.rules.directives_in_arguments {
            let hash = cursor.place(cursor.outline.tokens[line.tokens.start]);
            let message = format!("this directive is inside the arguments of `{}`", name.text);
            self.error(Code::InvalidMacro, hash.span(), message)
                .label(name.span(), "the macro is used here");
        }
        if !includes {
            self.directive(cursor)?;
        }
        Ok(!includes)
    }

    /// Whether there is an argument for each parameter, once an omitted `...` is filled in.
    fn check_count(&mut self, id: MacroId, invocation: Span, arguments: &mut Arguments) -> bool {
        let definition = &self.macros.all[id];
        let expected = definition.parameters.as_ref().map_or(0, Range::len);
        if matches!(&arguments[..], [only] if only.is_empty())
            && (expected == 0 || !self.rules.lone_empty_argument)
        {
            arguments.clear();
        }
        if definition.variadic && arguments.len() + 1 == expected {
            arguments.push(0..0);
        }
        let found = arguments.len();
        if found != expected {
            let name = definition.name;
            let (bound, count) =
                if definition.variadic { ("at least ", expected - 1) } else { ("", expected) };
            let plural = if count == 1 { "" } else { "s" };
            let message =
                format!("macro `{}` takes {bound}{count} argument{plural}, not {found}", name.text);
            self.error(Code::InvalidMacro, invocation, message).label(name.span(), "defined here");
        }
        found == expected
    }

    fn push_expansion(
        &mut self,
        id: MacroId,
        name: &Token,
        invocation: Span,
        buffer: &mut Vec<Token>,
        arguments: &[Range<usize>],
    ) -> Flow {
        let floor = self.pending.len();
        if let Some(body) = self.body_span(id) {
            let start = self.map.add_expansion(name.text, body, invocation);
            let shift = start.ok_or_else(|| self.out_of_addresses(invocation))?.0 - body.start.0;
            self.substitute(id, shift, invocation, buffer, arguments)?;
        }
        // The expansion stands where the name stood. If it is empty, the next token does.
        let is_empty = self.pending.len() == floor;
        if let Some(first) = self.pending.last_mut() {
            let kept = if is_empty { first.flags } else { first.flags & !SPACING };
            first.flags = kept | name.flags & SPACING;
        }
        self.macros.all[id].active = true;
        self.active.push(Active { id, floor });
        Ok(())
    }

    /// Returns where in `buffer` the argument's expansion is.
    pub(crate) fn expand_argument(
        &mut self,
        buffer: &mut Vec<Token>,
        argument: Range<usize>,
        invocation: Span,
    ) -> Flow<Range<usize>> {
        let may_expand = |token: &Token| token.flags & SPECIAL != 0 || self.macros.has(token);
        if !buffer[argument.clone()].iter().any(may_expand) {
            return Ok(argument);
        }
        let limit = limits::ARGUMENT_DEPTH;
        if self.argument_depth == limit {
            return Err(self.exceeded(invocation, format!("macros nest more than {limit} deep")));
        }
        let start = buffer.len();
        self.argument_depth += 1;
        with_stack(|| self.expand_alone(buffer, argument))?;
        self.argument_depth -= 1;
        Ok(start..buffer.len())
    }
}
