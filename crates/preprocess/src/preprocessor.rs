//! The state of one job, and the loop that copies a file's active tokens to the output.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavec_source::{
    Code, Diagnostic, Diagnostics, Directive, DirectiveKind, GlslVersion, Severity, SourceFile,
    SourceMap, Span, Token, TokenKind, TokenStream,
};

use crate::define::Macros;
use crate::expand::{Active, Input};
use crate::lexer::{SPACING, SPECIAL};
use crate::outline::Cursor;
use crate::rules::Rules;
use crate::{File, Options, Preprocessed, limits};

/// The job can't go on. The reason has been reported.
pub(crate) struct Stop;

pub(crate) type Flow<T = ()> = Result<T, Stop>;

pub(crate) struct Preprocessor<'a> {
    pub(crate) options: &'a Options<'a>,
    pub(crate) rules: &'static Rules,
    pub(crate) diagnostics: &'a mut Diagnostics,
    pub(crate) map: SourceMap,
    pub(crate) stream: TokenStream,
    pub(crate) macros: Macros,

    /// Tokens to read before the file goes on, the next one last.
    pub(crate) pending: Vec<Token>,
    /// The expansions that `pending` holds, outermost first.
    pub(crate) active: Vec<Active>,
    pub(crate) argument_depth: usize,
    /// Whether `defined` and `__has_include` are operators now.
    pub(crate) in_condition: bool,
    pub(crate) counter: u32,
    spare_buffers: Vec<Vec<Token>>,
    tokens_left: usize,

    /// Outermost first.
    pub(crate) open_files: Vec<OpenFile>,
    /// The canonical paths of the files with `#pragma once`.
    pub(crate) once: FxHashSet<PathBuf>,
    files: Vec<Arc<SourceFile>>,
    listed: FxHashSet<*const SourceFile>,

    pub(crate) version: Option<GlslVersion>,
    /// Whether an extension lets the shader define names that begin with `GL_`.
    pub(crate) may_define_reserved: bool,
}

pub(crate) struct OpenFile {
    pub(crate) file: File,
    /// What `__FILE__` gives, if that isn't the file's name.
    pub(crate) number: Option<u32>,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(options: &'a Options<'a>, diagnostics: &'a mut Diagnostics) -> Self {
        Preprocessor {
            options,
            rules: Rules::of(options.language),
            diagnostics,
            map: SourceMap::default(),
            stream: TokenStream::default(),
            macros: Macros::default(),
            pending: Vec::new(),
            active: Vec::new(),
            argument_depth: 0,
            in_condition: false,
            counter: 0,
            spare_buffers: Vec::new(),
            tokens_left: limits::TOKENS,
            open_files: Vec::new(),
            once: FxHashSet::default(),
            files: Vec::new(),
            listed: FxHashSet::default(),
            version: options.forced_version,
            may_define_reserved: false,
        }
    }

    pub(crate) fn run(mut self, main: &File) -> Preprocessed {
        if let Some(version) = self.version {
            self.emit_directive(Span::NONE, DirectiveKind::Version(version));
        }
        let complete = self.apply_defines().and_then(|()| self.read_file(main, Span::NONE)).is_ok();
        Preprocessed { stream: self.stream, map: self.map, files: self.files, complete }
    }

    pub(crate) fn read_file(&mut self, file: &File, directive: Span) -> Flow {
        let source = file.source();
        self.list_file(source);
        let base = self.map.add_file(Arc::clone(source), directive);
        let base = base.ok_or_else(|| self.out_of_addresses(directive))?;
        let is_main = self.open_files.is_empty();
        let number = (is_main && self.rules.source_string_numbers).then_some(0);
        self.open_files.push(OpenFile { file: file.clone(), number });

        let outline = file.outline(self.options.language);
        self.stream.tokens.reserve(outline.tokens.len());
        let mut cursor = Cursor::new(outline, base.0);
        loop {
            self.copy_run(&mut cursor)?;
            if cursor.line >= outline.lines.len() {
                break;
            }
            self.directive(&mut cursor)?;
        }
        if let Some(comment) = outline.open_comment {
            self.report_stray(&cursor.place(comment));
        }
        for &(line, problem) in &outline.mismatches {
            let [hash, name] = [0, 1].map(|i| outline.tokens[outline.lines[line].tokens.start + i]);
            let span = cursor.place(hash).span().to(cursor.place(name).span());
            self.error(Code::InvalidDirective, span, format!("`#{}` {problem}", name.text));
            self.check_error_count(span)?;
        }
        self.open_files.pop();
        Ok(())
    }

    pub(crate) fn list_file(&mut self, source: &Arc<SourceFile>) {
        if self.listed.insert(Arc::as_ptr(source)) {
            self.files.push(Arc::clone(source));
        }
    }

