//! Generated shaders, on a thread with a small stack.

use wavec::{Code, Compiler, Options, Source};

/// The codes that a shader gives in GLSL and in HLSL.
fn codes(declarations: &str, body: &str) -> [Vec<Code>; 2] {
    let main = format!("void main() {{ int x = o[0]; {body} o[1] = x; }}");
    let glsl = format!("#version 460\nlayout(binding = 0) buffer B {{ int o[]; }}; {declarations}");
    let hlsl = format!("RWStructuredBuffer<int> o; {declarations} [numthreads(1, 1, 1)]");
    [("a.comp", glsl), ("a.hlsl", hlsl)].map(|(name, start)| {
        let source = Source::text(name, format!("{start} {main}"));
        let compile = move || Compiler::new().compile(&source, &Options::default());
        let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(compile);
        let output = thread.unwrap().join().unwrap();
        output.diagnostics().iter().map(|it| it.code).collect()
    })
}

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn generated_code_compiles() {
    for body in [
        format!("x = x{};", repeat(20_000, |i| format!(" + o[{i}]"))),
        format!("{} x = 0;", repeat(500, |i| format!("if (x == {i}) x = o[{i}]; else "))),
        repeat(20_000, |i| format!("x = x * 3 + o[{i}];")),
    ] {
        assert_eq!(codes("", &body), [[], []], "{}", &body[..40]);
    }
}

#[test]
fn input_past_a_limit_gives_one_error() {
    let structs = repeat(300, |i| format!("struct S{} {{ S{i} inner; }};", i + 1));
    for (declarations, body) in [
        (format!("struct S0 {{ int a; }}; {structs}"), "S300 s;".to_owned()),
        (String::new(), format!("int a{}; x = a{};", "[2]".repeat(300), "[x]".repeat(300))),
        (String::new(), format!("x = {}x{};", "(".repeat(200_000), ")".repeat(200_000))),
        (String::new(), format!("{} x++;", "if (o[x] > 0)".repeat(2000))),
    ] {
        assert_eq!(codes(&declarations, &body), [[Code::LimitExceeded]; 2], "{body:.40}");
    }
}
