//! The library as an engine would call it.

use std::io;
use std::path::Path;

use expect_test::expect;
use wavec::{Code, Compiler, Emit, FileSystem, Options, Output, Source, Stage, names};

fn preprocessing() -> Options {
    let mut options = Options::default();
    options.emit = Emit::Preprocessed;
    options
}

/// The entry point and its stage, or the error that is about inferring them.
fn describe(output: &Output) -> String {
    match (output.entry_point(), output.stage(), output.diagnostics()) {
        (Some(name), Some(stage), _) => format!("{name} {}", names::extension(stage)),
        (_, _, [first, ..]) => {
            format!("{}: {}", first.message, first.help.as_deref().unwrap_or(""))
        }
        _ => "a library".to_owned(),
    }
}

#[test]
fn stages_in_file_names() {
    use Stage::*;
    for (name, stage) in [
        ("a.comp", Some(Compute)),
        ("a.rchit", Some(ClosestHit)),
        ("a.frag.glsl", Some(Fragment)),
        ("a.cs.hlsl", Some(Compute)),
        ("a_ps.hlsl", Some(Fragment)),
        ("sky_vert.glsl", Some(Vertex)),
        ("Blur2CS.HLSL", Some(Compute)),
        ("HBAOPS.hlsl", None),
        ("maps.hlsl", None),
        ("static_mesh.hlsl", None),
        ("mesh.glsl", None),
        ("é.hlsl", None),
        ("€.hlsl", None),
    ] {
        assert_eq!(names::stage_of_file(name.as_ref()), stage, "{name}");
    }
}

#[test]
fn entry_points_are_inferred() {
    let vertex = "struct V { float4 p : SV_Position; }; V make() { return (V)0; }
        V Vert() { return make(); } float4 Pixel(V v) : SV_Target0 { return 1; }";
    let cases = [
        ("glsl.comp", "#version 450\nvoid main() {}"),
        ("pragma.vert", "#version 450\n#pragma shader_stage(fragment)\nvoid main() {}"),
        ("size.glsl", "#version 450\nlayout(local_size_x = 8) in; void main() {}"),
        ("unknown.glsl", "#version 450\nvoid main() {}"),
        ("unknown.comp", "void main() {}"),
        ("hlsl.frag", "// #version\nfloat4 main() : SV_Target { return 0; }"),
        ("named.hlsl", "[numthreads(1, 1, 1)] void Scan() {} void helper() {}"),
        ("space.hlsl", "namespace n { [numthreads(1, 1, 1)] void Scan() {} }"),
        ("wrong_vs.hlsl", "[numthreads(1, 1, 1)] void main() {}"),
        ("task.hlsl", "[numthreads(1, 1, 1)] void A() { DispatchMesh(1, 1, 1, p); }"),
        ("ray.hlsl", "[shader(\"raygeneration\")] void A() {} [shader(\"miss\")] void B() {}"),
        (
            "stray.hlsl",
            "[numthreads(1, 1, 1)] int f() { return 1; } [numthreads(1, 1, 1)] void A() {}",
        ),
        ("builtin.vert", "static int gl_Layer; float4 main() : SV_Position { return 0; }"),
        ("both.hlsl", vertex),
        ("both_ps.hlsl", vertex),
        ("header.hlsl", "struct V { float4 p : SV_Position; }; V at(float4 p) { return (V)p; }"),
    ];
    let compiler = Compiler::new();
    let lines = cases.map(|(name, text)| {
        let (source, options) = (Source::text(name, text), Options::default());
        let all: Vec<_> =
            compiler.batch().compile_all(&source, &options).iter().map(describe).collect();
        match describe(&compiler.compile(&source, &options)) {
            one if all == [one.clone()] => format!("{name}: {one}\n"),
            one => format!("{name}: {one}; all: {all:?}\n"),
        }
    });
    expect![[r#"
        glsl.comp: main comp
        pragma.vert: main frag
        size.glsl: main comp
        unknown.glsl: can't tell the stage of `main`: name the file like `a.frag.glsl`, or pass `--stage` (for glslc, `-fshader-stage`)
        unknown.comp: can't tell whether this is GLSL or HLSL: GLSL starts with `#version`; pass `--lang glsl` or `--lang hlsl`
        hlsl.frag: main frag
        named.hlsl: Scan comp
        space.hlsl: n::Scan comp
        wrong_vs.hlsl: main comp
        task.hlsl: A task
        ray.hlsl: found several entry points: choose one with `--entry`; `wavec build` compiles them all; all: ["A rgen", "B rmiss"]
        stray.hlsl: A comp
        builtin.vert: main vert
        both.hlsl: found several entry points: choose one with `--entry`; `wavec build` compiles them all; all: ["Vert vert", "Pixel frag"]
        both_ps.hlsl: Pixel frag
        header.hlsl: found no entry point: name one with `--entry`, and its stage with `--stage`; all: []
    "#]].assert_eq(&lines.concat());
}

#[test]
fn macros_tell_the_stage_that_was_inferred() {
    let text = "[numthreads(__SHADER_TARGET_STAGE, 1, 1)] void main() {}";
    let output = Compiler::new().compile(&Source::text("a.hlsl", text), &preprocessing());
    assert_eq!(output.text(), Some("[numthreads(5, 1, 1)] void main() {}\n"));
}

#[test]
fn a_compiler_sees_changed_files_and_a_batch_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("b.h");
    let source = Source::text(folder.path().join("a.hlsl"), "#include \"b.h\"");
    let (compiler, options) = (Compiler::new(), preprocessing());
    assert!(!compiler.compile(&source, &options).succeeded());

    std::fs::write(&header, "old").unwrap();
    let batch = compiler.batch();
    assert_eq!(batch.compile(&source, &options).text(), Some("old\n"));
    std::fs::write(&header, "new").unwrap();
    assert_eq!(batch.compile(&source, &options).text(), Some("old\n"));

    let output = compiler.compile(&source, &options);
    assert_eq!(output.text(), Some("new\n"));
    assert_eq!(output.dependencies().collect::<Vec<_>>(), [source.path(), &header]);
}

#[test]
fn a_panic_fails_only_its_own_job() {
    struct Faulty;
    impl FileSystem for Faulty {
        fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
            assert!(path != Path::new("bad.hlsl"), "out of order");
            Ok(b"fine".to_vec())
        }
    }
    let compiler = Compiler::with_file_system(Faulty);
    let batch = compiler.batch();
    let failed = batch.compile(&Source::file("bad.hlsl"), &preprocessing());
    assert_eq!(failed.diagnostics()[0].code, Code::Internal);
    assert_eq!(failed.diagnostics()[0].message, "a fault in wavec: out of order");
    assert_eq!(batch.compile(&Source::file("good.hlsl"), &preprocessing()).text(), Some("fine\n"));
}
