//! Positions in the text of one job.

/// A position in a job's address space, in which every inclusion of a file and every macro
/// expansion has a range of its own. So four bytes tell where a token is spelled and how it got
/// to where it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loc(pub u32);

impl Loc {
    /// No place in the source, as for a built-in or an option.
    pub const NONE: Loc = Loc(0);
}

/// From the start of one token to the end of another.
///
/// The two ends may lie in different macro expansions, so `end` can be less than `start`. An
/// empty span stands for the token that starts there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: Loc,
    pub end: Loc,
}

impl Span {
    pub const NONE: Span = Span { start: Loc::NONE, end: Loc::NONE };

    /// From the start of this span to the end of a later one.
    #[inline]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl From<Loc> for Span {
    fn from(start: Loc) -> Span {
        Span { start, end: start }
    }
}
