//! Every row of the wave table, compiled in each language that spells it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use wavec::hlsl::ShaderModel;
use wavec::{Compiler, Emit, Language, Options, Output, Source, SpirvVersion, VulkanVersion};
use wavec_ir::{Module, Op, Scalar, WaveOp};
use wavec_mapping::{Action, Features, Gate, OPERATIONS, Operands, Spelling};
use wavec_sema::builtin::Pattern;
use wavec_sema::{Component, Numeric, Shape};
use wavec_source::Diagnostics;
use wavec_testsuite::{Case, Dispatch, Shader, validate};

#[test]
fn both_languages_give_the_same_ir() {
    for operation in &OPERATIONS {
        let (Some(hlsl), Some(glsl)) =
            (operation.spelling(Language::Hlsl), operation.spelling(Language::Glsl))
        else {
            continue;
        };
        // What differs by definition is left out: matrices, and `AllEqual` of a vector.
        let is_shared = |ty: &Numeric| {
            ty.shape == Shape::Scalar || operation.action != Action::Wave(WaveOp::AllEqual)
        };
        let mut types = operand_types(hlsl);
        types.retain(|ty| operand_types(glsl).contains(ty) && is_shared(ty));
        let [from_hlsl, from_glsl] = [hlsl, glsl].map(|spelling| {
            let mut options = options(VulkanVersion::V1_2, Partitions::Native);
            options.emit = Emit::Ir;
            instructions(compile(spelling, &types, &options, as_in_hlsl).text().unwrap())
        });
        assert_eq!(from_hlsl, from_glsl, "{} and {}", hlsl.name, glsl.name);
        if let Action::Wave(op) = operation.action {
            let uses = from_hlsl.iter().filter(|(it, _)| *it == Op::Wave(op)).count();
            assert_eq!(uses, types.len(), "{}", hlsl.name);
        }
    }
}

#[test]
fn every_glsl_spelling_takes_its_types_and_needs_only_its_capabilities() {
    for spelling in OPERATIONS.iter().filter_map(|it| it.spelling(Language::Glsl)) {
        check_module(spelling, Partitions::Native);
    }
}

#[test]
fn every_hlsl_spelling_takes_its_types_and_needs_only_its_capabilities() {
    for spelling in OPERATIONS.iter().filter_map(|it| it.spelling(Language::Hlsl)) {
        check_module(spelling, Partitions::Emulated);
        if spelling.operation.gate == Gate::Partitioned {
            check_module(spelling, Partitions::Native);
        }
    }
}

/// GLSL spells the partitioned operations that HLSL doesn't, but never has them emulated.
#[test]
fn every_emulated_partition_gives_the_right_values() -> anyhow::Result<()> {
    let case = Case::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/partitions.comp"))?;
    let mut options = Options::default();
    options.emit = Emit::Ir;
    let output = Compiler::new().compile(&Source::file(&case.shader), &options);
    assert!(output.succeeded(), "{:#?}", output.diagnostics());
    let mut module: Module = output.text().unwrap().parse().unwrap();
    wavec_mapping::lower(&mut module, Features { partitioned: false, ..Features::ALL });
    let words = wavec_spirv::emit(&module, &Default::default(), &mut Diagnostics::default());
    let (words, run) = (words.unwrap(), case.run.unwrap());
    validate(&words, &["--target-env", "vulkan1.2"])?;
    let devices = Dispatch(env!("CARGO_BIN_EXE_dispatch")).devices()?;
    let shader = Shader { module: words, entry: "main".into() };
    devices.into_iter().try_for_each(|device| run.check(vec![shader.clone()], device))
}

#[derive(Clone, Copy, PartialEq)]
enum Partitions {
    Native,
    Emulated,
}

/// Compiles for the oldest target that should do.
fn check_module(spelling: Spelling, partitions: Partitions) {
    let (vulkan, environment) = match spelling.operation.gate.needs_subgroups() {
        true => (VulkanVersion::V1_1, "vulkan1.1"),
        false => (VulkanVersion::V1_0, "vulkan1.0"),
    };
    let mut options = options(vulkan, partitions);
    options.optimize = false;
    let output = compile(spelling, &operand_types(spelling), &options, plain);
    let module = output.spirv().unwrap();
    if let Err(error) = validate(module, &["--target-env", environment]) {
        panic!("{}: {error}", spelling.name);
    }
    let text = wavec::disassemble(module);
    let declared = text.lines().filter_map(|line| line.trim().strip_prefix("OpCapability "));
    let of_types = ["Shader", "Int8", "Int16", "Int64", "Float16", "Float64"];
    let declared: BTreeSet<_> = declared.filter(|it| !of_types.contains(it)).collect();
    let expected = capabilities(spelling, partitions).iter().copied().collect();
    assert_eq!(declared, expected, "{}", spelling.name);
}

