//! Cooperative matrices, which the invocations of a scope hold and multiply together.

use wavec_ir::spirv::{
    self, CooperativeMatrixOperands as Operands, CooperativeMatrixUse, MemoryAccess,
};
use wavec_ir::{Builder, ConstId, Effects, Op, Value, Values};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::check::{by_reference, by_value, output};
use wavec_sema::lower::{Call, memory_operands};
use wavec_sema::tree::ExprId;

use super::site::{Arguments, Outcome, Site};
use super::{Custom, family};
use crate::extension::Extension::GL_KHR_cooperative_matrix;
use crate::gate::Gate;

const MATRICES: Gate = Gate::extension(&[GL_KHR_cooperative_matrix]);

family! {
    ENTRIES;
    "coopMatLoad" "Reads a matrix from an array, given its first element, stride and layout."
        if MATRICES => Custom(|site| transfer(site, Effects::READS));
    "coopMatStore" "Writes a matrix to an array, given its first element, stride and layout."
        if MATRICES => Custom(|site| transfer(site, Effects::WRITES));
    "coopMatMulAdd" "`a * b + c`, with the product of linear algebra."
        if MATRICES => Custom(multiply_add);
}

/// Loads or stores. The lowering gets the array, element, layout, stride and matrix.
fn transfer(site: &mut Site<'_, '_>, effects: Effects) -> Option<ExprId> {
    let (matrix, array) = (site.ty(0), site.ty(1));
    site.expect(site.checker.cooperative_matrix(matrix))?;
    let element = site.checker.sema.tree.types.array(array).and_then(|(it, _)| it.numeric());
    site.expect(
        element.filter(|it| !it.shape.is_matrix() && Ty::scalar(it.component) != Ty::BOOL),
    )?;
    let (matrix, lowering) = match effects {
        Effects::READS => (output(matrix), Whole(load)),
        _ => (by_value(matrix), Whole(store)),
    };
    let (index, layout) = (by_value(Ty::UINT), by_value(Ty::INT));
    let formals = [matrix, by_reference(array), index, index, layout];
    site.fit(&formals)?;
    let mut arguments = Arguments::from_slice(site.arguments);
    site.require_shared_memory(arguments[1])?;
    site.require_access(arguments[1], effects)?;
    site.constant(&mut arguments[4], Ty::INT, "layout")?;
    let order = [1, 2, 4, 3, 0];
    let outcome = Outcome::new(lowering, Ty::VOID);
    site.finish(&order.map(|at| formals[at]), &order.map(|at| arguments[at]), outcome)
}

fn load(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let destination = call.args[4];
    let args = transfer_operands(b, call, MemoryAccess::MAKE_POINTER_VISIBLE);
    let op = native(spirv::Op::CooperativeMatrixLoadKHR, Effects::READS);
    let matrix = b.emit(op, b.pointee(destination).1, &args);
    b.store(destination, matrix);
    matrix
}

fn store(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let mut args = transfer_operands(b, call, MemoryAccess::MAKE_POINTER_AVAILABLE);
    args.insert(1, call.args[4]);
    b.emit(native(spirv::Op::CooperativeMatrixStoreKHR, Effects::WRITES), call.result, &args)
}

fn transfer_operands(b: &mut Builder<'_>, call: &Call<'_>, coherent: MemoryAccess) -> Values {
    let [array, element, layout, stride] = call.args();
    let pointer = b.access(array, &[element]);
    let (class, pointee) = b.pointee(pointer);
    let alignment = pointee.shape().map_or(1, |(scalar, _)| scalar.bits() / 8);
    let mut args = Values::from_slice(&[pointer, layout, stride]);
    args.extend(memory_operands(b, class, alignment, call.traits, coherent));
    args
}

fn native(opcode: spirv::Op, effects: Effects) -> Op {
    Op::Native { opcode: opcode as u16, effects: effects | Effects::CONVERGENT }
}

fn multiply_add(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let types = [0, 1, 2].map(|position| site.ty(position));
    let [Some(a), Some(b), Some(c)] = types.map(|ty| site.checker.cooperative_matrix(ty)) else {
        return site.expect(None);
    };
    let formals = [types[0], types[1], types[2], Ty::INT].map(by_value);
    site.fit(&formals[..site.arguments.len().min(4)])?;

    let module = &site.checker.sema.module;
    let differ = |[x, y]: [ConstId; 2]| {
        module.integer(x).zip(module.integer(y)).is_some_and(|(x, y)| x != y)
    };
    let misused = |(usage, wanted): (ConstId, CooperativeMatrixUse)| {
        module.integer(usage).is_some_and(|usage| usage != wanted as i128)
    };
    let uses = [
        (a.usage, CooperativeMatrixUse::MatrixAKHR),
        (b.usage, CooperativeMatrixUse::MatrixBKHR),
        (c.usage, CooperativeMatrixUse::MatrixAccumulatorKHR),
    ];
    let problem = if uses.into_iter().any(misused) {
        Some("an A matrix, a B matrix and an accumulator")
    } else if [[a.rows, c.rows], [a.columns, b.rows], [b.columns, c.columns]]
        .into_iter()
        .any(differ)
    {
        Some("matrices of M×K, K×N and M×N")
    } else {
        [[a.scope, b.scope], [a.scope, c.scope]]
            .into_iter()
            .any(differ)
            .then_some("matrices of one scope")
    };
    if let Some(needed) = problem {
        return site.refuse(site.arguments[0], format!("`{}` takes {needed}", site.name));
    }

    let mut operands = match site.arguments.get(3) {
        Some(&given) => Operands::from_bits_truncate(site.fixed(given, "operands")?),
        None => Operands::empty(),
    };
    let signs = [
        (a, Operands::MATRIX_A_SIGNED_COMPONENTS_KHR),
        (b, Operands::MATRIX_B_SIGNED_COMPONENTS_KHR),
        (
            c,
            Operands::MATRIX_C_SIGNED_COMPONENTS_KHR
                | Operands::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
        ),
    ];
    operands.extend(
        signs.into_iter().filter(|(it, _)| it.component.scalar().is_signed()).map(|it| it.1),
    );
    let lowering = Whole(|b, call| {
        let mut args = Values::from_slice(call.args);
        args.extend((call.detail != 0).then(|| Value::literal(call.detail as u32)));
        b.emit(native(spirv::Op::CooperativeMatrixMulAddKHR, Effects::PURE), call.result, &args)
    });
    let mut outcome = Outcome::new(lowering, types[2]);
    (outcome.detail, outcome.effects) = (operands.bits().into(), Effects::CONVERGENT);
    site.finish(&formals, &site.arguments[..3], outcome)
}
