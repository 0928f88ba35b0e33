//! The optimiser's main walk. It reads a function once, in order, and while it writes the new one
//! it splits and promotes variables, folds values and branches, numbers values and unrolls loops.
//!
//! It leaves dead instructions behind, which [`sweep`](crate::sweep) drops.

mod algebra;
mod composites;
mod control;
mod memory;
mod output;
mod places;
mod slots;
mod trips;

use wavec_ir::{Effects, Function, Module, Op, Value};

use crate::body::{Body, NO_VALUE, carry_names, map_args};
use crate::facts::Facts;
use crate::flow::Flow;
use crate::limits::{Budget, TooLarge};
use crate::offsets;
use control::Frame;
use memory::Pointer;
use output::Output;
use places::Places;
use slots::Slots;

pub(crate) struct Rewritten {
    pub(crate) function: Function,
    /// Whether another round may find more to do.
    pub(crate) opened_work: bool,
}

struct Rewriter<'a> {
    input: &'a Function,
    flow: &'a Flow,
    places: &'a Places,
    output: Output<'a>,
    slots: Slots<'a>,
    /// The new value of each input instruction. For a pointer to a component, its index.
    map: Vec<Value>,
    pointers: Vec<Pointer>,
    frames: Vec<Frame>,
    /// The position of the instruction that is being read.
    at: usize,
    reachable: bool,
    budget: &'a mut Budget,
    opened_work: bool,
}

pub(crate) fn rewrite(
    module: &mut Module,
    facts: &mut Facts,
    budget: &mut Budget,
    input: &Function,
) -> Result<Rewritten, TooLarge> {
    let flow = &Flow::new(input);
    let places = &Places::find(module, facts, input, flow);
    let count = input.insts.len();
    let mut rewriter = Rewriter {
        input,
        flow,
        places,
        output: Output::new(module, facts, input.emptied(), count),
        slots: Slots::new(places, count),
        map: vec![NO_VALUE; count],
        pointers: vec![Pointer::Plain; count],
        frames: Vec::new(),
        at: 0,
        reachable: true,
        budget,
        opened_work: places.moves_addresses,
    };
    let mut args = Vec::new();
    while rewriter.at < count {
        rewriter.at = rewriter.step(&mut args)?;
    }
    let mut function = rewriter.output.function;
    carry_names(input, &rewriter.map, &mut function);
    Ok(Rewritten { function, opened_work: rewriter.opened_work })
}

impl Rewriter<'_> {
    /// Rewrites one instruction, and gives the position of the next to read.
    #[inline]
    fn step(&mut self, args: &mut Vec<Value>) -> Result<usize, TooLarge> {
        let (at, inst) = (self.at, self.input.at(self.at));
        (self.output.loc, self.output.flags) = (inst.loc, inst.flags);
        map_args(&self.map, self.input.args(inst), args);
        offsets::mark_constant(inst.op, args);
        self.map[at] = match inst.op {
            Op::Variable => self.declare(),
            Op::AccessChain => self.access(inst, args),
            Op::Load => self.load(inst, args),
            Op::Store => self.store(inst, args),
            Op::Param => match self.places.root_at(at) {
                Some(node) => self.read_marked(node),
                None => self.output.push(Op::Param, inst.ty, &[]),
            },
            op if op.effects().is_empty() => self.output.value(op, inst.ty, args),
            op if op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES) => {
                let next = self.control(inst, args)?;
                return Ok(if self.reachable { next } else { next.max(self.slots.region_end()) });
            }
            op => self.output.push(op, inst.ty, args),
        };
        Ok(at + 1)
    }
}
