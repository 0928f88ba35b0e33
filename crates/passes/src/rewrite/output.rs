//! The function that is being written. A pure operation is folded, simplified, or found among the
//! visible values before it is added.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use wavec_ir::spirv::StorageClass;
use wavec_ir::{
    ConstantKind, Flags, Function, Inst, InstId, Module, Number, Op, Type, TypeId, Value, ValueKind,
};
use wavec_source::{Id, Loc};

use crate::body::{Args, Body};
use crate::facts::Facts;

/// How much work both regions of an `If` may hold for it to become selects, and with the hint.
const MAX_FLATTENED_COST: (u32, u32) = (8, 256);
/// How many instructions are looked at for each unit of that cost.
const FLATTENED_LENGTH_PER_COST: usize = 8;

pub(super) struct Output<'a> {
    pub(super) module: &'a mut Module,
    pub(super) facts: &'a mut Facts,
    pub(super) function: Function,
    /// Given to each new instruction, like `flags`.
    pub(super) loc: Loc,
    pub(super) flags: Flags,
    table: HashTable<Numbered>,
    /// The numbered instructions of the open regions.
    visible: Vec<InstId>,
}

#[derive(Clone, Copy)]
struct Numbered {
    hash: u32,
    id: InstId,
    /// It is visible while `visible` has it in this place.
    place: u32,
}

impl Numbered {
    /// The table takes a bucket from the low bits and a tag from the high bits.
    fn widen(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }
}

impl<'a> Output<'a> {
    pub(super) fn new(
        module: &'a mut Module,
        facts: &'a mut Facts,
        function: Function,
        size: usize,
    ) -> Self {
        let (table, visible) = (HashTable::with_capacity(size / 2), Vec::with_capacity(size / 2));
        Output { module, facts, function, loc: Loc::NONE, flags: Flags::empty(), table, visible }
    }

    #[inline]
    pub(super) fn push(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.function.push(op, ty, args, self.flags, self.loc).into()
    }

