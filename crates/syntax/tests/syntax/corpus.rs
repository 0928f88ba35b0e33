//! Runs `grammars/*/test/corpus`. `UPDATE_EXPECT=1` rewrites the expected trees.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use wavec_source::Language;
use wavec_syntax::Cache;

pub(crate) struct Case {
    title: String,
    pub(crate) source: String,
}

pub(crate) fn files(language: Language) -> Vec<(PathBuf, Vec<Case>)> {
    let grammar = format!("../../grammars/{language:?}/test/corpus").to_lowercase();
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(grammar)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let case = |text: &str| {
        let (title, rest) = text.split_once('\n').unwrap();
        Case { title: title.into(), source: rest.split_once("---\n").unwrap().0.into() }
    };
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        (path, text.split("=== ").skip(1).map(case).collect())
    };
    paths.into_iter().map(read).collect()
}

fn check(language: Language) {
    let cache = Cache::new();
    for (path, cases) in files(language) {
        assert!(!cases.is_empty());
        let run = |Case { title, source }: &Case| {
            format!("=== {title}\n{source}---\n{}", crate::outcome(source, language, &cache))
        };
        expect_file![path].assert_eq(&cases.iter().map(run).collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn glsl() {
    check(Language::Glsl);
}

#[test]
fn hlsl() {
    check(Language::Hlsl);
}
