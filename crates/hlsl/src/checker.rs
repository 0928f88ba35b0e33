//! The state of checking one HLSL shader, and HLSL's answers to what shared checking asks.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::{Flags, Op};
use wavec_sema::check::{Conventions, Ranking};
use wavec_sema::tree::{ExprId, FunctionId, VariableId};
use wavec_sema::{Program, RecordId, Rules, Scopes, Sema, Ty};
use wavec_source::{
    Arena, Code, Diagnostics, Directive, DirectiveKind, Span, Symbol, TokenStream, with_stack,
};
use wavec_syntax::{Parsed, Unit, ast};

use crate::function::{FunctionInfo, Overload, OverloadSetId};
use crate::lookup::{Entity, Scope, ScopeId};
use crate::record::StructInfo;
use crate::template::Templates;
use crate::{MatrixOrder, Options, Version, entry, intrinsics, resources, types};

/// Checks every declaration, and builds the entry points that `options` ask for.
pub fn check(
    stream: &TokenStream,
    parsed: &Parsed,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Program {
    let mut scopes = Arena::default();
    let root = scopes.push(Scope::default());
    let mut checker = Checker {
        sema: Sema::new(options.target, types::spell, stream.tokens.len(), diagnostics),
        options,
        scopes,
        scope: root,
        has_namespaces: false,
        vk_scope: None,
        locals: Scopes::default(),
        this: None,
        initializing: None,
        function: None,
        overloads: Arena::default(),
        functions: Arena::default(),
        structs: FxHashMap::default(),
        enum_scopes: Vec::new(),
        templates: Templates::default(),
        resources: resources::State::new(stream),
        intrinsics: intrinsics::State::default(),
        patch_types: FxHashSet::default(),
        matrix_order: options.settings.matrix_order,
        directives: &stream.directives,
    };
    checker.sema.module.vulkan_memory_model = options.settings.vulkan_memory_model;
    for unit in parsed.units(stream) {
        checker.sema.ast = unit;
        unit.tree.decls.iter().for_each(|decl| checker.declare(decl));
    }
    checker.check_wanted_bodies();
    entry::build(&mut checker);
    resources::finish(&mut checker);
    checker.sema.finish()
}

pub(crate) struct Checker<'a> {
    pub(crate) sema: Sema<'a>,
    pub(crate) options: &'a Options,
    /// Namespaces, structs, enumerations and the arguments of template instances.
    pub(crate) scopes: Arena<ScopeId, Scope>,
    pub(crate) scope: ScopeId,
    /// Without any, a call has only the nearest functions of its name to choose from.
    pub(crate) has_namespaces: bool,
    /// The namespace `vk`, once the shader opens or uses it.
    pub(crate) vk_scope: Option<ScopeId>,
    /// The names inside the current function, which hide those of `scope`.
    pub(crate) locals: Scopes<Entity>,
    pub(crate) this: Option<VariableId>,
    /// The variable whose initializer is being checked. It has no value there yet.
    pub(crate) initializing: Option<(Symbol, Ty)>,
    /// The one whose body is being checked.
    pub(crate) function: Option<FunctionId>,
    pub(crate) overloads: Arena<OverloadSetId, Vec<Overload>>,
    /// Beside the tree's functions, as long as every one of those is made by this checker.
    pub(crate) functions: Arena<FunctionId, FunctionInfo<'a>>,
    pub(crate) structs: FxHashMap<RecordId, StructInfo>,
    pub(crate) enum_scopes: Vec<ScopeId>,
    pub(crate) templates: Templates<'a>,
    pub(crate) resources: resources::State,
    pub(crate) intrinsics: intrinsics::State,
    /// The array types that stand for an `InputPatch` or `OutputPatch`.
    pub(crate) patch_types: FxHashSet<Ty>,
    /// As the last `#pragma pack_matrix` left it.
    pub(crate) matrix_order: MatrixOrder,
    /// Those that haven't taken effect yet.
    directives: &'a [Directive],
}

/// Where a piece of syntax stands, so that it can be checked later.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub(crate) ast: Unit<'a>,
    pub(crate) scope: ScopeId,
}

impl<'a> Checker<'a> {
    pub(crate) fn is_2021(&self) -> bool {
        self.options.settings.version >= Version::V2021
    }

