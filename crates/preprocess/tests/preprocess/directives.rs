use expect_test::expect;
use wavec_source::{GlslVersion, Profile};

use crate::{glsl, hlsl};

#[test]
fn directives_keep_their_place_among_the_tokens() {
    glsl("#version 450 compatibility\n#define A 1\na\n#extension GL_X : warn\nb\n#pragma p(A)\n#")
        .gives(expect![[r#"
            #version 450 compatibility
            a
            #extension GL_X : warn
            b
            #pragma p(A)"#]]);
    hlsl("#define P(x) _Pragma(#x)\n#define I(x) x\nI(a P(pack_matrix(row_major)) b)").gives(
        expect![[r#"
            a
            #pragma pack_matrix(row_major)
            b"#]],
    );
}

#[test]
fn wrong_versions() {
    glsl("#define A\n#version 450").reports(expect![[r#"
        src/main:2:1: Error: `#version` must come before everything but comments"#]]);
    glsl("// note\n#version 310 es").reports(expect![[r#"
        src/main:2:1: Error: in GLSL ES, `#version` must be on the first line"#]]);
    glsl("#version 450 fast").reports(expect![[r#"
        src/main:1:14: Error: expected `core`, `compatibility` or `es`, found `fast`"#]]);
    glsl("#version 140 core").reports(expect![[r#"
        src/main:1:14: Error: versions before 150 take no profile"#]]);
    glsl("#version").reports(expect!["src/main:1:1: Error: expected a version number after this"]);
    hlsl("#version 450").reports(expect!["src/main:1:1: Error: unknown directive `#version`"]);
}

#[test]
fn a_forced_version_wins() {
    let version = |options: &mut wavec_preprocess::Options| {
        options.forced_version = Some(GlslVersion { number: 460, profile: Profile::Core });
    };
    glsl("#version 330\n__VERSION__").with(version).gives(expect![[r#"
        #version 460
        460"#]]);
}

#[test]
fn wrong_extensions() {
    glsl("#extension\n#extension a\n#extension a : on\n#extension all : enable").reports(expect![
        [r#"
            src/main:1:1: Error: expected an extension's name after this
            src/main:2:12: Error: expected `:` after this
            src/main:3:16: Error: expected `require`, `enable`, `warn` or `disable`, found `on`
            src/main:4:18: Error: `all` takes only `warn` or `disable`"#]
    ]);
}

#[test]
fn line() {
    glsl(
        "#version 450\n#line 2 * 5\n__LINE__\n#line 20 3\n__LINE__ __FILE__
        #line 7 \"a.h\"\n\n#error",
    )
    .gives(expect![[r#"
            #version 450
            10
            20 3
            a.h:8:1: Error: #error"#]]);
    glsl("#version 150\n#line 10\n__LINE__").gives(expect![[r#"
        #version 150
        11"#]]);
    hlsl(
        "#define N 10\n#line N \"c:\\\\a.h\"\n__FILE__
        # 5 \"b.h\" 1
        #line 8\n#warning w  x\n#line x",
    )
    .gives(expect![[r#"
            "c:\\a.h"
            b.h:8:1: Warning: #warning w x
            b.h:9:7: Error: expected a line number, found `x`"#]]);
}

#[test]
fn push_and_pop_macro() {
    hlsl("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA").gives(
        expect![[r#"
            A
            1"#]],
    );
}
