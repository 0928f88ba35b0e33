//! The IR that both languages lower to: typed, structured SSA in flat arrays.
//!
//! [`function`] explains the control flow and [`Op`] lists the operations. Vulkan is the only
//! target, so storage classes, built-ins and decorations are SPIR-V's own enumerations.

mod builder;
mod constant;
mod fold;
pub mod function;
mod module;
mod op;
pub mod text;
mod types;
mod verify;
mod wave;

pub use builder::{Builder, Values};
pub use constant::{ConstId, Constant, ConstantKind};
pub use fold::{Number, Numbers, evaluate};
pub use function::{Flags, Function, FunctionId, Inlining, Inst, InstId, Value, ValueKind};
pub use module::{
    Decoration, EntryPoint, ExecutionMode, Global, GlobalId, Module, Operand, WaveSize,
};
pub use op::{Effects, Op};
pub use spirv;
pub use text::ParseError;
pub use types::{
    BlockKind, Image, MatrixLayout, Member, NativeOperand, NativeType, Scalar, Struct, StructId,
    Type, TypeId, Types,
};
pub use verify::{VerifyError, verify, verify_function};
pub use wave::{Combine, QuadDirection, Scan, WaveOp};

/// Interns values: a value's position in the set is its id.
pub type InternSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
