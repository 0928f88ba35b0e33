//! Finds the language, stage and entry point that the options leave open.
//!
//! An option beats what the source declares, which beats the file's name, which beats what the
//! source only suggests.

mod hlsl;

use wavec_preprocess::Preprocessed;
use wavec_source::{Code, Diagnostics, DirectiveKind, Span, Symbol, TokenKind, TokenStream};

use crate::job::{Job, Reading};
use crate::{Language, Stage, names};

/// What to compile.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) name: Symbol,
    /// `None` for a library, and in a guess.
    pub(crate) stage: Option<Stage>,
}

/// A function that may be an entry point.
struct Candidate {
    name: Symbol,
    span: Span,
    /// The stages that its attributes allow, the likeliest first. Empty if it has none.
    declared: Vec<Stage>,
    suggested: Option<Stage>,
    /// Whether it would be taken for an entry point without being named.
    stands_out: bool,
}

/// From the text as GLSL's preprocessor reads it.
pub(crate) fn language(preprocessed: &Preprocessed) -> Option<Language> {
    let stream = &preprocessed.stream;
    if stream.directives.iter().any(|it| matches!(it.kind, DirectiveKind::Version(_))) {
        return Some(Language::Glsl);
    }
    let is_glsl =
        has_call(stream, "layout").is_some() || words(stream).any(|it| it.starts_with("gl_"));
    let is_hlsl = words(stream).any(|word| {
        matches!(word, "numthreads" | "cbuffer" | "register" | "float2" | "float3" | "float4")
            || word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
    });
    match (is_glsl, is_hlsl) {
        (true, false) => Some(Language::Glsl),
        (false, true) => Some(Language::Hlsl),
        // HLSL can declare one of Vulkan's built-ins under its GLSL name.
        (true, true) if has_call(stream, "layout").is_none() => Some(Language::Hlsl),
        // It has no `#version`, and the error that cut it short says more than ours would.
        _ => (!preprocessed.complete).then_some(Language::Hlsl),
    }
}

fn words(stream: &TokenStream) -> impl Iterator<Item = &'static str> {
    let words = stream.tokens.iter().filter(|token| token.kind == TokenKind::Identifier);
    words.map(|token| token.text.as_str())
}

fn has_call(stream: &TokenStream, name: &str) -> Option<Span> {
    let mut pairs = stream.tokens.windows(2);
    let found = pairs.find(|it| it[1].kind == TokenKind::OpenParen && it[0].text.as_str() == name);
    Some(found?[0].span())
}

/// The best that is known before the text is read.
pub(crate) fn guess(job: &Job, language: Language) -> Entry {
    let name = Symbol::new(job.options.entry.as_deref().unwrap_or("main"));
    let stage = hinted_stage(job);
    Entry { name, stage: stage.filter(|_| !is_library(job, language)) }
}

fn hinted_stage(job: &Job) -> Option<Stage> {
    job.options.stage.or_else(|| names::stage_of_file(job.path()))
}

fn is_library(job: &Job, language: Language) -> bool {
    job.options.library && language == Language::Hlsl
}

/// `None` after an error.
pub(crate) fn one_entry(
    job: &Job,
    reading: &Reading,
    guess: Entry,
    problems: &mut Diagnostics,
) -> Option<Entry> {
    let options = job.options;
    if reading.language == Language::Glsl {
        if guess.name.as_str() != "main" {
            let message = format!("GLSL's entry point is always `main`, not `{}`", guess.name);
            problems.error(Code::InvalidOption, Span::NONE, message);
            return None;
        }
        return settle_stage(
            job,
            &glsl_main(job, &reading.preprocessed.stream, Span::NONE),
            problems,
        );
    }
    if options.library || options.stage.is_some() && options.entry.is_some() {
        return Some(guess);
    }

    let candidates = candidates(job, reading);
    let main = candidates.iter().find(|candidate| candidate.name == guess.name);
    match (main, candidates.as_slice()) {
        (Some(only), _) | (None, [only]) => return settle_stage(job, only, problems),
        (None, []) if guess.stage.is_some() => return Some(guess),
        (None, []) => match &options.entry {
            Some(name) => {
                let message = format!("there is no function `{name}`");
                problems.error(Code::InvalidEntryPoint, Span::NONE, message);
            }
            None => {
                (problems.error(Code::InvalidEntryPoint, Span::NONE, "found no entry point"))
                    .help("name one with `--entry`, and its stage with `--stage`");
            }
        },
        (None, [first, ..]) => {
            let error =
                problems.error(Code::AmbiguousInput, first.span, "found several entry points");
            for candidate in candidates.iter().take(8) {
                error.label(candidate.span, format!("`--entry {}`", candidate.name));
            }
            error.help("choose one with `--entry`; `wavec build` compiles them all");
        }
    }
    None
}

