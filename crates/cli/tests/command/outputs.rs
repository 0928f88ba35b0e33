//! What is written, and what is left alone.

use crate::{GLSL, HLSL, Project, WAVEC, assert_has};

#[test]
fn compile_names_the_module_after_the_source() {
    let project = Project::new(&[("src/a.comp", GLSL)]);
    project.succeeds("compile src/a.comp");
    assert_eq!(project.files("."), ["a.comp.spv", "src/a.comp"]);
    assert_has(&project.assembly("a.comp.spv"), "; Version: 1.5");
}

#[test]
fn a_failed_job_leaves_the_old_output_and_nothing_else() {
    let project = Project::new(&[("a.comp", "#version 450\n#error no\n"), ("out/a.spv", "old")]);
    project.fails(1, "compile a.comp -o out/a.spv --depfile out/a.d");
    assert_eq!(project.files("out"), ["a.spv"]);
    assert_eq!(project.text("out/a.spv"), "old");
}

#[test]
fn an_output_is_replaced_whole() {
    let project = Project::new(&[("a.hlsl", "new"), ("out/a.i", "old")]);
    std::fs::hard_link(project.path("out/a.i"), project.path("held")).unwrap();
    project.succeeds("compile a.hlsl --emit preprocessed -o out/a.i");
    assert_eq!(project.files("out"), ["a.i"]);
    assert_eq!([project.text("out/a.i"), project.text("held")], ["new\n", "old"]);
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_permissions_are_the_usual_ones() {
    let project = Project::new(&[("a.hlsl", "new"), ("real", "old")]);
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    project.succeeds("compile a.hlsl --emit preprocessed -o link");
    assert!(project.path("link").is_symlink());
    assert_eq!(project.text("real"), "new\n");
    let permissions = |name| std::fs::metadata(project.path(name)).unwrap().permissions();
    assert_eq!(permissions("real"), permissions("a.hlsl"));
}

#[test]
fn files_that_cant_be_read_or_written_fail_the_job() {
    let project = Project::new(&[("a.hlsl", "text"), ("folder/file", "")]);
    assert_has(&project.fails(1, "compile missing.hlsl"), "missing.hlsl: can't read the file");
    let stderr = project.fails(1, "compile a.hlsl --emit preprocessed -o folder");
    assert_has(&stderr, "can't write `folder`");
    assert_eq!(project.files("."), ["a.hlsl", "folder/file"]);
}

#[test]
fn a_source_is_never_overwritten() {
    let project = Project::new(&[("a.hlsl", HLSL)]);
    assert_has(&project.fails(2, "compile a.hlsl -o ./a.hlsl"), "would overwrite its own source");
    assert_eq!(project.text("a.hlsl"), HLSL);
}

#[test]
fn depfiles_escape_what_make_would_read() {
    let project = Project::new(&[("a.hlsl", "#include \"my inc/$x#1.h\""), ("my inc/$x#1.h", "")]);
    project.succeeds("compile a.hlsl --emit preprocessed -o 'o ut/a.i' --depfile a.d");
    assert_eq!(project.text("a.d"), "o\\ ut/a.i: a.hlsl my\\ inc/$$x\\#1.h\n");
    assert_has(&project.fails(2, "compile a.hlsl -o 'a\nb' --depfile a.d"), "can't name `a\\nb`");
}

#[test]
fn standard_input_and_output() {
    let arguments = "compile - --lang hlsl --emit preprocessed -DA -DB=2";
    let run = Project::new(&[]).run_program(WAVEC.as_ref(), arguments, "A B");
    assert_eq!((run.status, run.stdout.as_str()), (0, "1 2\n"));
}

#[test]
fn every_encoding_holds_the_same_module() {
    let project = Project::new(&[("a.comp", GLSL), ("a.hlsl", HLSL)]);
    let numbers = |name| {
        let text = project.text(name);
        let digits = text.split("0x").skip(1).map(|it| it.split([',', '}', '\n']).next().unwrap());
        let bytes =
            |it: &str| u32::from_str_radix(it, 16).unwrap().to_le_bytes()[..it.len() / 2].to_vec();
        digits.flat_map(bytes).collect::<Vec<u8>>()
    };
    project.succeeds("glslc a.comp");
    for (arguments, start) in [
        ("glslc -mfmt=num", "0x07230203,"),
        ("glslc -mfmt=c", "{0x07230203,"),
        ("glslang -V -x", "0x07230203,"),
        ("glslang -V --vn code", "#pragma once\nconst uint32_t code[] = {\n"),
    ] {
        project.succeeds(&format!("{arguments} a.comp -o a.h"));
        assert!(project.text("a.h").starts_with(start), "{arguments}");
        assert_eq!(numbers("a.h"), project.bytes("a.spv"), "{arguments}");
    }

    project.succeeds("dxc -spirv -T cs_6_0 a.hlsl -Fo b.spv -Fh b.h -Fc b.txt");
    assert!(project.text("b.h").starts_with("const unsigned char g_main[] = {\n"));
    assert_eq!(numbers("b.h"), project.bytes("b.spv"));
    assert_eq!(project.text("b.txt"), project.assembly("b.spv"));
}
