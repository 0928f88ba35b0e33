//! Generated code parses, and what is past a limit is refused.

use wavec_source::{Code, Diagnostics, Language};
use wavec_syntax::{Cache, MAX_NESTING, parse};

/// The number of statements, and the codes of the errors. Both languages must agree.
fn parse_body(body: &str) -> (usize, Vec<Code>) {
    let [glsl, hlsl] = [Language::Glsl, Language::Hlsl].map(|language| {
        let stream = crate::tokens(&format!("void f() {{ {body} }}"), language).stream;
        let mut diagnostics = Diagnostics::default();
        let parsed = parse(&stream, language, &Cache::new(), &mut diagnostics);
        let statements = parsed.units(&stream).map(|unit| unit.tree.stmts.len()).sum();
        (statements, diagnostics.as_slice().iter().map(|error| error.code).collect())
    });
    assert_eq!(glsl, hlsl);
    glsl
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{};", open.repeat(depth), close.repeat(depth))
}

#[test]
fn long_chains_parse() {
    for link in ["a + ", "a = ", "a ? b : ", "- ", "a, ", "a.b[0].", "(a) * "] {
        assert_eq!(parse_body(&nest(link, "a", "", 20_000)), (2, vec![]), "{link}");
    }
    assert_eq!(parse_body(&"a = b;".repeat(20_000)), (20_001, vec![]));
    assert_eq!(parse_body(&nest("if (a) b; else ", "", "", 5_000)), (10_002, vec![]));
    assert_eq!(parse_body(&nest("[[a]] while (a) ", "", "", 5_000)), (10_002, vec![]));
}

#[test]
fn nesting_has_a_limit() {
    let nests = [("(", "a", ")"), ("a[", "a", "]"), ("{", "", "}"), ("struct S {", "T a;", "} s;")];
    for (open, middle, close) in nests {
        assert_eq!(parse_body(&nest(open, middle, close, MAX_NESTING - 1)).1, [], "{open}");
        for depth in [MAX_NESTING, 50_000] {
            assert_eq!(parse_body(&nest(open, middle, close, depth)).1, [Code::LimitExceeded]);
        }
    }
}

#[test]
fn an_error_in_a_long_function_costs_one_statement() {
    let half = "a = b;".repeat(5_000);
    assert_eq!(parse_body(&format!("{half} a = ; {half}")), (10_002, vec![Code::Syntax]));
}

#[test]
fn errors_have_a_limit() {
    let (_, codes) = parse_body(&"a = * ;".repeat(10_000));
    assert_eq!((codes.len(), codes.last()), (101, Some(&Code::LimitExceeded)));
}
