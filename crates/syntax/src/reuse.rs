//! Parses each shape of simple statement once, even in a function that is new.
//!
//! Tree-sitter is given one `KNOWN` byte for a run of statements that this thread has met, and
//! their nodes are put back afterwards. The grammars accept `KNOWN` only where any
//! statement or member is valid, so the result is that of parsing everything.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavec_grammars::class::*;

use crate::parser::{Declaration, Input, Kind, Node};

/// All is forgotten past this many tokens.
const MAX_TOKENS: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Statements {
    /// Indices into `shapes`, for statements and for members.
    indices: [FxHashMap<Box<[u8]>, usize>; 2],
    shapes: Vec<Shape>,
    nodes: Vec<Node>,
    tokens: usize,
    /// Counts the calls of `abridge`.
    round: u64,
    /// The statements of this round, in order.
    uses: Vec<Use>,
    braces: Vec<u8>,
}

struct Shape {
    /// Empty until it has been parsed.
    nodes: Range<usize>,
    /// When it was last met.
    round: u64,
}

struct Use {
    tokens: Range<u32>,
    shape: usize,
    is_left_out: bool,
}

impl Statements {
    /// Writes `classes` to `input`, less the statements that need no parsing.
    pub(crate) fn abridge(&mut self, classes: &[u8], input: &mut Input) {
        if self.tokens > MAX_TOKENS {
            *self = Statements::default();
        }
        self.round += 1;
        self.uses.clear();
        self.braces.clear();
        input.truncate(0);
        let mut at_start = false;
        let mut parens = 0;
        // The token that ends the `if (…)` or `case …:` that is being read.
        let mut head_end = None;
        let mut index = 0;
        while let Some(&class) = classes.get(index) {
            if at_start
                && let Some(&brace) = self.braces.last()
                && let Some(length) = simple_statement(&classes[index..])
            {
                let tokens = index..index + length;
                match self.note(classes, tokens.clone(), brace == OPEN_MEMBERS) {
                    true if follows_known_item(&input.bytes) => {}
                    true => input.push(KNOWN, index),
                    false => input.extend(classes, tokens),
                }
                index += length;
                continue;
            }
            input.push(class, index);
            index += 1;
            match class {
                OPEN_PAREN | OPEN_CAST => parens += 1,
                CLOSE_PAREN => parens -= 1,
                OPEN_BRACE | OPEN_MEMBERS => self.braces.push(class),
                IF | FOR | WHILE => head_end = Some(CLOSE_PAREN),
                CASE | DEFAULT => head_end = Some(COLON),
                _ => {}
            }
            at_start = match class {
                CLOSE_BRACE => self.braces.pop() == Some(OPEN_BRACE),
                OPEN_BRACE | OPEN_MEMBERS | SEMICOLON | ELSE | DO => parens == 0,
                _ => parens == 0 && head_end.take_if(|end| *end == class).is_some(),
            };
        }
    }

    /// Records a statement, and tells whether its nodes will be there without parsing it.
    fn note(&mut self, classes: &[u8], tokens: Range<usize>, is_member: bool) -> bool {
        let indices = &mut self.indices[usize::from(is_member)];
        let key = &classes[tokens.clone()];
        let index = indices.get(key).copied().unwrap_or_else(|| {
            indices.insert(key.into(), self.shapes.len());
            self.shapes.push(Shape { nodes: 0..0, round: 0 });
            self.tokens += key.len();
            self.shapes.len() - 1
        });
        let shape = &mut self.shapes[index];
        let is_left_out = !shape.nodes.is_empty() || shape.round == self.round;
        shape.round = self.round;
        let tokens = tokens.start as u32..tokens.end as u32;
        self.uses.push(Use { tokens, shape: index, is_left_out });
        is_left_out
    }

    /// Expands the tree of the abridged input into `nodes`, and learns its new statements.
    /// Fails if a shape that was left out turned out not to be a statement.
    pub(crate) fn restore(&mut self, outline: &[Node], nodes: &mut Vec<Node>) -> bool {
        nodes.clear();
        let mut rest = outline;
        for Use { tokens, shape, is_left_out } in &self.uses {
            let before = rest.iter().take_while(|node| node.start < tokens.start).count();
            nodes.extend(&rest[..before]);
            rest = &rest[before..];
            let known = &mut self.shapes[*shape].nodes;
            if *is_left_out {
                if Range::is_empty(known) {
                    return false;
                }
                nodes.extend(self.nodes[known.clone()].iter().map(|node| Node {
                    kind: node.kind,
                    start: node.start + tokens.start,
                    end: node.end + tokens.start,
                }));
            } else if rest.first().is_some_and(|node| is_statement(node, tokens)) {
                let first = self.nodes.len();
                let parts = rest.iter().take_while(|node| node.start < tokens.end);
                self.nodes.extend(parts.map(|node| Node {
                    kind: node.kind,
                    start: node.start - tokens.start,
                    end: node.end - tokens.start,
                }));
                *known = first..self.nodes.len();
            }
        }
        nodes.extend(rest);
        true
    }
}

/// Whether `input` ends with a `KNOWN` that is no body of an `if` or a loop, so that it can stand
/// for the next statement too.
fn follows_known_item(input: &[u8]) -> bool {
    matches!(input, [.., OPEN_BRACE | OPEN_MEMBERS | CLOSE_BRACE | SEMICOLON | KNOWN, KNOWN])
}

fn is_statement(node: &Node, tokens: &Range<u32>) -> bool {
    (node.start..node.end) == *tokens
        && matches!(
            node.kind,
            Kind::ExpressionStatement
                | Kind::Jump
                | Kind::Declaration(Declaration::Variables | Declaration::Function)
        )
}

/// The length of the statement that `classes` starts with, if it holds no other.
fn simple_statement(classes: &[u8]) -> Option<usize> {
    let is_simple = matches!(
        classes[0],
        NAME | QUALIFIER | CONST | LAYOUT | RETURN | BREAK | CONTINUE | INCREMENT | DECREMENT
    );
    if !is_simple {
        return None;
    }
    let stops = |class: &u8| matches!(*class, SEMICOLON | OPEN_BRACE | OPEN_MEMBERS | CLOSE_BRACE);
    let last = classes.iter().position(stops)?;
    (classes[last] == SEMICOLON).then_some(last + 1)
}
