//! The integer expressions of `#if`, `#elif` and GLSL's `#line`.

use std::cmp::Ordering;

use wavec_source::{Code, Span, Token, TokenKind, with_stack};

use crate::directive::Parts;
use crate::limits;
use crate::preprocessor::{Flow, Preprocessor};

impl Preprocessor<'_> {
    /// A condition with an error is false.
    pub(crate) fn condition(&mut self, parts: Parts) -> Flow<bool> {
        self.with_buffer(|this, tokens| {
            let errors = this.diagnostics.error_count();
            tokens.extend_from_slice(parts.operands);
            this.in_condition = true;
            this.expand_alone(tokens, 0..parts.operands.len())?;
            this.in_condition = false;
            if this.diagnostics.error_count() > errors {
                return Ok(false);
            }
            let mut rest = &tokens[parts.operands.len()..];
            let Some(value) = this.evaluate(parts.head, &mut rest) else { return Ok(false) };
            if !rest.is_empty() {
                this.expected("an operator", parts.head, rest.first());
            }
            Ok(value != 0)
        })
    }

    /// Takes one expression from expanded tokens. `None` if an error was reported.
    pub(crate) fn evaluate(&mut self, head: Span, tokens: &mut &[Token]) -> Option<i64> {
        let mut evaluator = Evaluator { job: self, tokens, previous: head, depth: 0 };
        let value = evaluator.expression(0, true);
        *tokens = evaluator.tokens;
        Some(value?.bits)
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value { bits: value.into(), unsigned: false }
    }
}

struct Evaluator<'j, 'a, 't> {
    job: &'j mut Preprocessor<'a>,
    tokens: &'t [Token],
    previous: Span,
    depth: usize,
}

