//! The forms in which a compiled shader is written.

use std::fmt::{LowerHex, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use wavec::Output;

#[derive(Clone, Debug)]
pub(crate) struct Product {
    pub(crate) destination: Destination,
    pub(crate) format: Format,
}

impl Product {
    /// A path of `-` is standard output.
    pub(crate) fn new(path: impl Into<PathBuf>, format: Format) -> Product {
        let path = path.into();
        let is_stdout = path == Path::new("-");
        let destination = if is_stdout { Destination::Stdout } else { Destination::File(path) };
        Product { destination, format }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Stdout,
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Binary,
    Assembly,
    /// The text that the job was asked to emit.
    Text,
    /// Words with commas between them.
    Numbers,
    /// The same in braces.
    Initializer,
    WordArray(CName),
    ByteArray(CName),
    /// A Make rule for this target, which is already in Make's syntax.
    Depfile(String),
}

/// An identifier of C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CName(String);

impl CName {
    pub(crate) fn new(name: &str) -> Result<CName> {
        let valid = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(valid, "`{name}` can't be the name of a variable in C");
        Ok(CName(name.to_owned()))
    }
}

impl Format {
    pub(crate) fn depfile_for(target: &Path) -> Result<Format> {
        Ok(Format::Depfile(make_word(target)?))
    }

    /// Dependencies in `directory` are named relative to it.
    pub(crate) fn render(&self, output: &Output, directory: &Path) -> Result<Vec<u8>> {
        let words = output.spirv().unwrap_or_default();
        let bytes = || words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
        let text = match self {
            Format::Binary => return Ok(bytes()),
            Format::Assembly => wavec::disassemble(words),
            Format::Text => output.text().unwrap_or_default().to_owned(),
            Format::Numbers => format!("{}\n", hex_rows(words, 4, "")),
            Format::Initializer => format!("{{{}}}\n", hex_rows(words, 4, "")),
            Format::WordArray(CName(name)) => {
                let rows = hex_rows(words, 8, "\t");
                format!("#pragma once\nconst uint32_t {name}[] = {{\n{rows}\n}};\n")
            }
            Format::ByteArray(CName(name)) => {
                format!(
                    "const unsigned char {name}[] = {{\n{}\n}};\n",
                    hex_rows(&bytes(), 16, "  ")
                )
            }
            Format::Depfile(target) => {
                let mut rule = format!("{target}:");
                for path in output.dependencies() {
                    rule.push(' ');
                    rule += &make_word(path.strip_prefix(directory).unwrap_or(path))?;
                }
                rule + "\n"
            }
        };
        Ok(text.into_bytes())
    }
}

fn hex_rows<T: LowerHex>(numbers: &[T], per_row: usize, indent: &str) -> String {
    let width = 2 + 2 * size_of::<T>();
    let mut text = String::with_capacity(numbers.len() * (width + 2));
    for (index, number) in numbers.iter().enumerate() {
        let (separator, indent) = match (index, index % per_row) {
            (0, _) => ("", indent),
            (_, 0) => (",\n", indent),
            _ => (",", ""),
        };
        _ = write!(text, "{separator}{indent}{number:#0width$x}");
    }
    text
}

/// A path as one word of a rule, as both Make and Ninja read it.
fn make_word(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    let Some(text) = text else { anyhow::bail!("a depfile can't name `{}`", path.display()) };
    let mut word = String::with_capacity(text.len());
    let mut backslashes = 0;
    for (index, c) in text.char_indices() {
        let ends_drive = cfg!(windows) && index == 1;
        match c {
            ' ' | '#' | ':' if !(c == ':' && ends_drive) => {
                word.extend(std::iter::repeat_n('\\', backslashes + 1));
            }
            '$' => word.push('$'),
            _ => {}
        }
        word.push(c);
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    Ok(word)
}
