//! What the preprocessor refuses, so that no input takes long or exhausts memory.

/// Files that are open at once.
pub const INCLUDE_DEPTH: usize = 200;

/// Macro invocations inside the arguments of others.
pub const ARGUMENT_DEPTH: usize = 200;

/// Parentheses and operators inside one another in an `#if`.
pub const CONDITION_DEPTH: usize = 1000;

/// Parameters of one macro.
pub const PARAMETERS: usize = 256;

/// Tokens that macros and included files add to one job.
pub const TOKENS: usize = 1 << 23;

/// Bytes of one token that `#` or `##` makes.
pub const TOKEN_BYTES: usize = u16::MAX as usize;

/// Errors in one job. Warnings past as many are dropped.
pub const DIAGNOSTICS: usize = 1000;
