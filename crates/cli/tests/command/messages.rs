//! How diagnostics are printed.

use expect_test::expect;

use crate::{Project, assert_has};

const PREPROCESS: &str = "compile a.hlsl --emit preprocessed";

#[test]
fn both_forms_show_the_way_through_macros_and_includes() {
    let project = Project::new(&[
        ("a.hlsl", "#define BROKEN 1 / 0\n#include \"b.h\"\n"),
        ("b.h", "#line 40\n/* é */ #if BROKEN\n#endif\n"),
    ]);
    expect![[r#"
        b.h:40:13: error: division by zero [invalid-directive]
        a.hlsl:1:18: note: in the macro `BROKEN`
        a.hlsl:2:1: note: included from here
    "#]]
    .assert_eq(&project.fails(1, "dxc -P a.hlsl"));
    expect![[r#"
        invalid-directive

          × division by zero
            ╭─[b.h:40:13]
         39 │ #line 40
         40 │ /* é */ #if BROKEN
            ·             ──────
         41 │ #endif
            ╰────
          help: included from a.hlsl:2:1

        Advice: 
          ☞ in the macro `BROKEN`
           ╭─[a.hlsl:1:18]
         1 │ #define BROKEN 1 / 0
           ·                  ─
         2 │ #include "b.h"
           ╰────

    "#]]
    .assert_eq(&project.fails(1, PREPROCESS));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let project = Project::new(&[("a.hlsl", "#error \u{1b}[2J \u{9b}0m \u{202e} \u{7}\n")]);
    for arguments in [PREPROCESS, "dxc -P a.hlsl", "compile '\u{1b}[2J.hlsl'", "dxc '-\u{1b}[2J'"] {
        let stderr = project.run(arguments).stderr;
        assert!(!stderr.is_empty());
        assert!(stderr.lines().all(|line| wavec::printable(line) == line), "{stderr:?}");
    }
}

#[test]
fn source_text_is_coloured_on_request() {
    let text = "float x = 1.5; // why\n#error no\n";
    let project = Project::new(&[("a.hlsl", text), ("a.glsl", text)]);
    for file in ["a.hlsl", "a.glsl"] {
        let stderr =
            project.fails(1, &format!("compile {file} --emit preprocessed --color always"));
        for piece in ["\u{1b}[36mfloat", "\u{1b}[33m1.5", "\u{1b}[90m// why"] {
            assert_has(&stderr, piece);
        }
    }
}

#[test]
fn a_huge_line_is_shown_in_part() {
    let line = "(a)*".repeat(100_000);
    let project = Project::new(&[("a.hlsl", &format!("#define F(x) x\n{line}F(1, 2){line}"))]);
    let stderr = project.fails(1, &format!("{PREPROCESS} --color always"));
    assert_has(&stderr, "a.hlsl:2:400001");
    assert!(stderr.len() < 20_000, "{} bytes", stderr.len());
}

#[test]
fn errors_are_capped() {
    let project = Project::new(&[("a.hlsl", &"#nonsense\n".repeat(70))]);
    let stderr = project.fails(1, "dxc -P a.hlsl");
    assert_eq!(stderr.matches(": error: ").count(), 50);
    assert!(stderr.ends_with("20 more messages are not shown\n"), "{stderr}");
}

#[test]
fn an_error_in_a_shared_header_is_printed_once() {
    let include = "#include \"h.h\"\n";
    let project = Project::new(&[("a.comp", include), ("b.comp", include), ("h.h", "#error no")]);
    expect![[r#"
        h.h:1:1: error: #error no [user-message]
        a.comp:1:1: note: included from here
        b.comp: note: has an error that is shown above
    "#]]
    .assert_eq(&project.fails(1, "glslc -E a.comp b.comp"));
}

#[test]
fn warnings_can_be_dropped_or_made_errors() {
    let project = Project::new(&[("a.hlsl", "#define A 1\n#define A 2\n")]);
    for (arguments, status, word) in [
        ("dxc -P a.hlsl", 0, Some(": warning: ")),
        ("dxc -P a.hlsl -WX", 1, Some(": error: ")),
        ("dxc -P a.hlsl -WX -Wno-macro-redefined -Wno-for-redefinition", 0, None),
        ("dxc -P a.hlsl -WX -Wno-error=macro-redefined", 0, Some(": warning: ")),
        ("dxc -P a.hlsl -no-warnings", 0, None),
        ("glslc -E a.hlsl -Werror", 1, Some(": error: ")),
        ("glslc -E a.hlsl -w -Werror", 0, None),
        (&format!("{PREPROCESS} --deny-warnings"), 1, Some("×")),
        (&format!("{PREPROCESS} --deny-warnings --allow macro-redefined"), 0, None),
    ] {
        let run = project.run(arguments);
        assert_eq!(run.status, status, "{arguments}");
        match word {
            Some(word) => assert_has(&run.stderr, word),
            None => assert_eq!(run.stderr, "", "{arguments}"),
        }
    }
}
