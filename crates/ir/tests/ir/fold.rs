use wavec_ir::*;
use wavec_source::Id;

use crate::parse;

const PRELUDE: &str = "
    struct #Pair { 0: u32, 1: u32 }
    struct #Split { 0: f32, 1: f32 }
    struct #Scaled { 0: f32, 1: i32 }
    const $n = spec(0, 4u)
    const $x = spec(1, 0.5)
    const $square = f32x2x2(f32x2(1.0, 2.0), f32x2(3.0, 4.0))
    const $wide = f32x2x3(f32x2(1.0, 2.0), f32x2(3.0, 4.0), f32x2(5.0, 6.0))
";

fn check(operation: &str, result: &str) {
    let wanted = if result == "kept" { "0u" } else { result };
    let mut module =
        parse(&format!("{PRELUDE}fn @f() {{\n%0: {operation}\n%1 = Copy {wanted}\n}}"));
    verify(&module).unwrap();
    let function = module.functions[FunctionId::from_index(0)].clone();
    let [inst, copy] = [0, 1].map(|at| &function.insts[InstId::from_index(at)]);
    for derive_constants in [false, true] {
        let mut builder = Builder::new(&mut module, Function::new(None, TypeId::VOID));
        (builder.flags, builder.derive_constants) = (inst.flags, derive_constants);
        let folded = builder.emit(inst.op, inst.ty, function.args(inst)).as_constant();
        let kept = result == "kept" || (result.starts_with("derived") && !derive_constants);
        let wanted = function.args(copy)[0].as_constant().filter(|_| !kept);
        let found = folded.map(|id| module.constant_name(id));
        assert!(folded == wanted, "`{operation}` gives {found:?}, not `{result}`");
    }
}

#[test]
fn folds_give_the_listed_results() {
    let lines = include_str!("folds.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let (operation, result) = line.split_once(" => ").unwrap();
        check(operation, result);
    }
}

#[test]
fn every_pure_math_op_folds_in_some_form() {
    let mut module = parse(&format!(
        "{PRELUDE}fn @f() {{\nCall 0.5, f32x2(1.0, 2.0), f32x3(1.0, 2.0, 3.0), null f32x4, $square, 1u, null #Split\n}}"
    ));
    let function = module.functions[FunctionId::from_index(0)].clone();
    let values = function.args(&function.insts[InstId::from_index(0)]);
    let types: Vec<_> = values.iter().map(|&value| module.type_of(&function, value)).collect();
    for &(op, name) in Op::NAMED {
        let mut forms =
            values.iter().flat_map(|&value| (1..=3).map(move |count| vec![value; count]));
        let folds = forms.any(|args| types.iter().any(|&ty| module.fold(op, ty, &args).is_some()));
        assert!(folds || op.math_opcode().is_none() || !op.effects().is_empty(), "{name}");
        assert!(!folds || op.effects().is_empty(), "{name}");
    }
}

#[test]
fn extreme_arguments_give_a_number_of_the_result_type() {
    for scalar in Scalar::ALL {
        let sign = 1 << (scalar.bits() - 1);
        let edges = [0, 1, sign, sign - 1, u64::MAX].map(|bits| Number::from_bits(scalar, bits));
        for count in 1..=4 {
            for choice in 0..edges.len().pow(count) {
                let pick = |at| edges[choice / edges.len().pow(at) % edges.len()];
                let args: Vec<_> = (0..count).map(pick).collect();
                for &(op, name) in Op::NAMED {
                    let result = Number::apply(op, scalar, &args).map_or(scalar, Number::scalar);
                    assert!(result == scalar || result == Scalar::Bool, "{name} {args:?}");
                }
            }
        }
    }
}
