//! Hints to the driver, residency, clocks and debug output.

use wavec_ir::Op;
use wavec_ir::spirv::Scope;
use wavec_sema::builtin::Lowering::{self, EachVector, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{Formals, by_value};
use wavec_sema::lower::tooling::{non_uniform, print};
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};

use super::Gate::Always;
use super::site::Site;
use super::{customs, rows};
use crate::convert::default_component;

rows! {
    "NonUniformResourceIndex" "Marks an index into resources that may differ between threads." {
        (T) -> T where NUMBERS_AND_BOOLS, ANY_SHAPE if Always => EachVector(non_uniform);
    }
    "CheckAccessFullyMapped" "Whether the access that gave this status found all its texels." {
        (UINT) -> BOOL where NONE, SCALAR if Always => Lowering::Op(Op::ImageSparseTexelsResident);
    }
}

customs! {
    "printf" "Prints values by a format string, through the validation layers." => printf;
    "vk::ReadClock" "A counter that compares within a subgroup or across the device." => read_clock;
    "vk::ext_execution_mode" "Gives the entry point an execution mode by number, with literals."
        => |site| Some(site.checker.execution_mode(site.arguments, false, site.span));
    "vk::ext_execution_mode_id" "Gives the entry point an execution mode by number, with ids."
        => |site| Some(site.checker.execution_mode(site.arguments, true, site.span));
}

fn printf(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let mut formals = Formals::from_elem(by_value(Ty::STRING), 1);
    for position in 1..site.arguments.len() {
        let given = site.numeric(position)?;
        formals.push(by_value(Ty::new(default_component(given.component), given.shape)));
    }
    site.fit(&formals)?;
    let mut arguments = site.arguments.to_vec();
    let format = site.checker.sema.require_constant(arguments[0], "the format of `printf`")?;
    arguments[0] = site.checker.sema.constant(format, Ty::STRING, site.span);
    Some(site.finish(&formals, &arguments, Ty::VOID, Whole(print)))
}

fn read_clock(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let formals = [by_value(Ty::UINT)];
    site.fit(&formals)?;
    let scope = site.checker.sema.require_u32(site.arguments[0], "the scope of a clock")?;
    if !matches!(Scope::from_u32(scope), Some(Scope::Subgroup | Scope::Device)) {
        let message = "a clock's scope is `vk::SubgroupScope` or `vk::DeviceScope`";
        return site.refuse(site.arguments[0], message.into());
    }
    let (scope, result) = (site.checker.sema.uint(scope, site.span), Ty::scalar(Component::U64));
    Some(site.finish(&formals, &[scope], result, Lowering::Op(Op::ReadClockKHR)))
}