    /// Emits the tokens up to the next directive.
    fn copy_run(&mut self, cursor: &mut Cursor) -> Flow {
        loop {
            let plain = (cursor.run.iter())
                .position(|token| token.flags & SPECIAL != 0 || self.macros.has(token))
                .unwrap_or(cursor.run.len());
            let (plain, rest) = cursor.run.split_at(plain);
            self.stream.tokens.extend(plain.iter().map(|&token| cursor.place(token)));
            cursor.run = rest;

            let Some(token) = cursor.next_in_run() else { return Ok(()) };
            self.pending.push(token);
            let mut input = Input { floor: 0, file: Some(cursor) };
            while let Some(token) = self.next_expanded(&mut input)? {
                self.emit(token)?;
            }
            self.end_expansions(0);
        }
    }

    #[inline]
    fn emit(&mut self, mut token: Token) -> Flow {
        if matches!(token.kind, TokenKind::Stray | TokenKind::Hash | TokenKind::HashHash) {
            self.report_stray(&token);
            return self.check_error_count(token.span());
        }
        token.flags &= SPACING;
        self.stream.tokens.push(token);
        Ok(())
    }

    pub(crate) fn emit_directive(&mut self, span: Span, kind: DirectiveKind) {
        let position = self.stream.tokens.len() as u32;
        self.stream.directives.push(Directive { position, span, kind });
    }

    #[cold]
    pub(crate) fn report_stray(&mut self, token: &Token) {
        let first = token.text.as_str().chars().next().unwrap_or_default();
        let named = |name: &str| format!("{name} (U+{:04X}) in code", u32::from(first));
        let (message, help) = match first {
            '/' => ("this comment is never closed".into(), None),
            '"' | '\'' => (format!("missing closing `{first}`"), None),
            '#' => (format!("stray `{}`", token.text), Some("a directive must start its line")),
            '\\' => {
                ("stray `\\`".into(), Some("to continue a line, it must be the last character"))
            }
            '\0' => (named("null character"), Some("UTF-16 needs a byte order mark")),
            '!'..='~' => (format!("stray `{first}`"), None),
            '\u{a0}' | '\u{202f}' => (named("no-break space"), Some("use a plain space")),
            '\u{200b}'..='\u{200d}' | '\u{2060}' => (named("zero-width character"), None),
            '\u{2018}'..='\u{201f}' => (named("curly quote"), Some("use a straight quote")),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => (named("typographic dash"), Some("use `-`")),
            '\u{fffd}' => ("bytes in code that aren't UTF-8".into(), None),
            _ if first.is_whitespace() => (named("unusual space"), Some("use a plain space")),
            _ if first.is_alphanumeric() => (named(&format!("letter `{first}`")), None),
            _ => (named("unexpected character"), None),
        };
        let is_blank = first.is_whitespace() || first == '\0';
        let severity = if is_blank { self.rules.unusual_space } else { Severity::Error };
        let span = if first == '/' { token.loc.into() } else { token.span() };
        if let Some(diagnostic) = self.report(severity, Code::InvalidCharacter, span, message) {
            diagnostic.help = help.map(Into::into);
        }
    }

    #[cold]
    pub(crate) fn report(
        &mut self,
        severity: Severity,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> Option<&mut Diagnostic> {
        match severity {
            Severity::Error => Some(self.diagnostics.error(code, span, message)),
            Severity::Warning if self.diagnostics.as_slice().len() >= limits::DIAGNOSTICS => None,
            Severity::Warning => Some(self.diagnostics.warning(code, span, message)),
        }
    }

    #[cold]
    pub(crate) fn error(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.diagnostics.error(code, span, message)
    }

    #[cold]
    pub(crate) fn exceeded(&mut self, span: Span, message: String) -> Stop {
        self.error(Code::LimitExceeded, span, message);
        Stop
    }

    #[cold]
    pub(crate) fn out_of_addresses(&mut self, span: Span) -> Stop {
        self.exceeded(span, "files and macro expansions add up to more than 4 GB".into())
    }

    /// Counts tokens that a macro or an included file adds.
    #[inline]
    pub(crate) fn spend(&mut self, tokens: usize, span: Span) -> Flow {
        self.tokens_left = self.tokens_left.checked_sub(tokens).ok_or_else(|| {
            let limit = limits::TOKENS;
            self.exceeded(span, format!("macros and includes expand to more than {limit} tokens"))
        })?;
        Ok(())
    }

    #[inline]
    pub(crate) fn check_error_count(&mut self, span: Span) -> Flow {
        let limit = limits::DIAGNOSTICS;
        if self.diagnostics.error_count() > limit {
            return Err(self.exceeded(span, format!("more than {limit} errors")));
        }
        Ok(())
    }

    /// Lends an empty buffer whose memory is reused.
    #[inline]
    pub(crate) fn with_buffer<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Vec<Token>) -> R,
    ) -> R {
        let mut buffer = self.spare_buffers.pop().unwrap_or_else(|| Vec::with_capacity(32));
        let result = work(self, &mut buffer);
        buffer.clear();
        self.spare_buffers.push(buffer);
        result
    }
}

/// From the first token to the last.
pub(crate) fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span().to(tokens.last()?.span()))
}
