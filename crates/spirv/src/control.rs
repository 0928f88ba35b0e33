//! Turns structured control flow into SPIR-V's blocks, in one walk over a function.
//!
//! Every construct keeps its merge block unless no lanes can part and rejoin in it, and code before
//! a break stays in a block of its own, so each operation runs with the lanes that the source gives it.

use smallvec::SmallVec;
use spirv::{LoopControl, Op as Opcode, SelectionControl, Word};
use wavec_ir::{Flags, Function, Inst, InstId, Op, TypeId, Value, ValueKind};
use wavec_source::{Code, Id, SpirvVersion};

use crate::Discard;
use crate::constant::literal_words;
use crate::emitter::Typed;
use crate::function::{Body, Slot};
use crate::memory::Marks;
use crate::writer::{Section, Words};

/// SPIR-V's universal limits.
const MAX_NESTING: usize = 1023;
const MAX_CASES: usize = 16_383;

pub(crate) struct Flow<'a> {
    /// The current block.
    pub(crate) label: Word,
    /// Whether the current block still lacks its terminator.
    open: bool,
    /// Whether the current instruction can run. If not, the rest of its region is skipped.
    live: bool,
    /// Whether the current block is neither a header nor a merge block.
    plain: bool,
    /// The loop whose header is the current block. Code goes there until the first branch.
    header_of: Option<usize>,
    insts: &'a [Inst],
    links: Vec<Link>,
    frames: Vec<Frame<'a>>,
    continuing_depth: u32,
}

/// What is known of an opener or a marker before it is reached.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The construct's next marker.
    next: u32,
    /// The position in `frames` of the construct that this opens.
    frame: u32,
    /// Whether a nested construct exits the one that this opens.
    left_early: bool,
    /// The block that this marker starts, or 0 if its region needs none.
    label: Word,
}

/// A jump from a block, with values for the `Param`s at its target.
type Edges<'a> = SmallVec<[(Word, &'a [Value]); 2]>;

/// A construct that is being written.
#[derive(Default)]
struct Frame<'a> {
    opener: usize,
    /// 0 if the construct has no blocks of its own, and only passes values on.
    merge: Word,
    exits: Edges<'a>,
    /// The jumps to a loop's continuing region or to a switch's next case.
    onward: Edges<'a>,
    /// The frames that a jump from here may target, besides this one.
    innermost_loop: Option<usize>,
    innermost_breakable: Option<usize>,
    depth: usize,
    /// The block with the `OpLoopMerge` or `OpSwitch`.
    header: Word,
    /// The continue target, or the next case.
    onward_label: Word,
    /// Where in the body a loop's continue target is named.
    continue_operand: usize,
    /// For each `Param` of a loop that is a phi: its position, and where its back edge is named.
    phis: SmallVec<[(usize, usize); 4]>,
    continuing: bool,
}

impl<'a> Flow<'a> {
    pub(crate) fn new(function: &'a Function) -> Flow<'a> {
        let insts = function.insts.values().as_slice();
        let mut links = vec![Link::default(); insts.len()];
        // The opener and the latest marker of each open construct.
        let mut open: SmallVec<[(usize, usize); 16]> = SmallVec::new();
        for (index, inst) in insts.iter().enumerate() {
            match inst.op {
                Op::If | Op::Loop | Op::Switch | Op::Scope => open.push((index, index)),
                Op::Else | Op::Continuing | Op::Case | Op::Default | Op::End => {
                    if let Some((opener, marker)) = open.pop() {
                        links[marker].next = index as u32;
                        open.extend((inst.op != Op::End).then_some((opener, index)));
                    }
                }
                Op::Exit => {
                    let target = construct_of(function.args(inst));
                    links[target].left_early |= open.last().is_some_and(|top| top.0 != target);
                }
                _ => {}
            }
        }
        Flow {
            label: 0,
            open: true,
            live: true,
            plain: false,
            header_of: None,
            insts,
            links,
            frames: Vec::new(),
            continuing_depth: 0,
        }
    }

    fn next_marker(&self, marker: usize) -> usize {
        self.links[marker].next as usize
    }

    fn end_of(&self, mut marker: usize) -> usize {
        while self.insts[marker].op != Op::End {
            marker = self.next_marker(marker);
        }
        marker
    }

    /// The jump that is all of a region.
    fn lone_jump(&self, marker: usize) -> Option<&'a Inst> {
        self.insts.get(marker + 1).filter(|inst| matches!(inst.op, Op::Exit | Op::Continue))
    }

