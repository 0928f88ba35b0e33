use expect_test::expect;

use crate::{glsl, hlsl, words};

#[test]
fn numbers_end_before_swizzles() {
    let split = |text: &str| words(&hlsl(text).run().0).join(" ");
    for tokens in [
        "1 . xxx",
        "1.0 . xx",
        "0 . rgb",
        "1.0f . xxx",
        "1. . x",
        "1u . x",
        "0x1 . a",
        "1.e1 . x",
        "0xE + 1",
        "1.#INF . x",
    ] {
        assert_eq!(split(&tokens.replace(' ', "")), tokens);
    }
    let whole = "1e-3hf 1lf 1.f .5h 0x1.8p-3 2D";
    assert_eq!(split(whole), whole);
}

#[test]
fn every_punctuation_is_one_token() {
    for &(kind, text) in wavec_source::TokenKind::PUNCTUATION {
        let (output, _) = hlsl(format!("#pragma {text}")).run();
        let wavec_source::DirectiveKind::Pragma(tokens) = &output.stream.directives[0].kind else {
            panic!("no pragma for {text}")
        };
        assert_eq!(tokens.iter().map(|token| token.kind).collect::<Vec<_>>(), [kind]);
    }
}

#[test]
fn lines_continue_anywhere() {
    glsl("#def\\\nine A\\\r\nB 1\\\n2\nAB +\\\n= /\\\n* c *\\\n/ x // \\\ngone\ny").gives(expect![
        [r#"
            12 += x
            y"#]
    ]);
    hlsl("a\\ \nb").gives(expect!["ab"]);
    glsl("a\\ \nb").gives(expect![[r#"
        a
        b
        src/main:1:2: Error: stray `\`"#]]);
}

#[test]
fn files_as_people_save_them() {
    let clean = "/* licence */\n#version 450\n#define A \\\n 1\nint a = A; // note\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 6] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{feff}{clean}").into(),
        clean.trim_end().into(),
        [b"/* \xe9\x82*/", clean.as_bytes(), b"// \xff"].concat(),
        utf16,
    ];
    for variant in variants {
        let (output, diagnostics) = glsl(variant).run();
        assert_eq!(diagnostics.as_slice(), []);
        assert_eq!(words(&output), ["int", "a", "=", "1", ";"]);
        assert_eq!(output.map.resolve(output.stream.tokens[0].span()).unwrap().line, 5);
    }
}

#[test]
fn odd_characters_are_named_in_active_code_only() {
    glsl("a\u{a0}b\n\u{201c}c\n#if 0\nit's \u{a0} @\n#endif\n@ # \"d\né").reports(expect![[r#"
        src/main:1:2: Error: no-break space (U+00A0) in code
        src/main:2:1: Error: curly quote (U+201C) in code
        src/main:6:1: Error: stray `@`
        src/main:6:3: Error: stray `#`
        src/main:6:5: Error: missing closing `"`
        src/main:7:1: Error: letter `é` (U+00E9) in code"#]]);
    hlsl("a\u{a0}b $é").gives(expect![[r#"
        a b $é
        src/main:1:2: Warning: no-break space (U+00A0) in code"#]]);
}

#[test]
fn an_open_comment_is_an_error_even_in_a_directive() {
    hlsl("#define A /* b\nc").gives(expect!["src/main:1:11: Error: this comment is never closed"]);
}

#[test]
fn printing_keeps_tokens_apart() {
    hlsl("#define I(x) x\nI(+)+ I(a)b I(/)/ I(/)* I(1).f I(.)I(.). I(<)<= I(1e)+1")
        .gives(expect!["+ + a b / / / * 1 .f . . . < <= 1e +1"]);
}
