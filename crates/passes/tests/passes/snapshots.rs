//! Each case is `=== LEVEL: title`, functions that use `prelude.ir`, `---`, and what they become.
//! `UPDATE_EXPECT=1` rewrites the results.

use std::fmt::Write;

use wavec_ir::Module;
use wavec_passes::Level;

pub(crate) fn parse(functions: &str) -> Module {
    let text = format!("{}{functions}", include_str!("cases/prelude.ir"));
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn check(name: &str) {
    let path = format!("{}/tests/passes/cases/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let mut actual = String::new();
    for case in std::fs::read_to_string(&path).unwrap().split("=== ").skip(1) {
        let input = case.split("---\n").next().unwrap();
        let (title, functions) = input.split_once('\n').unwrap();
        let level = if title.starts_with("None") { Level::None } else { Level::Full };
        let mut module = parse(functions);
        let diagnostics = crate::run(&mut module, level);
        writeln!(actual, "=== {input}---").unwrap();
        for diagnostic in diagnostics.as_slice() {
            writeln!(actual, "{}: {}", diagnostic.code.name(), diagnostic.message).unwrap();
        }
        if !diagnostics.has_errors() {
            let text = module.to_string();
            let (declarations, code) = text.split_once("\n\n").unwrap();
            for line in declarations.lines().filter(|line| line.contains(" = ")) {
                writeln!(actual, "{line}").unwrap();
            }
            actual += code;
        }
        actual += "\n";
    }
    expect_test::expect_file![path].assert_eq(&(actual.trim_end().to_owned() + "\n"));
}

#[test]
fn values() {
    check("values");
}

#[test]
fn control() {
    check("control");
}

#[test]
fn resources() {
    check("resources");
}