    fn top(&mut self) -> &mut Frame<'a> {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }
}

/// The position of the construct that an `Exit` or `Continue` names.
fn construct_of(jump_args: &[Value]) -> usize {
    jump_args[0].as_inst().map_or(0, InstId::index)
}

impl<'a> Body<'_, 'a> {
    /// Writes the instructions from `first` on, starting in the block `label`.
    pub(crate) fn write_code(&mut self, label: Word, first: usize) {
        self.flow.label = label;
        let mut index = first;
        while let Some(inst) = self.flow.insts.get(index) {
            self.emitter.out.loc = inst.loc;
            index = 1 + match inst.op {
                Op::Else | Op::Case | Op::Default => self.enter_region(index),
                Op::Continuing => self.enter_continuing(index),
                Op::End => self.close_construct(index),
                Op::Param => index,
                op if !self.flow.live && op.opens_construct() => self.flow.end_of(index),
                _ if !self.flow.live => index,
                _ => self.write_live(index, inst),
            };
        }
        self.close_region();
    }

    /// Returns the position of the last instruction that it has dealt with, as do the markers.
    fn write_live(&mut self, index: usize, inst: &'a Inst) -> usize {
        let args = self.function.args(inst);
        self.write_line(inst.loc);
        match inst.op {
            Op::If => return self.open_if(index, inst),
            Op::Switch => self.open_switch(index, inst),
            Op::Loop => self.open_loop(index, args),
            Op::Scope => self.open_scope(index),
            Op::Exit | Op::Continue => self.write_jump(inst),
            Op::Fallthrough => {
                let label = self.flow.label;
                let frame = self.flow.top();
                frame.onward.push((label, args));
                let next = frame.onward_label;
                self.terminate(Opcode::Branch, &[next]);
            }
            Op::Repeat => self.write_back_edge(None, Some(args)),
            Op::RepeatIf => self.write_back_edge(Some(args[0]), Some(&args[1..])),
            Op::Unreachable => self.flow.live = false,
            Op::Discard => self.write_discard(),
            Op::Return => match *args {
                [value, ..] => {
                    let value = self.id_of(value);
                    self.leave_header();
                    self.terminate(Opcode::ReturnValue, &[value]);
                }
                [] => {
                    self.leave_header();
                    self.terminate(Opcode::Return, &[]);
                }
            },
            op if op.is_terminator() => {
                self.leave_header();
                self.write_instruction(InstId::from_index(index), inst);
                (self.flow.open, self.flow.live) = (false, false);
            }
            _ => self.write_instruction(InstId::from_index(index), inst),
        }
        index
    }

    fn new_id(&mut self) -> Word {
        self.emitter.out.new_id()
    }

    fn write_op(&mut self, opcode: Opcode, operands: &[Word]) {
        self.emitter.out.write(Section::Body, opcode, operands);
    }

    fn begin_block(&mut self, label: Word) {
        let opcode = Opcode::Label as u16;
        self.emitter.out.write_numbered(Section::Body, opcode, None, Some(label), &[]);
        let flow = &mut self.flow;
        (flow.label, flow.open, flow.live, flow.plain) = (label, true, true, false);
        self.line = None;
    }

    /// Ends the block. A loop's header can only end in a branch.
    fn terminate(&mut self, opcode: Opcode, operands: &[Word]) {
        if let Some(frame) = self.flow.header_of.take() {
            self.write_loop_merge(frame);
        }
        self.write_op(opcode, operands);
        (self.flow.open, self.flow.live) = (false, false);
    }

    fn leave_header(&mut self) {
        if self.flow.header_of.is_some() {
            let body = self.new_id();
            self.terminate(Opcode::Branch, &[body]);
            self.begin_block(body);
        }
    }

    /// Ends a block that no lane leaves.
    fn close_region(&mut self) {
        if !self.flow.open {
            return;
        }
        if self.flow.frames.last().is_some_and(|frame| frame.continuing) {
            self.write_back_edge(None, None);
        } else {
            self.leave_header();
            self.terminate(Opcode::Unreachable, &[]);
        }
    }

    fn push_frame(&mut self, opener: usize, merge: Word) {
        let position = self.flow.frames.len();
        let mut frame = Frame { opener, merge, header: self.flow.label, ..Frame::default() };
        if let Some(outer) = self.flow.frames.last() {
            frame.innermost_loop = outer.innermost_loop;
            frame.innermost_breakable = outer.innermost_breakable;
            frame.depth = outer.depth;
        }
        let op = self.flow.insts[opener].op;
        if op == Op::Loop {
            frame.innermost_loop = Some(position);
        }
        if merge != 0 {
            frame.depth += 1;
            if op != Op::If {
                frame.innermost_breakable = Some(position);
            }
            // Only the outermost construct past the limit is reported.
            if frame.depth <= MAX_NESTING + 1 {
                self.emitter.limit(frame.depth, MAX_NESTING, "levels of control flow");
            }
        }
        self.flow.links[opener].frame = position as u32;
        self.flow.frames.push(frame);
    }

    fn write_selection_merge(&mut self, merge: Word, flags: Flags) {
        let control = match flags {
            _ if flags.contains(Flags::FLATTEN) => SelectionControl::FLATTEN,
            _ if flags.contains(Flags::KEEP_BRANCHES) => SelectionControl::DONT_FLATTEN,
            _ => SelectionControl::NONE,
        };
        self.write_op(Opcode::SelectionMerge, &[merge, control.bits()]);
    }

    /// Records an `Exit` or `Continue` from the current block, and returns the block it goes to.
    fn add_edge(&mut self, jump: &Inst) -> Word {
        let args = self.function.args(jump);
        let target = self.flow.links[construct_of(args)].frame as usize;
        let own = self.flow.frames.len() - 1;
        let &mut Frame { innermost_loop, innermost_breakable, .. } = self.flow.top();
        if ![Some(own), innermost_loop, innermost_breakable].contains(&Some(target)) {
            self.emitter.error(Code::Internal, "a jump leaves more constructs than SPIR-V allows");
        }
        let edge = (self.flow.label, &args[1..]);
        let frame = &mut self.flow.frames[target];
        if jump.op == Op::Exit {
            frame.exits.push(edge);
            frame.merge
        } else {
            frame.onward.push(edge);
            frame.onward_label
        }
    }

    fn write_jump(&mut self, jump: &Inst) {
        let target = self.add_edge(jump);
        let (label, plain) = (self.flow.label, self.flow.plain);
        let frame = self.flow.top();
        let is_only_continue = target == frame.onward_label && frame.onward.len() == 1;
        if target == 0 {
            self.flow.live = false;
        } else if jump.op == Op::Continue && is_only_continue && plain {
            // The body's last block can itself be the continue target.
            frame.onward_label = label;
            let operand = frame.continue_operand;
            self.emitter.out.body()[operand] = label;
        } else {
            self.terminate(Opcode::Branch, &[target]);
        }
    }

    fn open_if(&mut self, index: usize, inst: &Inst) -> usize {
        let function = self.function;
        let condition = self.id_of(function.args(inst)[0]);
        let arms = [index, self.flow.next_marker(index)];
        let mut jumps = arms.map(|marker| self.flow.lone_jump(marker));
        let target = |jump: &Inst| (jump.op, construct_of(function.args(jump)));
        let hinted = inst.flags.intersects(Flags::FLATTEN | Flags::KEEP_BRANCHES);

        // A break or continue beside an arm that goes on needs no selection.
        for (leaving, staying) in [(0, 1), (1, 0)] {
            let last = &self.flow.insts[self.flow.next_marker(arms[staying]) - 1];
            if let Some(jump) = jumps[leaving]
                && self.flow.insts[target(jump).1].op == Op::Loop
                && last.op == Op::Exit
                && target(last).1 == index
                && !hinted
            {
                self.push_frame(index, 0);
                let mut operands = [condition, 0, 0];
                operands[1 + leaving] = self.add_edge(jump);
                operands[1 + staying] = self.new_id();
                self.terminate(Opcode::BranchConditional, &operands);
                self.begin_block(operands[1 + staying]);
                self.flow.plain = true;
                return arms[staying];
            }
        }

        self.leave_header();
        let merge = self.new_id();
        self.push_frame(index, merge);
        // The two targets must differ.
        if jumps[0].map(target) == jumps[1].map(target) {
            jumps[0] = None;
        }
        let labels = jumps.map(|jump| match jump {
            Some(jump) => self.add_edge(jump),
            None => self.new_id(),
        });
        self.write_selection_merge(merge, inst.flags);
        self.terminate(Opcode::BranchConditional, &[condition, labels[0], labels[1]]);
        if jumps[0].is_none() {
            self.begin_block(labels[0]);
        }
        if jumps[1].is_none() {
            self.flow.links[arms[1]].label = labels[1];
        }
        index
    }

    fn open_scope(&mut self, index: usize) {
        if !self.flow.links[index].left_early {
            return self.push_frame(index, 0);
        }
        self.leave_header();
        let (merge, body, selector) = (self.new_id(), self.new_id(), self.emitter.u32_id(0));
        self.push_frame(index, merge);
        self.write_selection_merge(merge, Flags::empty());
        self.terminate(Opcode::Switch, &[selector, body]);
        self.begin_block(body);
    }

    /// A case's constants, and the values of its `Param`s when the switch enters it.
    fn case_arguments(&self, case: usize) -> (&'a [Value], &'a [Value]) {
        match self.function.args(&self.flow.insts[case]).split_first() {
            Some((&count, rest)) => {
                rest.split_at(self.emitter.module.index_value(count).unwrap_or(0) as usize)
            }
            None => (&[], &[]),
        }
    }

    fn open_switch(&mut self, index: usize, inst: &Inst) {
        let (module, function) = (self.emitter.module, self.function);
        let (selector, _) = self.argument(function.args(inst)[0]);
        self.emitter.computed_type_id(selector.ty);
        let scalar = self.emitter.component(selector.ty);
        self.leave_header();
        let merge = self.new_id();
        self.push_frame(index, merge);

        let mut operands = Words::from_slice(&[selector.id, merge]);
        let mut case_count = 0;
        let mut case = self.flow.next_marker(index);
        while self.flow.insts[case].op != Op::End {
            let is_fallen_into = self.flow.insts[case - 1].op == Op::Fallthrough;
            let exit = self.flow.lone_jump(case).filter(|jump| {
                !is_fallen_into && jump.op == Op::Exit && construct_of(function.args(jump)) == index
            });
            // All the cases that go straight to the merge block are one edge, with one set of values.
            let shared = self.flow.top().exits.first().map(|&(_, values)| values);
            let label = match (exit, shared) {
                (Some(exit), None) => self.add_edge(exit),
                (Some(exit), Some(values)) if function.args(exit)[1..] == *values => merge,
                _ => {
                    self.flow.links[case].label = self.new_id();
                    self.flow.links[case].label
                }
            };
            if self.flow.insts[case].op == Op::Default {
                operands[1] = label;
            } else {
                for constant in self.case_arguments(case).0 {
                    let value = constant.as_constant().and_then(|id| module.integer(id));
                    if value.is_none() {
                        self.emitter.error(Code::NotConstant, "a case label can't be specialized");
                    }
                    operands.extend(literal_words(scalar, value.unwrap_or(0) as u64));
                    operands.push(label);
                    case_count += 1;
                }
            }
            case = self.flow.next_marker(case);
        }
        self.emitter.limit(case_count, MAX_CASES, "cases in a switch");
        self.write_selection_merge(merge, inst.flags);
        self.terminate(Opcode::Switch, &operands);
    }

    /// An `Else`, `Case` or `Default`.
    fn enter_region(&mut self, marker: usize) -> usize {
        let next = self.flow.next_marker(marker);
        if self.flow.top().merge == 0 {
            return next - 1;
        }
        self.close_region();
        let (label, next_label) = (self.flow.links[marker].label, self.flow.links[next].label);
        let frame = self.flow.top();
        frame.onward_label = next_label;
        let (header, mut edges) = (frame.header, std::mem::take(&mut frame.onward));
        let (constants, values) = self.case_arguments(marker);
        if self.flow.insts[marker].op != Op::Case || !constants.is_empty() {
            edges.push((header, values));
        }
        if label != 0 && !edges.is_empty() {
            self.begin_block(label);
            self.bind_params(marker, &edges);
        }
        marker
    }

    fn open_loop(&mut self, index: usize, args: &'a [Value]) {
        let function = self.function;
        let is_hint = |arg: &&Value| matches!(arg.kind(), ValueKind::Literal(_));
        let firsts = &args[args.iter().take_while(is_hint).count()..];
        let last = &self.flow.insts[self.flow.end_of(index) - 1];
        let nexts = match last.op {
            Op::Repeat => function.args(last),
            Op::RepeatIf => &function.args(last)[1..],
            _ => firsts,
        };
        let (header, merge, before) = (self.new_id(), self.new_id(), self.flow.label);
        self.terminate(Opcode::Branch, &[header]);
        self.begin_block(header);
        self.push_frame(index, merge);
        self.flow.top().onward_label = self.new_id();
        self.flow.header_of = Some(self.flow.frames.len() - 1);
        for (position, (param, _)) in function.params_from(index + 1).enumerate() {
            let first = self.slot_of(firsts[position]);
            if nexts[position] == param.into() || nexts[position] == firsts[position] {
                self.slots[param.index()] = first;
            } else {
                self.write_phi(param, &[first.id, before, 0, 0], first.marks);
                let back_edge = self.emitter.out.body().len() - 2;
                self.flow.top().phis.push((position, back_edge));
            }
        }
    }

    fn write_loop_merge(&mut self, position: usize) {
        let frame = &mut self.flow.frames[position];
        let inst = &self.flow.insts[frame.opener];
        let mut operands = Words::from_slice(&[frame.merge, frame.onward_label]);
        operands.extend(self.function.args(inst).iter().map_while(|arg| match arg.kind() {
            ValueKind::Literal(word) => Some(word),
            _ => None,
        }));
        operands.resize(operands.len().max(3), 0);
        operands[2] |= match inst.flags {
            flags if flags.contains(Flags::FLATTEN) => LoopControl::UNROLL.bits(),
            flags if flags.contains(Flags::KEEP_BRANCHES) => LoopControl::DONT_UNROLL.bits(),
            _ => 0,
        };
        // Hints that the target doesn't know yet are dropped, with their parameters.
        let unrolling = LoopControl::UNROLL | LoopControl::DONT_UNROLL;
        let known = match self.emitter.version {
            SpirvVersion::V1_0 => unrolling,
            version if version < SpirvVersion::V1_4 => {
                unrolling | LoopControl::DEPENDENCY_INFINITE | LoopControl::DEPENDENCY_LENGTH
            }
            _ => LoopControl::all(),
        };
        if operands[2] & !known.bits() != 0 {
            operands[2] &= known.bits();
            operands.truncate(
                3 + usize::from(operands[2] & LoopControl::DEPENDENCY_LENGTH.bits() != 0),
            );
        }
        frame.continue_operand = self.emitter.out.body().len() + 2;
        self.write_op(Opcode::LoopMerge, &operands);
    }

    fn enter_continuing(&mut self, marker: usize) -> usize {
        let label = self.flow.top().onward_label;
        if label != self.flow.label {
            self.close_region();
            self.begin_block(label);
        }
        self.flow.continuing_depth += 1;
        let frame = self.flow.top();
        frame.continuing = true;
        let edges = std::mem::take(&mut frame.onward);
        self.bind_params(marker, &edges);
        marker
    }

    /// Every loop needs a back edge. Without `values`, no lane takes it.
    fn write_back_edge(&mut self, condition: Option<Value>, values: Option<&'a [Value]>) {
        let label = self.flow.label;
        let frame = self.flow.top();
        let (opener, header, merge) = (frame.opener, frame.header, frame.merge);
        for (position, operand) in std::mem::take(&mut frame.phis) {
            let id = match values {
                Some(values) => self.id_of(values[position]),
                None => self.slots[opener + 1 + position].id,
            };
            self.emitter.out.body()[operand..][..2].copy_from_slice(&[id, label]);
        }
        let Some((condition, values)) = condition.zip(values) else {
            return self.terminate(Opcode::Branch, &[header]);
        };
        let results = &values[self.function.params_from(opener + 1).count()..];
        self.flow.top().exits.push((label, results));
        let condition = self.id_of(condition);
        self.terminate(Opcode::BranchConditional, &[condition, header, merge]);
    }

    fn close_construct(&mut self, end: usize) -> usize {
        let merge = self.flow.top().merge;
        if merge != 0 {
            self.close_region();
            self.begin_block(merge);
        }
        if let Some(frame) = self.flow.frames.pop() {
            self.flow.continuing_depth -= u32::from(frame.continuing);
            self.bind_params(end, &frame.exits);
        }
        end
    }

    /// Gives the `Param`s after a marker their values. With no edges, what follows can't run.
    fn bind_params(&mut self, marker: usize, edges: &[(Word, &[Value])]) {
        self.flow.live = !edges.is_empty();
        let Some(&(_, firsts)) = edges.first() else { return };
        for (position, (param, _)) in self.function.params_from(marker + 1).enumerate() {
            let first = self.slot_of(firsts[position]);
            let (mut operands, mut marks, mut trivial) = (Words::new(), Marks::empty(), true);
            for &(label, values) in edges {
                let slot = self.slot_of(values[position]);
                let source = |slot: Slot| slot.per_block.map(|(source, _)| source).ok_or(slot.id);
                trivial &= source(slot) == source(first);
                marks |= slot.marks;
                operands.extend([slot.id, label]);
            }
            if trivial {
                self.slots[param.index()] = first;
            } else {
                self.write_phi(param, &operands, marks);
            }
        }
    }

    fn write_phi(&mut self, param: InstId, operands: &[Word], marks: Marks) {
        let ty = self.function.insts[param].ty;
        self.emitter.check_selectable(ty);
        let type_id = Some(self.emitter.computed_type_id(ty));
        let id = self.emitter.out.define(Section::Body, Opcode::Phi, type_id, operands);
        self.bind(param, Typed { id, ty }, marks);
    }

    fn write_discard(&mut self) {
        let options = self.emitter.options;
        let is_modern = self.emitter.version >= SpirvVersion::V1_6;
        let mut allowed = options.allowed_extensions.unwrap_or_default().iter();
        let demotes = match options.discard {
            Discard::ByTarget => {
                is_modern || allowed.any(|name| name == "SPV_EXT_demote_to_helper_invocation")
            }
            Discard::Demote => true,
            Discard::Terminate => false,
        };
        let opcode = if is_modern { Opcode::TerminateInvocation } else { Opcode::Kill };
        if demotes {
            self.write_op(Opcode::DemoteToHelperInvocation, &[]);
        } else if self.flow.continuing_depth > 0 {
            // Every path through a continue construct must reach the back edge.
            let emitter = &mut *self.emitter;
            let killer = &mut emitter.functions.killer;
            let (callee, _) = *killer.get_or_insert_with(|| (emitter.out.new_id(), opcode));
            emitter.op(Opcode::FunctionCall, TypeId::VOID, &[callee]);
        } else {
            self.leave_header();
            self.terminate(opcode, &[]);
        }
    }
}