    /// Reports a feature of HLSL 2021 in an earlier version.
    pub(crate) fn require_2021(&mut self, feature: &str, span: Span) {
        if !self.is_2021() {
            let message = format!("{feature} need HLSL 2021");
            self.sema.report(Code::NeedsExtension, span, message).help("pass `-HV 2021`");
        }
    }

    pub(crate) fn site(&self) -> Site<'a> {
        Site { ast: self.sema.ast, scope: self.scope }
    }

    /// Runs `check` as if at `site`, outside any function.
    pub(crate) fn at<R>(&mut self, site: Site<'a>, check: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.site(), std::mem::take(&mut self.locals), self.this.take());
        (self.sema.ast, self.scope) = (site.ast, site.scope);
        let result = with_stack(|| check(self));
        (Site { ast: self.sema.ast, scope: self.scope }, self.locals, self.this) = outer;
        result
    }

    pub(crate) fn in_function(&self) -> bool {
        self.locals.depth() > 0
    }

    /// A declaration in a namespace or a function.
    pub(crate) fn declare(&mut self, decl: &'a ast::Decl) {
        self.reach(decl.range.first);
        let ast = self.sema.ast;
        let span = ast.span(decl.range);
        match &decl.kind {
            ast::DeclKind::Error(names) => self.declare_unknown(names),
            ast::DeclKind::Effect => {}
            ast::DeclKind::Variables { ty, declarators } => {
                self.declare_variables(&decl.attributes, ty, declarators);
            }
            ast::DeclKind::Function(function) => {
                if let Some(id) = self.declare_function(&decl.attributes, function) {
                    self.check_body(id);
                }
            }
            ast::DeclKind::Block(block) => self.declare_buffer(&decl.attributes, block),
            ast::DeclKind::Namespace { name, decls } => {
                let outer = self.scope;
                self.scope = name.map_or(outer, |name| self.namespace(name));
                decls.iter().for_each(|decl| with_stack(|| self.declare(decl)));
                self.scope = outer;
            }
            ast::DeclKind::Alias { name, ty } => {
                let ty = self.resolve_type(ty);
                self.define(ast.symbol(*name), Entity::Type(ty), ast.span(*name));
            }
            ast::DeclKind::Using(path) => self.using(path),
            ast::DeclKind::UsingNamespace(path) => self.using_namespace(path),
            ast::DeclKind::Template { parameters, decl } => {
                self.require_2021("templates", ast.span(decl.range.first));
                self.declare_template(parameters, decl);
            }
            &ast::DeclKind::StaticAssert { condition, message } => {
                self.static_assert(condition, message)
            }
            ast::DeclKind::Qualifiers { .. } | ast::DeclKind::Precision(_) => {
                self.sema.report(Code::Syntax, span, "expected a type");
            }
        }
    }

    fn static_assert(&mut self, condition: ast::ExprId, message: Option<ast::ExprId>) {
        let value = self.expression(condition);
        let value = self.condition(value);
        let Some(constant) = self.sema.require_constant(value, "a static assertion") else {
            return;
        };
        if self.sema.module.integer(constant) != Some(1) {
            let reason =
                message.map(|message| self.expression(message)).and_then(|it| self.string(it));
            let message = match reason {
                Some(reason) => format!("the assertion fails: {reason}"),
                None => "the assertion fails".into(),
            };
            self.sema.report(Code::StaticAssertion, self.sema.span(value), message);
        }
    }

    fn apply(&mut self, directive: &Directive) {
        let DirectiveKind::Pragma(tokens) = &directive.kind else { return };
        let word = |index: usize| tokens.get(index).map(|token| token.text.as_str());
        match (word(0), word(2)) {
            (Some("pack_matrix"), Some("row_major")) => self.matrix_order = MatrixOrder::RowMajor,
            (Some("pack_matrix"), Some("column_major")) => {
                self.matrix_order = MatrixOrder::ColumnMajor
            }
            (Some("pack_matrix"), _) => {
                let message = "expected `pack_matrix(row_major)` or `pack_matrix(column_major)`";
                self.sema.diagnostics.warning(Code::InvalidDirective, directive.span, message);
            }
            _ => {}
        }
    }
}

