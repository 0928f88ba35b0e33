use expect_test::expect;
use wavec_ir::{Module, verify};

use crate::parse;

const EVERYTHING: &str = include_str!("everything.ir");

#[test]
fn printing_gives_back_what_was_parsed() {
    let module = parse(EVERYTHING);
    verify(&module).unwrap();
    expect_test::expect_file!["everything.ir"].assert_eq(&module.to_string());
}

#[test]
fn text_by_hand_may_leave_things_out() {
    let module = parse(
        r#"
        entry Vertex "main" @main // The rest comes later.
        global @input: Input f32x2
        fn @unused() {}
        fn @main() {
          %value = Load @input
          %first = Extract %value, 0
          %small = Lt %first, 1.0
          %test = If %small
            Exit %test
          Else
          End
        }
        "#,
    );
    expect![[r#"
        global @input: Input f32x2
        entry Vertex "main" @main

        fn @main() {
          %0: f32x2 = Load @input
          %1: f32 = Extract %0, 0
          %2: bool = Lt %1, 1.0
          If %2
          End
          Return
        }
    "#]]
    .assert_eq(&module.to_string());
}

#[test]
fn errors_name_the_line() {
    let texts = ["fn @f() {\nFoo\n}", "fn @f() {\n\nReturn %x\n}", "fn @f() {\n%x = Convert 1u\n}"];
    let errors = texts.map(|text| format!("{}\n", text.parse::<Module>().unwrap_err()));
    expect![[r#"
        line 2: expected an operation, found `Foo`
        line 3: expected a defined name, found `%x`
        line 2: this result needs its type written
    "#]]
    .assert_eq(&errors.concat());
}

#[test]
fn a_module_that_lacks_a_line_still_round_trips() {
    let lines: Vec<_> = EVERYTHING.split_inclusive('\n').collect();
    let shortened = (0..lines.len()).map(|at| lines[..at].concat() + &lines[at + 1..].concat());
    let modules = shortened.filter_map(|text| text.parse::<Module>().ok());
    let valid: Vec<_> = modules
        .map(|module| (module.to_string(), verify(&module)))
        .filter(|(_, verdict)| verdict.is_ok())
        .collect();
    assert!(valid.len() > 10);
    for (text, _) in valid {
        assert_eq!(parse(&text).to_string(), text);
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    let module =
        parse(&format!("fn @f() {{\n{}{}}}", "Scope\n".repeat(30_000), "End\n".repeat(30_000)));
    verify(&module).unwrap();
    assert_eq!(module.to_string().lines().count(), 60_003);
}
