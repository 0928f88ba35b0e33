//! Parses each shape of simple statement once, even in a function that is new.
//!
//! Tree-sitter is given one `KNOWN` byte for a statement that this thread has met, and the
//! statement's nodes are put back afterwards. The grammars accept `KNOWN` only where any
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
    /// When it was last left in the input.
    round: u64,
}

struct Use {
    tokens: Range<u32>,
    shape: usize,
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
        self.uses.push(Use { tokens: tokens.start as u32..tokens.end as u32, shape: index });
        let shape = &mut self.shapes[index];
        !shape.nodes.is_empty() || std::mem::replace(&mut shape.round, self.round) == self.round
    }

    /// Expands the tree of the abridged input into `nodes`, and learns its new statements.
    /// Fails if a shape that was left out turned out not to be a statement.
    pub(crate) fn restore(&mut self, outline: &[Node], nodes: &mut Vec<Node>) -> bool {
        nodes.clear();
        let mut uses = self.uses.iter().peekable();
        for (index, &node) in outline.iter().enumerate() {
            while uses.next_if(|used| used.tokens.start < node.start).is_some() {}
            let Some(used) = uses.next_if(|used| used.tokens == (node.start..node.end)) else {
                nodes.push(node);
                continue;
            };
            let known = &mut self.shapes[used.shape].nodes;
            match node.kind {
                Kind::Known if Range::is_empty(known) => return false,
                Kind::Known => {
                    nodes.extend(self.nodes[known.clone()].iter().map(|part| Node {
                        kind: part.kind,
                        start: part.start + node.start,
                        end: part.end + node.start,
                    }));
                    continue;
                }
                Kind::ExpressionStatement
                | Kind::Jump
                | Kind::Declaration(Declaration::Variables | Declaration::Function) => {
                    let first = self.nodes.len();
                    let parts = outline[index..].iter().take_while(|part| part.start < node.end);
                    self.nodes.extend(parts.map(|part| Node {
                        kind: part.kind,
                        start: part.start - node.start,
                        end: part.end - node.start,
                    }));
                    *known = first..self.nodes.len();
                }
                _ => {}
            }
            nodes.push(node);
        }
        true
    }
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
