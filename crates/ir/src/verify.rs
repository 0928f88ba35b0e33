//! Checks the rules of [`function`](crate::function) and the types of operations.
//!
//! It accepts what the front ends write: resources and pointers as ordinary values, and variables
//! anywhere. Of the operations that are named like SPIR-V's, those on images, rays and geometry
//! are left to the SPIR-V validator.

mod structure;
mod types;

use wavec_source::Id;

use crate::text::Printer;
use crate::{FunctionId, InstId, Module, TypeId};

/// A fault of the compiler, never of the shader.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid IR in {place}: {problem}")]
pub struct VerifyError {
    /// The function and the instruction, or the declaration.
    pub place: String,
    pub problem: String,
}

/// A problem, and the instruction that has it.
type Fault = (InstId, String);

/// Checks what the entry points reach, or every function if there are none.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let mut pending: Vec<FunctionId> = Vec::new();
    for entry in &module.entry_points {
        let function = &module.functions[entry.function];
        if function.result != TypeId::VOID || function.params_from(0).next().is_some() {
            let problem = "an entry point takes and returns nothing".into();
            return Err(VerifyError { place: format!("`{}`", entry.name), problem });
        }
        pending.push(entry.function);
    }
    if pending.is_empty() {
        pending.extend(module.functions.ids().rev());
    }
    let mut seen = vec![false; module.functions.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut seen[id.index()], true) {
            continue;
        }
        verify_function(module, id)?;
        let function = &module.functions[id];
        let args = function.insts.values().flat_map(|inst| function.args(inst));
        pending.extend(args.filter_map(|arg| arg.as_function()));
    }
    Ok(())
}

/// Checks one function, and not those that it calls.
pub fn verify_function(module: &Module, id: FunctionId) -> Result<(), VerifyError> {
    let function = &module.functions[id];
    let check_types = |(id, inst)| types::check(module, function, inst).map_err(|why| (id, why));
    let checked = structure::check(module, function)
        .and_then(|()| function.insts.iter().try_for_each(check_types));
    checked.map_err(|(at, problem)| {
        let mut printer = Printer::new(module);
        let mut place = format!("`{}`", printer.function_name(id));
        if at.index() < function.insts.len() {
            place += &format!(" at `{}`", printer.quote(function, at));
        }
        VerifyError { place, problem }
    })
}

/// Types as a list in parentheses.
fn type_list(module: &Module, types: impl Iterator<Item = TypeId>) -> String {
    format!("({})", types.map(|ty| module.type_name(ty)).collect::<Vec<_>>().join(", "))
}
