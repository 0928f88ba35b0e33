//! Statements.

use wavec_grammars::class::*;
use wavec_source::with_stack;

use super::Builder;
use crate::ast::{Attributes, Condition, Decl, Stmt, StmtId, StmtKind, Tok};
use crate::parser::Kind;

impl Builder<'_> {
    fn push_stmt(&mut self, first: Tok, kind: StmtKind) -> StmtId {
        let range = self.since(first);
        self.tree.stmts.push(Stmt { kind, range })
    }

    pub(super) fn statement(&mut self) -> StmtId {
        let first = self.here();
        let kind = match self.node() {
            Some(Kind::Broken) => StmtKind::Error(self.broken()),
            Some(Kind::Declaration(_)) => self.local(first, Attributes::default()),
            _ if self.enter(Kind::ExpressionStatement) => {
                StmtKind::Expr(self.expression_and_close())
            }
            _ if self.enter(Kind::Jump) => self.jump(),
            _ if self.peek() == OPEN_BRACKET => {
                let attributes = self.attributes();
                match self.node() {
                    Some(Kind::Declaration(_)) => self.local(first, attributes),
                    _ => StmtKind::Attributed(attributes, self.statement()),
                }
            }
            _ => with_stack(|| self.control()),
        };
        self.push_stmt(first, kind)
    }

    fn local(&mut self, first: Tok, attributes: Attributes) -> StmtKind {
        StmtKind::Decl(Box::new(self.declaration(first, attributes)))
    }

    fn jump(&mut self) -> StmtKind {
        let class = self.peek();
        let keyword = self.bump();
        let kind = match class {
            BREAK => StmtKind::Break,
            CONTINUE => StmtKind::Continue,
            RETURN => StmtKind::Return((self.peek() != SEMICOLON).then(|| self.expression())),
            _ => StmtKind::Keyword(keyword),
        };
        self.bump();
        kind
    }

    fn control(&mut self) -> StmtKind {
        let class = self.peek();
        self.bump();
        match class {
            SEMICOLON => StmtKind::Empty,
            OPEN_BRACE => {
                let mut statements = Vec::new();
                while !self.eat(CLOSE_BRACE) {
                    statements.push(self.statement());
                }
                StmtKind::Block(statements.into())
            }
            IF => StmtKind::If {
                condition: self.test(),
                then: self.statement(),
                otherwise: self.eat(ELSE).then(|| self.statement()),
            },
            WHILE => StmtKind::While { condition: self.test(), body: self.statement() },
            SWITCH => StmtKind::Switch { selector: self.test(), body: self.statement() },
            DO => {
                let body = self.statement();
                self.position += [WHILE, OPEN_PAREN].len();
                let condition = self.expression_and_close();
                self.bump();
                StmtKind::DoWhile { body, condition }
            }
            FOR => {
                self.bump();
                let init = self.statement();
                let condition = (self.peek() != SEMICOLON).then(|| self.condition());
                self.bump();
                let step = (!self.eat(CLOSE_PAREN)).then(|| self.expression_and_close());
                StmtKind::For { init, condition, step, body: self.statement() }
            }
            CASE => StmtKind::Case(self.expression_and_close()),
            DEFAULT => {
                self.bump();
                StmtKind::Default
            }
            _ => unreachable!("the grammar has no other statement"),
        }
    }

    /// A condition in parentheses.
    fn test(&mut self) -> Condition {
        self.bump();
        let condition = self.condition();
        self.bump();
        condition
    }

    fn condition(&mut self) -> Condition {
        let first = self.here();
        if !self.enter(Kind::ConditionVariable) {
            return Condition::Expr(self.expression());
        }
        let mut attributes = Attributes::default();
        let kind = self.variables(&mut attributes);
        let decl = Decl { attributes, kind, range: self.since(first) };
        Condition::Decl(self.push_stmt(first, StmtKind::Decl(Box::new(decl))))
    }
}
