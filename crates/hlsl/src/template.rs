//! Declares templates and makes their instances.
//!
//! An instance is its template's syntax checked again, in a scope that binds the parameters. So a
//! template that is never used is only parsed.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavec_sema::tree::{FunctionId, Storage, Variable};
use wavec_sema::{Rules, Ty, TyKind};
use wavec_source::{Arena, Code, Span, Symbol, define_id};
use wavec_syntax::ast;

use crate::checker::{Checker, Site};
use crate::function::Overload;
use crate::lookup::{Entity, Resolved, ScopeId, Wanted};
use crate::modifiers::Modifiers;
use crate::types::Qualified;

/// How deep one instance may need another.
const MAX_DEPTH: u32 = 256;
const MAX_INSTANCES: usize = 50_000;

define_id! {
    pub(crate) struct TemplateId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TemplateArgument {
    Type(Qualified),
    Value(i64),
}

impl TemplateArgument {
    pub(crate) fn is_error(&self) -> bool {
        matches!(self, TemplateArgument::Type(ty) if ty.ty.is_error())
    }
}

pub(crate) type TemplateArguments = SmallVec<[TemplateArgument; 3]>;

/// A declaration that follows `template <…>`.
#[derive(Clone, Copy)]
pub(crate) struct Generic<'a> {
    pub(crate) site: Site<'a>,
    pub(crate) parameters: &'a [ast::TemplateParameter],
    pub(crate) decl: &'a ast::Decl,
}

pub(crate) struct Template<'a> {
    pub(crate) name: Symbol,
    pub(crate) primary: Generic<'a>,
    /// The first declaration, which may be the one with the default arguments.
    first: Generic<'a>,
    /// Of a struct or variable, with the arguments that each is for.
    specializations: Vec<(Generic<'a>, &'a [ast::TypeOrExpr])>,
    /// Methods that are defined outside the struct, with the arguments that they name it by.
    outside_methods: Vec<(Generic<'a>, &'a [ast::TypeOrExpr])>,
}

#[derive(Default)]
pub(crate) struct Templates<'a> {
    pub(crate) all: Arena<TemplateId, Template<'a>>,
    instances: FxHashMap<(TemplateId, TemplateArguments), Entity>,
    /// `None` where the arguments don't fit the signature.
    functions: FxHashMap<(TemplateId, TemplateArguments), Option<FunctionId>>,
    origins: FxHashMap<FunctionId, (TemplateId, TemplateArguments)>,
    /// Struct instances whose template was only declared when they were last named.
    undefined: FxHashSet<Ty>,
    /// Functions that are called and whose bodies wait to be checked.
    pub(crate) wanted: Vec<FunctionId>,
    depth: u32,
}

fn struct_of(decl: &ast::Decl) -> Option<&ast::Struct> {
    match &decl.kind {
        ast::DeclKind::Variables {
            ty: ast::Type { kind: ast::TypeKind::Struct(it), .. },
            declarators,
        } if declarators.is_empty() => Some(it),
        _ => None,
    }
}

/// The `S` of `void S::f() {}`.
fn owner_of(decl: &ast::Decl) -> Option<&ast::Path> {
    match &decl.kind {
        ast::DeclKind::Function(function) => function.owner.as_ref(),
        _ => None,
    }
}

