//! IR text in, SPIR-V out. Every module goes through `spirv-val`.

mod control_flow;
mod options;

use std::fs;
use std::path::Path;
use std::process::Command;

use expect_test::expect_file;
use wavec_ir::Module;
use wavec_source::{Diagnostics, SpirvVersion, VulkanVersion};
use wavec_spirv::{Options, disassemble, emit};

fn parse(text: &str) -> Module {
    let module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    wavec_ir::verify(&module).unwrap_or_else(|error| panic!("{error}"));
    module
}

/// The validated module as assembly, or its diagnostics.
fn compile(module: &Module, options: &Options) -> String {
    let mut diagnostics = Diagnostics::default();
    let Some(words) = emit(module, options, &mut diagnostics) else {
        let errors = diagnostics.as_slice().iter();
        return errors
            .map(|error| format!("error[{}]: {}\n", error.code.name(), error.message))
            .collect();
    };
    let environment = match (module.target.vulkan, module.target.spirv) {
        (VulkanVersion::V1_0, _) => "vulkan1.0",
        (VulkanVersion::V1_1, SpirvVersion::V1_4) => "vulkan1.1spv1.4",
        (VulkanVersion::V1_1, _) => "vulkan1.1",
        (VulkanVersion::V1_2, _) => "vulkan1.2",
        (VulkanVersion::V1_3, _) => "vulkan1.3",
        (VulkanVersion::V1_4, _) => "vulkan1.4",
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    let verdict = Command::new("spirv-val")
        .args(["--target-env", environment])
        .arg(file.path())
        .output()
        .expect("`spirv-val` must be on PATH; run `cargo xtask test`");
    let assembly = disassemble(&words);
    assert!(
        verdict.status.success(),
        "{module}\n{assembly}\n{}",
        String::from_utf8_lossy(&verdict.stderr)
    );
    assembly
}

/// `cases/NAME.ir` gives `cases/NAME.out`. It must also be valid, or be refused as too new, for
/// each other Vulkan version.
fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/emit/cases").join(name);
    let mut module = parse(&fs::read_to_string(path.with_extension("ir")).unwrap());
    let output = compile(&module, &Options::default());
    expect_file![path.with_extension("out")].assert_eq(&output);
    if output.starts_with("error") {
        return;
    }
    for vulkan in
        [VulkanVersion::V1_0, VulkanVersion::V1_1, VulkanVersion::V1_2, VulkanVersion::V1_3]
    {
        module.target = vulkan.into();
        let output = compile(&module, &Options::default());
        let mut errors = output.lines().filter(|line| line.starts_with("error"));
        assert!(errors.all(|line| line.starts_with("error[needs-target]")), "{output}");
    }
}

macro_rules! cases {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

cases! {
    arithmetic,
    atomics,
    bits,
    branches,
    composites,
    conversions,
    cooperative_matrix,
    fragment,
    images,
    loops,
    memory_model,
    mesh,
    narrow_storage,
    non_uniform,
    physical_pointers,
    ray_tracing,
    refused,
    specialization,
    stages,
    waves,
}