    pub(super) fn with_flags<R>(&mut self, flags: Flags, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.flags, flags);
        let result = build(self);
        self.flags = outer;
        result
    }

    /// Turns a marker or jump into an instruction that is dead.
    pub(super) fn erase(&mut self, at: usize) {
        self.function.insts[InstId::from_index(at)].op = Op::Copy;
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    pub(super) fn pointee(&self, pointer: Value) -> (StorageClass, TypeId) {
        self.module.types.pointee(self.type_of(pointer)).expect("only pointers are accessed")
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Value {
        self.module.constant(ty, ConstantKind::Undefined).into()
    }

    #[inline]
    pub(super) fn is_undefined(&self, value: Value) -> bool {
        value
            .as_constant()
            .is_some_and(|id| matches!(self.module[id].kind, ConstantKind::Undefined))
    }

    #[inline]
    pub(super) fn number(&self, value: Value) -> Option<Number> {
        self.module.number(value.as_constant()?)
    }

    pub(super) fn numbered(&self) -> usize {
        self.visible.len()
    }

    /// Ends the visibility of all but the first `numbered` values.
    pub(super) fn forget_since(&mut self, numbered: usize) {
        self.visible.truncate(numbered);
    }

    /// The result of a pure operation.
    pub(super) fn value(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        if let Op::Native { .. } = op {
            return self.push(op, ty, args);
        }
        let is_fixed =
            |arg: &Value| matches!(arg.kind(), ValueKind::Constant(_) | ValueKind::Literal(_));
        if args.iter().all(is_fixed)
            && let Some(constant) = self.module.fold(op, ty, args)
        {
            return constant.into();
        }
        let simpler = match op {
            Op::Copy => {
                (!self.flags.intersects(Flags::NON_UNIFORM | Flags::PRECISE)).then_some(args[0])
            }
            Op::Construct
            | Op::Extract
            | Op::Insert
            | Op::Shuffle
            | Op::VectorExtractDynamic
            | Op::VectorInsertDynamic => self.simplify_composite(op, ty, args),
            _ => self.simplify_algebra(op, ty, args),
        };
        match (simpler, op, args) {
            (Some(value), ..) => self.keep_non_uniform(value),
            // One order for the operands that commute, with a constant last.
            (
                _,
                Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne | Op::Dot,
                &[a, b],
            ) if (a.as_constant().is_some(), a) > (b.as_constant().is_some(), b) => {
                self.value(op, ty, &[b, a])
            }
            _ => self.share(op, ty, args),
        }
    }

    /// `value` in place of an instruction with the current flags.
    #[inline]
    pub(super) fn keep_non_uniform(&mut self, value: Value) -> Value {
        let is_marked = |inst: &Inst| inst.flags.contains(Flags::NON_UNIFORM);
        if self.flags.contains(Flags::NON_UNIFORM)
            && self.function.definition(value).is_some_and(|(inst, _)| !is_marked(inst))
        {
            return self.share(Op::Copy, self.type_of(value), &[value]);
        }
        value
    }

    /// A visible instruction that is just like this one, or a new one.
    pub(super) fn share(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let (function, flags) = (&mut self.function, self.flags);
        let hash = FxBuildHasher.hash_one((std::mem::discriminant(&op), ty, args)) as u32;
        let is_equal = |known: &Numbered| {
            let inst = &function.insts[known.id];
            known.hash == hash
                && (inst.op, inst.ty, inst.flags) == (op, ty, flags)
                && function.args(inst) == args
        };
        let entry =
            self.table.entry(Numbered::widen(hash), is_equal, |it| Numbered::widen(it.hash));
        if let Entry::Occupied(known) = &entry
            && let &Numbered { id, place, .. } = known.get()
            && self.visible.get(place as usize) == Some(&id)
        {
            return id.into();
        }
        let id = function.push(op, ty, args, flags, self.loc);
        entry.insert(Numbered { hash, id, place: self.visible.len() as u32 });
        self.visible.push(id);
        id.into()
    }

    /// An access chain. `ty` is its type unless `base` has replaced a variable of another class.
    pub(super) fn access(&mut self, base: Value, indices: &[Value], ty: TypeId) -> Value {
        let (class, _) = self.pointee(base);
        match self.module.types.pointee(ty) {
            Some((same, _)) if same == class => self.chain(base, indices, ty),
            _ => self.access_part(base, indices),
        }
    }

    pub(super) fn access_part(&mut self, base: Value, indices: &[Value]) -> Value {
        let (class, mut ty) = self.pointee(base);
        for &index in indices {
            let member = self.module.index_value(index).unwrap_or(0);
            ty = self.module.types.part(ty, member).unwrap_or(ty);
        }
        let ty = self.module.types.pointer(class, ty);
        self.chain(base, indices, ty)
    }

    fn chain(&mut self, base: Value, indices: &[Value], ty: TypeId) -> Value {
        if indices.is_empty() {
            return base;
        }
        let outer = self.function.made_by(Op::AccessChain, base);
        let mut args = Args::from_slice(outer.unwrap_or(std::slice::from_ref(&base)));
        for &index in indices {
            // Equal constant indices must be equal values.
            let other =
                (index.as_inst().is_none() && self.type_of(index) != TypeId::U32).then_some(index);
            let number = other.and_then(|index| self.module.index_value(index));
            args.push(number.map_or(index, |number| self.module.u32_constant(number).into()));
        }
        self.share(Op::AccessChain, ty, &args)
    }

    pub(super) fn load(&mut self, ty: TypeId, args: &[Value]) -> Value {
        let is_plain = args.len() == 1 && !self.flags.contains(Flags::VOLATILE);
        if !is_plain || !self.facts.is_read_only(self.module, &self.function, args[0]) {
            return self.push(Op::Load, ty, args);
        }
        let chain = self.function.made_by(Op::AccessChain, args[0]).unwrap_or(args);
        if let Some(table) = chain[0].as_global()
            && let Some(contents) = self.facts.table_contents(self.module, table)
        {
            let path: Args =
                [contents.into()].into_iter().chain(chain[1..].iter().copied()).collect();
            if let Some(part) = self.module.fold(Op::Extract, ty, &path) {
                return part.into();
            }
        }
        self.share(Op::Load, ty, args)
    }

    /// Whether the last construct, which is at `opener`, is an `If` whose regions are both safe
    /// and cheap enough to run always.
    pub(super) fn can_flatten(&self, opener: usize) -> bool {
        let (branch, rest) =
            (self.function.at(opener), &self.function.insts.values().as_slice()[opener + 1..]);
        let hinted = branch.flags.contains(Flags::FLATTEN);
        let budget = if hinted { MAX_FLATTENED_COST.1 } else { MAX_FLATTENED_COST.0 };
        branch.op == Op::If
            && !branch.flags.contains(Flags::KEEP_BRANCHES)
            && rest.len() <= budget as usize * FLATTENED_LENGTH_PER_COST
            && rest
                .iter()
                .try_fold(budget, |left, inst| left.checked_sub(self.speculation_cost(inst)?))
                .is_some()
    }

    /// `None` if running the instruction for other lanes could do harm.
    fn speculation_cost(&self, inst: &Inst) -> Option<u32> {
        use Op::*;
        let args = self.function.args(inst);
        match inst.op {
            Else | Exit | Copy | Construct | Extract | Insert | Shuffle | Bitcast => Some(0),
            AccessChain => self.is_always_there(args).then_some(0),
            Load => {
                let chain = self.function.made_by(AccessChain, args[0]).unwrap_or(&args[..1]);
                (self.is_always_there(chain) && !inst.flags.contains(Flags::VOLATILE)).then_some(1)
            }
            // A float that is out of an integer's range has no defined conversion.
            Convert => {
                let from = self.type_of(args[0]).shape()?.0;
                (!from.is_float() || !inst.ty.shape()?.0.is_integer()).then_some(1)
            }
            Div | Rem | Mod => inst.ty.shape()?.0.is_float().then_some(2),
            Any | All | IsNan | IsInf | VectorTimesScalar | Floor | Ceil | Fract | Trunc | Step
            | Fma | FMix | NMin | NMax | NClamp => Some(1),
            Wave(_) | Native { .. } => None,
            op if !op.effects().is_empty() || op.direct_opcode().is_some() => None,
            op => Some(if op.math_opcode().is_some() { 5 } else { 1 }),
        }
    }

    /// Whether a variable and indices name read-only memory that is sure to be bound and in range.
    fn is_always_there(&self, chain: &[Value]) -> bool {
        use StorageClass::{Input, PushConstant, Uniform};
        let (class, ty) = self.pointee(chain[0]);
        matches!(class, Input | PushConstant | Uniform)
            && !matches!(self.module.types[ty], Type::Array { .. })
            && chain[0].as_global().is_some()
            && self.facts.is_read_only(self.module, &self.function, chain[0])
            && chain[1..].iter().all(|&index| self.module.index_value(index).is_some())
    }
}
