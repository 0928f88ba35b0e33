//! Nesting, terminators, the visibility of values, and the values that jumps and calls pass.

use rustc_hash::FxHashSet;
use wavec_source::Id;

use super::{Fault, type_list};
use crate::{ConstId, Function, Inst, InstId, Module, Op, TypeId, Value, ValueKind};

type Result = std::result::Result<(), Fault>;

/// Jumps that wait for their marker, each with its values.
type Jumps<'f> = Vec<(InstId, &'f [Value])>;

struct Construct<'f> {
    opener: InstId,
    marker: Op,
    /// How many values were visible at the start of the current region.
    visible_before: usize,
    /// How many constructs, from the outermost, can't be left from the current region.
    sealed: usize,
    exits: Jumps<'f>,
    /// Jumps to the next `Continuing`, `Case` or `Default`.
    onward: Jumps<'f>,
    continued: bool,
    has_default: bool,
    cases: FxHashSet<ConstId>,
}

struct Checker<'f> {
    module: &'f Module,
    function: &'f Function,
    open: Vec<Construct<'f>>,
    /// In ascending order.
    visible: Vec<InstId>,
}

pub(super) fn check(module: &Module, function: &Function) -> Result {
    let mut checker = Checker { module, function, open: Vec::new(), visible: Vec::new() };
    let mut previous: Option<Op> = None;
    for (id, inst) in function.insts.iter() {
        checker.instruction(id, inst, previous)?;
        previous = Some(inst.op);
    }
    if let Some(construct) = checker.open.last() {
        return Err((construct.opener, "the construct has no `End`".into()));
    }
    let terminated = previous.is_some_and(Op::is_terminator);
    require(terminated, function.insts.next_id(), "the body has no terminator")
}

fn require(condition: bool, at: InstId, problem: &str) -> Result {
    if condition { Ok(()) } else { Err((at, problem.into())) }
}

impl<'f> Checker<'f> {
    fn instruction(&mut self, id: InstId, inst: &Inst, previous: Option<Op>) -> Result {
        use Op::*;
        let (op, args) = (inst.op, self.function.args(inst));
        let terminated = previous.is_some_and(Op::is_terminator);
        if matches!(op, Else | Continuing | Case | Default | End) {
            require(
                terminated || previous == Some(Switch),
                id,
                "the region before has no terminator",
            )?;
            return self.marker(id, op, args);
        }
        require(!terminated, id, "it follows a terminator")?;
        require(previous != Some(Switch), id, "it is in a switch but in no case")?;
        self.check_visible(
            id,
            &args[usize::from(matches!(op, Exit | Continue)).min(args.len())..],
        )?;
        if op == Param {
            let placed =
                matches!(previous, None | Some(Param | Loop | Continuing | Case | Default | End));
            require(placed, id, "no jump arrives here")?;
        } else if op.opens_construct() {
            self.open(id, op, args)?;
        } else if op.is_terminator() {
            self.terminator(id, op, args)?;
        } else if op == Call {
            let callee = args.first().and_then(|callee| callee.as_function());
            let callee =
                &self.module.functions[callee.ok_or((id, "it calls no function".into()))?];
            self.check_passed(id, &args[1..], callee.params_from(0).map(|(_, param)| param.ty))?;
            require(inst.ty == callee.result, id, "the function gives another type")?;
        }
        if inst.ty != TypeId::VOID {
            self.visible.push(id);
        }
        Ok(())
    }

    fn check_visible(&self, at: InstId, args: &[Value]) -> Result {
        let hidden =
            |arg: &Value| arg.as_inst().is_some_and(|id| self.visible.binary_search(&id).is_err());
        require(!args.iter().any(hidden), at, "an argument is not a value that is visible here")
    }

    fn check_passed(
        &self,
        at: InstId,
        values: &[Value],
        wanted: impl Iterator<Item = TypeId>,
    ) -> Result {
        let wanted: smallvec::SmallVec<[TypeId; 8]> = wanted.collect();
        let passed = values.iter().map(|&value| self.module.type_of(self.function, value));
        if passed.clone().eq(wanted.iter().copied()) {
            return Ok(());
        }
        let (passed, wanted) =
            (type_list(self.module, passed), type_list(self.module, wanted.into_iter()));
        Err((at, format!("it passes `{passed}` for `{wanted}`")))
    }

