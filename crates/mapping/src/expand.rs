//! Builds the IR of a call, and evens out what a language defines differently from SPIR-V.

use wavec_ir::spirv::{self, BuiltIn, Capability, MemorySemantics, Scope, StorageClass};
use wavec_ir::{Builder, Decoration, Flags, GlobalId, Op, Scan, TypeId, Value, Values, WaveOp};
use wavec_sema::lower::Call;
use wavec_source::{Language, SpirvVersion, Stage, Symbol};

use crate::{Action, Gate, Spelling, find};

fn spelling(call: &Call<'_>, language: Language) -> Spelling {
    find(call.name, language).expect("a wave call carries its name from the table")
}

pub(crate) fn glsl(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let spelling = spelling(call, Language::Glsl);
    match spelling.operation.action {
        Action::Read(builtin) => glsl_variable(b, call, builtin, spelling.operation.gate),
        Action::Wave(WaveOp::ArbBallot) => {
            let mask = wave(b, WaveOp::ArbBallot, TypeId::UVEC4, call.args);
            low_lanes(b, mask)
        }
        Action::Wave(op @ (WaveOp::ArbBroadcast | WaveOp::ArbBroadcastFirst)) => {
            each_part(b, call.result, call.args, |b, ty, args| wave(b, op, ty, args))
        }
        action => common(b, call, action),
    }
}

/// A library's functions have no stage of their own, so HLSL's calls are only placed here.
pub(crate) fn hlsl(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (spelling, spirv) = (spelling(call, Language::Hlsl), b.module.target.spirv);
    if !spelling.require_place(call.stage, spirv, call.span, call.diagnostics) {
        return b.undefined(call.result);
    }
    match spelling.operation.action {
        Action::Wave(WaveOp::Partition) => matching_lanes(b, call.args[0]),
        Action::Wave(op @ WaveOp::Partitioned(..)) => {
            // Members need only agree on the active lanes, but SPIR-V wants their masks equal.
            let [value, mask] = call.args();
            let mask = only_active(b, mask);
            hlsl_wave(b, op, call.result, &[value, mask])
        }
        Action::Wave(op) => hlsl_wave(b, op, call.result, call.args),
        Action::IsHelper if call.stage != Stage::Fragment => b.bool(false),
        Action::IsHelper if spirv >= SpirvVersion::V1_6 => {
            let variable = input(b, BuiltIn::HelperInvocation, TypeId::BOOL);
            b.with_flags(Flags::VOLATILE, |b| b.load(variable.into()))
        }
        action => common(b, call, action),
    }
}

/// For [`hlsl`] from shader model 6.6, which makes quads of 2×2 threads where a group's width and
/// height are even. Devices take four threads in a row unless they are asked, and only in a group
/// two threads wide is that the same.
pub(crate) fn hlsl_with_square_quads(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let size = call.workgroup_size.map(|size| size.map(|extent| b.module.integer(extent)));
    if let Some([Some(4..), Some(2..), _]) = size {
        call.request_derivatives(b.module);
    }
    hlsl(b, call)
}

fn common(b: &mut Builder<'_>, call: &Call<'_>, action: Action) -> Value {
    match action {
        Action::Wave(op) => wave(b, op, call.result, call.args),
        Action::ClusteredRotate => wave(b, WaveOp::Rotate, call.result, call.args),
        Action::Read(builtin) => {
            let variable = input(b, builtin, call.result);
            read(b, variable, call.stage.is_ray_tracing())
        }
        Action::ControlBarrier(memory) => {
            let [scope, semantics] = barrier_operands(b, memory);
            b.emit(Op::ControlBarrier, TypeId::VOID, &[scope, scope, semantics])
        }
        Action::MemoryBarrier(memory) => {
            let operands = barrier_operands(b, memory);
            b.emit(Op::MemoryBarrier, TypeId::VOID, &operands)
        }
        Action::CountInPartition => {
            let [condition, mask] = call.args();
            let votes = ballot(b, condition);
            let counted = b.apply(Op::And, &[votes, mask]);
            wave(b, WaveOp::BitCount(Scan::Exclusive), call.result, &[counted])
        }
        Action::IsHelper => b.emit(Op::IsHelperInvocationEXT, TypeId::BOOL, &[]),
    }
}

fn hlsl_wave(b: &mut Builder<'_>, op: WaveOp, result: TypeId, args: &[Value]) -> Value {
    let is_matrix = result.shape().is_none();
    match op {
        _ if is_matrix => each_part(b, result, args, |b, ty, args| hlsl_wave(b, op, ty, args)),
        WaveOp::AllEqual => each_part(b, result, args, |b, ty, args| wave(b, op, ty, args)),
        WaveOp::BitCount(_) => {
            let votes = ballot(b, args[0]);
            wave(b, op, result, &[votes])
        }
        WaveOp::QuadBroadcast if args[1].as_constant().is_none() => {
            any_quad_lane(b, args[0], args[1])
        }
        _ => wave(b, op, result, args),
    }
}

