//! Partitions, from ballots and shuffles.
//!
//! All active lanes leave each loop together and choose by selects, not branches. So every lane
//! runs every shuffle, and nothing relies on how the device reconverges.

use wavec_ir::spirv::BuiltIn;
use wavec_ir::{Builder, Combine, Flags, Op, Scalar, Scan, TypeId, Value, WaveOp};

use crate::expand::{active_lanes, ballot, input, only_active, read, wave};

/// Each round settles the lanes whose value equals that of the lowest lane left.
pub(super) fn equal_lanes(b: &mut Builder<'_>, value: Value) -> Value {
    let (active, nobody) = (active_lanes(b), b.zero(TypeId::UVEC4));
    let lane = own(b, BuiltIn::SubgroupLocalInvocationId, TypeId::U32);
    repeat(b, active, nobody, |b, left, found| {
        let leader = wave(b, WaveOp::FindLsb, TypeId::U32, &[left]);
        let theirs = b.apply(Op::Wave(WaveOp::Shuffle), &[value, leader]);
        let each_equal = b.compare(Op::Eq, theirs, value);
        let is_equal = b.reduce_bools(Op::All, each_equal);
        // A NaN doesn't equal itself, and its lane must still be settled.
        let is_leader = b.compare(Op::Eq, lane, leader);
        let is_member = b.apply(Op::Or, &[is_equal, is_leader]);
        let members = ballot(b, is_member);
        let found = b.select(is_member, members, found);
        let left = without(b, left, members);
        Round { again: any_lane(b, left), left, result: found }
    })
}

/// In each round, every lane that has members left takes in the lowest one's value.
pub(super) fn combine(
    b: &mut Builder<'_>,
    how: Combine,
    scan: Scan,
    value: Value,
    mask: Value,
) -> Value {
    let members = only_active(b, mask);
    let members = match scan {
        Scan::Reduce => members,
        Scan::Inclusive => within(b, members, BuiltIn::SubgroupLeMask),
        Scan::Exclusive => within(b, members, BuiltIn::SubgroupLtMask),
    };
    let lane = own(b, BuiltIn::SubgroupLocalInvocationId, TypeId::U32);
    let (op, identity) = operator(b, how, b.type_of(value));
    repeat(b, members, identity, |b, left, total| {
        let is_busy = any_lane(b, left);
        let lowest = wave(b, WaveOp::FindLsb, TypeId::U32, &[left]);
        let source = b.select(is_busy, lowest, lane);
        let theirs = b.apply(Op::Wave(WaveOp::Shuffle), &[value, source]);
        let more = b.apply(op, &[total, theirs]);
        let total = b.select(is_busy, more, total);
        let taken = mask_of(b, source);
        let left = without(b, left, taken);
        let is_still_busy = any_lane(b, left);
        let still_busy = ballot(b, is_still_busy);
        Round { again: any_lane(b, still_busy), left, result: total }
    })
}

/// What one pass through a loop leaves.
struct Round {
    again: Value,
    /// The mask of the lanes that are still to be visited.
    left: Value,
    result: Value,
}

/// Runs `round` at least once on the lanes left and the result so far, and gives the last result.
fn repeat(
    b: &mut Builder<'_>,
    lanes: Value,
    start: Value,
    round: impl FnOnce(&mut Builder<'_>, Value, Value) -> Round,
) -> Value {
    let ty = b.type_of(start);
    b.open(Op::Loop, &[lanes, start], Flags::empty());
    let (left, so_far) = (b.param(TypeId::UVEC4), b.param(ty));
    b.next_region(Op::Continuing, &[]);
    let Round { again, left, result } = round(b, left, so_far);
    b.repeat_if(&[again, left, result, result]);
    b.close();
    b.param(ty)
}

/// The operation that combines two values, and the value that it leaves others unchanged by.
fn operator(b: &mut Builder<'_>, how: Combine, ty: TypeId) -> (Op, Value) {
    let scalar = ty.shape().map_or(Scalar::U32, |(scalar, _)| scalar);
    let sign_bit = if scalar.is_signed() { 1 << (scalar.bits() - 1) } else { 0 };
    let bits = |b: &mut Builder<'_>, bits: u64| {
        let bits = if scalar == Scalar::Bool { bits & 1 } else { bits };
        let component = b.module.scalar_constant(scalar, bits);
        b.splat(ty, component.into())
    };
    match how {
        Combine::Add => (Op::Add, b.zero(ty)),
        Combine::Mul => (Op::Mul, b.number(ty, 1.0)),
        Combine::Min if scalar.is_float() => (Op::NMin, b.number(ty, f64::INFINITY)),
        Combine::Max if scalar.is_float() => (Op::NMax, b.number(ty, f64::NEG_INFINITY)),
        Combine::Min => (Op::Min, bits(b, !sign_bit)),
        Combine::Max => (Op::Max, bits(b, sign_bit)),
        Combine::And => (Op::And, bits(b, u64::MAX)),
        Combine::Or => (Op::Or, b.zero(ty)),
        Combine::Xor => (Op::Xor, b.zero(ty)),
    }
}

/// This lane's value of a built-in. The caller may have made a ray call since it last read one.
fn own(b: &mut Builder<'_>, builtin: BuiltIn, ty: TypeId) -> Value {
    let traces_rays = b.module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing());
    let variable = input(b, builtin, ty);
    read(b, variable, traces_rays)
}

fn within(b: &mut Builder<'_>, mask: Value, range: BuiltIn) -> Value {
    let range = own(b, range, TypeId::UVEC4);
    b.apply(Op::And, &[mask, range])
}

fn without(b: &mut Builder<'_>, mask: Value, removed: Value) -> Value {
    let kept = b.apply(Op::Not, &[removed]);
    b.apply(Op::And, &[mask, kept])
}

fn any_lane(b: &mut Builder<'_>, mask: Value) -> Value {
    let empty = b.zero(TypeId::UVEC4);
    let words = b.compare(Op::Ne, mask, empty);
    b.reduce_bools(Op::Any, words)
}

/// The mask of one lane.
fn mask_of(b: &mut Builder<'_>, lane: Value) -> Value {
    let [one, five, last_bit] = [1, 5, 31].map(|number| b.u32(number));
    let (word, position) = (b.apply(Op::Shr, &[lane, five]), b.apply(Op::And, &[lane, last_bit]));
    let bit = b.apply(Op::Shl, &[one, position]);
    let empty = b.zero(TypeId::UVEC4);
    b.apply(Op::VectorInsertDynamic, &[empty, bit, word])
}
