//! Builds the typed tree.
//!
//! [`Sema`]'s methods make single nodes from operands that already have the right types. The
//! functions here that take [`Rules`] also convert, and so need the language. Everything accepts
//! an erroneous operand and then gives an error without a word, so that mistakes don't cascade.

mod access;
mod assign;
mod call;
mod composite;
mod native;
mod nesting;
mod node;
mod overload;
mod statement;

use std::fmt;

use rustc_hash::FxHashMap;
use wavec_ir::{self as ir, ConstId, Flags, Module};
use wavec_source::{Code, Diagnostic, Diagnostics, Span, Target};
use wavec_syntax::{Unit, ast};

pub use assign::{assign, compound_assign, increment};
pub use call::{call_function, call_row, pass_arguments};
pub use composite::Flattened;
pub use native::Instruction;
pub use overload::{
    Choice, Formal, Formals, Ranking, by_reference, by_value, choose, choose_row, output,
};
pub use statement::{CheckedBody, function_body};

use crate::layout::Layouter;
use crate::represent::{Representations, Representer};
use crate::tree::{ExprId, Tree};
use crate::types::Spelling;
use crate::{Program, RecordId, Ty, TyKind, Types};

/// The most elements of one array. Larger ones overflow offsets and no device could hold them.
pub const MAX_ARRAY_LENGTH: u32 = 1 << 28;

/// The points on which the languages differ that a yes or no settles.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub ranking: Ranking,
    /// In `a = b`, `b` is evaluated before the place `a` is found.
    pub value_before_target: bool,
    /// A loop's body can't redeclare what its header declares.
    pub loop_body_shares_scope: bool,
    /// A switch may have statements before its first label.
    pub code_before_first_case: bool,
    /// A label may stand in a block inside its switch.
    pub labels_in_blocks: bool,
    /// `return f();` is allowed where both functions return nothing.
    pub returns_void_values: bool,
}

/// What shared checking asks of a language.
pub trait Rules<'a> {
    const CONVENTIONS: Conventions;

    fn sema(&mut self) -> &mut Sema<'a>;

    /// Checks an expression of [`Sema::ast`].
    fn expression(&mut self, id: ast::ExprId) -> ExprId;

    /// Converts implicitly, or reports that it can't.
    fn convert(&mut self, value: ExprId, to: Ty) -> ExprId;

    /// How bad an implicit conversion is. Only equal types cost zero.
    fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64>;

    fn binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId;

    /// Makes a scalar bool of a statement's condition.
    fn condition(&mut self, value: ExprId) -> ExprId;

    /// Makes a scalar integer of a switch's selector or label.
    fn selector(&mut self, value: ExprId) -> ExprId;

    /// Checks a declaration inside a function, and pushes its statements.
    fn local_declaration(&mut self, decl: &'a ast::Decl);

    /// Declares names from a statement that didn't parse, so that their uses aren't reported.
    fn declare_unknown(&mut self, names: &[ast::Tok]);

    /// Whether what a `for` declares belongs to the scope around the loop.
    fn loop_variables_outlive(&self) -> bool {
        false
    }

    fn enter_scope(&mut self);

    fn leave_scope(&mut self);

    /// What the attributes before a statement ask for.
    fn hints(&mut self, attributes: &'a [ast::Attribute], stmt: &'a ast::Stmt) -> Flags;

    /// The operation that `discard` or another lone keyword stands for.
    fn keyword_statement(&mut self, keyword: ast::Tok) -> ExprId;

    /// Called with each statement's first token, so that directives before it can take effect.
    fn reach(&mut self, tok: ast::Tok);
}

/// The state of checking that both languages have.
pub struct Sema<'a> {
    pub tree: Tree,
    pub module: Module,
    pub diagnostics: &'a mut Diagnostics,
    /// The declaration that AST ids and tokens refer to now.
    pub ast: Unit<'a>,
    representations: Representations,
    nestings: FxHashMap<RecordId, nesting::Nesting>,
    body: statement::BodyState,
}

impl<'a> Sema<'a> {
    /// `spelling` writes numeric types in the shader's language.
    pub fn new(
        target: Target,
        spelling: Spelling,
        token_count: usize,
        diagnostics: &'a mut Diagnostics,
    ) -> Sema<'a> {
        Sema {
            tree: Tree::new(Types::new(spelling), token_count),
            module: Module { target, ..Module::default() },
            diagnostics,
            ast: Unit::default(),
            representations: Representations::default(),
            nestings: FxHashMap::default(),
            body: statement::BodyState::default(),
        }
    }

    pub fn finish(self) -> Program {
        Program { tree: self.tree, module: self.module, representations: self.representations }
    }

    #[cold]
    pub fn report(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.diagnostics.error(code, span, message)
    }

    /// Reports, and gives the expression that stands for the mistake.
    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> ExprId {
        self.report(code, span, message);
        self.poison(span)
    }

    #[inline]
    pub fn ty(&self, expr: ExprId) -> Ty {
        self.tree.exprs[expr].ty
    }

    #[inline]
    pub fn span(&self, expr: ExprId) -> Span {
        self.tree.exprs[expr].span
    }

    #[inline]
    pub fn kind(&self, ty: Ty) -> TyKind {
        self.tree.types.kind(ty)
    }

    pub fn type_name(&self, ty: Ty) -> impl fmt::Display {
        self.tree.types.display(ty, &self.module)
    }

    /// An array type. Equal lengths give one type, whichever integer type they had.
    pub fn array(&mut self, element: Ty, length: Option<ConstId>) -> Ty {
        if element.is_error() {
            return Ty::ERROR;
        }
        let length = length.map(|length| match self.module.integer(length) {
            Some(fixed) => self.module.u32_constant(fixed as u32),
            None => length,
        });
        self.tree.types.intern(TyKind::Array { element, length })
    }

    pub fn fixed_array(&mut self, element: Ty, length: u32) -> Ty {
        let length = self.module.u32_constant(length);
        self.array(element, Some(length))
    }

    /// Evaluates an integer expression as an array's length, or reports why it isn't one.
    pub fn array_length(&mut self, expr: ExprId) -> Option<ConstId> {
        let length = self.require_constant(expr, "an array's length")?;
        let span = self.span(expr);
        match self.module.integer(length) {
            Some(..=0) => {
                self.report(Code::InvalidType, span, "an array's length must be positive")
            }
            Some(fixed) if fixed > MAX_ARRAY_LENGTH.into() => {
                let message = format!("an array has at most {MAX_ARRAY_LENGTH} elements");
                self.report(Code::LimitExceeded, span, message)
            }
            _ => return Some(length),
        };
        None
    }

    /// The IR type of a value of `ty`. For a block that is its type in memory, so its fields must
    /// be final.
    pub fn ir_type(&mut self, ty: Ty) -> ir::TypeId {
        self.representer().value_type(ty)
    }

    pub fn layouter(&mut self) -> Layouter<'_> {
        self.representer().into_layouter()
    }

    fn representer(&mut self) -> Representer<'_> {
        let cache = &mut self.representations;
        Representer { types: &self.tree.types, module: &mut self.module, cache }
    }
}
