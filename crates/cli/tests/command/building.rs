//! `build` and `check` over folders and command lists.

use expect_test::expect;

use crate::{GLSL, HLSL, Project, assert_has};

#[test]
fn a_folder_gives_a_module_for_each_entry_point() {
    let project = Project::new(&[
        ("src/a.comp", GLSL),
        ("src/hlsl_inside.comp", HLSL),
        ("src/deep/b.hlsl", "[numthreads(1,1,1)] void Up() {} [numthreads(1,1,1)] void Down() {}"),
        ("src/common.glsl", "float twice(float x) { return 2 * x; }"),
        ("src/common.hlsl", "#ifndef SIZE\n#error define SIZE\n#endif"),
        ("src/common.hlsli", HLSL),
        ("src/common.h", HLSL),
        ("src/Tool.cs", "class Tool {}"),
        ("src/.hidden/c.comp", GLSL),
    ]);
    let run = project.run("build src -o out");
    assert_eq!(run.stderr, "4 shaders compiled, 2 files with no entry point skipped\n");
    assert_eq!(
        project.files("out"),
        ["a.comp.spv", "deep/b.hlsl.Down.spv", "deep/b.hlsl.Up.spv", "hlsl_inside.comp.spv"]
    );
    assert_has(&project.assembly("out/deep/b.hlsl.Up.spv"), "\"Up\"");

    let before = project.files(".");
    project.succeeds("check src");
    assert_eq!(project.files("."), before);
}

#[test]
fn one_bad_file_stops_no_other_and_threads_change_nothing() {
    let project = Project::new(&[]);
    for index in 0..40 {
        let bad = if index % 3 == 0 { "void bad() { missing(); }" } else { "" };
        project.write(&format!("src/{index}.comp"), format!("{GLSL}{bad}"));
        project.write(
            &format!("src/{index}.hlsl"),
            format!("[numthreads(1{index}, 1, 1)] void main() {{}}"),
        );
    }
    let one = project.run("build src -o one -j 1");
    assert_eq!(one.status, 1);
    assert_has(&one.stderr, "66 shaders compiled, 14 failed");
    assert_eq!(project.run("build src -o many -j 8"), one);
    assert_eq!(project.files("many"), project.files("one"));
    for name in project.files("one") {
        assert_eq!(project.bytes(&format!("many/{name}")), project.bytes(&format!("one/{name}")));
    }
}

#[test]
fn two_jobs_cant_share_an_output() {
    let project = Project::new(&[("a/x.comp", GLSL), ("b/x.comp", GLSL)]);
    assert_has(&project.fails(2, "build a b -o out"), "would both be written to");
    assert_eq!(project.files("out"), [""; 0]);
}

#[test]
fn wrong_usage_has_status_2() {
    let project = Project::new(&[("a.comp", GLSL), ("docs/a.txt", "")]);
    for arguments in [
        "",
        "build a.comp",
        "build docs -o out",
        "build --commands missing.json",
        "build --commands a.comp",
        "check a.comp -j 0",
        "compile docs",
        "compile a.comp --stage nonsense",
        "compile a.comp --shift x=1",
        "compile a.comp --extension ray_query",
    ] {
        project.fails(2, arguments);
    }
}

#[test]
fn listed_commands_run_in_their_own_folders() {
    let list = r#"[
        {"directory": "../one", "file": "a.comp",
         "arguments": ["/opt/sdk/glslc", "-E", "-Iinc", "a.comp", "-o", "a.i", "-MD"]},
        {"directory": "../two", "file": "a.hlsl", "command": "wavec dxc -P @flags a.hlsl"},
        {"directory": "../two", "file": "b.hlsl", "command": "dxc -spirv -Gec b.hlsl"},
        {"directory": "../two", "file": "main.c", "command": "cc -c main.c"}
    ]"#;
    let project = Project::new(&[
        ("build/list.json", &format!("\u{feff}{list}")),
        ("one/a.comp", "#include <x.h>\n"),
        ("one/inc/x.h", "first"),
        ("two/a.hlsl", "X"),
        ("two/flags", "-D 'X=second one'\r\n-Fi b.i\r\n"),
    ]);
    let stderr = project.fails(1, "build --commands build/list.json --no-cache");
    expect![[r#"
        build/../two/b.hlsl: error: `-Gec` is not supported [invalid-option]
        2 shaders compiled, 1 failed, 1 command of other tools skipped
    "#]]
    .assert_eq(&stderr.replace('\\', "/"));
    assert_eq!([project.text("one/a.i"), project.text("two/b.i")], ["first\n", "second one\n"]);
    assert_eq!(project.text("one/a.i.d").replace('\\', "/"), "a.i: a.comp inc/x.h\n");
}

#[test]
fn resources_on_one_binding_are_refused_until_shifted() {
    let source = "StructuredBuffer<uint> from : register(t0);
        RWStructuredBuffer<uint> to : register(u0);
        Texture2D unused : register(t0);
        [numthreads(1, 1, 1)] void main() { to[0] = from[0]; }";
    let project = Project::new(&[("a.hlsl", source)]);
    let stderr = project.fails(1, "check a.hlsl");
    assert_has(&stderr, "`from` and `to` are both at set 0, binding 0");
    assert_has(&stderr, "`--shift u=16`");
    assert_has(&project.succeeds("compile a.hlsl --shift u=16 --emit spvasm"), "Binding 16");
    project.succeeds("check a.hlsl --allow-aliased-bindings");
    project.succeeds("dxc -spirv -T cs_6_0 a.hlsl");
}
