//! Barriers, and the scopes and semantics that they share with atomics.

use wavec_ir::spirv::{MemorySemantics as Semantics, Scope};
use wavec_ir::{Builder, Op, Value};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::by_value;
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::{barrier, device_scope};
use wavec_sema::tree::ExprId;
use wavec_source::Stage;

use super::site::{Arguments, Outcome, Site};
use super::{Form, family, rows};
use crate::extension::Extension::*;
use crate::gate::{Gate, Stages};

pub(super) const SCOPES: Gate = Gate::extension(&[GL_KHR_memory_scope_semantics]);
const MEMORY: Gate = Gate::since(420, 310).or(&[
    GL_ARB_shader_image_load_store,
    GL_ARB_shader_storage_buffer_object,
    GL_ARB_compute_shader,
]);
const WORKGROUPS: Gate = Gate::ALWAYS.only(Stages::WORKGROUPS);
const GROUPS: Gate = Gate::ALWAYS.only(Stages::WORKGROUPS.and(Stages::of(&[Stage::TessControl])));

const BUFFERS: Semantics = Semantics::UNIFORM_MEMORY;
const SHARED: Semantics = Semantics::WORKGROUP_MEMORY;
const IMAGES: Semantics = Semantics::IMAGE_MEMORY;
const OUTPUTS: Semantics = Semantics::OUTPUT_MEMORY;
const EVERYTHING: Semantics =
    BUFFERS.union(SHARED).union(IMAGES).union(Semantics::ATOMIC_COUNTER_MEMORY);

rows! {
    "memoryBarrierBuffer" "Orders this invocation's accesses to buffers." {
        () -> VOID where NONE, SCALAR if MEMORY => Whole(|b, _| order(b, BUFFERS));
    }
    "memoryBarrierImage" "Orders this invocation's accesses to images." {
        () -> VOID where NONE, SCALAR if MEMORY => Whole(|b, _| order(b, IMAGES));
    }
    "memoryBarrierShared" "Orders this invocation's accesses to shared variables." {
        () -> VOID where NONE, SCALAR if WORKGROUPS => Whole(|b, _| order(b, SHARED));
    }
    "groupMemoryBarrier" "Orders all of this invocation's accesses, as its workgroup sees them." {
        () -> VOID where NONE, SCALAR if WORKGROUPS
            => Whole(|b, _| barrier(b, None, Scope::Workgroup, EVERYTHING));
    }
}

family! {
    ENTRIES;
    "barrier" "Waits for the workgroup or patch, and for its writes to shared variables or outputs."
        if GROUPS => super::Custom(wait);
    "memoryBarrier" "Orders this invocation's accesses to all memory, or as the arguments say."
        if MEMORY => Explicit(Op::MemoryBarrier);
    "controlBarrier" "Waits for the invocations of a scope, and orders memory as the arguments say."
        if SCOPES => Explicit(Op::ControlBarrier);
}

fn order(b: &mut Builder<'_>, storage: Semantics) -> Value {
    barrier(b, None, device_scope(b), storage)
}

fn wait(site: &mut Site<'_, '_>) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        let (memory, storage) = match call.stage {
            Stage::TessControl if b.module.vulkan_memory_model => (Scope::Workgroup, OUTPUTS),
            Stage::TessControl => (Scope::Invocation, Semantics::empty()),
            _ => (Scope::Workgroup, SHARED),
        };
        barrier(b, Some(Scope::Workgroup), memory, storage)
    }
    let call = site.call(&[], Outcome::new(Whole(lower), Ty::VOID))?;
    if site.checker.stage() == Stage::TessControl {
        site.checker.unconditional_calls.push((call, site.name));
    }
    Some(call)
}

/// A barrier that takes its scopes, then the storage and the ordering of its semantics.
struct Explicit(Op);

impl Form for Explicit {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let Explicit(op) = *self;
        if op == Op::MemoryBarrier && site.arguments.is_empty() {
            return site.call(&[], Outcome::new(Whole(|b, _| order(b, EVERYTHING)), Ty::VOID));
        }
        let scopes = if op == Op::ControlBarrier { 2 } else { 1 };
        let formals = [by_value(Ty::INT); 4];
        site.fit(&formals[..scopes + 2])?;
        site.require(SCOPES, "with a scope")?;
        let mut arguments = Arguments::from_slice(&site.arguments[..scopes]);
        for argument in &mut arguments {
            scope(site, argument)?;
        }
        let (semantics, span) = (semantics(site, op, &site.arguments[scopes..])?, site.span);
        arguments.push(site.sema().uint(semantics.bits(), span));
        let formals = [by_value(Ty::UINT); 3];
        site.finish(&formals, &arguments, Outcome::new(Lowering::Op(op), Ty::VOID))
    }
}

/// Replaces an argument by the `uint` constant of the scope that it names.
pub(super) fn scope(site: &mut Site<'_, '_>, argument: &mut ExprId) -> Option<()> {
    *argument = site.sema().retype(*argument, Ty::UINT);
    let constant = site.constant(argument, Ty::UINT, "scope")?;
    match site.sema().module.index_value(constant.into()).map(Scope::from_u32) {
        Some(None | Some(Scope::CrossDevice)) => {
            site.refuse(*argument, "this is not one of the `gl_Scope` constants".into())
        }
        Some(Some(Scope::Workgroup)) => site.require(GROUPS, "with workgroup scope"),
        _ => Some(()),
    }
}

/// Joins a pair of arguments, the kinds of storage and the ordering, as `op` allows them.
pub(super) fn semantics(site: &mut Site<'_, '_>, op: Op, pair: &[ExprId]) -> Option<Semantics> {
    let storage = Semantics::from_bits_retain(site.fixed(pair[0], "storage semantics")?);
    let ordering = Semantics::from_bits_retain(site.fixed(pair[1], "semantics")?);
    let order = ordering & (Semantics::ACQUIRE | Semantics::RELEASE | Semantics::ACQUIRE_RELEASE);
    let acquires = !(order - Semantics::RELEASE).is_empty();
    let releases = !(order - Semantics::ACQUIRE).is_empty();
    let has = |flag| ordering.contains(flag);
    let modifiers = Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE | Semantics::VOLATILE;
    let is_barrier = matches!(op, Op::MemoryBarrier | Op::ControlBarrier);
    let rules = [
        (
            (BUFFERS | SHARED | IMAGES | OUTPUTS).contains(storage),
            "takes only `gl_StorageSemantics` constants as its storage",
        ),
        ((order | modifiers).contains(ordering), "takes only `gl_Semantics` constants here"),
        (order.bits().count_ones() <= 1, "takes at most one of acquire, release and both"),
        (op != Op::MemoryBarrier || !order.is_empty(), "must acquire or release"),
        (op != Op::AtomicLoad || !releases, "can't release"),
        (op != Op::AtomicStore || !acquires, "can't acquire"),
        (order.is_empty() || !storage.is_empty(), "needs some storage to acquire or release"),
        (storage.is_empty() || !order.is_empty(), "must acquire or release the storage it names"),
        (!has(Semantics::MAKE_AVAILABLE) || releases, "must release to make writes available"),
        (!has(Semantics::MAKE_VISIBLE) || acquires, "must acquire to make writes visible"),
        (!has(Semantics::VOLATILE) || !is_barrier, "can't be volatile"),
    ];
    match rules.into_iter().find(|(holds, _)| !holds) {
        Some((_, rule)) => site.refuse(pair[1], format!("`{}` {rule}", site.name)),
        None => Some(storage | ordering),
    }
}
