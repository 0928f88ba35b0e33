//! The state of checking one shader, and GLSL's answers to the shared checking.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::ImageFormat;
use wavec_ir::{Flags, InternSet};
use wavec_sema::check::{Conventions, Ranking};
use wavec_sema::tree::{ExprId, VariableId};
use wavec_sema::{Rules, Sema, Ty};
use wavec_source::{GlslVersion, Span};
use wavec_syntax::ast;

use crate::Options;
use crate::extension::Extensions;
use crate::opaque::OpaqueType;

pub(crate) struct Checker<'a> {
    pub(crate) sema: Sema<'a>,
    pub(crate) options: &'a Options,
    pub(crate) version: GlslVersion,
    /// Those that are enabled at this point of the shader.
    pub(crate) extensions: Extensions,
    /// What each opaque type is, and the type itself, both by its tag.
    pub(crate) opaques: InternSet<OpaqueType>,
    pub(crate) opaque_types: Vec<Ty>,
    pub(crate) image_formats: FxHashMap<VariableId, ImageFormat>,
}

impl<'a> Rules<'a> for Checker<'a> {
    const CONVENTIONS: Conventions = Conventions {
        ranking: Ranking::PerArgument,
        value_before_target: false,
        loop_body_shares_scope: true,
        code_before_first_case: false,
        returns_void_values: false,
    };

    fn sema(&mut self) -> &mut Sema<'a> {
        &mut self.sema
    }

    fn expression(&mut self, _: ast::ExprId) -> ExprId {
        self.sema.poison(Span::NONE)
    }

    fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        self.sema.retype(value, to)
    }

    fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        (from == to).then_some(0)
    }

    fn binary(&mut self, _: ast::BinaryOp, _: ExprId, _: ExprId, span: Span) -> ExprId {
        self.sema.poison(span)
    }

    fn condition(&mut self, value: ExprId) -> ExprId {
        value
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        value
    }

    fn local_declaration(&mut self, _: &'a ast::Decl) {}

    fn declare_unknown(&mut self, _: &[ast::Tok]) {}

    fn enter_scope(&mut self) {}

    fn leave_scope(&mut self) {}

    fn hints(&mut self, _: &'a [ast::Attribute], _: &'a ast::Stmt) -> Flags {
        Flags::empty()
    }

    fn keyword_statement(&mut self, _: ast::Tok) -> ExprId {
        self.sema.poison(Span::NONE)
    }

    fn reach(&mut self, _: ast::Tok) {}
}
