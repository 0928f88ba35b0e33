//! Bounds on the work that a short shader can cause.

use wavec_source::{Code, Diagnostics, Loc};

/// How many instructions inlining and unrolling may copy, for each entry point.
const MAX_GROWTH: usize = 2_000_000;
/// How many values may meet at one marker. A `RepeatIf` carries two such lists.
pub(crate) const MAX_MERGED: usize = 16_000;
/// A round only follows another that opened up more work, so most functions take two or three.
pub(crate) const MAX_ROUNDS: usize = 12;

/// How many more instructions may be copied.
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn new(entry_points: usize) -> Budget {
        Budget(MAX_GROWTH * entry_points)
    }

    pub(crate) fn spend(&mut self, instructions: usize, loc: Loc) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(instructions).ok_or(TooLarge::Growth(loc))?;
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(crate) enum TooLarge {
    Growth(Loc),
    Merge(Loc),
}

impl TooLarge {
    pub(crate) fn report(self, diagnostics: &mut Diagnostics) {
        let (loc, message) = match self {
            TooLarge::Growth(loc) => {
                (loc, format!("inlining and unrolling copy more than {MAX_GROWTH} instructions"))
            }
            TooLarge::Merge(loc) => (loc, format!("this changes more than {MAX_MERGED} variables")),
        };
        diagnostics.error(Code::LimitExceeded, loc.into(), message);
    }
}