    fn params(&self, marker: InstId) -> impl Iterator<Item = TypeId> + use<'f> {
        self.function.params_from(marker.index() + 1).map(|(_, param)| param.ty)
    }

    fn open(&mut self, id: InstId, op: Op, args: &[Value]) -> Result {
        if op == Op::Loop {
            let is_hint = |arg: &&Value| matches!(arg.kind(), ValueKind::Literal(_));
            self.check_passed(
                id,
                &args[args.iter().take_while(is_hint).count()..],
                self.params(id),
            )?;
        }
        self.open.push(Construct {
            opener: id,
            marker: op,
            visible_before: self.visible.len(),
            sealed: self.open.last().map_or(0, |outer| outer.sealed),
            exits: Jumps::new(),
            onward: Jumps::new(),
            continued: false,
            has_default: false,
            cases: FxHashSet::default(),
        });
        Ok(())
    }

    fn marker(&mut self, id: InstId, op: Op, args: &'f [Value]) -> Result {
        use Op::*;
        let mut construct = self.open.pop().ok_or((id, "no construct is open".into()))?;
        let fits = match op {
            Else => construct.marker == If,
            Continuing => construct.marker == Loop,
            Case | Default => matches!(construct.marker, Switch | Case | Default),
            _ => matches!(construct.marker, Else | Continuing | Case | Default | Scope),
        };
        if !fits {
            return Err((id, format!("it can't follow `{:?}`", construct.marker)));
        }
        let kept = if op == Continuing { self.params(construct.opener).count() } else { 0 };
        self.visible.truncate(construct.visible_before + kept);
        self.check_visible(id, args)?;
        let mut arriving = std::mem::take(&mut construct.onward);
        match op {
            Case | Default => arriving.push((id, self.case(id, op, args, &mut construct)?)),
            Continuing => construct.sealed = self.open.len() + 1,
            End => {
                if let Some(&(jump, _)) = arriving.first() {
                    return Err((jump, "no case follows".into()));
                }
                let in_switch = matches!(construct.marker, Case | Default);
                require(
                    construct.has_default == in_switch,
                    construct.opener,
                    "it has no `Default`",
                )?;
                arriving = std::mem::take(&mut construct.exits);
            }
            _ => {}
        }
        for (jump, values) in arriving {
            self.check_passed(jump, values, self.params(id))?;
        }
        construct.marker = op;
        self.open.extend((op != End).then_some(construct));
        Ok(())
    }

    /// Returns the values that the region gets from the switch.
    fn case(
        &self,
        id: InstId,
        op: Op,
        args: &'f [Value],
        switch: &mut Construct,
    ) -> std::result::Result<&'f [Value], Fault> {
        let split = match args.first().map(|count| count.kind()) {
            Some(ValueKind::Literal(count)) => args[1..].split_at_checked(count as usize),
            _ => None,
        };
        let (matched, values) =
            split.ok_or((id, "it doesn't start with its count of constants".into()))?;
        let selector = self.function.args(&self.function.insts[switch.opener]).first();
        let selector = selector.map(|&value| self.module.type_of(self.function, value));
        for value in matched {
            let constant = value.as_constant().filter(|&constant| {
                self.module.integer(constant).is_some()
                    && Some(self.module[constant].ty) == selector
            });
            let constant =
                constant.ok_or((id, "a case is no constant of the selector's type".into()))?;
            require(switch.cases.insert(constant), id, "a constant is matched twice")?;
        }
        if op == Op::Default {
            require(!std::mem::replace(&mut switch.has_default, true), id, "it is the second one")?;
        }
        Ok(values)
    }

    fn terminator(&mut self, id: InstId, op: Op, args: &'f [Value]) -> Result {
        const SEALED: &str = "it leaves a continuing region";
        let sealed = self.open.last().map_or(0, |construct| construct.sealed);
        match op {
            Op::Exit | Op::Continue => {
                let opener = args.first().and_then(|target| target.as_inst());
                let depth =
                    self.open.binary_search_by_key(&opener, |construct| Some(construct.opener));
                let depth = depth.map_err(|_| (id, "its target doesn't enclose it".into()))?;
                require(depth >= sealed, id, SEALED)?;
                let target = &mut self.open[depth];
                if op == Op::Exit {
                    target.exits.push((id, &args[1..]));
                    return Ok(());
                }
                target.continued = true;
                target.onward.push((id, &args[1..]));
                require(target.marker == Op::Loop, id, "its target is no loop")
            }
            Op::Repeat | Op::RepeatIf => self.repeat(id, op, args),
            Op::Fallthrough => match self.open.last_mut() {
                Some(switch @ Construct { marker: Op::Case | Op::Default, .. }) => {
                    switch.onward.push((id, args));
                    Ok(())
                }
                _ => Err((id, "it doesn't end a case".into())),
            },
            Op::Unreachable => {
                let reached = self.open.last().is_some_and(|construct| {
                    construct.marker == Op::Continuing && construct.continued
                });
                require(!reached, id, "a continuing region that is entered must repeat")
            }
            Op::Return => {
                require(sealed == 0, id, SEALED)?;
                let result = Some(self.function.result).filter(|&ty| ty != TypeId::VOID);
                self.check_passed(id, args, result.into_iter())
            }
            _ => require(sealed == 0, id, SEALED),
        }
    }

    fn repeat(&mut self, id: InstId, op: Op, args: &'f [Value]) -> Result {
        let Some(&Construct { marker: Op::Continuing, opener, .. }) = self.open.last() else {
            return Err((id, "it doesn't end a continuing region".into()));
        };
        if op == Op::Repeat {
            return self.check_passed(id, args, self.params(opener));
        }
        let (repeated, rest) = args.split_at(args.len().min(1 + self.params(opener).count()));
        let depth = self.open.len() - 1;
        self.open[depth].exits.push((id, rest));
        self.check_passed(id, repeated, std::iter::once(TypeId::BOOL).chain(self.params(opener)))
    }
}
