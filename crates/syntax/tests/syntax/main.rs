//! Tests of `parse`, from source text to a printed tree.

mod corpus;
mod limits;
mod mutations;
mod print;

use wavec_preprocess::{File, MemoryFileSystem, Options, Preprocessed, preprocess};
use wavec_source::{Diagnostics, Language, SourceFile};
use wavec_syntax::Cache;

fn tokens(source: &str, language: Language) -> Preprocessed {
    let (files, cache) = (MemoryFileSystem::default(), wavec_preprocess::Cache::default());
    let mut diagnostics = Diagnostics::default();
    let main = File::new(SourceFile::new("test", source));
    let output = preprocess(&main, &Options::new(language, &files, &cache), &mut diagnostics);
    assert_eq!(diagnostics.as_slice(), [], "{source}");
    output
}

/// A line for each error, then one for each declaration.
fn outcome(source: &str, language: Language, cache: &Cache) -> String {
    let Preprocessed { stream, map, .. } = tokens(source, language);
    let mut diagnostics = Diagnostics::default();
    let parsed = wavec_syntax::parse(&stream, language, cache, &mut diagnostics);
    let errors = diagnostics.as_slice().iter().map(|error| {
        let place = map.resolve(error.span).unwrap();
        format!("{}:{} {}\n", place.line, place.column(), error.message)
    });
    errors.chain(parsed.units(&stream).flat_map(print::declarations)).collect()
}
