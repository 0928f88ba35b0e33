//! Builds the AST of a declaration that the grammar has accepted.
//!
//! The nodes say where operations and declarations start, and the classes say the rest. Nothing
//! here checks the input, so each function mirrors its rule in `grammars/`.

mod decl;
mod expr;
mod stmt;
mod ty;

use wavec_grammars::class::*;
use wavec_source::Arena;

use crate::ast::{Range, Tok, Tree};
use crate::parser::{Kind, Node};
use crate::split::nesting;

pub(crate) fn tree(classes: &[u8], nodes: &[Node]) -> Tree {
    let exprs = Arena::with_capacity(if nodes.len() > 1 { classes.len() / 2 } else { 0 });
    let tree = Tree { exprs, ..Tree::default() };
    let mut builder = Builder { classes, nodes, position: 0, half_closed: false, tree };
    builder.tree.decls = builder.declarations();
    debug_assert!(builder.nodes.is_empty() && builder.position == classes.len());
    builder.tree
}

struct Builder<'a> {
    classes: &'a [u8],
    /// Those not yet entered.
    nodes: &'a [Node],
    position: usize,
    /// Whether the first half of a `>>` has been read.
    half_closed: bool,
    tree: Tree,
}

impl Builder<'_> {
    /// Past the end there are closing braces.
    #[inline]
    fn ahead(&self, offset: usize) -> u8 {
        self.classes.get(self.position + offset).copied().unwrap_or(CLOSE_BRACE)
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline]
    fn here(&self) -> Tok {
        Tok(self.position as u32)
    }

    #[inline]
    fn bump(&mut self) -> Tok {
        self.position += 1;
        Tok(self.position as u32 - 1)
    }

    #[inline]
    fn take(&mut self, class: u8) -> Option<Tok> {
        (self.peek() == class).then(|| self.bump())
    }

    #[inline]
    fn eat(&mut self, class: u8) -> bool {
        self.take(class).is_some()
    }

    fn skip_all(&mut self, class: u8) {
        while self.eat(class) {}
    }

    /// From `first` to the last token read.
    #[inline]
    fn since(&self, first: Tok) -> Range {
        Range { first, last: Tok(self.position as u32 - u32::from(!self.half_closed)) }
    }

    /// The kind of the outermost node that starts here and hasn't been entered.
    #[inline]
    fn node(&self) -> Option<Kind> {
        self.nodes.first().filter(|node| node.start as usize == self.position).map(|node| node.kind)
    }

    #[inline]
    fn enter(&mut self, kind: Kind) -> bool {
        let starts_here = self.node() == Some(kind);
        self.nodes = &self.nodes[usize::from(starts_here)..];
        starts_here
    }

    /// The items between the bracket that is next and its partner. A last comma is skipped.
    fn bracketed<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Box<[T]> {
        self.bump();
        self.eat(VOID);
        let mut items = Vec::new();
        while nesting(self.peek()) >= 0 {
            items.push(item(self));
            self.eat(COMMA);
        }
        self.half_closed ^= self.peek() == CLOSE_TEMPLATES;
        self.position += usize::from(!self.half_closed);
        items.into()
    }

    /// One or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Box<[T]> {
        let mut items = vec![item(self)];
        while self.eat(COMMA) {
            items.push(item(self));
        }
        items.into()
    }

    /// Skips a node that has a syntax error, and returns the names that look declared in it.
    fn broken(&mut self) -> Box<[Tok]> {
        let tokens = self.position..self.nodes[0].end as usize;
        self.nodes = &self.nodes[1..];
        self.position = tokens.end;
        let mut names = Vec::new();
        let (mut previous, mut parens) = (SEMICOLON, 0_usize);
        for token in tokens {
            let class = self.classes[token];
            let may_be_declared = match previous {
                NAME | CLOSE_TEMPLATE | CLOSE_TEMPLATES => parens == 0,
                COMMA | CLOSE_BRACKET | CLOSE_BRACE | OPEN_MEMBERS | QUALIFIER => {
                    let next = self.classes.get(token + 1);
                    parens == 0
                        && !matches!(next, Some(&(NAME | OPEN_TEMPLATE | OPEN_EXTENT | SCOPE)))
                }
                STRUCT | ENUM | NAMESPACE | USING => true,
                _ => false,
            };
            match class {
                NAME if may_be_declared => names.push(Tok(token as u32)),
                OPEN_PAREN | OPEN_CAST => parens += 1,
                CLOSE_PAREN => parens = parens.saturating_sub(1),
                SEMICOLON | OPEN_BRACE | OPEN_MEMBERS => parens = 0,
                _ => {}
            }
            previous = class;
        }
        names.into()
    }
}
