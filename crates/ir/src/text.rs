//! The text form: `module.to_string()` prints it and `text.parse::<Module>()` reads it back.
//!
//! ```
//! let module: wavec_ir::Module = r#"
//!     const $limit = spec(0, 64u)
//!     struct #Data storage {
//!       values: [u32 stride 4] offset 0
//!     }
//!     global @data: StorageBuffer #Data !DescriptorSet(0) !Binding(0)
//!     entry Compute "main" @main size(64u, 1u, 1u)
//!
//!     fn @main() {
//!       %loop = Loop 0u -> (%i: u32)
//!         %done = Ge %i, $limit
//!         If %done
//!           Exit %loop, %i
//!         End
//!       Continuing
//!         %next = Add %i, 1u
//!         Repeat %next
//!       End -> (%count: u32)
//!       %sum = Wave.Combine.Add.Reduce %count
//!       %slot: *StorageBuffer u32 = AccessChain @data, 0u, %count
//!       Store %slot, %sum !volatile
//!     }
//! "#.parse()?;
//! wavec_ir::verify(&module)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - **Names** are `%value`, `@global`, `@function`, `$constant` and `#Struct`. A number is no
//!   name, `.1` tells equal names apart, and other spellings are quoted. A `const` comes before
//!   its uses.
//! - **Types** are `bool`, `u32`, `f32x4`, `f32x4x3` (three columns), `[T; 4 stride 16]`, `[T]`,
//!   `*Function T`, `image(f32, Dim2D, …)`, `sampled T`, `sampler`, `acceleration_structure`,
//!   `ray_query` and `native(opcode, …)`.
//! - **Constants** are `true`, `1u`, `-1i`, `1.5`, `1u8`, `1.5f16`, `bits(f32, 0x7f800000)`,
//!   `T(parts…)`, `null T`, `undef T`, `"text"`, `spec(id, default)` and `derived T Op(args…)`. A
//!   plain `1` is a literal.
//! - **Left out** are a region's last jump if it has no values and goes where the region would go
//!   by itself (except in a switch), and an `Else` or `Continuing` that is then empty. Text by hand
//!   may also leave out the last `Return`, and a type that plainly follows from arguments that
//!   are declared above.
//!
//! Only what the entry points reach is printed, or every function if there are none.

mod lexer;
mod parse;
mod parse_function;
mod print;
mod print_function;

pub use lexer::ParseError;
pub(crate) use print::Printer;

use crate::{Combine, Effects, Op, QuadDirection, Scalar, Scan, WaveOp};

fn scalar_name(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

/// `V1_2` as `1.2`.
fn version_name(version: impl std::fmt::Debug) -> String {
    format!("{version:?}")[1..].replace('_', ".")
}

fn op_name(op: Op) -> String {
    match op {
        Op::Native { opcode, effects } => {
            let effects: String = effects.iter_names().flat_map(|(name, _)| [".", name]).collect();
            format!("Native.{opcode}{effects}")
        }
        _ => format!("{op:?}").replace('(', ".").replace(", ", ".").replace(')', ""),
    }
}

fn op_named(name: &str) -> Option<Op> {
    let mut words = name.split('.');
    match words.next()? {
        "Native" => Some(Op::Native {
            opcode: words.next()?.parse().ok()?,
            effects: words.map(Effects::from_name).collect::<Option<_>>()?,
        }),
        "Wave" => wave_ops().into_iter().map(Op::Wave).find(|&op| op_name(op) == name),
        _ => Op::NAMED.iter().find(|(_, spelling)| *spelling == name).map(|&(op, _)| op),
    }
}

fn wave_ops() -> Vec<WaveOp> {
    use {self::Combine::*, QuadDirection::*, WaveOp::*};
    let scans = [Scan::Reduce, Scan::Inclusive, Scan::Exclusive];
    let mut ops = vec![Elect, Any, All, AllEqual, Ballot, InverseBallot, Partition, Rotate];
    ops.extend([BroadcastFirst, Broadcast, Shuffle, ShuffleXor, ShuffleUp, ShuffleDown]);
    ops.extend([BitExtract, FindLsb, FindMsb, QuadBroadcast, QuadAny, QuadAll]);
    ops.extend([ArbBallot, ArbBroadcastFirst, ArbBroadcast, ArbAny, ArbAll, ArbAllEqual]);
    ops.extend([AmdSwizzle, AmdSwizzleMasked, AmdWrite, AmdMbcnt]);
    ops.extend(scans.map(BitCount));
    ops.extend([Horizontal, Vertical, Diagonal].map(QuadSwap));
    for combine in [Add, Mul, Min, Max, And, Or, Xor] {
        ops.push(Clustered(combine));
        for form in [WaveOp::Combine, Partitioned, AmdCombine, AmdCombineActive] {
            ops.extend(scans.map(|scan| form(combine, scan)));
        }
    }
    ops
}

/// Whether `op` ends one region of a construct.
fn is_marker(op: Op) -> bool {
    matches!(op, Op::Else | Op::Continuing | Op::Case | Op::Default | Op::End)
}

/// The jump that the text leaves out of the region that `marker` starts.
fn implied_jump(marker: Op) -> Option<Op> {
    match marker {
        Op::If | Op::Else | Op::Scope => Some(Op::Exit),
        Op::Loop => Some(Op::Continue),
        Op::Continuing => Some(Op::Repeat),
        _ => None,
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Every character that a terminal or the lexer would act on becomes `\u{…}`.
fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for letter in text.chars() {
        match letter {
            ' '..='~' if !matches!(letter, '"' | '\\') => out.push(letter),
            _ => out.extend(letter.escape_unicode()),
        }
    }
    out + "\""
}

fn unquoted(text: &str) -> Option<String> {
    let mut pieces = text.strip_prefix('"')?.strip_suffix('"')?.split("\\u{");
    let mut out = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.split_once('}')?;
        out.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
        out.push_str(rest);
    }
    Some(out)
}
