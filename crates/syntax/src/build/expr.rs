//! Expressions.

use wavec_grammars::class::*;
use wavec_source::with_stack;

use super::Builder;
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, Operator, Tok, TypeKind, TypeOrExpr, UnaryOp};
use crate::parser::Kind;

impl Builder<'_> {
    #[inline]
    pub(super) fn push_expr(&mut self, first: Tok, kind: ExprKind) -> ExprId {
        let range = self.since(first);
        self.tree.exprs.push(Expr { kind, range })
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let first = self.here();
        let mut left = self.value();
        while self.eat(COMMA) {
            let right = self.value();
            left = self.push_expr(first, ExprKind::Comma(left, right));
        }
        left
    }

    /// An expression with no comma outside brackets, or an initializer list.
    pub(super) fn value(&mut self) -> ExprId {
        let first = self.here();
        // They enclose one another, each as the left operand of the one before.
        let mut operations = 0;
        while self.enter(Kind::Operation) {
            operations += 1;
        }
        let mut left = match self.peek() {
            NAME if !self.at_path() && self.ahead(1) != OPEN_EXTENT => {
                self.bump();
                self.push_expr(first, ExprKind::Name(first))
            }
            NUMBER => {
                self.bump();
                self.push_expr(first, ExprKind::Number(first))
            }
            _ => with_stack(|| self.operand()),
        };
        while let OPEN_PAREN | OPEN_BRACKET | DOT | PATH_DOT | INCREMENT | DECREMENT = self.peek() {
            let kind = with_stack(|| self.postfix(left));
            left = self.push_expr(first, kind);
        }
        for _ in 0..operations {
            let kind = with_stack(|| self.infix(left));
            left = self.push_expr(first, kind);
        }
        left
    }

    pub(super) fn initializer(&mut self) -> Option<ExprId> {
        self.eat(ASSIGN).then(|| self.value())
    }

    pub(super) fn arguments(&mut self) -> Box<[ExprId]> {
        self.bracketed(Self::value)
    }

    fn postfix(&mut self, left: ExprId) -> ExprKind {
        let class = self.peek();
        if class == OPEN_PAREN {
            return ExprKind::Call(left, self.arguments());
        }
        self.bump();
        match class {
            PATH_DOT => ExprKind::MemberPath(left, Box::new(self.path())),
            DOT => ExprKind::Member(left, self.bump()),
            INCREMENT => ExprKind::Unary(UnaryOp::PostIncrement, left),
            DECREMENT => ExprKind::Unary(UnaryOp::PostDecrement, left),
            _ => ExprKind::Index(left, self.expression_and_close()),
        }
    }

    fn infix(&mut self, left: ExprId) -> ExprKind {
        let class = self.peek();
        self.bump();
        match class {
            QUESTION => ExprKind::Conditional(left, self.expression_and_close(), self.value()),
            _ => match operator(class) {
                Some(Operator::Binary(op)) => ExprKind::Binary(op, left, self.value()),
                Some(Operator::Assign(op)) => ExprKind::Assign(op, left, self.value()),
                _ => unreachable!("the grammar has no other operation"),
            },
        }
    }

    /// Also reads the token that ends the expression.
    pub(super) fn expression_and_close(&mut self) -> ExprId {
        let expression = self.expression();
        self.bump();
        expression
    }

    fn operand(&mut self) -> ExprId {
        let first = self.here();
        let kind = match self.peek() {
            OPEN_BRACE | OPEN_BRACKET => ExprKind::InitializerList(self.arguments()),
            NAME | SCOPE | TYPENAME | TEMPLATE | UNSIGNED_CONSTRUCTOR => self.path_or_constructor(),
            class => {
                self.bump();
                match class {
                    OPEN_PAREN => return self.expression_and_close(),
                    CHARACTER => ExprKind::Character(first),
                    TRUE | FALSE => ExprKind::Bool(class == TRUE),
                    THIS => ExprKind::This,
                    STRING => {
                        self.skip_all(STRING);
                        ExprKind::String
                    }
                    OPEN_CAST => {
                        let ty = Box::new(self.ty());
                        self.bump();
                        ExprKind::Cast(ty, self.value())
                    }
                    SIZEOF => ExprKind::SizeOf(Box::new(self.sizeof_operand())),
                    PLUS => ExprKind::Unary(UnaryOp::Plus, self.value()),
                    MINUS => ExprKind::Unary(UnaryOp::Negate, self.value()),
                    _ => match operator(class) {
                        Some(Operator::Unary(op)) => ExprKind::Unary(op, self.value()),
                        _ => unreachable!("the grammar has no other operand"),
                    },
                }
            }
        };
        self.push_expr(first, kind)
    }

    fn path_or_constructor(&mut self) -> ExprKind {
        let first = self.here();
        let qualifiers = self.qualifiers();
        let kind = self.type_name();
        match kind {
            TypeKind::Path(path) if self.peek() != OPEN_EXTENT => ExprKind::Path(path),
            _ => {
                let ty = self.finish_type(first, qualifiers, kind);
                ExprKind::Construct(Box::new(ty), self.arguments())
            }
        }
    }

    fn sizeof_operand(&mut self) -> TypeOrExpr {
        let has_type = self.nodes.first().is_some_and(|node| {
            node.kind == Kind::TypeArgument && node.start as usize == self.position + 1
        });
        self.position += usize::from(has_type);
        let operand = self.type_or_value();
        self.position += usize::from(has_type);
        operand
    }

    pub(super) fn type_or_value(&mut self) -> TypeOrExpr {
        match self.enter(Kind::TypeArgument) {
            true => TypeOrExpr::Type(self.ty()),
            false => TypeOrExpr::Expr(self.value()),
        }
    }
}

