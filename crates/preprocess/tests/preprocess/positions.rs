use expect_test::expect;
use wavec_source::Span;

use crate::hlsl;

#[test]
fn spans_resolve_to_the_outermost_use() {
    let job = hlsl("#define SWAP(a, b) b + a\n#define ONE 1\nx = SWAP(left, ONE) * na\\\nme;");
    let (output, _) = job.run();
    let text = |span: Span| output.map.resolve(span).unwrap().text().to_owned();
    let span = |index: usize| output.stream.tokens[index].span();
    let each: Vec<_> = (0..8).map(|index| text(span(index))).collect();
    assert_eq!(each, ["x", "=", "ONE", "SWAP(left, ONE)", "left", "*", "na\\\nme", ";"]);
    assert_eq!(text(span(0).to(span(3))), "x = SWAP(left, ONE)");
    assert_eq!(text(span(2).to(span(4))), "ONE");
    assert_eq!(text(span(3).to(span(4))), "SWAP(left, ONE)");
    assert_eq!(text(span(4).start.into()), "left");
    assert!(output.map.resolve(Span::NONE).is_none());
}

#[test]
fn a_token_knows_its_macros_and_includes() {
    let job = hlsl("#define INNER 1 + deep\n#include \"a.h\"")
        .file("src/a.h", "#define OUTER() (INNER)\n\n#include \"b.h\"")
        .file("src/b.h", "/* é */ OUTER()");
    let (output, _) = job.run();
    let show = |span| {
        let location = output.map.resolve(span).unwrap();
        format!("{location} {}\n", location.text())
    };
    let span = output.stream.tokens[3].span();
    let spellings = output.map.expansions(span).map(|expansion| expansion.spelling);
    let chain = [span].into_iter().chain(spellings).chain(output.map.includes(span));
    expect![[r#"
        src/b.h:1:9 OUTER()
        src/main:1:19 deep
        src/a.h:1:18 INNER
        src/a.h:3:1 #include "b.h"
        src/main:2:1 #include "a.h"
    "#]]
    .assert_eq(&chain.map(show).collect::<String>());
}
