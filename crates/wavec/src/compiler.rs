//! The values that users hold: the compiler, a batch of its jobs, and a job's source.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use wavec_preprocess::File;
use wavec_source::SourceFile;

use crate::job::{Job, Wanted};
use crate::{Code, Diagnostic, FileSystem, Options, Output};

/// Compiles shaders. Threads can share one.
///
/// It keeps only what can't go stale: each [`compile`](Compiler::compile) reads its files anew.
///
/// ```
/// use wavec::{Compiler, Emit, MemoryFileSystem, Options, Source};
///
/// let mut files = MemoryFileSystem::default();
/// files.insert("common/size.h", "#define SIZE 64");
/// let compiler = Compiler::with_file_system(files);
///
/// let mut options = Options::default();
/// options.include_paths.push("common".into());
/// options.emit = Emit::Preprocessed;
/// let output = compiler.compile(&Source::text("a.hlsl", "#include <size.h>\nSIZE"), &options);
/// assert_eq!(output.text(), Some("64\n"));
/// ```
pub struct Compiler {
    pub(crate) file_system: Box<dyn FileSystem + Send + Sync>,
    pub(crate) trees: wavec_syntax::Cache,
}

impl Compiler {
    /// A compiler that reads files from the disk.
    pub fn new() -> Compiler {
        Compiler::with_file_system(Disk)
    }

    /// A compiler that reads all files through `file_system`, and never touches the disk.
    pub fn with_file_system(file_system: impl FileSystem + Send + Sync + 'static) -> Compiler {
        Compiler { file_system: Box::new(file_system), trees: wavec_syntax::Cache::new() }
    }

    /// Compiles one shader from its files as they are now.
    pub fn compile(&self, source: &Source, options: &Options) -> Output {
        self.batch().compile(source, options)
    }

    /// Starts a run of jobs that share their work on common files.
    pub fn batch(&self) -> Batch<'_> {
        Batch { compiler: self, files: wavec_preprocess::Cache::default() }
    }
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new()
    }
}

/// Jobs that read and lex each file once. Threads can share one.
///
/// It doesn't see a change to a file that it has read, so start a new one for each build.
///
/// ```
/// use wavec::{Compiler, Options, Source};
///
/// let compiler = Compiler::new();
/// let batch = compiler.batch();
/// let source = Source::text("a.hlsl", "[numthreads(SIZE, 1, 1)] void main() {}");
/// std::thread::scope(|scope| {
///     for size in ["32", "64"] {
///         let (batch, source) = (&batch, &source);
///         scope.spawn(move || {
///             let output = batch.compile(source, Options::default().define("SIZE", size));
///             assert!(output.succeeded());
///         });
///     }
/// });
/// ```
pub struct Batch<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) files: wavec_preprocess::Cache,
}

impl Batch<'_> {
    /// Compiles one entry point, or one library. Of several entry points it takes `main`, unless
    /// the options say which.
    pub fn compile(&self, source: &Source, options: &Options) -> Output {
        self.run(source, options, Wanted::One).pop().expect("one entry point gives one output")
    }

    /// Compiles each entry point that fits the options to a module of its own, in the order of
    /// the source. A header, which has none, gives no output.
    pub fn compile_all(&self, source: &Source, options: &Options) -> Vec<Output> {
        self.run(source, options, Wanted::All)
    }

    fn run(&self, source: &Source, options: &Options, wanted: Wanted) -> Vec<Output> {
        let failure = |code, message: &str| {
            vec![Output::failure(Diagnostic::error(code, &source.path, message))]
        };
        // The caches only ever hold finished values, so a panic leaves them fit for use.
        let outputs = catch_unwind(AssertUnwindSafe(|| {
            let load = || self.files.load(&*self.compiler.file_system, &source.path);
            match source.file.clone().map_or_else(load, Ok) {
                Ok(file) => Job { batch: self, file: &file, options }.run(wanted),
                Err(error) => failure(Code::Io, &format!("can't read the file: {error}")),
            }
        }));
        outputs.unwrap_or_else(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
            failure(Code::Internal, &format!("a fault in wavec: {}", cause.unwrap_or("a panic")))
        })
    }
}

/// A shader's main file. Its path names it in diagnostics, is where `#include "…"` starts
/// searching, and may tell its language and stage.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    file: Option<File>,
}

impl Source {
    /// A file that the compiler reads when it needs it.
    pub fn file(path: impl Into<PathBuf>) -> Source {
        Source { path: path.into(), file: None }
    }

    /// Text in memory.
    pub fn text(path: impl Into<PathBuf>, text: impl AsRef<str>) -> Source {
        Source::bytes(path, text.as_ref().as_bytes())
    }

    /// A file's bytes: UTF-8, or UTF-16 with a byte order mark.
    pub fn bytes(path: impl Into<PathBuf>, bytes: &[u8]) -> Source {
        let path = path.into();
        Source { file: Some(File::new(SourceFile::from_bytes(&path, bytes))), path }
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, unless it is still to be read.
    pub fn contents(&self) -> Option<&str> {
        self.file.as_ref().map(|file| file.source().text())
    }
}

struct Disk;

const MAX_FILE_MIB: u64 = 64;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = std::fs::File::open(path)?;
        // Most shaders fit, which saves asking for the size.
        let mut bytes = Vec::with_capacity(16 << 10);
        let limit = MAX_FILE_MIB << 20;
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            let message = format!("it is larger than {MAX_FILE_MIB} MiB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(bytes)
    }

    fn canonicalize(&self, path: &Path) -> PathBuf {
        std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}
