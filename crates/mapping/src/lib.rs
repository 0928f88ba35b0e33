//! Maps the wave and subgroup built-ins of both languages to the IR's common operations.
//!
//! [`OPERATIONS`] is the one table. A front end [`find`]s a name in it, checks its own gates, and
//! resolves the call against the spelling's [`row`](Spelling::row). That row's lowering evens out
//! what the languages define differently, so one algorithm gives one IR in both. Afterwards
//! [`lower`] rebuilds the operations that the device may lack.

mod check;
mod emulate;
mod expand;
mod operation;
mod signature;
mod table;

pub use emulate::{Features, lower};
pub use operation::{Action, Gate, Operands, Operation, Spelling};
pub use table::{OPERATIONS, find};