/// The operator that is this one token.
pub(super) fn operator(class: u8) -> Option<Operator> {
    use BinaryOp::*;
    use Operator::{Assign, Binary, Unary};
    Some(match class {
        PLUS => Binary(Add),
        MINUS => Binary(Subtract),
        STAR => Binary(Multiply),
        SLASH => Binary(Divide),
        PERCENT => Binary(Remainder),
        SHIFT_LEFT => Binary(ShiftLeft),
        SHIFT_RIGHT => Binary(ShiftRight),
        BIT_AND => Binary(BitAnd),
        BIT_OR => Binary(BitOr),
        BIT_XOR => Binary(BitXor),
        AND => Binary(And),
        OR => Binary(Or),
        XOR => Binary(Xor),
        EQUAL => Binary(Equal),
        NOT_EQUAL => Binary(NotEqual),
        LESS => Binary(Less),
        LESS_EQUAL => Binary(LessEqual),
        GREATER => Binary(Greater),
        GREATER_EQUAL => Binary(GreaterEqual),
        NOT => Unary(UnaryOp::Not),
        COMPLEMENT => Unary(UnaryOp::Complement),
        INCREMENT => Unary(UnaryOp::PreIncrement),
        DECREMENT => Unary(UnaryOp::PreDecrement),
        ASSIGN => Assign(None),
        PLUS_ASSIGN => Assign(Some(Add)),
        MINUS_ASSIGN => Assign(Some(Subtract)),
        STAR_ASSIGN => Assign(Some(Multiply)),
        SLASH_ASSIGN => Assign(Some(Divide)),
        PERCENT_ASSIGN => Assign(Some(Remainder)),
        SHIFT_LEFT_ASSIGN => Assign(Some(ShiftLeft)),
        SHIFT_RIGHT_ASSIGN => Assign(Some(ShiftRight)),
        BIT_AND_ASSIGN => Assign(Some(BitAnd)),
        BIT_OR_ASSIGN => Assign(Some(BitOr)),
        BIT_XOR_ASSIGN => Assign(Some(BitXor)),
        _ => return None,
    })
}
