//! Votes within a quad, from swaps. Unlike a ballot, those always count helper lanes.

use wavec_ir::{Builder, Op, QuadDirection, Value, WaveOp};

/// Joins the four lanes' conditions with `And` or `Or`: first each row, then the two rows.
pub(super) fn vote(b: &mut Builder<'_>, join: Op, condition: Value) -> Value {
    let directions = [QuadDirection::Horizontal, QuadDirection::Vertical];
    directions.into_iter().fold(condition, |ours, direction| {
        let theirs = b.apply(Op::Wave(WaveOp::QuadSwap(direction)), &[ours]);
        b.apply(join, &[ours, theirs])
    })
}
