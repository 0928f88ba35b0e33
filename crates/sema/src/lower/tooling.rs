//! Hints to the driver and debug output, for both languages' built-ins.

use wavec_ir::{Builder, ConstantKind, Effects, Flags, Op, TypeId, Value, Values, spirv};
use wavec_source::Symbol;

use super::Call;

/// The argument, marked as one that may differ between invocations.
pub fn non_uniform(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    match call.args[0] {
        constant if constant.as_constant().is_some() => constant,
        value => b.with_flags(Flags::NON_UNIFORM, |b| b.apply(Op::Copy, &[value])),
    }
}

/// Prints the arguments by the format string that is the first.
pub fn print(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let set = ConstantKind::String(Symbol::new("NonSemantic.DebugPrintf"));
    let instruction = Value::literal(spirv::NonsemanticDebugprintfOp::DebugPrintf as u32);
    let mut args = Values::from_slice(&[b.module.constant(TypeId::VOID, set).into(), instruction]);
    args.extend_from_slice(call.args);
    let op = Op::Native { opcode: spirv::Op::ExtInst as u16, effects: Effects::WRITES };
    b.emit(op, TypeId::VOID, &args)
}
