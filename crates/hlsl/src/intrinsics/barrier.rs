//! Barriers.

use wavec_ir::spirv::{MemorySemantics as Semantics, Scope};
use wavec_ir::{Builder, TypeId, Value};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::builtin::patterns::*;
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::{barrier, device_scope};
use wavec_sema::tree::ExprId;
use wavec_source::Stage;

use super::Gate::{Always, In};
use super::constants::{
    ALL_MEMORY, DEVICE_SCOPE, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, UAV_MEMORY,
};
use super::site::Site;
use super::{customs, rows};

const GROUPS: &[Stage] = &[Stage::Compute, Stage::Task, Stage::Mesh];

rows! {
    "GroupMemoryBarrier" "Orders this thread's accesses to groupshared memory." {
        () -> VOID where NONE, SCALAR if In(GROUPS)
            => Whole(|b, _| order(b, GROUP_SHARED_MEMORY, GROUP_SCOPE));
    }
    "GroupMemoryBarrierWithGroupSync" "Waits for the group and its groupshared writes." {
        () -> VOID where NONE, SCALAR if In(GROUPS)
            => Whole(|b, _| order(b, GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC));
    }
    "DeviceMemoryBarrier" "Orders this thread's accesses to buffers and textures." {
        () -> VOID where NONE, SCALAR if Always => Whole(|b, _| order(b, UAV_MEMORY, DEVICE_SCOPE));
    }
    "DeviceMemoryBarrierWithGroupSync" "Waits for the group and its buffer and texture writes." {
        () -> VOID where NONE, SCALAR if In(GROUPS)
            => Whole(|b, _| order(b, UAV_MEMORY, DEVICE_SCOPE | GROUP_SYNC));
    }
    "AllMemoryBarrier" "Orders this thread's accesses to all memory." {
        () -> VOID where NONE, SCALAR if Always => Whole(|b, _| order(b, ALL_MEMORY, DEVICE_SCOPE));
    }
    "AllMemoryBarrierWithGroupSync" "Waits for the group and all its writes." {
        () -> VOID where NONE, SCALAR if In(GROUPS)
            => Whole(|b, _| order(b, ALL_MEMORY, DEVICE_SCOPE | GROUP_SYNC));
    }
}

customs! {
    "Barrier" "Orders accesses to a resource or to kinds of memory, as its flags say." => general;
}

/// Takes the flags of `Barrier`.
fn order(b: &mut Builder<'_>, memory: u32, flags: u32) -> Value {
    let mut storage = Semantics::empty();
    if flags & (DEVICE_SCOPE | GROUP_SCOPE) != 0 {
        storage.set(Semantics::UNIFORM_MEMORY | Semantics::IMAGE_MEMORY, memory & UAV_MEMORY != 0);
        storage.set(Semantics::WORKGROUP_MEMORY, memory & GROUP_SHARED_MEMORY != 0);
    }
    let execution = (flags & GROUP_SYNC != 0).then_some(Scope::Workgroup);
    if storage.is_empty() && execution.is_none() {
        return b.undefined(TypeId::VOID);
    }
    let scope = if flags & DEVICE_SCOPE != 0 { device_scope(b) } else { Scope::Workgroup };
    barrier(b, execution, scope, storage)
}

fn general(site: &mut Site<'_, '_>) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        order(b, (call.detail >> 32) as u32, call.detail as u32)
    }
    let [memory, semantics] = site.expect(<[ExprId; 2]>::try_from(site.arguments).ok())?;
    let sema = &mut site.checker.sema;
    let kinds = match sema.tree.types.opaque(sema.ty(memory)) {
        Some(_) => UAV_MEMORY,
        None => sema.require_u32(memory, "the memory flags of `Barrier`")?,
    };
    let flags = sema.require_u32(semantics, "the semantic flags of `Barrier`")?;
    if kinds > ALL_MEMORY {
        return site.refuse(memory, "these are not `MEMORY_TYPE_FLAG`s".into());
    }
    if flags > GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE {
        return site.refuse(semantics, "these are not `BARRIER_SEMANTIC_FLAG`s".into());
    }
    site.detail = u64::from(kinds) << 32 | u64::from(flags);
    let call = site.finish(&[], &[], Ty::VOID, Whole(lower));
    let needs_group = flags & GROUP_SYNC != 0 || flags == GROUP_SCOPE;
    Some(if needs_group { site.only_in(GROUPS, call) } else { call })
}
