//! Drops what no effect depends on: values, stores, variables, `Param`s and whole constructs.
//!
//! Only here are all uses known, so it also narrows loads that are only extracted from.

use wavec_ir::{Effects, Flags, Function, Inst, Module, Op, Value, ValueKind};

use crate::body::{Args, Body, NO_VALUE, carry_names, map_args, mapped, order_names, position};
use crate::facts::{Facts, is_aggregate};
use crate::flow::Flow;

/// A load of more values than this is narrowed if at most half of them are used.
const LARGE_LOAD: u32 = 64;

pub(crate) struct Swept {
    pub(crate) function: Function,
    /// Whether another round may find more to do.
    pub(crate) opened_work: bool,
    /// Whether any construct or variable is left.
    pub(crate) has_structure: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Dead,
    /// A load that is only extracted from.
    Parts,
    Whole,
}

struct Liveness<'a> {
    function: &'a Function,
    flow: &'a Flow,
    needs: Vec<Need>,
    waiting: Vec<u32>,
    /// Each live `Extract` from a load, after the load's position.
    extracts: Vec<(usize, usize)>,
}

impl Liveness<'_> {
    #[inline]
    fn need(&mut self, at: usize, need: Need) {
        if self.needs[at] == Need::Dead {
            self.waiting.push(at as u32);
        }
        self.needs[at] = self.needs[at].max(need);
    }

    #[inline]
    fn need_value(&mut self, value: Value) {
        if let Some(at) = position(value) {
            self.need(at, Need::Whole);
        }
    }

    fn mark(&mut self, module: &Module, facts: &Facts) {
        let (function, flow) = (self.function, self.flow);
        // A store to a variable matters only if something else uses the variable.
        let mut stores = Vec::new();
        for (at, inst) in function.insts.values().enumerate() {
            let is_root = match inst.op {
                Op::Param => flow.marker_of(at).is_none(),
                Op::Load => facts.is_volatile(module, function, inst),
                Op::Store if !facts.is_volatile(module, function, inst) => {
                    let root = position(function.root(function.args(inst)[0]));
                    let variable = root.filter(|&root| function.at(root).op == Op::Variable);
                    stores.extend(variable.map(|variable| (variable, at)));
                    variable.is_none()
                }
                // Without it, a loop that never ends would run on into `Unreachable`.
                Op::Loop => flow.edges(flow.end(at)).next().is_none(),
                Op::Exit | Op::Continue | Op::Fallthrough | Op::Unreachable => false,
                Op::Repeat | Op::RepeatIf => false,
                // As in glslc and DXC, so that optimising doesn't change what the device must have.
                Op::Wave(op) => op.effects().contains(Effects::CONVERGENT),
                op if op.effects() == Effects::READS && op != Op::Variable => {
                    inst.flags.contains(Flags::VOLATILE)
                }
                op => op.effects().intersects(Effects::WRITES | Effects::TERMINATES),
            };
            if is_root {
                self.need(at, Need::Whole);
            }
        }
        stores.sort_unstable();
        while let Some(at) = self.waiting.pop() {
            self.follow(at as usize, &stores);
        }
        self.extracts.sort_unstable();
    }

    fn follow(&mut self, at: usize, stores: &[(usize, usize)]) {
        let (function, flow) = (self.function, self.flow);
        let inst = function.at(at);
        let args = function.args(inst);
        if let Some(parent) = flow.parent(at) {
            self.need(parent, Need::Whole);
        }
        match inst.op {
            op if op.opens_construct() => {
                if matches!(op, Op::If | Op::Switch) {
                    self.need_value(args[0]);
                }
                let continues = (op == Op::Loop).then(|| flow.edges(flow.next_marker(at)));
                for edge in flow.edges(flow.end(at)).chain(continues.into_iter().flatten()) {
                    self.need(edge.from, Need::Whole);
                }
            }
            Op::Exit | Op::Continue => {}
            Op::RepeatIf => self.need_value(args[0]),
            Op::Param => {
                let Some(marker) = flow.marker_of(at) else { return };
                if function.at(marker).op == Op::End {
                    self.need(flow.parent(marker).unwrap_or(at), Need::Whole);
                }
                flow.incoming(function, at).for_each(|value| self.need_value(value));
            }
            Op::Variable => keyed(stores, at).iter().for_each(|it| self.need(it.1, Need::Whole)),
            Op::Extract => match position(args[0]) {
                Some(load) if function.at(load).op == Op::Load => {
                    self.extracts.push((load, at));
                    self.need(load, Need::Parts);
                }
                _ => self.need_value(args[0]),
            },
            _ => args.iter().for_each(|&arg| self.need_value(arg)),
        }
    }
}

