use wavec_ir::{Flags, Function, Module, Op, TypeId, verify};
use wavec_source::Loc;

use crate::parse;

/// Bodies with `;` between their lines, each of which breaks one rule.
const BROKEN: &[&str] = &[
    "If %b",
    "End",
    "Scope; Else; End",
    "Return; Return",
    "Return %n",
    "%x = Add %n, %n; %y: u32 = Param",
    "If %b; %x = Add %n, %n; End; Store %p, %x",
    "If %b; %x = Add %n, %n; Else; Store %p, %x; End",
    "Loop; %x = Add %n, %n; Continuing; Store %p, %x; End",
    "Loop %n -> (%i: u32); Continuing; RepeatIf %b, %i; End; Store %p, %i",
    "%s = Scope; End; Exit %s",
    "%s = Scope; Continue %s; End",
    "%s = If %b; Exit %s, %n; End -> (%x: u32)",
    "Loop -> (%i: u32); End",
    "Loop %n -> (%i: u32); End",
    "Loop; Continuing; RepeatIf %n; End",
    "Loop; Continuing; RepeatIf %b, %n; End",
    "Loop; Repeat; End",
    "Loop; Continuing; Unreachable; End",
    "%l = Loop; Continuing; If %b; Exit %l; End; End",
    "Loop; Continuing; If %b; Return; End; End",
    "Switch %n; Case 1, 0u; Return; End",
    "Switch %n; Default 0; Fallthrough; End",
    "Switch %n; Default 1, 0i; Return; End",
    "Switch %n; Case 1, 0u; Return; Default 1, 0u; Return; End",
    "Switch %n; Case 1, 0u; Fallthrough; Default 0, %n -> (%x: u32); Return; End",
    "Switch %n; Default 0; Case 1, 0u; Return; End",
    "Call @f, %b, %n",
    "%x: u32 = Call @f, %b, %n, %p",
    "If %n; End",
    "%x = Add %n, 1i",
    "%x = Add %n, 1",
    "%x = And 1.0, 1.0",
    "%x: u32 = Lt %n, %n",
    "%x = Select boolx2(true, true), %n, %n",
    "%x: u16 = Bitcast %n",
    "%x: u32x3 = Construct %n, %n",
    "%x = Extract null u32x2, 2",
    "%x: i32 = Load %p",
    "Store %p, %b",
    "%x: *Function u32 = AccessChain %p, 0u",
    "%x = Sqrt %n",
    "%x = FMix null f32x2, null f32x2, 0.5",
    "%x: f32x3 = MatrixTimesVector null f32x2x3, null f32x2",
    "%x = Wave.Ballot %b",
    "%x = Wave.Shuffle %n, 1i",
    "%x = Wave.Combine.Xor.Reduce 1.0",
    "%x = Wave.ArbBroadcastFirst null u32x2",
];

#[test]
fn each_broken_rule_is_named() {
    let report = BROKEN.iter().map(|body| {
        let lines = body.replace(';', "\n");
        let module = parse(&format!("fn @f(%b: bool, %n: u32, %p: *Function u32) {{\n{lines}\n}}"));
        format!("{body}\n    {}\n", verify(&module).expect_err(body))
    });
    expect_test::expect_file!["broken.txt"].assert_eq(&report.collect::<String>());
}

#[test]
fn a_body_needs_a_terminator() {
    let mut function = Function::new(Some("f".into()), TypeId::VOID);
    function.push(Op::Discard, TypeId::VOID, &[], Flags::empty(), Loc::NONE);
    let mut module = Module::default();
    module.functions.push(function);
    let error = verify(&module).unwrap_err();
    assert_eq!(error.to_string(), "invalid IR in `@f`: the body has no terminator");
}

#[test]
fn resources_and_pointers_are_ordinary_values() {
    let text = "
        global @a: UniformConstant sampler
        global @b: UniformConstant sampler
        fn @f(%first: bool) -> sampler {
          %scope = Scope
            %slot: *Function *UniformConstant sampler = Variable
            %picked = Select %first, @a, @b
            Store %slot, %picked
            Exit %scope, %picked
          End -> (%pointer: *UniformConstant sampler)
          %sampler = Load %pointer
          Return %sampler
        }";
    assert_eq!(verify(&parse(text)), Ok(()));
}
