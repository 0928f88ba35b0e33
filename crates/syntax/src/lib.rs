//! Parses preprocessed HLSL and GLSL into one AST.

pub mod ast;

use std::sync::Arc;

use wavec_source::{Span, Symbol, Token, TokenStream};

use ast::{Expr, ExprId, Range, Stmt, StmtId, Tok, Tree};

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
