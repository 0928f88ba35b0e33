//! The state of checking one shader, and GLSL's answers to the shared checking.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavec_ir::spirv::ImageFormat;
use wavec_ir::{Flags, InternSet, Op};
use wavec_sema::check::{Conventions, Instruction, Ranking};
use wavec_sema::tree::{ExprId, FunctionId, VariableId};
use wavec_sema::{Rules, Scopes, Sema, Ty};
use wavec_source::{Code, Diagnostics, Directive, GlslVersion, Span, Stage, Symbol, TokenStream};
use wavec_syntax::ast;

use crate::array::ImplicitSizes;
use crate::block::BlockDefaults;
use crate::call_graph::CallGraph;
use crate::entry_point::EntryState;
use crate::extension::Extension::*;
use crate::extension::Extensions;
use crate::gate::{Gate, Stages};
use crate::interface::Interface;
use crate::opaque::OpaqueType;
use crate::precision::DefaultPrecisions;
use crate::predeclared::Predeclared;
use crate::qualifier::Words;
use crate::resource::Resources;
use crate::{Options, directive, type_name};

pub(crate) struct Checker<'a> {
    pub(crate) sema: Sema<'a>,
    pub(crate) options: &'a Options,
    pub(crate) version: GlslVersion,
    /// Those that are enabled at this point of the shader.
    pub(crate) extensions: Extensions,
    /// Those that haven't taken effect yet.
    pub(crate) directives: &'a [Directive],
    pub(crate) scopes: Scopes<Meaning>,
    pub(crate) precisions: DefaultPrecisions,
    /// What each opaque type is, and the type itself, both by its tag.
    pub(crate) opaques: InternSet<OpaqueType>,
    pub(crate) opaque_types: Vec<Ty>,
    pub(crate) image_formats: FxHashMap<VariableId, ImageFormat>,
    pub(crate) predeclared: Predeclared,
    pub(crate) implicit_sizes: ImplicitSizes,
    pub(crate) block_defaults: BlockDefaults,
    /// Each with its storage qualifier.
    pub(crate) block_names: FxHashSet<(Symbol, Words)>,
    pub(crate) constant_ids: FxHashMap<u32, Span>,
    pub(crate) instructions: FxHashMap<FunctionId, Instruction>,
    pub(crate) call_graph: CallGraph,
    pub(crate) interface: Interface,
    pub(crate) resources: Resources,
    pub(crate) entry: EntryState,
    /// Calls of built-ins that every invocation must make, each with the name.
    pub(crate) unconditional_calls: Vec<(ExprId, &'static str)>,
    /// How many implicit conversions have been made, to tell whether a call matched exactly.
    pub(crate) conversions: usize,
}

/// What a name that the shader declares stands for.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Variable(VariableId),
    Type(Ty),
    Functions(SmallVec<[FunctionId; 2]>),
    /// Only other stages and the host use a block's name.
    Block,
    /// Its declaration has been reported.
    Unknown,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(
        stream: &'a TokenStream,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
    ) -> Checker<'a> {
        let version = directive::version(stream, options, diagnostics);
        Checker {
            sema: Sema::new(options.target, type_name::spell, stream.tokens.len(), diagnostics),
            options,
            version,
            extensions: Extensions::NONE,
            directives: &stream.directives,
            scopes: Scopes::default(),
            precisions: DefaultPrecisions::default(),
            opaques: InternSet::default(),
            opaque_types: Vec::new(),
            image_formats: FxHashMap::default(),
            predeclared: Predeclared::default(),
            implicit_sizes: ImplicitSizes::default(),
            block_defaults: BlockDefaults::default(),
            block_names: FxHashSet::default(),
            constant_ids: FxHashMap::default(),
            instructions: FxHashMap::default(),
            call_graph: CallGraph::default(),
            interface: Interface::default(),
            resources: Resources::default(),
            entry: EntryState::default(),
            unconditional_calls: Vec::new(),
            conversions: 0,
        }
    }

    pub(crate) fn declaration(&mut self, decl: &'a ast::Decl) {
        self.reach(decl.range.first);
        let span = self.span(decl.range);
        if !matches!(decl.kind, ast::DeclKind::Function(_))
            && let Some(attribute) = decl.attributes.first()
        {
            let message = "only functions and statements take attributes";
            self.report(Code::InvalidAttribute, self.span(attribute.range), message);
        }
        match &decl.kind {
            ast::DeclKind::Error(names) => self.declare_unknown(names),
            ast::DeclKind::Variables { ty, declarators } => self.variables(ty, declarators),
            ast::DeclKind::Function(function) => self.function(function, &decl.attributes),
            ast::DeclKind::Precision(ty) => self.precision_statement(ty),
            ast::DeclKind::Qualifiers { qualifiers, names }
                if !self.is_global() && !names.is_empty() =>
            {
                let qualifiers = self.qualifiers(qualifiers);
                self.allow_only(&qualifiers, !Words::INVARIANT, "a declaration inside a function");
                names.iter().for_each(|&name| self.requalify(&qualifiers, name));
            }
            ast::DeclKind::Block(_) | ast::DeclKind::Qualifiers { .. } if !self.is_global() => {
                self.report(Code::Syntax, span, "this can only be declared outside functions");
            }
            ast::DeclKind::Block(block) => self.block(block),
            ast::DeclKind::Qualifiers { qualifiers, names } => {
                self.lone_qualifiers(qualifiers, names, span);
            }
            _ => self.report(Code::Syntax, span, "GLSL has no such declaration"),
        }
    }

    pub(crate) fn is_global(&self) -> bool {
        self.scopes.depth() == 0
    }

    #[inline]
    pub(crate) fn span(&self, range: impl Into<ast::Range>) -> Span {
        self.sema.ast.span(range)
    }

    #[inline]
    pub(crate) fn name(&self, tok: ast::Tok) -> (Symbol, Span) {
        let token = self.sema.ast.token(tok);
        (token.text, token.span())
    }

    #[cold]
    pub(crate) fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.sema.report(code, span, message);
    }

    /// Gives a name its meaning in the current scope, unless it is taken.
    pub(crate) fn declare(&mut self, name: Symbol, span: Span, meaning: Meaning) {
        self.check_name(name, span);
        let earlier = match self.scopes.get_in_current(name) {
            None | Some(Meaning::Unknown) => return self.scopes.declare(name, meaning),
            Some(&mut Meaning::Variable(id)) => Some(self.sema.tree.variables[id].span),
            Some(Meaning::Functions(ids)) => Some(self.sema.tree.functions[ids[0]].span),
            Some(Meaning::Type(_) | Meaning::Block) => None,
        };
        let error =
            self.sema.report(Code::Redefinition, span, format!("`{name}` is already declared"));
        if let Some(earlier) = earlier {
            error.label(earlier, "first here");
        }
    }
}