impl<'a> Rules<'a> for Checker<'a> {
    const CONVENTIONS: Conventions = Conventions {
        ranking: Ranking::Total,
        value_before_target: true,
        // The language leaves it undefined, but shaders rely on what DXC does.
        loop_body_shares_scope: false,
        code_before_first_case: true,
        labels_in_blocks: true,
        returns_void_values: true,
    };

    fn sema(&mut self) -> &mut Sema<'a> {
        &mut self.sema
    }

    fn expression(&mut self, id: ast::ExprId) -> ExprId {
        with_stack(|| self.check_expression(id))
    }

    fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        self.convert_implicitly(value, to)
    }

    fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        self.implicit_cost(from, to)
    }

    fn binary(&mut self, op: ast::BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        self.binary_operator(op, left, right, span)
    }

    fn condition(&mut self, value: ExprId) -> ExprId {
        let ty = self.sema.ty(value);
        if ty.shape().is_some_and(|shape| shape.component_count() > 1) {
            let message =
                format!("a condition must be a scalar, not `{}`", self.sema.type_name(ty));
            let span = self.sema.span(value);
            self.sema.report(Code::TypeMismatch, span, message).help("use `any` or `all`");
            return self.sema.poison(span);
        }
        self.convert(value, Ty::BOOL)
    }

    fn selector(&mut self, value: ExprId) -> ExprId {
        match self.sema.ty(value).component() {
            Some(component) if component.scalar().is_float() => self.convert(value, Ty::INT),
            _ => self.integer_value(value),
        }
    }

    fn local_declaration(&mut self, decl: &'a ast::Decl) {
        self.declare(decl);
    }

    fn declare_unknown(&mut self, names: &[ast::Tok]) {
        for &name in names {
            let (name, span) = (self.sema.ast.symbol(name), self.sema.ast.span(name));
            if self.lookup(name).is_none() && !self.is_builtin_name(name) {
                self.define(name, Entity::Unknown, span);
            }
        }
    }

    fn loop_variables_outlive(&self) -> bool {
        !self.is_2021()
    }

    fn enter_scope(&mut self) {
        self.locals.enter();
    }

    fn leave_scope(&mut self) {
        self.locals.leave();
    }

    fn hints(&mut self, attributes: &'a [ast::Attribute], stmt: &'a ast::Stmt) -> Flags {
        use ast::StmtKind::{Attributed, DoWhile, For, If, Switch, While};
        let mut stmt = stmt;
        while let Attributed(_, inner) = stmt.kind {
            stmt = self.sema.ast.stmt(inner);
        }
        let is_loop = matches!(stmt.kind, For { .. } | While { .. } | DoWhile { .. });
        let is_choice = matches!(stmt.kind, If { .. } | Switch { .. });
        let mut hints = Flags::empty();
        for attribute in self.attributes(attributes) {
            hints |= match attribute.name {
                "unroll" if is_loop => Flags::FLATTEN,
                "loop" | "fastopt" if is_loop => Flags::KEEP_BRANCHES,
                "flatten" if is_choice => Flags::FLATTEN,
                "branch" | "forcecase" | "call" if is_choice => Flags::KEEP_BRANCHES,
                "allow_uav_condition" if is_loop => Flags::empty(),
                name => {
                    let message = format!("`[{name}]` has no effect on this statement");
                    self.sema.diagnostics.warning(Code::InvalidAttribute, attribute.span, message);
                    Flags::empty()
                }
            };
        }
        // The two contradict each other, and SPIR-V refuses the pair.
        if hints.contains(Flags::FLATTEN | Flags::KEEP_BRANCHES) { Flags::empty() } else { hints }
    }

    fn keyword_statement(&mut self, keyword: ast::Tok) -> ExprId {
        let span = self.sema.ast.span(keyword);
        let lowering = wavec_sema::builtin::Lowering::Whole(|b, call| {
            if call.stage != wavec_source::Stage::Fragment {
                call.diagnostics.error(
                    Code::WrongStage,
                    call.span,
                    "only a pixel shader can `discard`",
                );
            }
            b.emit(Op::Discard, call.result, &[])
        });
        let discard = wavec_sema::tree::Intrinsic { name: "discard", lowering, detail: 0 };
        self.sema.intrinsic(discard, Ty::VOID, &[], span)
    }

    fn reach(&mut self, tok: ast::Tok) {
        let position = self.sema.ast.position(tok);
        while let [next, rest @ ..] = self.directives
            && next.position <= position
        {
            self.directives = rest;
            self.apply(next);
        }
    }
}
