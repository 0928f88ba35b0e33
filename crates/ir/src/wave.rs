//! The operations between the lanes of a wave, whichever language spelled them.

use crate::Effects;

/// Operands are scalars or vectors, never matrices. A mask is four 32-bit words, and lane `i` is
/// bit `i % 32` of word `i / 32`. Lane numbers are unsigned. The scope is implied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveOp {
    Elect,
    Any,
    All,
    /// One bool for a whole vector.
    AllEqual,
    Ballot,
    BroadcastFirst,
    /// `value, lane`. The lane is uniform, and before SPIR-V 1.5 a constant.
    Broadcast,
    InverseBallot,
    /// `mask, lane`
    BitExtract,
    BitCount(Scan),
    FindLsb,
    FindMsb,
    /// `value, lane`
    Shuffle,
    ShuffleXor,
    ShuffleUp,
    ShuffleDown,
    Combine(Combine, Scan),
    /// `value, cluster size`
    Clustered(Combine),
    /// The mask of the lanes that hold an equal value.
    Partition,
    /// `value, mask`. Every member of a partition passes the same mask.
    Partitioned(Combine, Scan),
    /// `value, delta`, and optionally a cluster size.
    Rotate,
    QuadSwap(QuadDirection),
    /// `value, lane in the quad`, with the rule of `Broadcast`.
    QuadBroadcast,
    QuadAny,
    QuadAll,

    // The forms of the extensions that came before SPIR-V 1.3. They need other device features.
    ArbBallot,
    /// Takes a 32-bit scalar.
    ArbBroadcastFirst,
    /// Takes a 32-bit scalar and a uniform lane.
    ArbBroadcast,
    ArbAny,
    ArbAll,
    ArbAllEqual,
    /// All lanes must be active.
    AmdCombine(Combine, Scan),
    AmdCombineActive(Combine, Scan),
    AmdSwizzle,
    AmdSwizzleMasked,
    AmdWrite,
    AmdMbcnt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    Reduce,
    Inclusive,
    Exclusive,
}

/// The discriminant is SPIR-V's operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QuadDirection {
    Horizontal = 0,
    Vertical = 1,
    Diagonal = 2,
}

impl WaveOp {
    pub fn effects(self) -> Effects {
        use WaveOp::*;
        match self {
            BitExtract | BitCount(_) | FindLsb | FindMsb | AmdMbcnt => Effects::PURE,
            _ => Effects::CONVERGENT,
        }
    }
}
