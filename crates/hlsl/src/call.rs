//! Checks calls of functions, methods and constructors.

use smallvec::SmallVec;
use wavec_sema::check::{Choice, Formal, Formals, choose, pass_arguments};
use wavec_sema::tree::{ExprId, ExprKind, FunctionId, Mode, Traits};
use wavec_sema::{Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::function::{FunctionInfo, Overload, OverloadSetId};
use crate::lookup::{Entity, Resolved, Wanted};
use crate::template::TemplateArgument;
use crate::{intrinsics, resources, wave};

/// A function that a call might mean. Of two that fit equally well, the less generic is meant.
#[derive(Clone, Copy, PartialEq)]
struct Candidate {
    function: FunctionId,
    generality: usize,
}

impl<'a> Checker<'a> {
    pub(crate) fn call(
        &mut self,
        callee: ast::ExprId,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let ast = self.sema.ast;
        let name_span = ast.span(ast.expr(callee).range);
        let (resolved, name, last) = match ast.expr(callee).kind {
            ast::ExprKind::Name(tok) => {
                let name = ast.symbol(tok);
                (self.resolve_name(name), name, None)
            }
            ast::ExprKind::Path(ref path) => {
                let (resolved, name) = self.resolve_with_arguments(path, name_span);
                (resolved, name, path.segments.last())
            }
            ast::ExprKind::Member(object, name) => {
                return self.call_method(object, ast.symbol(name), None, arguments, span);
            }
            ast::ExprKind::MemberPath(object, ref path) => {
                let name = ast.symbol(path.segments[path.segments.len() - 1].name);
                return self.call_method(object, name, Some(path), arguments, span);
            }
            _ => {
                let object = self.expression(callee);
                return self.call_object(object, arguments, span);
            }
        };
        if let Resolved::Entity(
            Entity::Variable(_) | Entity::Member(..) | Entity::Namespace(_) | Entity::Template(_),
        ) = resolved
        {
            let object = self.named_value(resolved, name, name_span);
            return self.call_object(object, arguments, span);
        }
        let takes_explicit =
            matches!(resolved, Resolved::Builtin(_) | Resolved::Entity(Entity::Functions(_)));
        let explicit =
            last.filter(|_| takes_explicit).and_then(|last| self.template_arguments(last));
        let (explicit, arguments) = (explicit.as_deref(), self.expressions(arguments));
        let is_qualified = matches!(&ast.expr(callee).kind,
            ast::ExprKind::Path(path) if path.from_root || path.segments.len() > 1);
        let reachable = match resolved {
            _ if is_qualified => None,
            Resolved::Entity(Entity::Functions(set)) => {
                self.reachable_overloads(name, Some(set), &arguments)
            }
            Resolved::Builtin(_) => self.reachable_overloads(name, None, &arguments),
            Resolved::Entity(_) => None,
        };
        match reachable.map_or(resolved, |set| Resolved::Entity(Entity::Functions(set))) {
            Resolved::Entity(Entity::Type(ty)) => self.construct(ty.ty, &arguments, span),
            Resolved::Entity(Entity::Functions(set)) => {
                // A function of the shader overloads the built-in of its name; it doesn't hide it.
                if last.is_none()
                    && intrinsics::exists(name.as_str())
                    && !self.prefers_own(set, &arguments, span)
                {
                    return self.call_builtin(name, explicit, &arguments, span);
                }
                self.call_overloads(set, name, None, explicit, &arguments, span)
            }
            Resolved::Builtin(name) => self.call_builtin(name, explicit, &arguments, span),
            Resolved::Entity(_) => self.sema.poison(span),
        }
    }

    fn prefers_own(&mut self, set: OverloadSetId, arguments: &[ExprId], span: Span) -> bool {
        let types = self.sema.types_of(arguments);
        let Choice::Best(best) = self.choose_overload(set, None, &types, span) else {
            return false;
        };
        let formals = self.explicit_formals(best.function);
        let is_close = |(formal, ty): (&Formal, &Ty)| match (formal.ty.numeric(), ty.numeric()) {
            (Some(to), Some(from)) => {
                let same_kind = from.component.is_literal()
                    && from.component.scalar().is_float() == to.component.scalar().is_float();
                from.shape == to.shape && (same_kind || from.component == to.component)
            }
            _ => true,
        };
        self.functions[best.function].home != self.root_scope()
            || formals.iter().zip(&types).all(is_close)
    }

    fn call_builtin(
        &mut self,
        name: Symbol,
        explicit: Option<&[TemplateArgument]>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        if let Some(ty) = self.try_builtin_type(name, explicit, span) {
            return self.construct(ty.ty, arguments, span);
        }
        let call = intrinsics::call(self, name, explicit, arguments, span)
            .or_else(|| resources::call_function(self, name, explicit, arguments, span));
        call.or_else(|| wave::call(self, name, arguments, span)).unwrap_or_else(|| {
            self.undeclared(name, span);
            self.sema.poison(span)
        })
    }

    fn call_object(&mut self, object: ExprId, arguments: &[ast::ExprId], span: Span) -> ExprId {
        let (ty, arguments) = (self.sema.ty(object), self.expressions(arguments));
        if ty.is_error() {
            return object;
        }
        self.overloaded(ast::Operator::Call, object, &arguments, span).unwrap_or_else(|| {
            let message = format!("a value of type `{}` can't be called", self.sema.type_name(ty));
            self.sema.error(Code::NoMatchingOverload, span, message)
        })
    }

    fn call_method(
        &mut self,
        object: ast::ExprId,
        name: Symbol,
        path: Option<&'a ast::Path>,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> ExprId {
        let object = self.expression(object);
        let object = resources::contents(self, object);
        let ty = self.sema.ty(object);
        let entity = match path {
            Some(path) => self.resolve_member_path(object, path),
            None => {
                self.scope_of(ty).and_then(|scope| self.lookup_in(scope, name, Wanted::Anything))
            }
        };
        if let Some(Entity::Member(owner, index)) = entity {
            let member = self.member(object, owner, index, span);
            return self.call_object(member, arguments, span);
        }
        let explicit = path.and_then(|path| self.template_arguments(path.segments.last()?));
        let (explicit, arguments) = (explicit.as_deref(), self.expressions(arguments));
        let call = match (self.sema.kind(ty), entity) {
            (TyKind::Error, _) | (_, Some(Entity::Unknown)) => Some(self.sema.poison(span)),
            _ if intrinsics::is_ray_query(self, ty) => {
                intrinsics::call_query_method(self, object, name, &arguments, span)
            }
            _ if crate::entry::stream(self, ty).is_some() => {
                crate::entry::call_method(self, object, name, &arguments, span)
            }
            (TyKind::Opaque(_) | TyKind::Reference(_), _) => {
                resources::call_method(self, object, name, explicit, &arguments, span)
            }
            (_, Some(Entity::Functions(set))) => {
                Some(self.call_overloads(set, name, Some(object), explicit, &arguments, span))
            }
            _ => None,
        };
        call.unwrap_or_else(|| {
            let message = format!("`{}` has no method `{name}`", self.sema.type_name(ty));
            self.sema.error(Code::NoSuchMember, span, message)
        })
    }

    /// The parameters that a call lists, which leaves out `this`.
    fn explicit_formals(&self, function: FunctionId) -> Formals {
        let formals = self.sema.formals(function).into_iter();
        formals.skip(usize::from(self.functions[function].owner.is_some())).collect()
    }

    fn choose_overload(
        &mut self,
        set: OverloadSetId,
        explicit: Option<&[TemplateArgument]>,
        types: &[Ty],
        span: Span,
    ) -> Choice<Candidate> {
        if explicit.is_none()
            && let Some(function) = self.exact_overload(set, types)
        {
            return Choice::Best(Candidate { function, generality: 0 });
        }
        let mut candidates = SmallVec::<[Candidate; 4]>::new();
        for index in 0..self.overloads[set].len() {
            candidates.extend(match self.overloads[set][index] {
                Overload::Function(function) => {
                    explicit.is_none().then_some(Candidate { function, generality: 0 })
                }
                Overload::Template(template) => self
                    .function_instance(template, explicit.unwrap_or_default(), types, None, span)
                    .map(|function| Candidate {
                        function,
                        generality: 1 + self.generality(template),
                    }),
            });
        }
        loop {
            let with_formals = candidates.iter().filter_map(|&candidate| {
                let mut formals = self.explicit_formals(candidate.function);
                let counts = self.functions[candidate.function].required_count()..=formals.len();
                formals.truncate(types.len());
                for (formal, &ty) in formals.iter_mut().zip(types) {
                    formal.ty = self.adjusted(formal.ty, ty);
                }
                counts.contains(&types.len()).then_some((candidate, formals))
            });
            let key = |it: Candidate| (it.generality, self.functions[it.function].is_const);
            match choose(self, with_formals, types) {
                Choice::Ambiguous(first, second) if key(first) != key(second) => {
                    let loser = if key(first) > key(second) { first } else { second };
                    candidates.retain(|candidate| *candidate != loser);
                }
                choice => return choice,
            }
        }
    }

    /// Most calls need no conversion, and then nothing has to be ranked.
    fn exact_overload(&self, set: OverloadSetId, types: &[Ty]) -> Option<FunctionId> {
        self.overloads[set].iter().find_map(|overload| {
            let &Overload::Function(function) = overload else { return None };
            let FunctionInfo { parameters, is_const, .. } = &self.functions[function];
            (!is_const && parameters.iter().map(|it| &it.ty).eq(types)).then_some(function)
        })
    }

    /// A parameter that is an array with no length takes one of any length.
    fn adjusted(&self, formal: Ty, argument: Ty) -> Ty {
        match (self.sema.tree.types.array(formal), self.sema.tree.types.array(argument)) {
            (Some((wanted, None)), Some((given, _))) if wanted == given => argument,
            _ => formal,
        }
    }

    /// With no `object`, a method is called on `this`.
    pub(crate) fn call_overloads(
        &mut self,
        set: OverloadSetId,
        name: Symbol,
        object: Option<ExprId>,
        explicit: Option<&[TemplateArgument]>,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let types = self.sema.types_of(arguments);
        if types.contains(&Ty::ERROR)
            || explicit.unwrap_or_default().iter().any(TemplateArgument::is_error)
        {
            return self.sema.poison(span);
        }
        let choice = self.choose_overload(set, explicit, &types, span);
        let Some(Candidate { function, .. }) =
            self.sema.chosen(choice, name.as_str(), &types, span)
        else {
            return self.sema.poison(span);
        };
        if self.functions[function].declaration.attribute("vk::ext_instruction").is_some() {
            return self.call_instruction(function, arguments, span);
        }
        self.settle_references(function, arguments);
        if self.sema.tree.functions[function].body.is_none() {
            self.templates.wanted.push(function);
        }
        let mut all = self.with_defaults(function, arguments);
        let (owner, mut formals) = (self.functions[function].owner, self.sema.formals(function));
        for (formal, argument) in formals.iter().rev().zip(all.iter_mut().rev()) {
            if formal.mode != Mode::In {
                *argument = self.as_place(*argument);
            }
            if formal.mode == Mode::InOut {
                *argument = resources::writable_copy(self, *argument);
            }
        }
        let Some(owner) = owner else {
            self.choose_passing(&mut formals, &all);
            let call = pass_arguments(self, &formals, &all, span, |sema, passed| {
                sema.call(function, passed, span)
            });
            return self.sema.sequence(object.as_slice(), call, span);
        };
        let object = object.unwrap_or_else(|| self.this_object(span));
        if self.sema.ty(object).is_error() {
            return object;
        }
        let object = self.upcast(object, owner);
        let this = &self.sema.tree.functions[function];
        let may_write =
            this.body.is_none() || self.sema.tree.variables[this.parameters[0].variable].is_written;
        let (object, steps) = self.method_object(object, may_write, &mut formals[0]);
        all.insert(0, object);
        self.choose_passing(&mut formals, &all);
        let unwritten = self
            .sema
            .root_variable(object)
            .filter(|&it| !may_write && !self.sema.tree.variables[it].is_written);
        let call = pass_arguments(self, &formals, &all, span, |sema, passed| {
            sema.call(function, passed, span)
        });
        // Taking the object's address counts as a write, and it is none here.
        if let Some(variable) =
            unwritten.filter(|_| formals[1..].iter().all(|it| it.mode == Mode::In))
        {
            self.sema.tree.variables[variable].is_written = false;
        }
        self.sema.sequence(steps.as_slice(), call, span)
    }

    /// A method works on the object's own memory, unless it may write where that can't be done.
    fn method_object(
        &mut self,
        object: ExprId,
        may_write: bool,
        this: &mut Formal,
    ) -> (ExprId, Option<ExprId>) {
        self.sema.require_readable(object);
        if may_write && self.sema.traits(object).contains(Traits::PLACE | Traits::READ_ONLY) {
            let copy = self.sema.once(object);
            return (copy, Some(copy));
        }
        let root = self.sema.tree.exprs[self.sema.root(object)].kind;
        if may_write
            && self.sema.is_writable(object)
            && matches!(root, ExprKind::Gather(_) | ExprKind::Zip(_) | ExprKind::Accessor { .. })
        {
            this.mode = Mode::InOut;
        }
        (object, None)
    }

    /// How many of a function template's parameters take any type at all.
    fn generality(&self, template: crate::template::TemplateId) -> usize {
        let generic = self.templates.all[template].primary;
        let ast::DeclKind::Function(function) = &generic.decl.kind else { return 0 };
        let ast = generic.site.ast;
        let is_parameter = |name| {
            generic
                .parameters
                .iter()
                .any(|it| it.name.is_some_and(|it| ast.symbol(it) == ast.symbol(name)))
        };
        let is_open = |it: &&ast::Parameter| {
            it.extents.is_empty()
                && matches!(it.ty.kind, ast::TypeKind::Name(name) if is_parameter(name))
        };
        function.parameters.iter().filter(is_open).count() * 8 + generic.parameters.len()
    }
}
