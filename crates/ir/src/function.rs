//! Functions: one array of instructions in program order, with markers for control flow.
//!
//! Control flow is never flattened to a graph, because a wave op reads the set of active lanes.
//! There are four constructs. Each is opened by one instruction, which jumps use as its name, is
//! cut into regions by markers, and is closed by `End`:
//!
//! ```text
//! If condition       region  Else  region                   End
//! Loop values…       region  Continuing  region             End
//! Switch selector    (Case … region | Default … region)+    End
//! Scope              region                                 End
//! ```
//!
//! - A region, like the function's body, ends in exactly one terminator.
//! - `Exit` goes to the `End` of any enclosing construct, and `Continue` to the `Continuing` of any
//!   enclosing loop. A continuing region is only left by its last instruction: `Repeat`,
//!   `RepeatIf`, or `Unreachable` if nothing continues.
//! - A value is visible in the rest of its region, nested regions included. It leaves only as an
//!   argument of a jump, and arrives in the `Param`s that directly follow the marker jumped to.
//!   The `Param`s after `Loop` are also visible in its continuing region.
//! - A function's parameters are its first `Param`s. A switch has exactly one `Default`.
//!
//! A pass reads one array and builds the next through a map of values, so nothing has a use list
//! and nothing recurses on nesting.

use std::fmt;

use wavec_source::{Arena, Id, Loc, Symbol, define_id};

use crate::{ConstId, GlobalId, Op, TypeId};

define_id! {
    pub struct InstId;
    pub struct FunctionId;
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Option<Symbol>,
    pub result: TypeId,
    pub inlining: Inlining,
    pub insts: Arena<InstId, Inst>,
    /// The source names of parameters and variables, in the order of their instructions.
    pub names: Vec<(InstId, Symbol)>,
    arguments: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inlining {
    Allowed,
    /// Unless the function's signature is not legal in SPIR-V.
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// Void if it has no result.
    pub ty: TypeId,
    pub loc: Loc,
    pub flags: Flags,
    argument_count: u16,
    first_argument: u32,
}

const _: () = assert!(size_of::<Inst>() <= 20);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// The result needs only medium precision.
        const RELAXED = 1;
        /// Must not be fused or reordered.
        const PRECISE = 1 << 1;
        /// The result differs between lanes and selects a descriptor. Emission carries the mark
        /// on through the whole access.
        const NON_UNIFORM = 1 << 2;
        /// The access must happen exactly as written.
        const VOLATILE = 1 << 3;
        /// A hint to unroll a loop or flatten a selection.
        const FLATTEN = 1 << 4;
        /// A hint to keep the branches.
        const KEEP_BRANCHES = 1 << 5;
    }
}

impl Function {
    /// The most arguments that fit in a SPIR-V instruction beside its opcode, type and result.
    pub const MAX_ARGUMENTS: usize = u16::MAX as usize - 3;

    pub fn new(name: Option<Symbol>, result: TypeId) -> Function {
        Function {
            name,
            result,
            inlining: Inlining::Allowed,
            insts: Arena::default(),
            names: Vec::new(),
            arguments: Vec::new(),
        }
    }

    #[inline]
    pub fn args(&self, inst: &Inst) -> &[Value] {
        &self.arguments[inst.first_argument as usize..][..inst.argument_count.into()]
    }

    /// Appends an instruction as it is. [`Builder`](crate::Builder) keeps the rules instead.
    ///
    /// # Panics
    /// With more than [`MAX_ARGUMENTS`](Self::MAX_ARGUMENTS).
    #[inline]
    pub fn push(&mut self, op: Op, ty: TypeId, args: &[Value], flags: Flags, loc: Loc) -> InstId {
        assert!(args.len() <= Self::MAX_ARGUMENTS, "too many arguments for one instruction");
        let (first_argument, argument_count) = (self.arguments.len() as u32, args.len() as u16);
        self.arguments.extend_from_slice(args);
        self.insts.push(Inst { op, ty, loc, flags, argument_count, first_argument })
    }

    /// Adds arguments to an instruction, for a jump whose values are known only later.
    ///
    /// # Panics
    /// With more than [`MAX_ARGUMENTS`](Self::MAX_ARGUMENTS) in all.
    pub fn extend_args(&mut self, id: InstId, more: &[Value]) {
        let inst = &mut self.insts[id];
        let (first, count) = (inst.first_argument as usize, usize::from(inst.argument_count));
        assert!(count + more.len() <= Self::MAX_ARGUMENTS, "too many arguments for one jump");
        inst.first_argument = self.arguments.len() as u32;
        inst.argument_count += more.len() as u16;
        self.arguments.extend_from_within(first..first + count);
        self.arguments.extend_from_slice(more);
    }

    /// Makes an instruction a call of `callee` with the same arguments.
    pub fn replace_with_call(&mut self, id: InstId, callee: FunctionId) {
        let inst = &mut self.insts[id];
        let (first, count) = (inst.first_argument as usize, usize::from(inst.argument_count));
        inst.op = Op::Call;
        inst.first_argument = self.arguments.len() as u32;
        inst.argument_count += 1;
        self.arguments.push(callee.into());
        self.arguments.extend_from_within(first..first + count);
    }

    /// The same function with no instructions yet, and room for as many as this one has.
    pub fn emptied(&self) -> Function {
        Function {
            insts: Arena::with_capacity(self.insts.len()),
            names: Vec::new(),
            arguments: Vec::with_capacity(self.arguments.len()),
            ..*self
        }
    }

    /// The `Param`s from `first` on.
    pub fn params_from(&self, first: usize) -> impl Iterator<Item = (InstId, &Inst)> {
        let rest = self.insts.values().as_slice().get(first..).unwrap_or_default();
        let params = rest.iter().take_while(|inst| inst.op == Op::Param);
        (first..).map(InstId::from_index).zip(params)
    }
}

/// An argument of an instruction: a [`ValueKind`] in four bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// An instruction's result, or the construct that it opens.
    Inst(InstId),
    Constant(ConstId),
    Global(GlobalId),
    Function(FunctionId),
    /// A number that is part of the instruction, such as an index to extract or an operand mask.
    Literal(u32),
}

impl Value {
    const TAG_BITS: u32 = 3;
    pub const MAX_LITERAL: u32 = u32::MAX >> Self::TAG_BITS;

    const fn tagged(tag: u32, payload: usize) -> Value {
        debug_assert!(payload <= Self::MAX_LITERAL as usize);
        Value((payload as u32) << Self::TAG_BITS | tag)
    }

    pub const fn literal(word: u32) -> Value {
        Value::tagged(4, word as usize)
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        let payload = self.0 >> Self::TAG_BITS;
        match self.0 & ((1 << Self::TAG_BITS) - 1) {
            0 => ValueKind::Inst(Id::from_index(payload as usize)),
            1 => ValueKind::Constant(Id::from_index(payload as usize)),
            2 => ValueKind::Global(Id::from_index(payload as usize)),
            3 => ValueKind::Function(Id::from_index(payload as usize)),
            _ => ValueKind::Literal(payload),
        }
    }
}

macro_rules! value_conversions {
    ($($tag:literal $variant:ident($id:ty) $getter:ident;)*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Value {
                Value::tagged($tag, id.index())
            }
        }

        impl Value {
            #[inline]
            pub fn $getter(self) -> Option<$id> {
                if let ValueKind::$variant(id) = self.kind() { Some(id) } else { None }
            }
        }
    )*};
}

value_conversions! {
    0 Inst(InstId) as_inst;
    1 Constant(ConstId) as_constant;
    2 Global(GlobalId) as_global;
    3 Function(FunctionId) as_function;
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
