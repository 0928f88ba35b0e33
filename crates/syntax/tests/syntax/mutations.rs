//! Damaged shaders never panic, and what was parsed before never changes a result.

use wavec_source::Language;
use wavec_syntax::Cache;

use crate::{corpus, outcome, tokens};

fn check(language: Language) {
    let cases = corpus::files(language).into_iter().flat_map(|(_, cases)| cases);
    let spell = |case: corpus::Case| -> Vec<_> {
        let stream = tokens(&case.source, language).stream;
        stream.tokens.iter().map(|token| token.text.as_str()).collect()
    };
    let shaders: Vec<_> = cases.map(spell).collect();
    let words = shaders.concat();
    let mut seed = 1_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    let cache = Cache::new();
    for shader in shaders.iter().cycle().take(600) {
        let mut shader = shader.clone();
        for _ in 0..=below(2) {
            let at = below(shader.len());
            let removed = at..(at + below(3)).min(shader.len() - 1);
            shader.splice(
                removed,
                (0..below(3)).map(|_| words[below(words.len())]).collect::<Vec<_>>(),
            );
        }
        let source = shader.join("\n");
        // A new thread knows no statements.
        let cold = std::thread::scope(|scope| {
            scope.spawn(|| outcome(&source, language, &Cache::new())).join()
        });
        assert_eq!(cold.ok(), Some(outcome(&source, language, &cache)), "{}", shader.join(" "));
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
