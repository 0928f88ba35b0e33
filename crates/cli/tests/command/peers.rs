//! The faces that take the flags of glslc, glslang and DXC.

use expect_test::expect;

use crate::{GLSL, HLSL, Project, assert_has};

#[test]
fn wrong_and_missing_flags_are_named() {
    let project = Project::new(&[("a.comp", GLSL), ("a.hlsl", HLSL), ("loop", "@loop")]);
    let refusals = [
        "glslc",
        "glslc a.comp --nonsense",
        "glslc a.comp -o",
        "glslc a.comp -g=1",
        "glslc a.comp a.comp",
        "glslc a.comp --target-env=opengl",
        "glslc a.comp --target-spv=spv1.9",
        "glslc a.comp -flimit=MaxLights",
        "glslc @loop",
        "glslang a.comp",
        "glslang -V a.comp -gVS",
        "glslang -V a.comp --vn 'a[]; b'",
        "glslang -V a.comp '-Pfloat x;'",
        "glslang -V a.comp limits.conf",
        "dxc -T cs_6_0 a.hlsl",
        "dxc -spirv a.hlsl",
        "dxc -spirv -Tcs_7_0 a.hlsl",
        "dxc -spirv -T cs_6_0 a.hlsl -fvk-t-shift 1 any",
        "dxc -spirv -T cs_6_0 a.hlsl -fspv-debug=vulkan",
    ];
    expect![[r#"
        wavec: error: no input files
        wavec: error: unknown flag `--nonsense`
        wavec: error: `-o` needs a value
        wavec: error: unknown flag `-g=1`
        wavec: error: several input files need `-c`
        wavec: error: wavec compiles only for Vulkan, not for OpenGL
        wavec: error: `--target-spv` doesn't take `spv1.9`
        wavec: error: `-flimit=MaxLights` is not supported
        wavec: error: more than 256 response files; does one name itself?
        wavec: error: wavec compiles only for Vulkan, not for OpenGL; pass `-V`
        wavec: error: `-gVS` is not supported; `-g` gives source text and lines
        wavec: error: `a[]; b` can't be the name of a variable in C
        wavec: error: `float x;` is not supported in a preamble; put it in the shader
        wavec: error: `limits.conf` is not supported
        wavec: error: wavec emits only SPIR-V, not DXIL; pass `-spirv`
        wavec: error: no profile; pass one such as `-T cs_6_0`
        wavec: error: `-T` doesn't take `cs_7_0`
        wavec: error: `-fvk-t-shift` doesn't take `any`
        wavec: error: `-fspv-debug=vulkan` is not supported; `-Zi` gives source text and lines
    "#]]
    .assert_eq(&refusals.map(|arguments| project.fails(2, arguments)).concat());
    assert_eq!(project.files("."), ["a.comp", "a.hlsl", "loop"]);
}

#[test]
#[cfg(unix)]
fn a_link_acts_as_the_tool_that_it_is_named_after() {
    let project = Project::new(&[]);
    for (name, face) in [("glslc", "glslc"), ("glslangValidator", "glslang"), ("dxc", "dxc")] {
        std::os::unix::fs::symlink(crate::WAVEC, project.path(name)).unwrap();
        let run = project.run_program(&project.path(name), "--help", "");
        assert_has(&run.stdout, &format!("Usage: wavec {face} "));
    }
}

#[test]
fn dxc_takes_slashes_and_tells_them_from_paths() {
    let text = "A B __HLSL_VERSION __SHADER_TARGET_STAGE __SHADER_TARGET_MINOR";
    let project = Project::new(&[("a.hlsl", text)]);
    let input = shlex::try_quote(project.path("a.hlsl").to_str().unwrap()).unwrap().into_owned();
    let flags = "/T ps_6_4 /DA /D B=x/y -HV2018 /Qstrip_debug /all_resources_bound";
    project.succeeds(&format!("dxc {flags} /P old-style.i {input}"));
    assert_eq!(project.text("old-style.i"), "1 x/y 2018 0 4\n");
}

#[test]
fn macros_are_defined_as_each_tool_defines_them() {
    let project = Project::new(&[("a.comp", "[A] B C F(1)")]);
    assert_eq!(project.succeeds("glslc -E -DA -DB=2 a.comp"), "[] 2 C F(1)\n");
    let flags = "-DA=1 -DB=2 -UB '-P#define C 3' -P '#define F(x) x + x'";
    assert_eq!(project.succeeds(&format!("glslang -E {flags} a.comp")), "[1] B 3 1 + 1\n");
}

#[test]
fn outputs_have_each_tools_default_names() {
    for (arguments, written) in [
        ("glslc src/a.comp -MD", &["a.comp.spv.d", "a.spv"][..]),
        ("glslc -c src/a.comp -fshader-stage=compute src/b.glsl", &["a.comp.spv", "b.spv"]),
        ("glslc -S src/a.comp", &["a.comp.spvasm"]),
        ("glslc -fshader-stage=comp src/c.hlsl -o c.bin -MD", &["c.bin", "c.bin.d"]),
        ("glslang -V src/a.comp --depfile a.d", &["a.d", "comp.spv"]),
        ("dxc -spirv -T cs_6_0 src/c.hlsl", &[]),
    ] {
        let sources = [("src/a.comp", GLSL), ("src/b.glsl", GLSL), ("src/c.hlsl", HLSL)];
        let project = Project::new(&sources);
        project.succeeds(arguments);
        assert_eq!(project.files("."), [written, &sources.map(|(name, _)| name)].concat());
    }
}

#[test]
fn flags_reach_the_module() {
    let glsl = "#version 450\nlayout(binding = 1) buffer B { uint x; }; void main() { x = 1; }";
    let hlsl = "RWBuffer<uint> b : register(u1); [numthreads(1, 1, 1)] void Run() { b[0] = 1; }";
    let project = Project::new(&[("a.comp", glsl), ("a.hlsl", hlsl)]);
    for (arguments, part) in [
        ("glslc a.comp -o a.spv", "; Version: 1.0"),
        ("glslc a.comp -o a.spv --target-spv=spv1.4 --target-env=vulkan1.1", "; Version: 1.4"),
        ("glslc a.comp -o a.spv -fssbo-binding-base 8 -fssbo-binding-base frag 2", "Binding 9"),
        ("glslc a.comp -o a.spv -g", "OpLine"),
        ("glslang -V a.comp -o a.spv --sbb 20 0 30 1", "Binding 21"),
        ("glslang -V a.comp -o a.spv -e other --sep main", "\"other\""),
        ("glslang -V -S comp -e Run a.hlsl -o a.spv --sib 2 --suavb 4", "Binding 3"),
        ("glslang -V -S comp -e Run a.hlsl -o a.spv --sib 2 --suavb 4 --hlsl-iomap", "Binding 5"),
        ("dxc -spirv -T cs_6_0 -E Run a.hlsl -Fo a.spv -fvk-u-shift 6 all", "Binding 7"),
        ("dxc -spirv -T cs_6_0 -E Run a.hlsl -Fo a.spv -vkbr u1 0 12 3", "Binding 12"),
        ("dxc -spirv -T cs_6_0 -E Run a.hlsl -Fo a.spv -fspv-entrypoint-name=go", "\"go\""),
    ] {
        project.succeeds(arguments);
        assert_has(&project.assembly("a.spv"), part);
    }
}
