use expect_test::expect;

use crate::{Job, glsl, hlsl, words};

fn all_hold(job: fn(String) -> Job, conditions: &[&str]) {
    for condition in conditions {
        let text = format!("#define D\n#define HAS_D defined(D)\n#if {condition}\nyes\n#endif");
        let (output, diagnostics) = job(text).run();
        assert_eq!((words(&output), diagnostics.as_slice()), (vec!["yes"], &[][..]), "{condition}");
    }
}

#[test]
fn arithmetic() {
    let both = [
        "1 + 2 * 3 == 7 && 7 - 2 - 1 == 4",
        "-7 / 2 == -3 && -7 % 2 == -1",
        "(1 << 4 | 3 & 1 ^ 2) == 19 && -8 >> 1 == -4",
        "~0 == -1 && !0 && - -1 == +1",
        "010 == 8 && 0x1F == 31",
        "1 <= 1 && 2 >= 1 && 1 != 2 && 2 > 1",
        "defined D && defined(D) && !defined E && HAS_D && defined(__LINE__) && defined VULKAN",
        "UNDEFINED == 0",
        "1 || 1 / 0",
    ];
    all_hold(glsl, &both);
    all_hold(hlsl, &both);
    all_hold(glsl, &["0xFFFFFFFF < 0", "2147483647 + 1 < 0", "!true"]);
    all_hold(hlsl, &["0xFFFFFFFF > 0", "-1 > 0u", "1ull << 63 > 0", "true && !false", "'a' == 97"]);
    all_hold(hlsl, &["(0 ? 1 / 0 : 1 ? 2 : 3) == 2", "1 << 64 == 0", "!__has_feature(a)"]);
}

#[test]
fn only_the_first_true_branch_is_active() {
    hlsl(
        "#if 0
        #if 1
        a
        #else
        #unknown
        #endif
        #elif 1
        b
        #elif 1 / 0
        c
        #else
        d
        #endif
        #ifndef X
        e
        #endif",
    )
    .gives(expect![[r#"
        b
        e"#]]);
}

#[test]
fn wrong_conditions() {
    let conditions = ["", "1 +", "(1", "1 2", "1.0", "1 / 0", "F(1)", "defined", "1 ? 2 : 3"];
    glsl(conditions.map(|condition| format!("#if {condition}\n#endif\n")).concat()).reports(
        expect![[r#"
            src/main:1:1: Error: expected a value after this
            src/main:3:7: Error: expected a value after this
            src/main:5:6: Error: expected `)` after this
            src/main:7:7: Error: expected an operator, found `2`
            src/main:9:5: Error: `1.0` is no integer that a directive can use
            src/main:11:7: Error: division by zero
            src/main:13:5: Error: `F` isn't a macro that takes arguments
            src/main:15:5: Error: expected a macro's name after this
            src/main:17:7: Error: expected an operator, found `?`"#]],
    );
}

#[test]
fn es_refuses_undefined_names() {
    glsl("#version 310 es\n#if defined A && A\n#elif B\n#endif").reports(expect![[r#"
        src/main:3:7: Error: `B` isn't defined, which GLSL ES doesn't allow here"#]]);
}

#[test]
fn wrong_nesting() {
    hlsl("#endif\n#if 1\n#else x\n#elif 1\n#endif\n#if 0\n#ifdef A").reports(expect![[r#"
        src/main:3:7: Warning: extra tokens at the end of the directive
        src/main:1:1: Error: `#endif` has no `#if`
        src/main:4:1: Error: `#elif` comes after `#else`
        src/main:6:1: Error: `#if` has no `#endif`
        src/main:7:1: Error: `#ifdef` has no `#endif`"#]]);
}
