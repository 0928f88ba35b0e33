//! `#include`: reading the name, searching for the file, and leaving out what is there already.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use wavec_source::{Code, Span, Token, TokenKind, with_stack};

use crate::directive::Parts;
use crate::preprocessor::{Flow, Preprocessor, Stop};
use crate::{File, lexer, limits};

/// Opening a file takes about as long as copying this many tokens.
const COST_OF_OPENING: usize = 32;

struct HeaderName {
    /// With forward slashes.
    path: String,
    quoted: bool,
    span: Span,
}

impl Preprocessor<'_> {
    pub(crate) fn include(&mut self, parts: Parts) -> Flow {
        let name = self.header_name(parts.head, parts.operands)?.ok_or(Stop)?;
        let Some(file) = self.find(&name)? else { return Err(self.not_found(name)) };
        self.spend(COST_OF_OPENING, name.span)?;

        let outline = file.outline(self.options.language);
        if outline.guard.is_some_and(|guard| self.macros.get(guard).is_some())
            || !self.once.is_empty() && self.once.contains(file.canonical(self.options.file_system))
        {
            self.list_file(file.source());
            return Ok(());
        }
        let limit = limits::INCLUDE_DEPTH;
        if self.open_files.len() == limit {
            return Err(self.exceeded(name.span, format!("includes nest more than {limit} deep")));
        }
        self.spend(outline.tokens.len(), name.span)?;
        with_stack(|| self.read_file(&file, parts.whole))
    }

    pub(crate) fn has_include(&mut self, operator: Span, operand: &[Token]) -> Flow<bool> {
        let Some(name) = self.header_name(operator, operand)? else { return Ok(false) };
        let file = self.find(&name)?;
        // The result depends on it, so a build must run again if it goes away.
        Ok(file.inspect(|file| self.list_file(file.source())).is_some())
    }

    /// `#pragma once`
    pub(crate) fn include_once(&mut self) {
        if let Some(open) = self.open_files.last() {
            self.once.insert(open.file.canonical(self.options.file_system).to_owned());
        }
    }

    fn header_name(&mut self, head: Span, operands: &[Token]) -> Flow<Option<HeaderName>> {
        let expanded;
        let mut tokens = operands;
        if operands.first().is_some_and(|first| first.kind == TokenKind::Identifier) {
            expanded = self.expanded(operands)?;
            tokens = &expanded;
        }
        let close = tokens.iter().position(|token| token.kind == TokenKind::Greater);
        let (spelling, last) = match (tokens.first(), close) {
            (Some(first), _) if first.kind == TokenKind::String => (lexer::spell(&tokens[..1]), 0),
            (Some(first), Some(close)) if first.kind == TokenKind::Less => {
                (lexer::spell(&tokens[..=close]), close)
            }
            (first, _) => {
                self.expected("`\"FILE\"` or `<FILE>`", head, first);
                return Ok(None);
            }
        };
        self.expect_end(&tokens[last + 1..]);
        Ok(Some(HeaderName {
            path: spelling[1..spelling.len() - 1].replace('\\', "/"),
            quoted: last == 0,
            span: tokens[0].span().to(tokens[last].span()),
        }))
    }

    /// The folders to search, in order.
    fn folders(&self, quoted: bool) -> impl Iterator<Item = &Path> {
        let includers = match quoted {
            true if self.rules.search_all_includers => self.open_files.len(),
            true => 1,
            false => 0,
        };
        let includers = self.open_files.iter().rev().take(includers);
        (includers.filter_map(|open| open.file.source().path().parent()))
            .chain(self.options.include_dirs.iter().map(PathBuf::as_path))
    }

    fn find(&mut self, name: &HeaderName) -> Flow<Option<File>> {
        let absolute = Path::new(&name.path).is_absolute().then_some(Path::new(""));
        let mut path = PathBuf::with_capacity(128);
        let found = absolute.into_iter().chain(self.folders(name.quoted)).find_map(|folder| {
            path.clear();
            path.extend([folder, Path::new(&name.path)]);
            let result = self.options.cache.load(self.options.file_system, &path);
            let is_absent = result.as_ref().is_err_and(|error| {
                use ErrorKind::{IsADirectory, NotADirectory, NotFound};
                matches!(error.kind(), NotFound | NotADirectory | IsADirectory)
            });
            (!is_absent).then_some(result)
        });
        found.transpose().map_err(|error| {
            self.error(Code::Io, name.span, format!("can't read `{}`: {error}", path.display()));
            Stop
        })
    }

    #[cold]
    fn not_found(&mut self, name: HeaderName) -> Stop {
        let mut folders = Vec::new();
        for folder in self.folders(name.quoted) {
            let folder = if folder == Path::new("") { Path::new(".") } else { folder };
            let folder = format!("`{}`", folder.display());
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        let help = match folders.is_empty() {
            true => "`<FILE>` is searched for only in include folders; add one with `-I`".into(),
            false => format!("searched {}; add a folder with `-I`", folders.join(", ")),
        };
        let message = format!("can't find `{}`", name.path.replace(char::is_control, " "));
        self.error(Code::IncludeNotFound, name.span, message).help(help);
        Stop
    }
}
