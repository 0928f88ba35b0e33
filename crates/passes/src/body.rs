//! Reads a function by position, and copies its instructions to another.

use wavec_ir::{Builder, Flags, Function, Inst, InstId, Op, Value};
use wavec_source::Id;

pub(crate) type Args = smallvec::SmallVec<[Value; 8]>;

/// Stands where there is no value yet. No instruction has a literal as its result.
pub(crate) const NO_VALUE: Value = Value::literal(0);

pub(crate) trait Body {
    fn at(&self, position: usize) -> &Inst;
    fn args_at(&self, position: usize) -> &[Value];
    /// The instruction that gives `value`, with its arguments.
    fn definition(&self, value: Value) -> Option<(&Inst, &[Value])>;

    /// The arguments of `value`, if `op` gives it and may be looked through.
    fn made_by(&self, op: Op, value: Value) -> Option<&[Value]> {
        let (inst, args) = self.definition(value)?;
        (inst.op == op && !inst.flags.contains(Flags::NON_UNIFORM)).then_some(args)
    }

    /// The variable or parameter that `pointer` points into.
    fn root(&self, mut pointer: Value) -> Value {
        while let Some((Inst { op: Op::AccessChain | Op::Copy, .. }, args)) =
            self.definition(pointer)
        {
            pointer = args[0];
        }
        pointer
    }
}

impl Body for Function {
    #[inline]
    fn at(&self, position: usize) -> &Inst {
        &self.insts[InstId::from_index(position)]
    }

    #[inline]
    fn args_at(&self, position: usize) -> &[Value] {
        self.args(self.at(position))
    }

    #[inline]
    fn definition(&self, value: Value) -> Option<(&Inst, &[Value])> {
        let inst = &self.insts[value.as_inst()?];
        Some((inst, self.args(inst)))
    }
}

#[inline]
pub(crate) fn position(value: Value) -> Option<usize> {
    value.as_inst().map(Id::index)
}

/// The position of the construct that an `Exit` or `Continue` with these arguments names.
pub(crate) fn target(args: &[Value]) -> usize {
    position(args[0]).expect("a jump names its construct")
}

pub(crate) fn value_at(position: usize) -> Value {
    InstId::from_index(position).into()
}

/// `map` holds the new value of each old instruction.
#[inline]
pub(crate) fn mapped(map: &[Value], value: Value) -> Value {
    position(value).map_or(value, |position| map[position])
}

#[inline]
pub(crate) fn map_args(map: &[Value], args: &[Value], into: &mut Vec<Value>) {
    into.clear();
    into.extend(args.iter().map(|&arg| mapped(map, arg)));
}

/// Gives the names of `old` to the instructions of `new` that are still of the same kind.
pub(crate) fn carry_names(old: &Function, map: &[Value], new: &mut Function) {
    for &(id, name) in &old.names {
        if let Some(kept) = map[id.index()].as_inst()
            && new.insts[kept].op == old.insts[id].op
        {
            new.names.push((kept, name));
        }
    }
}

/// Puts names back in the order of their instructions, one for each.
pub(crate) fn order_names(function: &mut Function) {
    function.names.sort_by_key(|&(id, _)| id);
    function.names.dedup_by_key(|&mut (id, _)| id);
}

/// Repeats any instruction, markers and jumps included, with new arguments.
pub(crate) fn copy(builder: &mut Builder<'_>, inst: &Inst, args: &[Value]) -> Value {
    (builder.loc, builder.flags) = (inst.loc, Flags::empty());
    match inst.op {
        op if op.opens_construct() => return builder.open(op, args, inst.flags),
        Op::Else | Op::Continuing | Op::Case | Op::Default => builder.next_region(inst.op, args),
        Op::End => builder.close(),
        Op::Exit | Op::Continue => builder.jump(inst.op, args[0], &args[1..]),
        Op::RepeatIf => builder.repeat_if(args),
        op => return builder.with_flags(inst.flags, |builder| builder.emit(op, inst.ty, args)),
    }
    NO_VALUE
}

pub(crate) fn finish(builder: Builder<'_>, old: &Function, map: &[Value]) -> Function {
    let mut new = builder.finish();
    carry_names(old, map, &mut new);
    order_names(&mut new);
    new
}
