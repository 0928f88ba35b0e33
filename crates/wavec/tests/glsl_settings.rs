//! What GLSL's settings do to a module.

use expect_test::{Expect, expect};
use wavec::glsl::{BindingBase, ResourceKind, Settings};
use wavec::{Compiler, Options, Source};

/// Compares the lines of a vertex shader's disassembly that have one of `words`.
fn check(text: &str, set: impl FnOnce(&mut Settings), words: &[&str], expected: Expect) {
    let mut options = Options::default();
    (options.optimize, options.names, options.allow_aliased_bindings) = (false, true, true);
    set(&mut options.glsl);
    let source = Source::text("a.vert", format!("#version 450\n{text}"));
    let output = Compiler::new().compile(&source, &options);
    let spirv = output.spirv().unwrap_or_else(|| panic!("{:?}", output.diagnostics()));
    let listing = wavec::disassemble(spirv);
    let lines = listing.lines().filter(|line| words.iter().any(|word| line.contains(word)));
    expected.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn automatic_bindings_go_to_what_main_reaches() {
    let text = "
        uniform sampler2D unused, dead, first[4];
        layout(binding = 1) uniform sampler2D named;
        uniform sampler2D second;
        uniform Block { vec2 at; };
        vec4 read() { return texture(second, at); }
        void main() {
            if (1 > 2) { for (;;) texture(dead, at); } else gl_Position = read();
            gl_Position += texture(first[1], at);
        }";
    let set = |settings: &mut Settings| {
        (settings.auto_bindings, settings.default_set) = (true, 2);
        let base = BindingBase { kind: ResourceKind::UniformBuffer, set: None, base: 10 };
        settings.binding_bases.push(base);
    };
    check(
        text,
        set,
        &["OpName", "Binding", "DescriptorSet"],
        expect![[r#"
        OpName %1 "main"
        OpName %16 "Block"
        OpName %17 ""
        OpName %26 "dead"
        OpName %36 "gl_PerVertex"
        OpName %37 ""
        OpName %45 "first"
        OpName %31 "read"
        OpName %59 "second"
        OpDecorate %17 DescriptorSet 2
        OpDecorate %17 Binding 10
        OpDecorate %26 DescriptorSet 2
        OpDecorate %26 Binding 0
        OpDecorate %45 DescriptorSet 2
        OpDecorate %45 Binding 0
        OpDecorate %59 DescriptorSet 2
        OpDecorate %59 Binding 2
    "#]],
    );
}

#[test]
fn automatic_locations_skip_named_ones() {
    let text = "
        out vec4 first;
        out mat2 second;
        layout(location = 2) out vec4 named;
        void main() {}";
    check(
        text,
        |it| it.auto_locations = true,
        &["OpName", "Location"],
        expect![[r#"
        OpName %1 "main"
        OpName %8 "first"
        OpName %12 "second"
        OpName %13 "named"
        OpDecorate %8 Location 0
        OpDecorate %12 Location 3
        OpDecorate %13 Location 2
    "#]],
    );
}

#[test]
fn arithmetic_and_layout_settings() {
    let text = "
        layout(binding = 0) uniform Block { float low; vec3 value; };
        layout(binding = 1, rg8) uniform writeonly image2D canvas;
        void main() {
            gl_Position.xyz = clamp(min(value, low), low, max(low, 2.0));
            imageStore(canvas, ivec2(0), vec4(1.0));
        }";
    let set = |it: &mut Settings| {
        (it.nan_clamp, it.invert_y, it.hlsl_offsets, it.no_storage_format) =
            (true, true, true, true);
    };
    check(
        text,
        set,
        &["OpExtInst ", "Negate", "Offset", "OpTypeImage"],
        expect![[r#"
        OpMemberDecorate %24 0 Offset 0
        OpMemberDecorate %24 1 Offset 4
        %52 = OpTypeImage %8 2D 0 0 0 2 Unknown
        %19 = OpFNegate  %8  %18
        %34 = OpExtInst  %23  %33 NMin %28 %32
        %40 = OpExtInst  %8  %33 NMax %38 %39
        %43 = OpExtInst  %23  %33 NClamp %34 %41 %42
    "#]],
    );
}
