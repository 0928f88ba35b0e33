//! Generated code that must compile, and growth that must be refused.

use wavec_ir::{Module, Op};
use wavec_passes::Level;
use wavec_source::Code;

use crate::run;
use crate::snapshots::parse;

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn count(module: &Module, op: Op) -> usize {
    let main = &module.functions[module.entry_points[0].function];
    main.insts.values().filter(|inst| inst.op == op).count()
}

fn optimized(functions: &str) -> Module {
    let mut module = parse(functions);
    assert_eq!(run(&mut module, Level::Full).as_slice(), []);
    module
}

fn assert_refused(functions: &str) {
    let diagnostics = run(&mut parse(functions), Level::Full);
    let codes: Vec<Code> = diagnostics.as_slice().iter().map(|found| found.code).collect();
    assert_eq!(codes, [Code::LimitExceeded]);
}

#[test]
fn twenty_thousand_statements() {
    let body = repeated(20_000, |n| {
        format!(
            "%v{0}: *Function u32 = Variable\n%a{n} = Load %v{n}\n%b{n} = Mul %a{n}, %lane\nStore %v{0}, %b{n}\n",
            n + 1
        )
    });
    let start = "%lane = Load @lane\n%v0: *Function u32 = Variable\nStore %v0, %lane";
    let module = optimized(&format!(
        "fn @main() {{\n{start}\n{body}%x = Load %v20000\nStore @number, %x\n}}"
    ));
    assert_eq!((count(&module, Op::Mul), count(&module, Op::Variable)), (20_000, 0));
}

#[test]
fn five_hundred_nested_branches_pass_one_value_each() {
    let arms = repeated(500, |n| {
        format!(
            "%c{n} = Eq %lane, {n}u\nIf %c{n}\n%t{n}: *Function u32 = Variable\n%w{n} = Load @number\nStore %t{n}, %w{n}\n%x{n} = Load %t{n}\nStore %v, %x{n}\nElse\n"
        )
    });
    let (start, ends) = ("%lane = Load @lane\n%v: *Function u32 = Variable", "End\n".repeat(500));
    let module = optimized(&format!(
        "fn @main() {{\n{start}\n{arms}{ends}%x = Load %v\nStore @number, %x\n}}"
    ));
    assert_eq!((count(&module, Op::If), count(&module, Op::Param)), (500, 500));
}

#[test]
fn two_thousand_early_returns_stay_within_spirv_nesting() {
    let guards = repeated(2000, |n| {
        format!("%c{n} = Eq %x, {n}u\nIf %c{n}\nStore @number, {n}u\nReturn\nEnd\n")
    });
    let module = optimized(&format!(
        "fn @main() {{\n%x = Load @lane\nCall @f, %x\n}}\nfn @f(%x: u32) {{\n{guards}}}"
    ));
    assert_eq!((count(&module, Op::If), count(&module, Op::Call)), (2000, 0));
}

#[test]
fn a_chain_of_five_thousand_calls() {
    let chain = repeated(5000, |n| format!("fn @f{n}() {{\nCall @f{}\n}}\n", n + 1));
    let module = optimized(&format!(
        "fn @main() {{\nCall @f0\n}}\n{chain}fn @f5000() {{\nStore @number, 1u\n}}"
    ));
    assert_eq!((count(&module, Op::Store), count(&module, Op::Call)), (1, 0));
}

#[test]
fn calls_that_multiply_are_refused() {
    let levels = repeated(8, |n| {
        format!("fn @f{n}() {{\n{}}}\n", format!("Call @f{}\n", n + 1).repeat(200))
    });
    assert_refused(&format!(
        "fn @main() {{\nCall @f0\n}}\n{levels}fn @f8() {{\nStore @number, 1u\n}}"
    ));
}

#[test]
fn unrolling_that_multiplies_is_refused() {
    let opens = repeated(3, |n| format!("Loop 0u !flatten -> (%i{n}: u32)\n"));
    let closes = repeated(3, |n| {
        format!(
            "Continuing\n%n{n} = Add %i{}, 1u\n%m{n} = Lt %n{n}, 1000u\nRepeatIf %m{n}, %n{n}\nEnd\n",
            2 - n
        )
    });
    assert_refused(&format!(
        "fn @main() {{\n{opens}{}{closes}}}",
        "Store @number, 1u\n".repeat(100)
    ));
}
