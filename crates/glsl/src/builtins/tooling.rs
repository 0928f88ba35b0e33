//! Hints to the driver, clocks and debug output.

use wavec_ir::spirv::{self, Scope};
use wavec_ir::{Builder, Effects, Flags, Op, Value};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{Formals, by_value};
use wavec_sema::lower::{Call, tooling};
use wavec_sema::tree::{ExprId, ExprKind, Traits};

use super::site::{Outcome, Site};
use super::{Custom, family, rows};
use crate::extension::Extension::*;
use crate::gate::Gate;

const HINTS: Gate = Gate::extension(&[GL_EXT_expect_assume]);
const CLOCK: Gate = Gate::extension(&[GL_ARB_shader_clock]);
const REAL_TIME: Gate = Gate::extension(&[GL_EXT_shader_realtime_clock]);
const SPARSE: Gate = Gate::extension(&[GL_ARB_sparse_texture2, GL_ARB_sparse_texture_clamp]);

const fn native(opcode: spirv::Op, effects: Effects) -> Op {
    Op::Native { opcode: opcode as u16, effects }
}

rows! {
    "assumeEXT" "Promises the driver that a condition holds." {
        (BOOL) -> VOID where NONE, SCALAR if HINTS
            => Lowering::Op(native(spirv::Op::AssumeTrueKHR, Effects::WRITES));
    }
    "expectEXT" "Gives the first value, and tells the driver that it is likely to be the second." {
        (T, T) -> T where INTEGERS.and(BOOLS), VECTORS if HINTS
            => Lowering::Op(native(spirv::Op::ExpectKHR, Effects::PURE));
    }
    "clockARB" "A counter that only compares within the subgroup." {
        () -> UINT64 where NONE, SCALAR if CLOCK => Whole(subgroup_clock);
    }
    "clock2x32ARB" "`clockARB` as its low and high words." {
        () -> (UINT.of_len(2)).highp() where NONE, SCALAR if CLOCK => Whole(subgroup_clock);
    }
    "clockRealtimeEXT" "A counter that compares across the whole device." {
        () -> UINT64 where NONE, SCALAR if REAL_TIME => Whole(device_clock);
    }
    "clockRealtime2x32EXT" "`clockRealtimeEXT` as its low and high words." {
        () -> (UINT.of_len(2)).highp() where NONE, SCALAR if REAL_TIME => Whole(device_clock);
    }
    "sparseTexelsResidentARB" "Whether a sparse access with this code found all its texels." {
        (INT) -> BOOL where NONE, SCALAR if SPARSE => Lowering::Op(Op::ImageSparseTexelsResident);
    }
}

family! {
    ENTRIES;
    "nonuniformEXT" "Marks an index or a resource that may differ between invocations."
        if Gate::extension(&[GL_EXT_nonuniform_qualifier]) => Custom(non_uniform);
    "debugPrintfEXT" "Prints values by a format string, through the validation layers."
        if Gate::extension(&[GL_EXT_debug_printf]) => Custom(print);
}

fn subgroup_clock(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let scope = b.u32(Scope::Subgroup as u32);
    b.emit(Op::ReadClockKHR, call.result, &[scope])
}

fn device_clock(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let scope = b.u32(Scope::Device as u32);
    b.emit(Op::ReadClockKHR, call.result, &[scope])
}

fn non_uniform(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let ty = site.expect(Some(site.ty(0)).filter(|&ty| ty != Ty::VOID))?;
    site.fit(&[by_value(ty)])?;
    mark_non_uniform(site, site.arguments[0])
}

fn mark_non_uniform(site: &mut Site<'_, '_>, value: ExprId) -> Option<ExprId> {
    let (expr, span) = (site.sema().tree.exprs[value], site.span);
    // A descriptor is marked through the index that chooses it, so that it stays a place.
    if site.checker.is_descriptor(expr.ty) && expr.traits.contains(Traits::PLACE) {
        let ExprKind::Index(array, index) = expr.kind else { return Some(value) };
        let index = mark_non_uniform(site, index)?;
        return Some(site.sema().element(array, index, expr.ty, span));
    }
    if expr.traits.contains(Traits::CONSTANT) {
        return Some(value);
    }
    let copy = Whole(|b, call| b.with_flags(Flags::NON_UNIFORM, |b| b.apply(Op::Copy, call.args)));
    site.finish(&[by_value(expr.ty)], &[value], Outcome::new(copy, expr.ty))
}

fn print(site: &mut Site<'_, '_>) -> Option<ExprId> {
    site.expect((site.ty(0) == Ty::STRING).then_some(()))?;
    let types = site.checker.sema.types_of(site.arguments);
    for (&argument, &ty) in site.arguments.iter().zip(&types) {
        if ty == Ty::VOID || site.checker.contains_handle(ty) {
            let message = format!("`{}` can't be printed", site.checker.sema.type_name(ty));
            return site.refuse(argument, message);
        }
    }
    let formals: Formals = types.into_iter().map(by_value).collect();
    site.finish(&formals, site.arguments, Outcome::new(Whole(tooling::print), Ty::VOID))
}
