//! How files arrive, and the cache that lets the jobs of a batch read and lex each one once.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use wavec_source::{Language, SourceFile};

use crate::outline::Outline;
use crate::rules::Rules;

/// Where included files come from.
pub trait FileSystem {
    /// An error of the kind `NotFound` sends the search on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The same path for all names of one file, which is how `#pragma once` tells files apart.
    /// By default, `.` and `..` are resolved as text.
    fn canonicalize(&self, path: &Path) -> PathBuf {
        let mut canonical = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir if canonical.file_name().is_some() => _ = canonical.pop(),
                _ => canonical.push(component),
            }
        }
        canonical
    }
}

/// Files that are held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFileSystem {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryFileSystem {
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.files.insert(self.canonicalize(path.as_ref()), contents.into());
    }
}

impl FileSystem for MemoryFileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(&self.canonicalize(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// A file's text, and its tokens once a job has needed them. Clones share both.
#[derive(Clone, Debug)]
pub struct File(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    source: Arc<SourceFile>,
    /// For each language.
    outlines: [OnceLock<Outline>; 2],
    canonical: OnceLock<PathBuf>,
    /// The same text under another path, whose outlines are used in place of its own.
    original: OnceLock<File>,
}

impl File {
    pub fn new(source: impl Into<Arc<SourceFile>>) -> File {
        File(Arc::new(Contents {
            source: source.into(),
            outlines: Default::default(),
            canonical: OnceLock::new(),
            original: OnceLock::new(),
        }))
    }

    pub fn source(&self) -> &Arc<SourceFile> {
        &self.0.source
    }

    pub(crate) fn outline(&self, language: Language) -> &Outline {
        self.0.original.get().unwrap_or(self).0.outlines[language as usize]
            .get_or_init(|| Outline::new(self.source().text(), Rules::of(language)))
    }

    pub(crate) fn canonical(&self, file_system: &dyn FileSystem) -> &Path {
        self.0.canonical.get_or_init(|| file_system.canonicalize(self.source().path()))
    }
}

/// The files of one [`FileSystem`] as they were first read, and the paths where there was none.
/// The threads of a batch share one. Start a new one when files may have changed.
#[derive(Debug, Default)]
pub struct Cache {
    paths: RwLock<FxHashMap<OsString, Result<File, Arc<io::Error>>>>,
}

impl Cache {
    pub fn load(&self, file_system: &dyn FileSystem, path: &Path) -> Result<File, Arc<io::Error>> {
        self.entry(path, || {
            let file = read(file_system, path)?;
            // Each folder reaches a common header by its own `../`, and they share the tokens.
            if path.components().any(|component| component == Component::ParentDir) {
                let canonical = file.canonical(file_system);
                if let Ok(original) = self.entry(canonical, || read(file_system, canonical))
                    && original.source().text() == file.source().text()
                {
                    file.0.original.get_or_init(|| original);
                }
            }
            Ok(file)
        })
    }

    fn entry(
        &self,
        path: &Path,
        make: impl FnOnce() -> io::Result<File>,
    ) -> Result<File, Arc<io::Error>> {
        let key = path.as_os_str();
        if let Some(entry) = self.paths.read().unwrap_or_else(PoisonError::into_inner).get(key) {
            return entry.clone();
        }
        // No lock is held while reading. Of two threads that race, the first one's file is kept.
        let entry = make().map_err(Arc::new);
        let mut paths = self.paths.write().unwrap_or_else(PoisonError::into_inner);
        paths.entry(key.to_owned()).or_insert(entry).clone()
    }
}

fn read(file_system: &dyn FileSystem, path: &Path) -> io::Result<File> {
    Ok(File::new(SourceFile::from_bytes(path, &file_system.read(path)?)))
}