/// In these functions, `live` is false where short-circuiting discards the value.
impl Evaluator<'_, '_, '_> {
    fn take(&mut self) -> Option<Token> {
        let token = *self.tokens.split_off_first()?;
        self.previous = token.span();
        Some(token)
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> Option<Token> {
        if self.tokens.first().is_some_and(|token| token.kind == kind) {
            return self.take();
        }
        self.job.expected(what, self.previous, self.tokens.first());
        None
    }

    fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> Option<Value> {
        self.job.error(code, span, message);
        None
    }

    /// Wraps a result to the language's integers.
    fn value(&self, bits: i64, unsigned: bool) -> Value {
        match self.job.rules.c_conditions {
            true => Value { bits, unsigned },
            false => Value { bits: (bits as i32).into(), unsigned: false },
        }
    }

    /// An expression whose operators all bind tighter than `outer`.
    fn expression(&mut self, outer: u8, live: bool) -> Option<Value> {
        let limit = limits::CONDITION_DEPTH;
        if self.depth == limit {
            let message = format!("the expression nests more than {limit} deep");
            return self.fail(Code::LimitExceeded, self.previous, message);
        }
        self.depth += 1;
        let value = with_stack(|| self.operators(outer, live));
        self.depth -= 1;
        value
    }

    fn operators(&mut self, outer: u8, live: bool) -> Option<Value> {
        let mut left = self.operand(live)?;
        while let Some(next) = self.tokens.first()
            && let Some(strength) = precedence(next.kind).filter(|&strength| strength > outer)
            && (next.kind != TokenKind::Question || self.job.rules.c_conditions)
        {
            let operator = self.take()?;
            let holds = left.bits != 0;
            left = match operator.kind {
                TokenKind::Question => {
                    let then = self.expression(0, live && holds)?;
                    self.expect(TokenKind::Colon, "`:`")?;
                    let otherwise = self.expression(0, live && !holds)?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    self.value(bits, then.unsigned || otherwise.unsigned)
                }
                TokenKind::AmpAmp => {
                    (self.expression(strength, live && holds)?.bits != 0 && holds).into()
                }
                TokenKind::PipePipe => {
                    (self.expression(strength, live && !holds)?.bits != 0 || holds).into()
                }
                _ => {
                    let right = self.expression(strength, live)?;
                    self.arithmetic(left, &operator, right, live)?
                }
            };
        }
        Some(left)
    }

    fn arithmetic(&mut self, a: Value, operator: &Token, b: Value, live: bool) -> Option<Value> {
        use TokenKind::*;
        let unsigned = a.unsigned || b.unsigned;
        let widen = |bits: i64, unsigned| if unsigned { bits as u64 as i128 } else { bits.into() };
        let (left, right) = (widen(a.bits, unsigned), widen(b.bits, unsigned));
        let compare = |holds: fn(Ordering) -> bool| Some(holds(left.cmp(&right)).into());
        let count = (b.bits as u64).min(64);
        let bits = match operator.kind {
            Slash | Percent if right == 0 && live => {
                return self.fail(Code::InvalidDirective, operator.span(), "division by zero");
            }
            Slash => left.checked_div(right).unwrap_or(0),
            Percent => left.checked_rem(right).unwrap_or(0),
            Star => left.wrapping_mul(right),
            Plus => left + right,
            Minus => left - right,
            Amp => left & right,
            Caret => left ^ right,
            Pipe => left | right,
            Shl => return Some(self.value((left << count) as i64, a.unsigned)),
            Shr => {
                return Some(self.value((widen(a.bits, a.unsigned) >> count) as i64, a.unsigned));
            }
            Less => return compare(Ordering::is_lt),
            Greater => return compare(Ordering::is_gt),
            LessEqual => return compare(Ordering::is_le),
            GreaterEqual => return compare(Ordering::is_ge),
            EqualEqual => return compare(Ordering::is_eq),
            _ => return compare(Ordering::is_ne),
        };
        Some(self.value(bits as i64, unsigned))
    }

    fn operand(&mut self, live: bool) -> Option<Value> {
        use TokenKind::*;
        let Some(token) = self.take() else {
            self.job.expected("a value", self.previous, None);
            return None;
        };
        let text = token.text.as_str();
        let c_conditions = self.job.rules.c_conditions;
        match token.kind {
            Number => match integer(text) {
                Some((bits, unsigned)) if c_conditions || bits <= u32::MAX.into() => {
                    Some(self.value(bits as i64, unsigned || bits > i64::MAX as u64))
                }
                _ => {
                    let message = format!("`{text}` is no integer that a directive can use");
                    self.fail(Code::InvalidLiteral, token.span(), message)
                }
            },
            Character if c_conditions && text.len() == 3 => {
                Some(self.value(text.as_bytes()[1].into(), false))
            }
            Identifier if live && self.job.is_es() => {
                let message = format!("`{text}` isn't defined, which GLSL ES doesn't allow here");
                self.fail(Code::UndeclaredName, token.span(), message)
            }
            Identifier if self.tokens.first().is_some_and(|next| next.kind == OpenParen) => {
                let message = format!("`{text}` isn't a macro that takes arguments");
                self.fail(Code::UndeclaredName, token.span(), message)
            }
            Identifier => Some((c_conditions && text == "true").into()),
            OpenParen => {
                let value = self.expression(0, live)?;
                self.expect(CloseParen, "`)`").and(Some(value))
            }
            Plus | Minus | Tilde | Bang => {
                let Value { bits, unsigned } = self.expression(u8::MAX, live)?;
                Some(match token.kind {
                    Minus => self.value(bits.wrapping_neg(), unsigned),
                    Tilde => self.value(!bits, unsigned),
                    Bang => (bits == 0).into(),
                    _ => self.value(bits, unsigned),
                })
            }
            _ => {
                self.job.expected("a value", self.previous, Some(&token));
                None
            }
        }
    }
}

fn precedence(operator: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match operator {
        Question => 1,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        Shl | Shr => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

/// The value of a literal, and whether its suffix makes it unsigned.
fn integer(text: &str) -> Option<(u64, bool)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, prefix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let value = u64::from_str_radix(&digits[prefix..], radix).ok()?;
    Some((value, text[digits.len()..].contains(['u', 'U'])))
}
