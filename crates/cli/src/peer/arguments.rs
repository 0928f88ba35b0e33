//! A cursor over a peer's command line. No argument parser fits all three tools' grammars.

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use wavec::Source;

pub(super) struct Arguments<'a> {
    rest: &'a [String],
    /// The argument that is being handled, as it was given.
    current: &'a str,
    /// The `x` of `-Dx` or `-flag=x`, until it is taken.
    attached: Option<&'a str>,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(all: &'a [String]) -> Arguments<'a> {
        Arguments { rest: all, current: "", attached: None }
    }

    pub(super) fn next(&mut self) -> Result<Option<&'a str>> {
        if self.attached.is_some() {
            return Err(self.unknown());
        }
        let next = self.take_if(Some);
        self.current = next.unwrap_or_default();
        Ok(next)
    }

    /// The flag's name. Its value follows `=`, or directly follows one of the `joined` names.
    pub(super) fn flag(&mut self, text: &'a str, joined: &[&'static str]) -> &'a str {
        for name in joined {
            if let Some(value) = text.strip_prefix(name) {
                self.attached = Some(value).filter(|value| !value.is_empty());
                return name;
            }
        }
        let Some((name, value)) = text.split_once('=') else { return text };
        self.attached = Some(value);
        name
    }

    pub(super) fn attached(&mut self) -> Option<&'a str> {
        self.attached.take()
    }

    /// The attached value, or else the next argument.
    pub(super) fn value(&mut self) -> Result<&'a str> {
        let value = self.attached().or_else(|| self.take_if(Some));
        value.with_context(|| format!("`{}` needs a value", self.current))
    }

    pub(super) fn value_as<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let value = self.value()?;
        parse(value).ok_or_else(|| self.invalid(value))
    }

    pub(super) fn number<T: FromStr>(&mut self) -> Result<T> {
        self.value_as(|text| text.parse().ok())
    }

    /// Takes the next argument only if `parse` accepts it.
    pub(super) fn take_if<T>(&mut self, parse: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let (first, rest) = self.rest.split_first()?;
        let value = parse(first)?;
        self.rest = rest;
        Some(value)
    }

    pub(super) fn invalid(&self, value: &str) -> Error {
        let flag = self.current.strip_suffix(value).unwrap_or(self.current);
        anyhow!("`{}` doesn't take `{value}`", flag.trim_end_matches('='))
    }

    pub(super) fn unknown(&self) -> Error {
        anyhow!("unknown flag `{}`", self.current)
    }

    /// For a flag of the peer that would change the output.
    pub(super) fn unsupported(&self) -> Error {
        anyhow!("`{}` is not supported", self.current)
    }
}

/// Replaces each `@FILE` by the words in that file.
pub(super) fn expand_response_files<'a>(
    arguments: &'a [String],
    directory: &Path,
) -> Result<Cow<'a, [String]>> {
    const MAX_FILES: usize = 256;
    if !arguments.iter().any(|word| word.starts_with('@')) {
        return Ok(arguments.into());
    }
    let mut pending: Vec<String> = arguments.iter().rev().cloned().collect();
    let (mut expanded, mut files) = (Vec::new(), 0);
    while let Some(word) = pending.pop() {
        let Some(name) = word.strip_prefix('@') else {
            expanded.push(word);
            continue;
        };
        files += 1;
        ensure!(files <= MAX_FILES, "more than {MAX_FILES} response files; does one name itself?");
        let context = || format!("can't read the response file `{name}`");
        let bytes = std::fs::read(directory.join(name)).with_context(context)?;
        let source = Source::bytes(name, &bytes);
        let words = split_words(source.contents().unwrap_or_default()).with_context(context)?;
        pending.extend(words.into_iter().rev());
    }
    Ok(expanded.into())
}

/// Splits as a POSIX shell does, except that on Windows a backslash is part of a path.
pub(crate) fn split_words(text: &str) -> Result<Vec<String>> {
    let text = text.replace('\r', "\n");
    let text = if cfg!(windows) { text.replace('\\', "\\\\") } else { text };
    match shlex::split(&text) {
        Some(words) => Ok(words),
        None => bail!("a quote is not closed"),
    }
}
