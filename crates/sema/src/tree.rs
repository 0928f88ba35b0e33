//! The typed tree.
//!
//! An expression is a value or a place. A place that is used as a value is read at that point,
//! and operands are evaluated once each, from left to right.

use std::marker::PhantomData;
use std::ops::Index;

use rustc_hash::FxHashMap;
use wavec_ir::spirv::StorageClass;
use wavec_ir::{self as ir, ConstId, Decoration, Flags, Inlining, Op};
use wavec_source::{Arena, Span, Stage, Symbol, define_id};

use crate::builtin::Lowering;
use crate::{Ty, Types};

define_id! {
    pub struct ExprId;
    pub struct StmtId;
    pub struct VariableId;
    pub struct FunctionId;
    pub struct IntrinsicId;
}

#[derive(Debug)]
pub struct Tree {
    pub types: Types,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    pub intrinsics: Arena<IntrinsicId, Intrinsic>,
    pub entry_points: Vec<EntryPoint>,
    /// Whether all arithmetic is `precise`.
    pub is_all_precise: bool,
    /// The global variables that are decorated with their counters' variables.
    pub counter_buffers: FxHashMap<VariableId, VariableId>,
    expr_lists: Vec<ExprId>,
    stmt_lists: Vec<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
    pub traits: Traits,
    pub precision: Precision,
}

const _: () = assert!(size_of::<Expr>() <= 32);

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    Constant(ConstId),
    Variable(VariableId),
    /// A new, undefined place.
    Temporary,
    Field(ExprId, u32),
    Index(ExprId, ExprId),
    /// Two or more components of a vector or scalar.
    Swizzle(ExprId, Swizzle),
    /// The block that a buffer or a reference points to. Its type may also be a plain struct with
    /// the block's fields.
    Deref(ExprId),
    /// One place whose direct parts are separate places.
    Gather(List<ExprId>),
    /// An array whose element `i` gathers element `i` of each of these arrays.
    Zip(List<ExprId>),
    /// An array whose element at `index`, an `Incoming`, is the place `element`. That names no
    /// local variable, so a function that takes the array by reference works on it directly.
    Each {
        index: ExprId,
        element: ExprId,
    },
    /// A place that code reads and writes, such as a texel or a bit field. `write` finds the new
    /// value in `incoming`. If it has the place's type, it gives the value that the place keeps.
    Accessor {
        read: ExprId,
        write: ExprId,
        incoming: ExprId,
    },
    Incoming,
    /// A pointer to a place. What isn't one piece of memory is copied to a temporary.
    Address(ExprId),
    /// An operation that doesn't take matrices is applied to each of their vectors.
    Op(Op, List<ExprId>),
    Intrinsic(IntrinsicId, List<ExprId>),
    /// Converts each component, or changes only the type where the representation is the same.
    Convert(ExprId),
    Splat(ExprId),
    /// A composite from its direct parts. A vector also takes vectors.
    Construct(List<ExprId>),
    /// Every argument for a parameter that isn't [`Mode::In`] is an `Address`.
    Call(FunctionId, List<ExprId>),
    /// `target, value`. Gives the value.
    Assign(ExprId, ExprId),
    /// Evaluates only the chosen branch.
    Conditional(ExprId, ExprId, ExprId),
    /// Evaluates each in turn, and is the value or place that the last one is.
    Sequence(List<ExprId>),
    /// A value that is computed where a `Sequence` lists this node before its end. Any later use
    /// of the node gives that result.
    Once(ExprId),
    /// Like `Once`, but it finds a place and doesn't read it.
    OncePlace(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// # Panics
    /// With more than four components.
    pub fn new(picked: &[u8]) -> Swizzle {
        let mut components = [0; 4];
        components[..picked.len()].copy_from_slice(picked);
        Swizzle { components, len: picked.len() as u8 }
    }

    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub fn repeats(&self) -> bool {
        let components = self.components();
        (1..components.len()).any(|index| components[..index].contains(&components[index]))
    }
}

bitflags::bitflags! {
    /// What is known of an expression beside its type. A variable or field gives its traits to
    /// the expressions that name it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u16 {
        /// Made only of constants, which may be specialization constants.
        const CONSTANT = 1;
        /// Evaluating it may change something.
        const EFFECTS = 1 << 1;
        const PLACE = 1 << 2;
        const READ_ONLY = 1 << 3;
        const WRITE_ONLY = 1 << 4;
        const PRECISE = 1 << 5;
        const NON_UNIFORM = 1 << 6;
        const VOLATILE = 1 << 7;
        /// This and the scopes of coherence below only matter under the Vulkan memory model.
        /// Without it they are decorations, which the front end gives.
        const NON_PRIVATE = 1 << 8;
        const DEVICE_COHERENT = 1 << 9;
        const QUEUE_COHERENT = 1 << 10;
        const WORKGROUP_COHERENT = 1 << 11;
        const SUBGROUP_COHERENT = 1 << 12;
        const SHADER_CALL_COHERENT = 1 << 13;
        /// A hint that the memory won't be accessed again soon.
        const NON_TEMPORAL = 1 << 14;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// As for a literal: the other operands decide.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    /// Whether a value of this precision and type is marked as relaxed.
    pub fn relaxes(self, ty: Ty, types: &Types) -> bool {
        let lowered = matches!(self, Precision::Low | Precision::Medium);
        match types.innermost(ty).component() {
            Some(component) => {
                let scalar = component.scalar();
                component.is_relaxed()
                    || lowered && scalar.bits() == 32 && scalar != ir::Scalar::Bool
            }
            None => lowered,
        }
    }
}

