//! Each case is a few files, and the text and diagnostics that they preprocess to.

mod conditionals;
mod directives;
mod includes;
mod lexing;
mod limits;
mod macros;
mod positions;

use std::path::{Path, PathBuf};

use expect_test::Expect;
use wavec_preprocess::{
    Cache, Define, File, MemoryFileSystem, Options, Preprocessed, preprocess, print,
};
use wavec_source::{Diagnostics, GlslVersion, Language, Profile, SourceFile};

struct Job {
    language: Language,
    files: MemoryFileSystem,
    include_dirs: Vec<PathBuf>,
    defines: Vec<Define>,
    adjust: fn(&mut Options),
}

fn glsl(text: impl AsRef<[u8]>) -> Job {
    Job::new(Language::Glsl, text.as_ref())
}

fn hlsl(text: impl AsRef<[u8]>) -> Job {
    Job::new(Language::Hlsl, text.as_ref())
}

fn predefined(name: &str, version: Option<GlslVersion>) -> Option<&'static str> {
    match name {
        "VULKAN" => Some("100"),
        "GL_ES" if version?.profile == Profile::Es => Some("1"),
        _ => None,
    }
}

impl Job {
    fn new(language: Language, text: &[u8]) -> Job {
        let (files, include_dirs, defines) = Default::default();
        Job { language, files, include_dirs, defines, adjust: |_| {} }.file("src/main", text)
    }

    fn file(mut self, path: &str, text: impl AsRef<[u8]>) -> Job {
        self.files.insert(path, text.as_ref());
        self
    }

    /// `-D`, `-U` or `-I`, with its value attached.
    fn flag(mut self, flag: &str) -> Job {
        match flag.split_at(2) {
            ("-D", define) => self.defines.push(Define::parse(define, self.language)),
            ("-U", name) => self.defines.push(Define::Unset { name: name.into() }),
            ("-I", folder) => self.include_dirs.push(folder.into()),
            _ => panic!("unknown flag {flag}"),
        }
        self
    }

    fn with(self, adjust: fn(&mut Options)) -> Job {
        Job { adjust, ..self }
    }

    /// Also checks that the printed result preprocesses to the same tokens.
    fn run(&self) -> (Preprocessed, Diagnostics) {
        let cache = Cache::default();
        let plain = Options::new(self.language, &self.files, &cache);
        let Job { include_dirs, defines, .. } = self;
        let mut options = Options { include_dirs, defines, predefined: &predefined, ..plain };
        (self.adjust)(&mut options);
        let main = cache.load(&self.files, Path::new("src/main")).unwrap();
        let mut diagnostics = Diagnostics::default();
        let output = preprocess(&main, &options, &mut diagnostics);

        if !diagnostics.has_errors() {
            let text = print(&output.stream);
            let printed = File::new(SourceFile::new("printed", &text));
            let again = preprocess(&printed, &plain, &mut Diagnostics::default());
            assert_eq!(words(&output), words(&again));
            assert_eq!(text, print(&again.stream));
        }
        (output, diagnostics)
    }

    /// Expects the printed text, and then the diagnostics.
    fn gives(&self, expected: Expect) {
        let (output, diagnostics) = self.run();
        expected.assert_eq((print(&output.stream) + &describe(&output, &diagnostics)).trim_end());
    }

    fn reports(&self, expected: Expect) {
        let (output, diagnostics) = self.run();
        expected.assert_eq(describe(&output, &diagnostics).trim_end());
    }
}

fn words(output: &Preprocessed) -> Vec<&'static str> {
    output.stream.tokens.iter().map(|token| token.text.as_str()).collect()
}

fn describe(output: &Preprocessed, diagnostics: &Diagnostics) -> String {
    let lines = diagnostics.as_slice().iter().map(|diagnostic| {
        let location = output.map.resolve(diagnostic.span).unwrap();
        format!("{location}: {:?}: {}\n", diagnostic.severity, diagnostic.message)
    });
    lines.collect()
}