fn capabilities(spelling: Spelling, partitions: Partitions) -> &'static [&'static str] {
    let is_barrier =
        matches!(spelling.operation.action, Action::ControlBarrier(_) | Action::MemoryBarrier(_));
    match spelling.operation.gate {
        Gate::Basic if is_barrier => &[],
        Gate::Basic => &["GroupNonUniform"],
        Gate::Vote => &["GroupNonUniformVote"],
        Gate::Ballot => &["GroupNonUniformBallot"],
        Gate::Shuffle => &["GroupNonUniformShuffle"],
        Gate::ShuffleRelative => &["GroupNonUniformShuffleRelative"],
        Gate::Arithmetic => &["GroupNonUniformArithmetic"],
        Gate::Clustered => &["GroupNonUniformClustered"],
        Gate::Quad => &["GroupNonUniformQuad"],
        Gate::Rotate => &["GroupNonUniformRotateKHR"],
        Gate::Partitioned if partitions == Partitions::Emulated => {
            &["GroupNonUniform", "GroupNonUniformBallot", "GroupNonUniformShuffle"]
        }
        Gate::Partitioned if spelling.language == Language::Hlsl => {
            &["GroupNonUniformBallot", "GroupNonUniformPartitionedEXT"]
        }
        Gate::Partitioned => &["GroupNonUniformPartitionedEXT"],
        Gate::QuadControl => &["QuadControlKHR"],
        Gate::Demote => &["DemoteToHelperInvocation"],
        Gate::ArbBallot => &["SubgroupBallotKHR"],
        Gate::ArbVote | Gate::Glsl460 => &["SubgroupVoteKHR"],
        Gate::AmdBallot if spelling.operation.operands == Operands::WideNumbers => &["Groups"],
        Gate::AmdBallot => &[],
    }
}

fn options(vulkan: VulkanVersion, partitions: Partitions) -> Options {
    let mut options = Options::default();
    options.target = vulkan.into();
    options.hlsl.shader_model = ShaderModel::new(6, 10);
    options.hlsl.enable_16bit_types = true;
    if partitions == Partitions::Native {
        let extensions =
            ["KHR", "SPV_NV_shader_subgroup_partitioned", "SPV_EXT_demote_to_helper_invocation"];
        options.hlsl.extensions = extensions.map(String::from).into();
    }
    options
}

/// The operations and types of a module's instructions.
fn instructions(text: &str) -> Vec<(Op, Option<(Scalar, u8)>)> {
    let module: Module = text.parse().unwrap();
    let entry = &module.functions[module.entry_points[0].function];
    entry.insts.values().map(|inst| (inst.op, inst.ty.shape())).collect()
}

/// Each component that is a type of its own, in each kind of shape.
fn operand_types(spelling: Spelling) -> Vec<Numeric> {
    let row = spelling.row(SpirvVersion::V1_3);
    let matrices =
        [(1, 1), (1, 3), (4, 1), (2, 3)].map(|(count, size)| Shape::Matrix { count, size });
    let shapes = (1..=4).map(Shape::of_len).chain(matrices).filter(|&it| row.shapes.contains(it));
    let components = || row.components.iter().filter(|&it| Component::from(it.scalar()) == it);
    shapes
        .flat_map(|shape| components().map(move |component| Numeric { component, shape }))
        .collect()
}

/// A shader that uses the spelling once with each type. Operands come from a buffer and results go
/// back to it, so no use is folded or dropped.
fn compile(spelling: Spelling, types: &[Numeric], options: &Options, call: Caller) -> Output {
    let is_fragment = spelling.operation.action == Action::IsHelper;
    let mut text = match (spelling.language, is_fragment) {
        (Language::Hlsl, true) => format!("{HLSL_BUFFER}void main() {{\n"),
        (Language::Hlsl, false) => format!("{HLSL_BUFFER}[numthreads(8, 1, 1)] void main() {{\n"),
        (Language::Glsl, _) => glsl_header(spelling, types),
    };
    for (index, &ty) in types.iter().enumerate() {
        writeln!(text, "    {};", statement(spelling, ty, index, call)).unwrap();
    }
    text.push_str("}\n");
    let stage = if is_fragment { "frag" } else { "comp" };
    let language = if spelling.language == Language::Hlsl { "hlsl" } else { "glsl" };
    let source = Source::text(format!("wave.{stage}.{language}"), &text);
    let output = Compiler::new().compile(&source, options);
    assert!(output.diagnostics().is_empty(), "{text}{:#?}", output.diagnostics().first());
    output
}

