use expect_test::expect;
use wavec_source::Code;

use crate::{describe, glsl, hlsl};

#[test]
fn a_file_that_includes_itself() {
    hlsl("#include \"main\"\n#include \"main\"").reports(expect![[r#"
        src/main:1:10: Error: includes nest more than 200 deep"#]]);
}

#[test]
fn a_macro_that_doubles() {
    let levels: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    hlsl(format!("#define M0 {}\n{levels}M40", "x ".repeat(1000))).reports(expect![[r#"
        src/main:42:1: Error: macros and includes expand to more than 8388608 tokens"#]]);
}

#[test]
fn a_token_that_doubles() {
    let nest = format!("{}x{}", "D(".repeat(40), ")".repeat(40));
    hlsl(format!("#define P(x) x##x\n#define D(x) P(x)\n{nest}")).reports(expect![[r#"
        src/main:3:49: Error: `##` makes a token of more than 65535 bytes"#]]);
}

#[test]
fn deep_nesting() {
    hlsl(format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300)))
        .reports(expect!["src/main:2:401: Error: macros nest more than 200 deep"]);
    hlsl(format!("#if {}\n#endif", "(".repeat(200_000))).reports(expect![[r#"
        src/main:1:1004: Error: the expression nests more than 1000 deep"#]]);
}

#[test]
fn long_generated_code_is_within_the_limits() {
    let chain: String = (0..20_000).map(|n| format!("#define M{} M{n}\n", n + 1)).collect();
    let (open, close) = ("#if 1\n".repeat(20_000), "#endif\n".repeat(20_000));
    let sum = "1 + ".repeat(20_000);
    hlsl(format!("{chain}{open}#if {sum}0 == 20000\nM20000\n#endif\n{close}")).gives(expect!["M0"]);
}

#[test]
fn many_errors_stop_a_job_but_many_warnings_do_not() {
    let (output, diagnostics) = hlsl("@".repeat(5000)).run();
    assert!(!output.complete);
    assert_eq!(diagnostics.as_slice().last().unwrap().code, Code::LimitExceeded);
    let (output, diagnostics) = hlsl("\u{a0}".repeat(5000)).run();
    assert!(output.complete && !diagnostics.has_errors());
}

/// `run` checks that what is printed reads back the same, and `describe` that every span resolves.
#[test]
fn random_text_prints_back_or_is_refused() {
    const PIECES: &str = "\n#define |\n#define A(a,b) |\n#define B(...) |\n#define C |\n#if |\
        \n#else|\n#endif\n|\n#line |\n#undef |\n#include |\n#pragma |\n#version |\n|\n| |A|A(|\
        B(|C|a|b|(|)|)|,|##|#|1|0x|e|.|+|-|/|*|<|>|\"s\"|'|\\\n|é|defined|__LINE__|\
        __VA_ARGS__|_Pragma|__has_include";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut state = 1_u64;
    let mut next = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut accepted = 0;
    for _ in 0..5000 {
        let prelude = "#define A(a,b) a##b B(a) #b\n#define C A\n";
        let text: String = (0..next(16)).map(|_| pieces[next(pieces.len())]).collect();
        for job in [glsl(&text), hlsl(format!("{prelude}{text}"))] {
            let (output, diagnostics) = job.run();
            accepted += usize::from(describe(&output, &diagnostics).is_empty());
        }
    }
    assert!(accepted > 1000, "{accepted}");
}