/// The pairs of a sorted list that start with `key`.
fn keyed(pairs: &[(usize, usize)], key: usize) -> &[(usize, usize)] {
    let rest = &pairs[pairs.partition_point(|pair| pair.0 < key)..];
    &rest[..rest.partition_point(|pair| pair.0 == key)]
}

pub(crate) fn sweep(module: &mut Module, facts: &Facts, function: &Function) -> Swept {
    let flow = &Flow::new(function);
    let count = function.insts.len();
    let needs = vec![Need::Dead; count];
    let mut live = Liveness { function, flow, needs, waiting: Vec::new(), extracts: Vec::new() };
    live.mark(module, facts);
    let Liveness { mut needs, extracts, .. } = live;

    let mut swept =
        Swept { function: function.emptied(), opened_work: false, has_structure: false };
    let mut map = vec![NO_VALUE; count];
    let mut args = Vec::new();
    let mut next = 0;
    while next < count {
        let (at, inst) = (next, function.at(next));
        let output = &mut swept.function;
        next += 1;
        let is_control = inst.op != Op::Param
            && inst.op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES);
        if needs[at] == Need::Dead {
            if inst.op.opens_construct() {
                next = flow.end(at) + 1;
                continue;
            } else if !is_control {
                continue;
            }
        }
        if needs[at] == Need::Parts
            && should_narrow(module, facts, inst, function, keyed(&extracts, at))
        {
            let pointer = mapped(&map, function.args(inst)[0]);
            for &(_, extract) in keyed(&extracts, at) {
                map[extract] = load_part(module, output, inst, pointer, function, extract);
                needs[extract] = Need::Dead;
            }
            // The chain that led to the whole may be dead now.
            swept.opened_work |=
                pointer.as_inst().is_some() || facts.holds_resource(module, inst.ty);
            continue;
        }
        map_args(&map, function.args(inst), &mut args);
        if is_control {
            drop_dead_values(&mut args, &flow.destinations(function, at), &needs);
        }
        map[at] = output.push(inst.op, inst.ty, &args, inst.flags, inst.loc).into();
        swept.has_structure |= matches!(inst.op, Op::End | Op::Variable);
    }
    carry_names(function, &map, &mut swept.function);
    order_names(&mut swept.function);
    swept
}

/// Removes what a jump passes to dead `Param`s.
fn drop_dead_values(args: &mut Vec<Value>, destinations: &[(usize, usize)], needs: &[Need]) {
    let mut indices = 0..;
    args.retain(|_| {
        let index = indices.next().unwrap_or_default();
        let destination = destinations.iter().rfind(|&&(_, offset)| offset <= index);
        destination.is_none_or(|(marker, offset)| needs[marker + 1 + index - offset] != Need::Dead)
    });
}

fn should_narrow(
    module: &Module,
    facts: &Facts,
    load: &Inst,
    function: &Function,
    extracts: &[(usize, usize)],
) -> bool {
    let size = facts.leaf_count(load.ty);
    let sizes = extracts.iter().map(|&(_, at)| facts.leaf_count(function.at(at).ty));
    let is_sparse = || size > LARGE_LOAD && sizes.fold(0, u32::saturating_add) <= size / 2;
    is_aggregate(module, load.ty)
        && function.args(load).len() == 1
        && (facts.holds_resource(module, load.ty) || extracts.len() <= 2 || is_sparse())
}

/// Loads from `pointer` only what the `Extract` at `extract` takes.
fn load_part(
    module: &mut Module,
    output: &mut Function,
    load: &Inst,
    pointer: Value,
    function: &Function,
    extract: usize,
) -> Value {
    let part = function.at(extract);
    let base = output.made_by(Op::AccessChain, pointer).unwrap_or(std::slice::from_ref(&pointer));
    let mut chain = Args::from_slice(base);
    chain.extend(function.args(part)[1..].iter().map(|index| match index.kind() {
        ValueKind::Literal(index) => module.u32_constant(index).into(),
        _ => *index,
    }));
    let (class, _) = module.types.pointee(module.type_of(output, pointer)).expect("it is loaded");
    let ty = module.types.pointer(class, part.ty);
    let pointer = output.push(Op::AccessChain, ty, &chain, Flags::empty(), load.loc);
    output.push(Op::Load, part.ty, &[pointer.into()], load.flags | part.flags, load.loc).into()
}