/// A use of a built-in function.
#[derive(Clone, Copy, Debug)]
pub struct Intrinsic {
    pub name: &'static str,
    pub lowering: Lowering,
    /// Whatever the checker wants to tell the lowering.
    pub detail: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    Declare(VariableId, Option<ExprId>),
    If {
        condition: ExprId,
        then: Body,
        otherwise: Body,
        hints: Flags,
    },
    Loop {
        condition: Option<ExprId>,
        test_first: bool,
        body: Body,
        step: Option<ExprId>,
        hints: Flags,
    },
    /// The body is a list of `Case`s. Their selectors have the selector's type.
    Switch {
        selector: ExprId,
        cases: Body,
        hints: Flags,
    },
    /// It falls through unless its body jumps. The selectors are `Constant`s.
    Case {
        selectors: List<ExprId>,
        is_default: bool,
        body: Body,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
}

pub type Body = List<StmtId>;

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Symbol,
    pub ty: Ty,
    pub span: Span,
    pub precision: Precision,
    pub traits: Traits,
    pub storage: Storage,
    /// Whether anything writes it, or takes its address, after its initializer.
    pub is_written: bool,
    /// Whether a GLSL expression has named it so far.
    pub is_named: bool,
}

impl Variable {
    pub fn new(name: Symbol, ty: Ty, span: Span, storage: Storage) -> Variable {
        let (precision, traits) = (Precision::None, Traits::empty());
        Variable { name, ty, span, precision, traits, storage, is_written: false, is_named: false }
    }
}

/// It may be changed after the variable has been used, as lowering is the first to rely on it.
#[derive(Clone, Debug)]
pub enum Storage {
    /// A local variable or a parameter.
    Local,
    Constant(ConstId),
    Global(Box<Global>),
    /// Another name for a place, such as a field of an unnamed block. A parameter that is an
    /// alias takes no argument: the argument isn't evaluated.
    Alias(ExprId),
}

#[derive(Clone, Debug)]
pub struct Global {
    pub class: StorageClass,
    pub decorations: Vec<Decoration>,
    /// One that isn't a constant runs before the entry point, in the order of their checking.
    pub initializer: Option<ExprId>,
    /// For a resource or an array of them, the descriptor's type if it says more than the
    /// variable's type does, such as an image's format.
    pub descriptor: Option<ir::TypeId>,
}

impl Storage {
    pub fn global(class: StorageClass, decorations: Vec<Decoration>) -> Storage {
        Storage::Global(Box::new(Global {
            class,
            decorations,
            initializer: None,
            descriptor: None,
        }))
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    pub result: Ty,
    pub result_precision: Precision,
    pub result_is_precise: bool,
    pub inlining: Inlining,
    pub body: Option<Body>,
}

impl Function {
    pub fn new(name: Symbol, span: Span, parameters: Vec<Parameter>, result: Ty) -> Function {
        Function {
            name,
            span,
            parameters,
            result,
            result_precision: Precision::None,
            result_is_precise: false,
            inlining: Inlining::Allowed,
            body: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub variable: VariableId,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    In,
    /// Copied out when the call returns.
    Out,
    /// Copied in and out.
    InOut,
    /// The argument's own place, in whichever memory it is.
    Reference,
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: Symbol,
    pub stage: Stage,
    /// It takes and returns nothing.
    pub function: FunctionId,
    pub workgroup_size: Option<[ConstId; 3]>,
    pub wave_size: Option<ir::WaveSize>,
    pub modes: Vec<ir::ExecutionMode>,
    /// Global variables that are declared even if no code uses them.
    pub kept: Vec<VariableId>,
}

/// A run of ids in the tree: `&tree[list]`.
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T: Copy> List<T> {
    pub const EMPTY: List<T> = List { start: 0, len: 0, item: PhantomData };

    fn append(pool: &mut Vec<T>, items: &[T]) -> List<T> {
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        List { start, len: items.len() as u32, item: PhantomData }
    }

    fn of(self, pool: &[T]) -> &[T] {
        &pool[self.start as usize..][..self.len as usize]
    }
}

impl Tree {
    pub(crate) fn new(types: Types, expected_exprs: usize) -> Tree {
        Tree {
            types,
            exprs: Arena::with_capacity(expected_exprs),
            stmts: Arena::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            intrinsics: Arena::default(),
            entry_points: Vec::new(),
            is_all_precise: false,
            counter_buffers: FxHashMap::default(),
            expr_lists: Vec::with_capacity(expected_exprs / 3),
            stmt_lists: Vec::new(),
        }
    }

    pub fn list(&mut self, exprs: &[ExprId]) -> List<ExprId> {
        List::append(&mut self.expr_lists, exprs)
    }

    pub fn body(&mut self, stmts: &[StmtId]) -> Body {
        List::append(&mut self.stmt_lists, stmts)
    }
}

impl Index<List<ExprId>> for Tree {
    type Output = [ExprId];

    fn index(&self, list: List<ExprId>) -> &[ExprId] {
        list.of(&self.expr_lists)
    }
}

impl Index<Body> for Tree {
    type Output = [StmtId];

    fn index(&self, list: Body) -> &[StmtId] {
        list.of(&self.stmt_lists)
    }
}
