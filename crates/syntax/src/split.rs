//! Finds the top-level declarations by their brackets alone.

use std::ops::Range;

use wavec_grammars::class::*;

use crate::MAX_NESTING;

pub(crate) fn declarations(classes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = classes.get(start..).filter(|rest| !rest.is_empty())?;
        let range = start..start + first_length(rest);
        start = range.end;
        Some(range)
    })
}

fn first_length(classes: &[u8]) -> usize {
    let mut ends_with_brace = false;
    let mut index = 0;
    while let Some(&class) = classes.get(index) {
        match class {
            SEMICOLON | CLOSE_BRACE => return index + 1,
            TECHNIQUE if classes.get(index + 1) != Some(&TECHNIQUE) => return index + 1,
            CBUFFER | NAMESPACE => ends_with_brace = true,
            OPEN_BRACE | OPEN_MEMBERS => {
                let is_body = opens_block(classes, index);
                let Some(length) = unmatched_brace(&classes[index + 1..]) else { break };
                index += length + 1;
                if is_body || ends_with_brace {
                    return index + 1;
                }
            }
            _ => {}
        }
        index += 1;
    }
    classes.len()
}

/// Whether this token is the `{` of a block, given that it isn't inside an initializer list.
pub(crate) fn opens_block(classes: &[u8], index: usize) -> bool {
    classes[index] == OPEN_BRACE && classes[..index].last() != Some(&ASSIGN)
}

/// The first `}` that closes nothing.
pub(crate) fn unmatched_brace(classes: &[u8]) -> Option<usize> {
    let mut depth = 0;
    classes.iter().position(|&class| {
        depth += isize::from(class == OPEN_BRACE || class == OPEN_MEMBERS);
        depth -= isize::from(class == CLOSE_BRACE);
        depth < 0
    })
}

/// The first bracket that is past the limit.
pub(crate) fn too_deep(classes: &[u8]) -> Option<usize> {
    if classes.len() <= MAX_NESTING {
        return None;
    }
    let mut depth = 0_usize;
    classes.iter().position(|&class| {
        depth = depth.saturating_add_signed(nesting(class));
        depth > MAX_NESTING
    })
}

/// How a token changes the depth of brackets.
pub(crate) fn nesting(class: u8) -> isize {
    match class {
        OPEN_PAREN | OPEN_CAST | OPEN_BRACKET | OPEN_EXTENT | OPEN_BRACE | OPEN_MEMBERS
        | OPEN_TEMPLATE => 1,
        CLOSE_PAREN | CLOSE_BRACKET | CLOSE_BRACE | CLOSE_TEMPLATE => -1,
        CLOSE_TEMPLATES => -2,
        _ => 0,
    }
}