impl<'a> Rules<'a> for Checker<'a> {
    const CONVENTIONS: Conventions = Conventions {
        ranking: Ranking::PerArgument,
        value_before_target: false,
        loop_body_shares_scope: true,
        code_before_first_case: false,
        labels_in_blocks: false,
        returns_void_values: false,
    };

    fn sema(&mut self) -> &mut Sema<'a> {
        &mut self.sema
    }

    fn expression(&mut self, id: ast::ExprId) -> ExprId {
        self.check_expression(id)
    }

    fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        self.convert_implicitly(value, to)
    }

    fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        self.implicit_cost(from, to)
    }

    fn binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        self.binary_operation(op, left, right, span)
    }

    fn condition(&mut self, value: ExprId) -> ExprId {
        self.require_type(value, |ty| ty == Ty::BOOL, "a condition must be a `bool`")
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        self.require_type(value, Ty::is_integer_scalar, "a `switch` takes integers")
    }

    fn local_declaration(&mut self, decl: &'a ast::Decl) {
        self.declaration(decl);
    }

    fn declare_unknown(&mut self, names: &[ast::Tok]) {
        for &tok in names {
            let name = self.sema.ast.symbol(tok);
            let is_built_in = type_name::lookup(name.as_str()).is_some();
            if self.scopes.get(name).is_none() && !is_built_in {
                self.scopes.declare(name, Meaning::Unknown);
            }
        }
    }

    fn enter_scope(&mut self) {
        self.scopes.enter();
    }

    fn leave_scope(&mut self) {
        self.scopes.leave();
        self.precisions.leave(self.scopes.depth());
    }

    fn hints(&mut self, attributes: &'a [ast::Attribute], stmt: &'a ast::Stmt) -> Flags {
        self.statement_attributes(attributes, stmt)
    }

    fn keyword_statement(&mut self, keyword: ast::Tok) -> ExprId {
        const ANY_HIT: Gate =
            Gate::extension(&[GL_EXT_ray_tracing]).only(Stages::of(&[Stage::AnyHit]));
        let fragment = |extension| Gate::extension(&[extension]).only(Stages::FRAGMENT);
        let (word, span) = self.name(keyword);
        let (op, gate) = match word.as_str() {
            "demote" => {
                (Op::DemoteToHelperInvocation, fragment(GL_EXT_demote_to_helper_invocation))
            }
            "terminateInvocation" => {
                (Op::TerminateInvocation, fragment(GL_EXT_terminate_invocation))
            }
            "ignoreIntersectionEXT" => (Op::IgnoreIntersectionKHR, ANY_HIT),
            "terminateRayEXT" => (Op::TerminateRayKHR, ANY_HIT),
            _ => (Op::Discard, Gate::ALWAYS.only(Stages::FRAGMENT)),
        };
        // Without its extension, the word may be a variable's name.
        if !self.is_open(gate) && self.scopes.get(word).is_some() {
            return self.named(word, span);
        }
        self.require(gate, word.as_str(), span);
        self.sema.op(op, Ty::VOID, &[], span)
    }

    #[inline]
    fn reach(&mut self, tok: ast::Tok) {
        let position = self.sema.ast.position(tok);
        if self.directives.first().is_some_and(|next| next.position <= position) {
            self.apply_directives(position);
        }
    }
}
