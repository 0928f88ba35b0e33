//! The `Interlocked` functions.

use wavec_ir::Op::{self, *};
use wavec_ir::spirv::{Scope, StorageClass};
use wavec_ir::{Builder, Value};
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::check::{Formals, by_reference, by_value, output};
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::Ordering;
use wavec_sema::tree::{ExprId, Traits};
use wavec_sema::{Component, Ty};
use wavec_source::Code;

use super::customs;
use super::site::Site;
use crate::resources;
use Original::*;

/// A lowering finds its operation here by its `detail`.
const OPERATIONS: [Op; 8] = [
    AtomicAdd,
    AtomicMin,
    AtomicMax,
    AtomicAnd,
    AtomicOr,
    AtomicXor,
    AtomicExchange,
    AtomicCompareExchange,
];

customs! {
    "InterlockedAdd" "Adds to a place atomically, and may store what it held."
        => |site| interlocked(site, AtomicAdd, Optional);
    "InterlockedMin" "Lowers a place to a value atomically, and may store what it held."
        => |site| interlocked(site, AtomicMin, Optional);
    "InterlockedMax" "Raises a place to a value atomically, and may store what it held."
        => |site| interlocked(site, AtomicMax, Optional);
    "InterlockedAnd" "Applies `&=` to a place atomically, and may store what it held."
        => |site| interlocked(site, AtomicAnd, Optional);
    "InterlockedOr" "Applies `|=` to a place atomically, and may store what it held."
        => |site| interlocked(site, AtomicOr, Optional);
    "InterlockedXor" "Applies `^=` to a place atomically, and may store what it held."
        => |site| interlocked(site, AtomicXor, Optional);
    "InterlockedExchange" "Writes a place atomically, and stores what it held."
        => |site| interlocked(site, AtomicExchange, Stored);
    "InterlockedCompareStore" "Writes the third argument to a place if that holds the second."
        => |site| interlocked(site, AtomicCompareExchange, Dropped);
    "InterlockedCompareExchange" "`InterlockedCompareStore`, and it stores what the place held."
        => |site| interlocked(site, AtomicCompareExchange, Stored);
}

/// Whether a call has a last argument for the value that the destination held.
#[derive(Clone, Copy)]
enum Original {
    Dropped,
    Optional,
    Stored,
}

fn operand_count(op: Op) -> usize {
    if op == AtomicCompareExchange { 2 } else { 1 }
}

/// The destination alone decides the width and the sign.
fn interlocked(site: &mut Site<'_, '_>, op: Op, original: Original) -> Option<ExprId> {
    use Component::{F32, I32, I64, U32, U64};
    let given = site.numeric(0)?;
    let is_atomic = matches!(given.component, I32 | U32 | I64 | U64)
        || given.component == F32 && op == AtomicExchange;
    site.expect((is_atomic && given.shape.component_count() == 1).then_some(()))?;
    let (destination, ty) = (site.arguments[0], Ty::scalar(given.component));
    let mut formals = Formals::from_elem(by_reference(site.ty(0)), 1);
    formals.resize(1 + operand_count(op), by_value(ty));
    match original {
        Optional if site.arguments.len() == formals.len() => {}
        Optional | Stored => formals.push(output(ty)),
        Dropped => {}
    }
    site.fit(&formals)?;
    site.checker.sema.require_writable(destination).then_some(())?;
    site.checker.keep_in_place(destination);
    site.detail = OPERATIONS.iter().position(|&it| it == op)? as u64;
    let mut arguments = site.arguments.to_vec();
    if let Some(pointer) = resources::texel_pointer(site.checker, destination) {
        arguments[0] = site.checker.sema.deref(pointer, formals[0].ty, Traits::empty(), site.span);
    }
    Some(site.finish(&formals, &arguments, Ty::VOID, Whole(lower)))
}

fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    use StorageClass::*;
    let (op, pointer) = (OPERATIONS[call.detail as usize], call.args[0]);
    let mut ordering = Ordering::relaxed(b);
    match b.pointee(pointer).0 {
        Workgroup | TaskPayloadWorkgroupEXT => ordering.scope = b.u32(Scope::Workgroup as u32),
        StorageBuffer | PhysicalStorageBuffer | StorageClass::Image => {}
        _ => {
            let message = format!(
                "`{}` needs groupshared memory, or an element of a buffer or texture",
                call.name
            );
            call.diagnostics.error(Code::InvalidArgument, call.span, message);
        }
    }
    let (operands, destination) = call.args[1..].split_at(operand_count(op));
    let original = ordering.emit(b, op, pointer, call.traits, operands);
    if let [destination] = *destination {
        b.store(destination, original);
    }
    original
}
