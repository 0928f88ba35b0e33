//! Rewrites constructs and jumps: folds branches, unrolls loops, and makes `Param`s or selects
//! where different values of a variable meet.

use smallvec::SmallVec;
use wavec_ir::{Flags, Inst, Op, TypeId, Value};

use super::Rewriter;
use super::places::NodeId;
use super::slots::{Arrival, Checkpoint};
use super::trips::trip_count;
use crate::body::{Args, Body, NO_VALUE, mapped, position, target};
use crate::limits::{MAX_MERGED, TooLarge};

/// A construct that is open in the output.
pub(super) struct Frame {
    kind: Kind,
    /// The input position of its opener.
    source: usize,
    opener: Value,
    start: Checkpoint,
    /// The values that were numbered before it.
    numbered: usize,
    exits: Arrivals,
    /// The `Continue`s of a loop, or the `Fallthrough` into a switch's next case.
    onward: Arrivals,
}

type Arrivals = SmallVec<[Arrival; 2]>;

enum Kind {
    /// An `If` or `Switch`.
    Branch,
    /// A `Scope`, or what is left of a branch on a constant.
    Scope,
    Loop {
        carried: Vec<NodeId>,
        /// The state and the output position after the `Param`s.
        body: (Checkpoint, usize),
    },
    /// The scope around all iterations of a loop, with how many more there may be.
    Unrolled(u32),
    /// The scope around one copy of the body, which `Continue` leaves.
    Iteration,
}

