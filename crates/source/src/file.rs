//! The text of one file, and where its lines start.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A file's text. Jobs share it through an `Arc`.
#[derive(Clone, Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> SourceFile {
        SourceFile { path: path.into(), text: text.into(), line_starts: OnceLock::new() }
    }

    /// From UTF-8, or UTF-16 with a byte order mark. Stray bytes become U+FFFD.
    pub fn from_bytes(path: impl Into<PathBuf>, bytes: &[u8]) -> SourceFile {
        SourceFile::new(path, encoding_rs::UTF_8.decode(bytes).0)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }

    /// The line of a byte, counted from 1.
    pub fn line(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The column of a byte, in characters and counted from 1.
    pub fn column(&self, offset: usize) -> u32 {
        let before = self.text.get(self.line_range(offset).start..offset).unwrap_or_default();
        before.chars().count() as u32 + 1
    }

    /// The bytes of the line that holds a byte, with its line break.
    pub fn line_range(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let next = self.line(offset) as usize;
        starts[next - 1]..starts.get(next).copied().unwrap_or(self.text.len())
    }
}
