//! The table is consistent, and `docs/waves.md` shows it.

use std::fmt::Write;

use expect_test::expect_file;
use wavec_mapping::{Gate, OPERATIONS, Operands, Operation, Spelling, find};
use wavec_sema::builtin::Pattern;
use wavec_sema::{Component, Shape};
use wavec_source::{Language, SpirvVersion};

#[test]
fn each_name_finds_its_own_row_in_its_own_language() {
    let pairs = [(Language::Glsl, Language::Hlsl), (Language::Hlsl, Language::Glsl)];
    for (operation, (language, other)) in OPERATIONS.iter().flat_map(|it| pairs.map(|to| (it, to)))
    {
        let Some(Spelling { name, .. }) = operation.spelling(language) else { continue };
        assert!(std::ptr::eq(find(name, language).unwrap().operation, operation), "{name}");
        assert!(find(name, other).is_none(), "{name}");
    }
    for name in ["", "WavePrefixMin", "WaveMultiPrefixMax", "mulInvocationsAMD", "subgroup"] {
        assert!(find(name, Language::Glsl).or(find(name, Language::Hlsl)).is_none(), "{name}");
    }
}

#[test]
fn the_manual_is_current() {
    let manual = expect_file!["../../../docs/waves.md"];
    let written = manual.data();
    let (prose, _) = written.split_once("-->\n").expect("a comment ends the prose");
    let mut text = format!("{prose}-->\n");
    let mut gates = Vec::new();
    for operation in &OPERATIONS {
        if !gates.contains(&operation.gate) {
            gates.push(operation.gate);
        }
    }
    for gate in gates {
        let heading = match gate {
            Gate::Glsl460 => "GLSL 4.60".to_owned(),
            _ => gate.extensions().join(" and "),
        };
        writeln!(text, "\n### {heading}\n\n| HLSL | GLSL | `T` | Meaning |\n|-|-|-|-|").unwrap();
        for operation in OPERATIONS.iter().filter(|it| it.gate == gate) {
            let [hlsl, glsl] = [Language::Hlsl, Language::Glsl].map(|it| cell(operation, it));
            let (operands, doc) = (operands(operation.operands), operation.doc);
            writeln!(text, "| {hlsl} | {glsl} | {operands} | {doc} |").unwrap();
        }
    }
    manual.assert_eq(&text);
}

fn cell(operation: &'static Operation, language: Language) -> String {
    let Some(spelling) = operation.spelling(language) else { return String::new() };
    let row = spelling.row(SpirvVersion::V1_6);
    let parameters: Vec<_> = row.parameters.iter().map(type_name).collect();
    let (result, name) = (type_name(&row.result), spelling.name);
    match operation.shader_model {
        _ if spelling.is_variable() => format!("`{result} {name}`"),
        (major, minor @ 1..) if language == Language::Hlsl => {
            format!("`{result} {name}({})` ({major}.{minor})", parameters.join(", "))
        }
        _ => format!("`{result} {name}({})`", parameters.join(", ")),
    }
}

fn type_name(pattern: &Pattern) -> String {
    let name = match (pattern.component, pattern.shape) {
        _ if pattern.is_void => "void",
        (None, _) => "T",
        (Some(Component::Bool), None) => "boolN",
        (Some(Component::Bool), _) => "bool",
        (Some(Component::U64), _) => "uint64",
        (Some(Component::U32), Some(Shape::Scalar)) => "uint",
        (Some(Component::U32), Some(Shape::Vector(3))) => "uint3",
        (Some(Component::U32), Some(Shape::Vector(4))) => "uint4",
        other => panic!("the manual has no name for {other:?}"),
    };
    format!("{}{name}", if pattern.is_constant { "const " } else { "" })
}

fn operands(operands: Operands) -> &'static str {
    match operands {
        Operands::Fixed => "",
        Operands::Numbers => "numbers",
        Operands::Bits => "integers; in GLSL bools",
        Operands::Any => "numbers, bools",
        Operands::NumbersOrGlslBools => "numbers; in GLSL bools",
        Operands::Words => "32-bit numbers",
        Operands::WideNumbers => "numbers of 16 bits or more",
    }
}