/// None at all if the stage of one can't be told.
pub(crate) fn all_entries(job: &Job, reading: &Reading, problems: &mut Diagnostics) -> Vec<Entry> {
    let candidates = candidates(job, reading);
    if is_library(job, reading.language) {
        return Vec::from_iter(candidates.first().map(|_| guess(job, reading.language)));
    }
    let entries: Vec<_> = candidates.iter().map(|it| settle_stage(job, it, problems)).collect();
    entries.into_iter().collect::<Option<_>>().unwrap_or_default()
}

/// Whether a file in which no entry point was found has none. Headers often have errors when they
/// are read alone, but an error may also have hidden the entry point.
pub(crate) fn is_header(job: &Job, reading: &Reading) -> bool {
    let errors = &reading.diagnostics;
    let is_sign = |word: &str| {
        matches!(word, "main" | "numthreads" | "shader")
            || Some(word) == job.options.entry.as_deref()
    };
    if !errors.has_errors() {
        return true;
    }
    if reading.preprocessed.complete {
        return !words(&reading.preprocessed.stream).any(is_sign);
    }
    let mut own_words = job.file.source().text().split(|c: char| !c.is_alphanumeric() && c != '_');
    !own_words.any(is_sign) && errors.as_slice().iter().all(|it| it.code != Code::IncludeNotFound)
}

/// The functions that fit the options and the file's name.
fn candidates(job: &Job, reading: &Reading) -> Vec<Candidate> {
    let stream = &reading.preprocessed.stream;
    let mut found = match reading.language {
        Language::Glsl => {
            Vec::from_iter(has_call(stream, "main").map(|it| glsl_main(job, stream, it)))
        }
        Language::Hlsl => hlsl::functions(stream, &reading.parsed),
    };
    if let Some(name) = &job.options.entry {
        found.retain(|candidate| candidate.name.as_str() == name);
        found.truncate(1);
        return found;
    }
    found.retain(|candidate| candidate.stands_out);

    // A shader often includes a file that has entry points for other stages too.
    let Some(stage) = hinted_stage(job) else {
        return found;
    };
    let fits = |it: &Candidate| match it.declared.as_slice() {
        [] => it.name.as_str() == "main" || it.suggested.is_none_or(|it| it == stage),
        declared => declared.contains(&stage),
    };
    let is_forced = job.options.stage.is_some() && reading.language == Language::Hlsl;
    if is_forced || found.iter().any(fits) {
        found.retain(fits);
    }
    found
}

fn settle_stage(job: &Job, candidate: &Candidate, problems: &mut Diagnostics) -> Option<Entry> {
    let Candidate { name, span, declared, suggested, .. } = candidate;
    let stage = job.options.stage.or_else(|| {
        let by_name = names::stage_of_file(job.path());
        match declared.first() {
            Some(&likeliest) => by_name.filter(|it| declared.contains(it)).or(Some(likeliest)),
            None => by_name.or(*suggested),
        }
    });
    if stage.is_none() {
        (problems.error(Code::AmbiguousInput, *span, format!("can't tell the stage of `{name}`")))
            .help(
                "name the file like `a.frag.glsl`, or pass `--stage` (for glslc, `-fshader-stage`)",
            );
    }
    stage.map(|_| Entry { name: *name, stage })
}

fn glsl_main(job: &Job, stream: &TokenStream, span: Span) -> Candidate {
    let pragma = stream.directives.iter().find_map(|directive| match &directive.kind {
        DirectiveKind::Pragma(tokens) => match tokens.as_slice() {
            [word, _, stage, _] if word.text.as_str() == "shader_stage" => {
                names::stage(stage.text.as_str())
            }
            _ => None,
        },
        _ => None,
    });
    Candidate {
        name: Symbol::new("main"),
        span,
        declared: Vec::from_iter(pragma),
        suggested: hinted_stage(job).or_else(|| glsl_stage_by_words(stream)),
        stands_out: true,
    }
}

/// Only a workgroup size tells enough: the other stages share too many of their words.
fn glsl_stage_by_words(stream: &TokenStream) -> Option<Stage> {
    let mut stage = None;
    for word in words(stream) {
        match word {
            "max_primitives" => return Some(Stage::Mesh),
            "EmitMeshTasksEXT" => return Some(Stage::Task),
            "local_size_x" | "local_size_x_id" => stage = Some(Stage::Compute),
            _ => {}
        }
    }
    stage
}
