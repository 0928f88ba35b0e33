//! What each option changes, and the limits.

use std::sync::Arc;

use expect_test::{Expect, expect};
use wavec_ir::{Builder, Flags, Function, Module, Op, TypeId};
use wavec_source::{Language, Loc, SourceFile, SourceMap, Span, VulkanVersion};
use wavec_spirv::{Discard, Options};

use crate::{compile, parse};

const DISCARDS: &str = r#"
    target vulkan 1.0 spirv 1.0
    struct #Constants block { level: f32 offset 0 }
    global @constants: PushConstant #Constants
    entry Fragment "main" @main keeps(@constants)
    fn @main() {
      %local: *Function f32 = Variable
      Discard
    }
"#;

/// Compares the lines of the output that hold one of `words`.
fn check(module: &Module, options: Options, words: &[&str], expected: Expect) {
    let output = compile(module, &options);
    let lines = output.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    expected.assert_eq(&lines.collect::<Vec<_>>().join("\n"));
}

/// Replaces the entry point's code.
fn rebuild(module: &mut Module, build: impl FnOnce(&mut Builder)) {
    let mut builder = Builder::new(module, Function::new(None, TypeId::VOID));
    build(&mut builder);
    let function = builder.finish();
    module.entry_points[0].function = module.functions.push(function);
}

#[test]
fn names_and_language() {
    let options =
        Options { names: true, source: Some((Language::Hlsl, 660)), ..Options::default() };
    check(
        &parse(DISCARDS),
        options,
        &["Name", "Source"],
        expect![[r#"
        OpSource HLSL 660
        OpName %1 "main"
        OpName %7 "local"
        OpName %9 "Constants"
        OpMemberName %9 0 "level"
        OpName %10 "constants""#]],
    );
}

#[test]
fn discard_follows_the_option_and_the_target() {
    let words = &["Kill", "Demote", "demote", "Terminate"];
    let with = |discard| Options { discard, ..Options::default() };
    let mut module = parse(DISCARDS);
    check(&module, with(Discard::ByTarget), words, expect!["OpKill"]);
    check(
        &module,
        with(Discard::Demote),
        words,
        expect![[r#"
        OpCapability DemoteToHelperInvocation
        OpExtension "SPV_EXT_demote_to_helper_invocation"
        OpDemoteToHelperInvocation"#]],
    );
    module.target = VulkanVersion::V1_3.into();
    check(
        &module,
        with(Discard::ByTarget),
        words,
        expect![[r#"
        OpCapability DemoteToHelperInvocation
        OpDemoteToHelperInvocation"#]],
    );
    check(&module, with(Discard::Terminate), words, expect!["OpTerminateInvocation"]);
}

#[test]
fn only_allowed_extensions_are_declared() {
    let (module, words) = (parse(DISCARDS), &["error", "OpExtension"]);
    let (khr, named) = (["KHR".to_owned()], ["SPV_EXT_demote_to_helper_invocation".to_owned()]);
    let options = Options { allowed_extensions: Some(&named), ..Options::default() };
    check(
        &module,
        options,
        words,
        expect![[r#"OpExtension "SPV_EXT_demote_to_helper_invocation""#]],
    );
    let options = Options { allowed_extensions: Some(&khr), discard: Discard::Demote, ..options };
    check(
        &module,
        options,
        words,
        expect![
            "error[needs-extension]: this needs `SPV_EXT_demote_to_helper_invocation`, which is not an allowed extension"
        ],
    );
}

#[test]
fn lines_come_with_the_whole_text() {
    let text = format!("one\n  two\n{}", "é".repeat(200_000));
    let mut map = SourceMap::default();
    let start = map.add_file(Arc::new(SourceFile::new("a.frag", text)), Span::NONE).unwrap();
    let mut module = parse(DISCARDS);
    rebuild(&mut module, |builder| {
        for offset in [0, 0, 6] {
            builder.loc = Loc(start.0 + offset);
            builder.emit(Op::IsHelperInvocationEXT, TypeId::BOOL, &[]);
        }
    });
    let options = Options { lines: Some(&map), ..Options::default() };
    check(
        &module,
        options,
        &["OpLine", "OpString"],
        expect![[r#"
        %5 = OpString "a.frag"
        OpLine %5 1 1
        OpLine %5 2 3"#]],
    );
    assert_eq!(compile(&module, &options).matches('é').count(), 200_000);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let mut module = parse(DISCARDS);
    rebuild(&mut module, |builder| {
        let condition = builder.emit(Op::IsHelperInvocationEXT, TypeId::BOOL, &[]);
        for _ in 0..50_000 {
            builder.open(Op::If, &[condition], Flags::empty());
        }
        (0..50_000).for_each(|_| builder.close());
    });
    check(
        &module,
        Options::default(),
        &["error"],
        expect!["error[limit-exceeded]: SPIR-V allows at most 1023 levels of control flow"],
    );
}