impl Rewriter<'_> {
    /// Gives the position of the next instruction to read.
    pub(super) fn control(&mut self, inst: &Inst, args: &[Value]) -> Result<usize, TooLarge> {
        let at = self.at;
        self.output.flags = Flags::empty();
        match inst.op {
            Op::If | Op::Switch => return Ok(self.open_branch(inst, args[0])),
            Op::Scope => self.open_scope(Kind::Scope, at, self.flow.end(at)),
            Op::Loop => self.open_loop(inst, args)?,
            Op::Else | Op::Case | Op::Default => return self.next_arm(inst, args),
            Op::Continuing => self.continuing()?,
            Op::End => self.close()?,
            Op::Exit => self.jump(Op::Exit, target(self.input.args(inst)), &args[1..]),
            Op::Continue => self.jump(Op::Continue, target(self.input.args(inst)), &args[1..]),
            Op::Fallthrough => self.fall_through(args),
            Op::Repeat => return self.repeat(None, args),
            Op::RepeatIf => return self.repeat(Some(args[0]), &args[1..]),
            op => drop(self.terminate(op, args)),
        }
        Ok(at + 1)
    }

    fn innermost(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a construct is open")
    }

    fn terminate(&mut self, op: Op, args: &[Value]) -> Value {
        self.reachable = false;
        self.output.push(op, TypeId::VOID, args)
    }

    fn mark(&mut self, op: Op, args: &[Value], flags: Flags) -> Value {
        self.reachable = true;
        self.output.with_flags(flags, |output| output.push(op, TypeId::VOID, args))
    }

    fn push_frame(&mut self, kind: Kind, source: usize, opener: Value, start: Checkpoint) {
        let (numbered, exits, onward) = (self.output.numbered(), Arrivals::new(), Arrivals::new());
        self.frames.push(Frame { kind, source, opener, start, numbered, exits, onward });
    }

    fn open_scope(&mut self, kind: Kind, source: usize, end: usize) {
        let (opener, start) = (self.mark(Op::Scope, &[], Flags::empty()), self.slots.begin(end));
        self.push_frame(kind, source, opener, start);
    }

    /// Writes the values of a jump to the `Param`s after the input's `marker`.
    fn pass(&mut self, marker: usize, values: &[Value]) {
        for (&value, param) in values.iter().zip(marker + 1..) {
            if let Some(node) = self.places.root_at(param) {
                self.write(node, value);
            }
        }
    }

    fn open_branch(&mut self, inst: &Inst, selector: Value) -> usize {
        let (at, second) = (self.at, self.flow.next_marker(self.at));
        let Some(number) = self.output.number(selector) else {
            let (opener, start) =
                (self.mark(inst.op, &[selector], inst.flags), self.slots.begin(second));
            self.push_frame(Kind::Branch, at, opener, start);
            return at + 1;
        };
        self.open_scope(Kind::Scope, at, self.flow.end(at));
        if inst.op == Op::If {
            return if number.bits() != 0 { at + 1 } else { second + 1 };
        }
        let (mut marker, mut taken) = (second, (second, 0));
        while let [(_, offset)] = self.flow.destinations(self.input, marker)[..] {
            let bits = |&label: &Value| self.output.number(label).map(|label| label.bits());
            let matches = self.input.args_at(marker)[..offset]
                .iter()
                .any(|it| bits(it) == Some(number.bits()));
            if matches || self.input.at(marker).op == Op::Default {
                taken = (marker, offset);
            }
            if matches {
                break;
            }
            marker = self.flow.next_marker(marker);
        }
        let values = &self.input.args_at(taken.0)[taken.1..];
        self.pass(taken.0, &values.iter().map(|&it| mapped(&self.map, it)).collect::<Args>());
        taken.0 + 1
    }

    fn fall_through(&mut self, values: &[Value]) {
        let marker = self.at + 1;
        self.pass(marker, values);
        if let Frame { kind: Kind::Branch, start, .. } = *self.innermost() {
            let jump = self.terminate(Op::Fallthrough, &[]);
            let arrival = self.slots.arrival(jump, start, marker);
            self.innermost().onward.push(arrival);
        }
    }

    fn next_arm(&mut self, inst: &Inst, args: &[Value]) -> Result<usize, TooLarge> {
        let at = self.at;
        let Frame { kind: Kind::Branch, start, numbered, opener, .. } = *self.innermost() else {
            return Ok(at + 1);
        };
        self.output.forget_since(numbered);
        self.slots.undo(start);
        let offset = self.flow.destinations(self.input, at).first().map_or(0, |it| it.1);
        let mut arrivals = std::mem::take(&mut self.innermost().onward);
        // The way in from the switch counts as a jump from an empty region.
        self.slots.begin(at);
        let marker = self.mark(inst.op, &args[..offset], Flags::empty());
        self.pass(at, &args[offset..]);
        arrivals.push(self.slots.arrival(marker, start, at));
        self.slots.undo(start);
        self.slots.begin(self.flow.next_marker(at));
        self.merge(&arrivals, position(opener).unwrap_or(0))?;
        Ok(at + 1)
    }

    fn open_loop(&mut self, inst: &Inst, args: &[Value]) -> Result<(), TooLarge> {
        let (at, places) = (self.at, self.places);
        let (continuing, hints) =
            (self.flow.next_marker(at), self.flow.destinations(self.input, at)[0].1);
        if let Some(trips) = trip_count(self.output.module, self.input, self.flow, &self.map, at) {
            self.open_scope(Kind::Unrolled(trips - 1), at, self.flow.end(at));
            self.pass(at, &args[hints..]);
            self.open_scope(Kind::Iteration, at, continuing);
            self.opened_work = true;
            return Ok(());
        }
        self.pass(at, &args[hints..]);
        let mut carried = Vec::new();
        places.for_each_carried(self.input, self.flow, at, &mut |node| {
            if !places.node(node).in_memory {
                self.slots.gather(&mut carried, node);
            }
        });
        if carried.len() > MAX_MERGED {
            return Err(TooLarge::Merge(inst.loc));
        }
        let mut first = Args::from_slice(&args[..hints]);
        first.extend(carried.iter().map(|&node| self.read(node)));
        let opener = self.mark(Op::Loop, &first, inst.flags);
        let start = self.slots.begin(continuing);
        for &node in &carried {
            self.receive(node);
        }
        let body = (self.slots.begin(continuing), self.output.function.insts.len());
        self.push_frame(Kind::Loop { carried, body }, at, opener, start);
        Ok(())
    }

    /// Gives a node the value of a new `Param`.
    fn receive(&mut self, node: NodeId) {
        let (ty, flags) = (self.places.node(node).ty, self.places.variable(node).flags);
        let flags = flags & Flags::RELAXED;
        let param = self.output.with_flags(flags, |output| output.push(Op::Param, ty, &[]));
        self.slots.set(node, param);
    }

    fn jump(&mut self, op: Op, construct: usize, values: &[Value]) {
        let mut index = self.frames.partition_point(|frame| frame.source < construct);
        let marker = match op {
            Op::Exit => self.flow.end(construct),
            _ => self.flow.next_marker(construct),
        };
        self.pass(marker, values);
        let (op, start) = match self.frames[index].kind {
            Kind::Loop { body: (start, _), .. } if op == Op::Continue => (op, start),
            _ => {
                index += usize::from(op == Op::Continue);
                (Op::Exit, self.frames[index].start)
            }
        };
        let jump = self.terminate(op, &[self.frames[index].opener]);
        let (arrival, frame) = (self.slots.arrival(jump, start, marker), &mut self.frames[index]);
        if op == Op::Exit { &mut frame.exits } else { &mut frame.onward }.push(arrival);
    }

    fn continuing(&mut self) -> Result<(), TooLarge> {
        let frame = self.innermost();
        let Frame { kind: Kind::Loop { body: (start, first), .. }, numbered, source, .. } = *frame
        else {
            return self.close();
        };
        let arrivals = std::mem::take(&mut frame.onward);
        self.output.forget_since(numbered);
        self.slots.undo(start);
        self.slots.begin(self.flow.end(source));
        self.mark(Op::Continuing, &[], Flags::empty());
        self.opened_work |= arrivals.is_empty();
        self.merge(&arrivals, first)
    }

    /// `values` holds those for the loop's `Param`s, and then those for its `End`.
    fn repeat(&mut self, condition: Option<Value>, values: &[Value]) -> Result<usize, TooLarge> {
        let Frame { source, start, .. } = *self.innermost();
        let end = self.at + 1;
        let (next, results) = values.split_at(self.input.params_from(source + 1).count());
        let known = condition.and_then(|it| self.output.number(it)).map(|it| it.bits() != 0);
        let condition = condition.filter(|_| known != Some(true));
        if let Kind::Unrolled(left) = self.innermost().kind {
            match condition {
                Some(_) if known.is_some() => self.jump(Op::Exit, source, results),
                Some(condition) => self.exit_unless(condition, source, results),
                None => {}
            }
            return self.next_iteration(source, left, next);
        }
        self.opened_work |= known == Some(false);
        self.pass(end, results);
        self.pass(source, next);
        let mut args = Args::from_iter(condition);
        if let Kind::Loop { carried, body: (_, first) } = &mut self.innermost().kind {
            let (carried, first) = (std::mem::take(carried), *first);
            for (&node, param) in carried.iter().zip(first - carried.len()..) {
                args.push(self.read(node));
                self.opened_work |= position(self.slots.get(node)) == Some(param);
            }
        }
        let jump =
            self.terminate(if condition.is_some() { Op::RepeatIf } else { Op::Repeat }, &args);
        if condition.is_some() {
            let arrival = self.slots.arrival(jump, start, end);
            self.innermost().exits.push(arrival);
        }
        Ok(end)
    }

    fn exit_unless(&mut self, condition: Value, construct: usize, values: &[Value]) {
        let test = self.mark(Op::If, &[condition], Flags::empty());
        let numbered = self.output.numbered();
        self.terminate(Op::Exit, &[test]);
        self.mark(Op::Else, &[], Flags::empty());
        self.jump(Op::Exit, construct, values);
        self.output.forget_since(numbered);
        self.mark(Op::End, &[], Flags::empty());
    }

    /// Goes back to the start of a loop that is being unrolled, unless it has ended.
    fn next_iteration(
        &mut self,
        source: usize,
        left: u32,
        values: &[Value],
    ) -> Result<usize, TooLarge> {
        if self.reachable && left == 0 {
            self.terminate(Op::Unreachable, &[]);
        }
        if !self.reachable {
            return Ok(self.at + 1);
        }
        self.budget.spend(self.at - source, self.input.at(source).loc)?;
        self.innermost().kind = Kind::Unrolled(left - 1);
        self.pass(source, values);
        self.open_scope(Kind::Iteration, source, self.flow.next_marker(source));
        Ok(source + 1)
    }

    fn close(&mut self) -> Result<(), TooLarge> {
        let frame = self.frames.pop().expect("a construct is open");
        let opener = position(frame.opener).unwrap_or(0);
        self.slots.undo(frame.start);
        let last = self.output.function.insts.len() - 1;
        let is_scope = matches!(frame.kind, Kind::Scope | Kind::Unrolled(_) | Kind::Iteration);
        if is_scope && frame.exits.iter().all(|exit| position(exit.jump) == Some(last)) {
            self.output.erase(opener);
            self.reachable = !frame.exits.is_empty();
            if !self.reachable {
                return Ok(());
            }
            self.output.erase(last);
            return self.merge(&frame.exits, usize::MAX);
        }
        if frame.exits.len() == 2 && self.merge_by_selects(opener, &frame.exits) {
            return Ok(());
        }
        self.output.forget_since(frame.numbered);
        self.mark(Op::End, &[], Flags::empty());
        self.merge(&frame.exits, opener)
    }

    /// Sets the slots after the marker just written. What the output had before the position
    /// `hidden` is visible there.
    fn merge(&mut self, arrivals: &[Arrival], hidden: usize) -> Result<(), TooLarge> {
        if arrivals.is_empty() {
            self.terminate(Op::Unreachable, &[]);
            return Ok(());
        }
        let meeting = self.slots.meet(arrivals);
        let mut passed = Vec::new();
        for (&node, values) in meeting.nodes.iter().zip(meeting.values.chunks(arrivals.len())) {
            let mut defined = values.iter().copied().filter(|&value| value != NO_VALUE);
            let first = defined.next().unwrap_or(NO_VALUE);
            if position(first).is_none_or(|at| at < hidden) && defined.all(|it| it == first) {
                self.slots.set(node, first);
            } else {
                self.receive(node);
                passed.push((self.places.node(node).ty, values));
            }
        }
        if passed.len() > MAX_MERGED {
            return Err(TooLarge::Merge(self.output.loc));
        }
        for (index, arrival) in arrivals.iter().enumerate().filter(|_| !passed.is_empty()) {
            let value = |&(ty, values): &(TypeId, &[Value])| match values[index] {
                NO_VALUE => self.output.undefined(ty),
                value => value,
            };
            let args: Args = passed.iter().map(value).collect();
            if let Some(jump) = arrival.jump.as_inst() {
                self.output.function.extend_args(jump, &args);
            }
        }
        Ok(())
    }

    /// Runs both regions of an `If` and selects between their values, if they are cheap enough.
    fn merge_by_selects(&mut self, opener: usize, exits: &[Arrival]) -> bool {
        if !self.output.can_flatten(opener) {
            return false;
        }
        let meeting = self.slots.meet(exits);
        let rows = || meeting.nodes.iter().zip(meeting.values.chunks(2));
        let is_choice = |pair: &[Value]| pair[0] != pair[1] && !pair.contains(&NO_VALUE);
        if rows()
            .any(|(&node, pair)| is_choice(pair) && self.places.node(node).ty.shape().is_none())
        {
            return false;
        }
        let condition = self.output.function.args_at(opener)[0];
        let ends = exits.iter().filter_map(|exit| position(exit.jump));
        let second = position(exits[0].jump).map(|at| at + 1);
        ends.chain(second).chain([opener]).for_each(|at| self.output.erase(at));
        self.reachable = true;
        for (&node, pair) in rows() {
            self.output.flags = self.places.variable(node).flags & Flags::RELAXED;
            let value = match *pair {
                [NO_VALUE, value] | [value, NO_VALUE] => value,
                _ => self.output.value(
                    Op::Select,
                    self.places.node(node).ty,
                    &[condition, pair[0], pair[1]],
                ),
            };
            self.slots.set(node, value);
        }
        true
    }
}