/// Reads a lane of the quad that may differ from reader to reader. A shuffle would do it in one
/// step, but needs another device feature and may leave out helper lanes.
fn any_quad_lane(b: &mut Builder<'_>, value: Value, lane: Value) -> Value {
    let [mut chosen, others @ ..] = [0, 1, 2, 3].map(|source| {
        let source = b.u32(source);
        (source, b.apply(Op::Wave(WaveOp::QuadBroadcast), &[value, source]))
    });
    for (source, theirs) in others {
        let is_wanted = b.compare(Op::Eq, lane, source);
        chosen.1 = b.select(is_wanted, theirs, chosen.1);
    }
    chosen.1
}

/// Some drivers leave stray bits past the last lane, so only the active lanes' are kept.
fn matching_lanes(b: &mut Builder<'_>, value: Value) -> Value {
    let is_matrix = b.type_of(value).shape().is_none();
    let mut masks = if is_matrix { b.parts(value) } else { Values::from_elem(value, 1) };
    for part in &mut masks {
        *part = wave(b, WaveOp::Partition, TypeId::UVEC4, &[*part]);
    }
    let in_all = masks[1..].iter().fold(masks[0], |all, &mask| b.apply(Op::And, &[all, mask]));
    only_active(b, in_all)
}

fn glsl_variable(b: &mut Builder<'_>, call: &Call<'_>, builtin: BuiltIn, gate: Gate) -> Value {
    let is_arb_mask = call.result == TypeId::U64;
    let variable = input(b, builtin, if is_arb_mask { TypeId::UVEC4 } else { call.result });
    let global = &mut b.module.globals[variable];
    if global.name.is_none() {
        global.name = Some(Symbol::new(call.name));
        if b.flags.contains(Flags::RELAXED) {
            global.decorations.push(Decoration::flag(spirv::Decoration::RelaxedPrecision));
        }
    }
    // Several capabilities enable these variables, and the shader has said which one it means.
    if gate == Gate::ArbBallot && !b.module.capabilities.contains(&Capability::SubgroupBallotKHR) {
        b.module.capabilities.push(Capability::SubgroupBallotKHR);
    }
    let value = read(b, variable, call.stage.is_ray_tracing());
    if is_arb_mask { low_lanes(b, value) } else { value }
}

/// A ray call may move the invocation to another lane.
pub(crate) fn read(b: &mut Builder<'_>, variable: GlobalId, traces_rays: bool) -> Value {
    let flags = if traces_rays { Flags::VOLATILE } else { Flags::empty() };
    b.with_flags(flags, |b| b.load(variable.into()))
}

/// The first 64 lanes of a mask, as one integer.
fn low_lanes(b: &mut Builder<'_>, mask: Value) -> Value {
    let words = b.truncate(mask, 2);
    b.bitcast(words, TypeId::U64)
}

fn barrier_operands(b: &mut Builder<'_>, memory: MemorySemantics) -> [Value; 2] {
    let semantics = memory | MemorySemantics::ACQUIRE_RELEASE;
    [b.u32(Scope::Subgroup as u32), b.u32(semantics.bits())]
}

/// Builds `result` part by part, each from that part of the first argument and the other arguments.
fn each_part(
    b: &mut Builder<'_>,
    result: TypeId,
    args: &[Value],
    build: impl Fn(&mut Builder<'_>, TypeId, &[Value]) -> Value,
) -> Value {
    let part_type = b.module.types.part(result, 0).unwrap_or(result);
    let mut args = Values::from_slice(args);
    let mut parts = b.parts(args[0]);
    for part in &mut parts {
        args[0] = *part;
        *part = build(b, part_type, &args);
    }
    b.construct(result, &parts)
}

pub(crate) fn wave(b: &mut Builder<'_>, op: WaveOp, result: TypeId, args: &[Value]) -> Value {
    b.emit(Op::Wave(op), result, args)
}

pub(crate) fn input(b: &mut Builder<'_>, builtin: BuiltIn, ty: TypeId) -> GlobalId {
    b.module.builtin_variable(builtin, StorageClass::Input, ty)
}

pub(crate) fn ballot(b: &mut Builder<'_>, condition: Value) -> Value {
    wave(b, WaveOp::Ballot, TypeId::UVEC4, &[condition])
}

pub(crate) fn active_lanes(b: &mut Builder<'_>) -> Value {
    let yes = b.bool(true);
    ballot(b, yes)
}

/// The mask keeps full precision, even where the value that it serves has less.
pub(crate) fn only_active(b: &mut Builder<'_>, mask: Value) -> Value {
    let flags = std::mem::take(&mut b.flags);
    let active = active_lanes(b);
    let mask = b.apply(Op::And, &[mask, active]);
    b.flags = flags;
    mask
}