impl Generic<'_> {
    /// Which of the template's parameters a name is.
    fn position(&self, name: ast::Tok) -> Option<usize> {
        let ast = self.site.ast;
        self.parameters
            .iter()
            .position(|it| it.name.is_some_and(|it| ast.symbol(it) == ast.symbol(name)))
    }

    /// How a function's parameters are written, as far as that tells overloads apart.
    fn outline(&self) -> Vec<(Option<usize>, Option<Symbol>, usize)> {
        let ast::DeclKind::Function(function) = &self.decl.kind else { return Vec::new() };
        let outline = |it: &ast::Parameter| match &it.ty.kind {
            &ast::TypeKind::Name(name) => (self.position(name), None, it.extents.len()),
            ast::TypeKind::Path(path) => {
                let template = path.segments.last().filter(|last| last.arguments.is_some());
                (None, template.map(|last| self.site.ast.symbol(last.name)), it.extents.len())
            }
            _ => (None, None, it.extents.len()),
        };
        function.parameters.iter().map(outline).collect()
    }

    fn is_prototype_of(&self, definition: &Generic<'_>) -> bool {
        let has_body = |it: &Generic<'_>| matches!(&it.decl.kind, ast::DeclKind::Function(it) if it.body.is_some());
        !has_body(self)
            && has_body(definition)
            && self.parameters.len() == definition.parameters.len()
            && self.outline() == definition.outline()
    }

    /// How many of a specialization's patterns are a bare parameter, and so fit anything.
    fn open_count(&self, patterns: &[ast::TypeOrExpr]) -> usize {
        let is_open = |pattern: &&ast::TypeOrExpr| {
            matches!(**pattern, ast::TypeOrExpr::Expr(id)
                if matches!(self.site.ast.expr(id).kind, ast::ExprKind::Name(name) if self.position(name).is_some()))
        };
        patterns.iter().filter(is_open).count()
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn declare_template(
        &mut self,
        parameters: &'a [ast::TemplateParameter],
        decl: &'a ast::Decl,
    ) {
        let (ast, generic) = (self.sema.ast, Generic { site: self.site(), parameters, decl });
        let span = ast.span(decl.range);
        let name = match (&decl.kind, struct_of(decl).and_then(|it| it.name.as_ref())) {
            (_, Some(path)) if path.segments.iter().any(|it| it.arguments.is_some()) => {
                return self
                    .add_to_template(path, generic, |template| &mut template.specializations);
            }
            (_, Some(path)) => path.segments[path.segments.len() - 1].name,
            (ast::DeclKind::Function(function), _) => {
                return self.declare_function_template(generic, function);
            }
            (ast::DeclKind::Alias { name, .. }, _) => *name,
            (ast::DeclKind::Variables { declarators, .. }, _)
                if declarators.len() == 1 && declarators[0].owner.is_none() =>
            {
                let ast::Declarator { name, specialization, .. } = &declarators[0];
                let primary = self.lookup_as(ast.symbol(*name), Wanted::Type);
                if let (Some(patterns), Some(Entity::Template(id))) = (specialization, primary) {
                    return self.templates.all[id].specializations.push((generic, patterns));
                }
                *name
            }
            (ast::DeclKind::Template { decl: member, .. }, _) if owner_of(member).is_some() => {
                if let Some(owner) = owner_of(member) {
                    self.add_to_template(owner, generic, |template| &mut template.outside_methods);
                }
                return;
            }
            (ast::DeclKind::Error(names), _) => return self.declare_unknown(names),
            _ => {
                self.sema.report(
                    Code::Unsupported,
                    span,
                    "wavec has no templates of this kind of declaration",
                );
                return;
            }
        };
        let (name, span) = (ast.symbol(name), ast.span(name));
        let is_forward =
            |generic: &Generic<'_>| struct_of(generic.decl).is_some_and(|it| it.members.is_none());
        match self.declared_in(self.scope, name, Wanted::Type) {
            Some(Entity::Template(_)) if is_forward(&generic) => {}
            Some(Entity::Template(id)) if is_forward(&self.templates.all[id].primary) => {
                self.templates.all[id].primary = generic
            }
            _ => {
                let id = self.new_template(name, generic);
                self.define(name, Entity::Template(id), span);
            }
        }
    }

    fn new_template(&mut self, name: Symbol, primary: Generic<'a>) -> TemplateId {
        let (specializations, outside_methods) = Default::default();
        self.templates.all.push(Template {
            name,
            primary,
            first: primary,
            specializations,
            outside_methods,
        })
    }

    /// Files a declaration under the struct template that `path` names with arguments.
    fn add_to_template(
        &mut self,
        path: &'a ast::Path,
        generic: Generic<'a>,
        list: impl for<'t> FnOnce(
            &'t mut Template<'a>,
        ) -> &'t mut Vec<(Generic<'a>, &'a [ast::TypeOrExpr])>,
    ) {
        match (
            self.resolve_path(path, Wanted::Type),
            &path.segments[path.segments.len() - 1].arguments,
        ) {
            (Resolved::Entity(Entity::Template(id)), Some(patterns)) => {
                list(&mut self.templates.all[id]).push((generic, patterns))
            }
            (Resolved::Entity(Entity::Unknown), _) => {}
            _ => {
                self.sema.report(
                    Code::InvalidTemplate,
                    self.sema.ast.span(path.range),
                    "this is not a template",
                );
            }
        }
    }

    fn declare_function_template(&mut self, mut generic: Generic<'a>, function: &'a ast::Function) {
        let (name, span) = (self.function_name(function), self.sema.ast.span(function.name));
        if let Some(owner) = &function.owner {
            if owner.segments[owner.segments.len() - 1].arguments.is_some()
                && !generic.parameters.is_empty()
            {
                return self
                    .add_to_template(owner, generic, |template| &mut template.outside_methods);
            }
            let Ok(Some(scope)) = self.qualifying_scope(owner.from_root, &owner.segments) else {
                return;
            };
            generic.site.scope = scope;
        }
        let Some(set) = self.overload_set(generic.site.scope, name, span) else { return };
        if generic.parameters.is_empty() {
            return self
                .at(generic.site, |this| this.specialize_function(set, generic.decl, function));
        }
        // A definition takes the place of its prototype.
        let prototype = self.overloads[set].iter().find_map(|overload| match *overload {
            Overload::Template(id) => {
                self.templates.all[id].primary.is_prototype_of(&generic).then_some(id)
            }
            Overload::Function(_) => None,
        });
        match prototype {
            Some(id) => self.templates.all[id].primary = generic,
            None => {
                let id = self.new_template(name, generic);
                self.overloads[set].push(Overload::Template(id));
            }
        }
    }

    /// `template <> int f<int>(int)`
    fn specialize_function(
        &mut self,
        set: crate::function::OverloadSetId,
        decl: &'a ast::Decl,
        source: &'a ast::Function,
    ) {
        let (function, info) = self.signature(self.scope, &decl.attributes, source);
        let explicit: TemplateArguments =
            source.specialization.iter().flatten().map(|it| self.template_argument(it)).collect();
        let types: Vec<Ty> = info.parameters.iter().map(|parameter| parameter.ty).collect();
        for overload in self.overloads[set].clone() {
            let instance = match overload {
                Overload::Template(template) => self.function_instance(
                    template,
                    &explicit,
                    &types,
                    Some(function.result),
                    function.span,
                ),
                Overload::Function(id) => Some(id).filter(|_| self.scopes[self.scope].is_instance),
            };
            if let Some(id) = instance.filter(|&id| {
                self.functions[id].parameters.iter().map(|it| it.ty).eq(types.iter().copied())
            }) {
                self.functions[id].body = None;
                if let Some(id) = self.redeclare(id, function, info) {
                    self.templates.wanted.push(id);
                }
                return;
            }
        }
        self.sema.report(
            Code::InvalidTemplate,
            function.span,
            format!("no template of `{}` has this signature", function.name),
        );
    }

    pub(crate) fn template_arguments(
        &mut self,
        segment: &'a ast::Segment,
    ) -> Option<TemplateArguments> {
        if self.decltype_operand(segment).is_some() {
            return None;
        }
        Some(
            segment
                .arguments
                .as_ref()?
                .iter()
                .map(|argument| self.template_argument(argument))
                .collect(),
        )
    }

    pub(crate) fn template_argument(&mut self, argument: &'a ast::TypeOrExpr) -> TemplateArgument {
        let value = match self.type_or_value(argument) {
            Ok(ty) => {
                return TemplateArgument::Type(Qualified {
                    modifiers: ty.modifiers & Modifiers::OF_TYPES,
                    ..ty
                });
            }
            Err(value) => self.integer_value(value),
        };
        let constant = self.sema.require_constant(value, "a template argument");
        match constant.map(|constant| self.sema.module.integer(constant)) {
            Some(Some(value)) => return TemplateArgument::Value(value as i64),
            Some(None) => {
                self.sema.report(
                    Code::NotConstant,
                    self.sema.span(value),
                    "a template argument can't be specialized",
                );
            }
            None => {}
        }
        TemplateArgument::Type(Ty::ERROR.into())
    }

    pub(crate) fn instance_of(&self, ty: Ty) -> Option<(TemplateId, &TemplateArguments)> {
        self.struct_info(ty)?.instance.as_ref().map(|(template, arguments)| (*template, arguments))
    }

    /// A scope inside `parent` in which the parameters stand for `given`, or else for their
    /// defaults. Also gives the whole list of arguments.
    pub(crate) fn bind(
        &mut self,
        generic: Generic<'a>,
        parent: ScopeId,
        given: &[Option<TemplateArgument>],
    ) -> Option<(ScopeId, TemplateArguments)> {
        let scope = self.new_scope(parent);
        self.scopes[scope].is_instance = true;
        let bind = |this: &mut Self, (index, parameter): (usize, &'a ast::TemplateParameter)| {
            let argument = given.get(index).copied().flatten();
            let argument =
                argument.or_else(|| Some(this.template_argument(parameter.default.as_ref()?)))?;
            let name =
                parameter.name.map(|name| (this.sema.ast.symbol(name), this.sema.ast.span(name)));
            let (name, span) = name.unwrap_or((Symbol::new(""), Span::NONE));
            let entity = match (&parameter.ty, argument) {
                (None, TemplateArgument::Type(ty)) => Entity::Type(ty),
                (Some(ty), TemplateArgument::Value(value)) => {
                    let ty = this.resolve_type(ty).ty;
                    let component = match this.sema.kind(ty) {
                        TyKind::Enum { underlying, .. } => underlying,
                        _ => ty.component().filter(|it| !it.scalar().is_float())?,
                    };
                    let storage = Storage::Constant(
                        this.sema.module.scalar_constant(component.scalar(), value as u64),
                    );
                    Entity::Variable(
                        this.sema.tree.variables.push(Variable::new(name, ty, span, storage)),
                    )
                }
                _ => return None,
            };
            this.insert(scope, name, entity);
            Some(argument)
        };
        let arguments = self.at(Site { scope, ..generic.site }, |this| {
            generic
                .parameters
                .iter()
                .enumerate()
                .map(|parameter| bind(this, parameter))
                .collect::<Option<_>>()
        });
        Some((scope, arguments.filter(|_| given.len() <= generic.parameters.len())?))
    }

    /// The instance of a struct, alias or variable template.
    pub(crate) fn instantiate(
        &mut self,
        id: TemplateId,
        given: &[TemplateArgument],
        span: Span,
    ) -> Entity {
        if given.iter().any(TemplateArgument::is_error) {
            return Entity::Unknown;
        }
        if let Some(&known) = self.templates.instances.get(&(id, given.into())) {
            return known;
        }
        let errors = self.sema.diagnostics.error_count();
        let Some(entity) = self.nested_instance(span, |this| this.new_instance(id, given, span))
        else {
            return Entity::Unknown;
        };
        if self.sema.diagnostics.error_count() == errors {
            self.templates.instances.insert((id, given.into()), entity);
        }
        entity
    }

    /// Runs `check` one level deeper in templates, unless that is past the limit.
    pub(crate) fn nested_instance<R>(
        &mut self,
        span: Span,
        check: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        self.has_room(span).then(|| {
            self.templates.depth += 1;
            let result = check(self);
            self.templates.depth -= 1;
            result
        })
    }

    fn has_room(&mut self, span: Span) -> bool {
        let Templates { depth, instances, functions, .. } = &self.templates;
        let has_room = *depth < MAX_DEPTH && instances.len() + functions.len() < MAX_INSTANCES;
        let is_reported = self
            .sema
            .diagnostics
            .as_slice()
            .last()
            .is_some_and(|it| it.code == Code::LimitExceeded);
        if !has_room && !is_reported {
            let message = format!(
                "templates nest at most {MAX_DEPTH} deep, with {MAX_INSTANCES} instances in all"
            );
            self.sema.report(Code::LimitExceeded, span, message);
        }
        has_room && !is_reported
    }

    fn new_instance(&mut self, id: TemplateId, given: &[TemplateArgument], span: Span) -> Entity {
        let Template { name, primary, first, .. } = self.templates.all[id];
        let given: Vec<_> = given.iter().copied().map(Some).collect();
        let complete = self
            .bind(first, first.site.scope, &given)
            .or_else(|| self.bind(primary, primary.site.scope, &given));
        let Some((_, arguments)) = complete else {
            self.sema.report(
                Code::InvalidTemplate,
                span,
                format!("these arguments don't fit the template `{name}`"),
            );
            return Entity::Unknown;
        };
        if let Some(&known) = self.templates.instances.get(&(id, arguments.clone())) {
            return known;
        }
        let Some((generic, scope)) = self.closest_declaration(id, &arguments) else {
            return Entity::Unknown;
        };
        self.at(Site { scope, ..generic.site }, |this| {
            let Some(source) = struct_of(generic.decl) else {
                this.declare(generic.decl);
                return this.declared_in(scope, name, Wanted::Anything).unwrap_or(Entity::Unknown);
            };
            let (ty, record) = this.new_struct(Some(name), span);
            this.struct_info_mut(record).instance = Some((id, arguments.clone()));
            // Its members may name it.
            this.templates.instances.insert((id, arguments), Entity::Type(ty.into()));
            if source.members.is_none() {
                this.templates.undefined.insert(ty);
            }
            this.define_struct(record, source, span);
            Entity::Type(ty.into())
        })
    }

    /// The specialization that leaves the least open, or else the primary template, with a scope
    /// that binds its parameters.
    fn closest_declaration(
        &mut self,
        id: TemplateId,
        arguments: &[TemplateArgument],
    ) -> Option<(Generic<'a>, ScopeId)> {
        let specializations = self.templates.all[id].specializations.clone();
        let matching = specializations.into_iter().filter_map(|(generic, patterns)| {
            let scope = self.match_arguments(generic, generic.site.scope, patterns, arguments)?;
            let is_forward = struct_of(generic.decl).is_some_and(|it| it.members.is_none());
            Some((
                (generic.open_count(patterns), generic.parameters.len(), is_forward),
                (generic, scope),
            ))
        });
        let closest = matching.min_by_key(|&(openness, _)| openness).map(|(_, it)| it);
        let primary = self.templates.all[id].primary;
        let all: Vec<_> = arguments.iter().copied().map(Some).collect();
        closest.or_else(|| Some((primary, self.bind(primary, primary.site.scope, &all)?.0)))
    }

    /// Gives its members to an instance that was first named before its template had a body.
    pub(crate) fn define_late_instance(&mut self, ty: Ty, span: Span) -> Option<()> {
        self.templates.undefined.take(&ty)?;
        let record = self.sema.tree.types.record_id(ty)?;
        let (id, arguments) = self.structs[&record].instance.clone()?;
        let (generic, scope) = self.closest_declaration(id, &arguments)?;
        let Some(source) = struct_of(generic.decl).filter(|it| it.members.is_some()) else {
            self.templates.undefined.insert(ty);
            return None;
        };
        self.scopes[self.structs[&record].scope].parent = Some(scope);
        self.nested_instance(span, |this| {
            this.at(Site { scope, ..generic.site }, |this| this.define_struct(record, source, span))
        })
    }

    /// The instance of a function template for a call, or `None` if the template doesn't fit it.
    pub(crate) fn function_instance(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArgument],
        arguments: &[Ty],
        result: Option<Ty>,
        span: Span,
    ) -> Option<FunctionId> {
        let generic = self.templates.all[id].first;
        let ast::DeclKind::Function(source) = &generic.decl.kind else { return None };
        let deduced = self.deduce_call(generic, source, explicit, arguments, result)?;
        let complete = deduced.iter().copied().collect::<Option<TemplateArguments>>();
        if let Some(&known) = complete.and_then(|key| self.templates.functions.get(&(id, key))) {
            return known;
        }
        if !self.has_room(span) {
            return None;
        }
        // A signature that doesn't make sense for these arguments only drops out of the choice.
        let diagnostics = std::mem::take(self.sema.diagnostics);
        self.templates.depth += 1;
        let instance = self.bind(generic, generic.site.scope, &deduced).map(|(scope, key)| {
            if let Some(&known) = self.templates.functions.get(&(id, key.clone())) {
                return known;
            }
            let site = Site { scope, ..generic.site };
            let (function, info) = self.at(site, |this| {
                this.signature(generic.site.scope, &generic.decl.attributes, source)
            });
            let instance =
                (!self.sema.diagnostics.has_errors()).then(|| self.add_function(function, info));
            self.templates.origins.extend(instance.map(|instance| (instance, (id, key.clone()))));
            self.templates.functions.insert((id, key), instance);
            instance
        });
        self.templates.depth -= 1;
        *self.sema.diagnostics = diagnostics;
        instance?
    }

    /// Checks the bodies of the instances that are called, and of those that these call.
    pub(crate) fn check_wanted_bodies(&mut self) {
        let mut next = 0;
        while let Some(&id) = self.templates.wanted.get(next) {
            next += 1;
            if self.sema.tree.functions[id].body.is_none() && self.functions[id].body.is_none() {
                self.define_outside_method(id);
                self.define_after_prototype(id);
            }
            self.check_body(id);
        }
    }

    /// Gives an instance that was made from a prototype the body of the template's definition.
    fn define_after_prototype(&mut self, id: FunctionId) -> Option<FunctionId> {
        let (template, arguments) = self.templates.origins.get(&id)?;
        let arguments: Vec<_> = arguments.iter().copied().map(Some).collect();
        let Generic { site, decl, .. } = self.templates.all[*template].primary;
        let ast::DeclKind::Function(source) = &decl.kind else { return None };
        let (scope, _) =
            self.bind(self.templates.all[*template].primary, site.scope, &arguments)?;
        let (function, info) = self.at(Site { scope, ..site }, |this| {
            this.signature(this.functions[id].home, &decl.attributes, source)
        });
        self.redeclare(id, function, info)
    }

    /// Looks for the definition of a struct template's method outside the struct.
    fn define_outside_method(&mut self, id: FunctionId) -> Option<()> {
        let (name, home) = (self.functions[id].declaration.name, self.functions[id].home);
        let (template, arguments) = self.structs[&self.scopes[home].record?].instance.clone()?;
        for (generic, patterns) in self.templates.all[template].outside_methods.clone() {
            if let ast::DeclKind::Template { parameters, decl } = &generic.decl.kind
                && let ast::DeclKind::Function(source) = &decl.kind
                && let Some(&(member, _)) = self.templates.origins.get(&id)
                && self.at(generic.site, |this| this.function_name(source)) == name
                && let Some(scope) = self.match_arguments(generic, home, patterns, &arguments)
            {
                let definition = Generic { site: Site { scope, ..generic.site }, parameters, decl };
                if self.templates.all[member].primary.is_prototype_of(&definition) {
                    self.templates.all[member].primary = definition;
                }
            }
            let ast::DeclKind::Function(source) = &generic.decl.kind else { continue };
            if self.at(generic.site, |this| this.function_name(source)) == name
                && self.sema.tree.functions[id].body.is_none()
                && self.functions[id].body.is_none()
                && let Some(scope) = self.match_arguments(generic, home, patterns, &arguments)
            {
                self.at(Site { scope, ..generic.site }, |this| {
                    this.declare_function_in(home, &generic.decl.attributes, source)
                });
            }
        }
        Some(())
    }
}
