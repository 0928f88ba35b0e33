//! Parses preprocessed HLSL and GLSL into one AST.

pub mod ast;
mod build;
mod cache;
mod classify;
mod parser;
mod recover;
mod reuse;
mod split;

use std::sync::Arc;

use wavec_source::{Code, Diagnostics, Language, Span, Symbol, Token, TokenStream};

use ast::{Expr, ExprId, Range, Stmt, StmtId, Tok, Tree};
pub use cache::Cache;
use parser::{Node, Parser};
use recover::Recovery;

/// How deep brackets of all kinds may nest.
pub const MAX_NESTING: usize = 1024;

/// Parses a job. What has a syntax error is reported and becomes an `Error` node.
pub fn parse(
    stream: &TokenStream,
    language: Language,
    cache: &Cache,
    diagnostics: &mut Diagnostics,
) -> Parsed {
    let classes = classify::classify(stream, language);
    let ranges: Vec<_> = split::declarations(&classes).collect();
    let hits = cache.get_all(language, ranges.iter().map(|range| &classes[range.clone()]));
    let mut recovery = Recovery::new(&stream.tokens, &classes, language);
    let mut pieces = Vec::with_capacity(ranges.len());
    let mut done = 0;
    for (mut range, hit) in ranges.into_iter().zip(hits) {
        if range.start < done {
            continue;
        }
        let shape = &classes[range.clone()];
        let tree = if let Some(tree) = hit.or_else(|| cache.get(language, shape)) {
            tree
        } else if let Some(offset) = split::too_deep(shape) {
            let message = format!("brackets nest more than {MAX_NESTING} deep");
            let span = stream.tokens[range.start + offset].span();
            diagnostics.error(Code::LimitExceeded, span, message);
            Arc::new(build::tree(shape, &[Node::broken(0..shape.len())]))
        } else {
            Parser::with(language, |parser| match parser.parse(shape) {
                Some(nodes) => cache.insert(language, shape, build::tree(shape, nodes)),
                None => {
                    let nodes = recovery.recover(parser, &mut range, diagnostics);
                    Arc::new(build::tree(&classes[range.clone()], &nodes))
                }
            })
        };
        pieces.push(Piece { tree, first_token: range.start as u32 });
        done = range.end;
    }
    Parsed { pieces }
}

/// The top-level declarations of one job, in source order.
#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    tree: Arc<Tree>,
    first_token: u32,
}

impl Parsed {
    /// `stream` is the one that was parsed.
    pub fn units<'a>(&'a self, stream: &'a TokenStream) -> impl Iterator<Item = Unit<'a>> {
        self.pieces.iter().map(|piece| Unit {
            tree: &piece.tree,
            tokens: &stream.tokens[piece.first_token as usize..],
            first_token: piece.first_token,
        })
    }
}

/// A tree joined with the tokens that give it names and places.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    pub tree: &'a Tree,
    tokens: &'a [Token],
    first_token: u32,
}

impl<'a> Unit<'a> {
    #[inline]
    pub fn expr(self, id: ExprId) -> &'a Expr {
        &self.tree.exprs[id]
    }

    #[inline]
    pub fn stmt(self, id: StmtId) -> &'a Stmt {
        &self.tree.stmts[id]
    }

    #[inline]
    pub fn token(self, tok: Tok) -> &'a Token {
        &self.tokens[tok.0 as usize]
    }

    #[inline]
    pub fn symbol(self, tok: Tok) -> Symbol {
        self.token(tok).text
    }

    #[inline]
    pub fn text(self, tok: Tok) -> &'static str {
        self.symbol(tok).as_str()
    }

    #[inline]
    pub fn span(self, range: impl Into<Range>) -> Span {
        let range = range.into();
        self.token(range.first).span().to(self.token(range.last).span())
    }

    /// The token's index in the whole stream, to compare with a directive's position.
    pub fn position(self, tok: Tok) -> u32 {
        self.first_token + tok.0
    }
}

impl Default for Unit<'_> {
    /// A unit with no declarations.
    fn default() -> Self {
        static EMPTY: std::sync::LazyLock<Tree> = std::sync::LazyLock::new(Tree::default);
        Unit { tree: &EMPTY, tokens: &[], first_token: 0 }
    }
}