const HLSL_BUFFER: &str = "RWStructuredBuffer<uint> data;\n";

fn glsl_header(spelling: Spelling, types: &[Numeric]) -> String {
    let gate = spelling.operation.gate;
    let mut extensions = BTreeSet::from(["GL_EXT_shader_explicit_arithmetic_types"]);
    extensions.extend(gate.extensions());
    extensions.extend(types.iter().filter_map(|ty| gate.extension_for(ty.component)));
    if gate == Gate::Partitioned {
        extensions.extend(Gate::Ballot.extensions());
    }
    let lines: Vec<_> =
        extensions.iter().map(|it| format!("#extension {it} : require\n")).collect();
    let buffer = "layout(binding = 0) buffer Data { uint data[]; };";
    format!("#version 460\n{}{buffer}\nvoid main() {{\n", lines.concat())
}

fn statement(spelling: Spelling, operand: Numeric, index: usize, call: Caller) -> String {
    let language = spelling.language;
    let row = spelling.row(SpirvVersion::V1_3);
    let argument = |pattern: &Pattern| {
        let ty = pattern.instantiate(operand).numeric().unwrap();
        let is_quad_lane = spelling.operation.action == Action::Wave(WaveOp::QuadBroadcast)
            && pattern.component.is_some();
        let value = if pattern.is_constant || is_quad_lane { "2u" } else { "data[0]" };
        cast(ty, value, language)
    };
    let arguments: Vec<_> = row.parameters.iter().map(argument).collect();
    let call = call(spelling, &arguments);
    let Some(result) = row.result.instantiate(operand).numeric() else { return call };
    let uint = Numeric { component: Component::U32, shape: Shape::Scalar };
    let kept = cast(uint, "result", language);
    format!("{{ {} result = {call}; data[{index}] = {kept}; }}", type_name(result, language))
}

/// Writes a use of a spelling with these arguments.
type Caller = fn(Spelling, &[String]) -> String;

fn plain(spelling: Spelling, arguments: &[String]) -> String {
    match spelling.is_variable() {
        true => spelling.name.to_owned(),
        false => format!("{}({})", spelling.name, arguments.join(", ")),
    }
}

/// Spells out in GLSL the ballots that are part of an HLSL function.
fn as_in_hlsl(spelling: Spelling, arguments: &[String]) -> String {
    let (call, name) = (plain(spelling, arguments), spelling.name);
    match (spelling.operation.action, arguments) {
        _ if spelling.language == Language::Hlsl => call,
        (Action::Wave(WaveOp::BitCount(_)), _) => format!("{name}(subgroupBallot(bool(data[0])))"),
        (Action::Wave(WaveOp::Partition), _) => format!("{call} & subgroupBallot(true)"),
        (Action::Wave(WaveOp::Partitioned(..)), [value, mask]) => {
            format!("{name}({value}, {mask} & subgroupBallot(true))")
        }
        _ => call,
    }
}

fn cast(ty: Numeric, value: &str, language: Language) -> String {
    match language {
        Language::Hlsl => format!("({}){value}", type_name(ty, language)),
        Language::Glsl => format!("{}({value})", type_name(ty, language)),
    }
}

fn type_name(ty: Numeric, language: Language) -> String {
    let (scalar, bits) = (ty.component.scalar(), ty.component.scalar().bits());
    let (prefix, name) = match scalar {
        Scalar::Bool => ("b".to_owned(), "bool".to_owned()),
        _ if scalar.is_float() => (format!("f{bits}"), format!("float{bits}_t")),
        _ if scalar.is_signed() => (format!("i{bits}"), format!("int{bits}_t")),
        _ => (format!("u{bits}"), format!("uint{bits}_t")),
    };
    match (ty.shape, language) {
        (Shape::Scalar, _) => name,
        (Shape::Vector(size), Language::Glsl) => format!("{prefix}vec{size}"),
        (Shape::Vector(size), Language::Hlsl) => format!("{name}{size}"),
        (Shape::Matrix { count, size }, _) => format!("{name}{count}x{size}"),
    }
}
