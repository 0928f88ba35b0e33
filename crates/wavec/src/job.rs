//! One job: settles its language and entry points, runs the pipeline, and gathers the output.

use std::cell::Cell;
use std::path::Path;

use wavec_preprocess::{File, Preprocessed};
use wavec_source::{Code, Diagnostics, Span, Symbol};
use wavec_syntax::Parsed;

use crate::infer::{self, Entry};
use crate::output::Artifact;
use crate::pipeline::{self, FrontEnd};
use crate::{Batch, Diagnostic, Emit, Language, Options, Output, Severity, WarningLevel, names};

pub(crate) struct Job<'a> {
    pub(crate) batch: &'a Batch<'a>,
    pub(crate) file: &'a File,
    pub(crate) options: &'a Options,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    One,
    All,
}

/// The job's text as the preprocessor and the parser read it.
pub(crate) struct Reading {
    pub(crate) language: Language,
    pub(crate) preprocessed: Preprocessed,
    /// Empty if the tokens are incomplete, or nothing needs it.
    pub(crate) parsed: Parsed,
    pub(crate) diagnostics: Diagnostics,
    /// Whether it asked for a macro that tells the stage, which may have been a guess.
    depends_on_stage: bool,
}

impl Job<'_> {
    pub(crate) fn path(&self) -> &Path {
        self.file.source().path()
    }

    pub(crate) fn run(&self, wanted: Wanted) -> Vec<Output> {
        let (language, guess) = match self.settle_language() {
            Ok(language) => (language, infer::guess(self, language)),
            Err(diagnostic) => return vec![Output::failure(*diagnostic)],
        };
        let mut reading = self.preprocess(language, guess);
        let only_text = self.options.emit == Emit::Preprocessed;
        if !only_text || reading.depends_on_stage {
            self.parse(&mut reading);
        }

        let mut problems = Diagnostics::default();
        let mut entries = match wanted {
            Wanted::One if only_text && !reading.depends_on_stage => vec![guess],
            Wanted::One => Vec::from_iter(infer::one_entry(self, &reading, guess, &mut problems)),
            Wanted::All => infer::all_entries(self, &reading, &mut problems),
        };
        if entries.is_empty() {
            if wanted == Wanted::All && !problems.has_errors() && infer::is_header(self, &reading) {
                return Vec::new();
            }
            if only_text {
                entries.push(guess);
            } else {
                // An earlier error is the likely cause, and says more.
                let diagnostics = &reading.diagnostics;
                let diagnostics = if diagnostics.has_errors() { diagnostics } else { &problems };
                return vec![self.output(&reading, diagnostics, None)];
            }
        }

        let compile = |entry: Entry| {
            if !reading.depends_on_stage || entry.stage == guess.stage && !only_text {
                return self.compile(&reading, entry);
            }
            let mut reading = self.preprocess(language, entry);
            if !only_text {
                self.parse(&mut reading);
            }
            self.compile(&reading, entry)
        };
        entries.into_iter().map(compile).collect()
    }

    fn settle_language(&self) -> Result<Language, Box<Diagnostic>> {
        let Options { language, library, stage, entry, .. } = self.options;
        let refuse = |code, message, help: Option<&str>| {
            let mut diagnostic = Diagnostic::error(code, self.path(), message);
            diagnostic.help = help.map(str::to_owned);
            Err(Box::new(diagnostic))
        };
        let language = language.or_else(|| names::language_of_file(self.path())).or_else(|| {
            let as_glsl = self.preprocess(Language::Glsl, infer::guess(self, Language::Glsl));
            infer::language(&as_glsl.preprocessed)
        });
        match language {
            None => refuse(
                Code::AmbiguousInput,
                "can't tell whether this is GLSL or HLSL",
                Some("GLSL starts with `#version`; pass `--lang glsl` or `--lang hlsl`"),
            ),
            Some(Language::Hlsl) if *library && (stage.is_some() || entry.is_some()) => {
                refuse(Code::InvalidOption, "a library has no single stage or entry point", None)
            }
            Some(language) => Ok(language),
        }
    }

    fn preprocess(&self, language: Language, entry: Entry) -> Reading {
        let front_end = FrontEnd::new(language, entry, self.options);
        let depends_on_stage = Cell::new(false);
        let predefined = |name: &str, version| {
            if name == "__SHADER_TARGET_STAGE"
                || name.starts_with("GL_") && name.contains("_SHADER")
            {
                depends_on_stage.set(true);
            }
            front_end.predefined_macro(name, version)
        };
        let Batch { compiler, files } = self.batch;
        let (glsl, hlsl) = (&self.options.glsl, &self.options.hlsl);
        let options = wavec_preprocess::Options {
            include_dirs: &self.options.include_paths,
            defines: &self.options.defines,
            predefined: &predefined,
            forced_version: glsl.version.filter(|_| language == Language::Glsl),
            expand_before_pasting: hlsl.legacy_macro_expansion && language == Language::Hlsl,
            ..wavec_preprocess::Options::new(language, &*compiler.file_system, files)
        };
        let mut diagnostics = Diagnostics::default();
        let preprocessed = wavec_preprocess::preprocess(self.file, &options, &mut diagnostics);
        let (parsed, depends_on_stage) = (Parsed::default(), depends_on_stage.get());
        Reading { language, preprocessed, parsed, diagnostics, depends_on_stage }
    }

    fn parse(&self, reading: &mut Reading) {
        if reading.preprocessed.complete {
            let Reading { language, preprocessed, parsed, diagnostics, .. } = reading;
            let trees = &self.batch.compiler.trees;
            *parsed = wavec_syntax::parse(&preprocessed.stream, *language, trees, diagnostics);
        }
    }

    fn compile(&self, reading: &Reading, entry: Entry) -> Output {
        let mut diagnostics = reading.diagnostics.clone();
        let front_end = FrontEnd::new(reading.language, entry, self.options);
        let artifact = pipeline::run(reading, &front_end, self.options, &mut diagnostics);
        if artifact.is_none() && !diagnostics.has_errors() {
            diagnostics.error(
                Code::Internal,
                Span::NONE,
                "a fault in wavec: no output and no error",
            );
        }
        let entry_point = entry.stage.map(|_| entry.name).map(Symbol::as_str).map(str::to_owned);
        Output { entry_point, stage: entry.stage, ..self.output(reading, &diagnostics, artifact) }
    }

    fn output(&self, reading: &Reading, found: &Diagnostics, artifact: Option<Artifact>) -> Output {
        let Preprocessed { map, files, .. } = &reading.preprocessed;
        let mut output = Output { files: files.clone(), ..Output::default() };
        let (mut errors, mut warnings) = (0, 0);
        for found in found.as_slice() {
            let (severity, count) =
                match (found.severity, self.options.warnings.level_of(found.code)) {
                    (Severity::Error, _) | (_, WarningLevel::Deny) => {
                        (Severity::Error, &mut errors)
                    }
                    (_, WarningLevel::Warn) => (Severity::Warning, &mut warnings),
                    (_, WarningLevel::Allow) => continue,
                };
            *count += 1;
            if *count > self.options.diagnostic_limit.max(1) {
                output.omitted_diagnostics += 1;
                continue;
            }
            let diagnostic = Diagnostic::resolve(found, map, self.path(), reading.language);
            output.diagnostics.push(Diagnostic { severity, ..diagnostic });
        }
        output.artifact = artifact.filter(|_| errors == 0);
        output
    }
}
