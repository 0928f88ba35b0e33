//! Declares functions and methods, and checks their bodies.

use smallvec::SmallVec;
use wavec_ir::Inlining;
use wavec_sema::check::function_body;
use wavec_sema::tree::{ExprId, Function, FunctionId, Mode, Parameter, Storage, Variable};
use wavec_sema::{Rules, Ty, TyKind};
use wavec_source::{Code, Span, Symbol, define_id};
use wavec_syntax::ast;

use crate::checker::{Checker, Site};
use crate::declaration::Declaration;
use crate::lookup::{Entity, ScopeId, Wanted};
use crate::modifiers::Modifiers;
use crate::template::TemplateId;
use crate::types::Qualified;
use crate::{intrinsics, operator, resources};

define_id! {
    pub(crate) struct OverloadSetId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy)]
enum DefaultArgument<'a> {
    Checked(ExprId),
    /// A template's only has to fit the instances that are called without the argument.
    Pending(Site<'a>, ast::ExprId),
}

/// What HLSL says of a function beyond the tree's [`Function`].
pub(crate) struct FunctionInfo<'a> {
    pub(crate) declaration: Declaration,
    /// Without `this`, which is the first parameter in the tree.
    pub(crate) parameters: Vec<Declaration>,
    /// For the last parameters.
    defaults: Vec<DefaultArgument<'a>>,
    /// The scope that declares it.
    pub(crate) home: ScopeId,
    /// The type of `this`.
    pub(crate) owner: Option<Ty>,
    pub(crate) is_const: bool,
    /// Until it is checked.
    pub(crate) body: Option<(Site<'a>, ast::StmtId)>,
}

impl FunctionInfo<'_> {
    /// The fewest arguments that a call may give.
    pub(crate) fn required_count(&self) -> usize {
        self.parameters.len() - self.defaults.len()
    }
}

impl<'a> Checker<'a> {
    /// A call's arguments, followed by the defaults of the parameters that it leaves out.
    pub(crate) fn with_defaults(
        &mut self,
        function: FunctionId,
        arguments: &[ExprId],
    ) -> SmallVec<[ExprId; 6]> {
        let mut all = SmallVec::from_slice(arguments);
        for index in arguments.len()..self.functions[function].parameters.len() {
            let info = &self.functions[function];
            let ty = info.parameters[index].ty;
            all.push(match info.defaults[index - info.required_count()] {
                DefaultArgument::Checked(value) => value,
                DefaultArgument::Pending(site, id) => self
                    .nested_instance(site.ast.span(site.ast.expr(id).range), |this| {
                        this.at(site, |this| this.initializer(id, ty))
                    })
                    .unwrap_or_else(|| self.sema.poison(Span::NONE)),
            });
        }
        all
    }
    pub(crate) fn function_name(&self, source: &ast::Function) -> Symbol {
        source.operator.map_or_else(|| self.sema.ast.symbol(source.name), operator::function_name)
    }

    /// Declares a function, or joins it with its earlier declaration. The body is not checked.
    pub(crate) fn declare_function(
        &mut self,
        attributes: &'a [ast::Attribute],
        source: &'a ast::Function,
    ) -> Option<FunctionId> {
        let scope = match &source.owner {
            Some(owner) => self.qualifying_scope(owner.from_root, &owner.segments).ok()??,
            // A prototype inside a function declares one of the namespace around it.
            None if self.in_function() => self.namespace_around(self.scope),
            None => self.scope,
        };
        self.at(Site { scope, ..self.site() }, |this| {
            this.declare_function_in(scope, attributes, source)
        })
    }

    /// `home` is the scope that gets the name. Checking may stand in one inside it.
    pub(crate) fn declare_function_in(
        &mut self,
        home: ScopeId,
        attributes: &'a [ast::Attribute],
        source: &'a ast::Function,
    ) -> Option<FunctionId> {
        let (function, info) = self.signature(home, attributes, source);
        let set = self.overload_set(home, function.name, function.span)?;
        let earlier = self.overloads[set].iter().find_map(|overload| match *overload {
            Overload::Function(id) if self.has_same_parameters(id, &info) => Some(id),
            _ => None,
        });
        match earlier {
            // A method hides the one that `using` brought from a base.
            Some(used)
                if self.functions[used].home != home && self.scopes[home].record.is_some() =>
            {
                self.overloads[set].retain(|it| *it != Overload::Function(used));
            }
            Some(earlier) => return self.redeclare(earlier, function, info),
            None => {}
        }
        if source.owner.is_some() && self.scopes[home].record.is_some() {
            let message =
                format!("the struct declares no `{}` with these parameters", function.name);
            self.sema.report(Code::InvalidFunction, function.span, message);
        }
        let id = self.add_function(function, info);
        self.overloads[set].push(Overload::Function(id));
        Some(id)
    }

    pub(crate) fn add_function(
        &mut self,
        function: Function,
        info: FunctionInfo<'a>,
    ) -> FunctionId {
        self.functions.push(info);
        self.sema.tree.functions.push(function)
    }

    /// The functions of this name in `scope`. `None` if the name is something else's.
    pub(crate) fn overload_set(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        span: Span,
    ) -> Option<OverloadSetId> {
        match self.declared_in(scope, name, Wanted::Anything) {
            Some(Entity::Functions(set)) => Some(set),
            Some(Entity::Variable(_) | Entity::Member(..)) => {
                self.sema.report(
                    Code::Redefinition,
                    span,
                    format!("`{name}` is already a variable"),
                );
                None
            }
            _ => {
                let set = self.overloads.push(Vec::new());
                self.insert(scope, name, Entity::Functions(set));
                Some(set)
            }
        }
    }

    pub(crate) fn signature(
        &mut self,
        home: ScopeId,
        attributes: &'a [ast::Attribute],
        source: &'a ast::Function,
    ) -> (Function, FunctionInfo<'a>) {
        let (result, attributes) = (self.resolve_type(&source.result), self.attributes(attributes));
        let mut declaration =
            self.declaration(source.name, result, attributes, &source.annotations);
        declaration.name = self.function_name(source);
        self.forbid(&declaration, Modifiers::OF_PARAMETERS | Modifiers::GROUPSHARED, "a function");
        self.forbid_spirv_decorations(&declaration);
        if let Some(operator) = source.operator {
            self.check_overloadable(operator, declaration.span);
        }
        let record =
            self.scopes[home].record.filter(|_| !result.modifiers.contains(Modifiers::STATIC));
        let owner = record.map(|id| self.sema.tree.types.intern(TyKind::Record(id)));
        let this = owner
            .map(|ty| Variable::new(Symbol::new("this"), ty, declaration.span, Storage::Local));
        let this = this.map(|it| Parameter {
            variable: self.sema.tree.variables.push(it),
            mode: Mode::Reference,
        });

        let (mut passed, mut parameters, mut defaults) =
            (Vec::from_iter(this), Vec::new(), Vec::new());
        for source in &source.parameters {
            let parameter = self.parameter(source);
            if let Some(default) = source.default {
                defaults.push(if self.scopes[self.scope].is_instance {
                    DefaultArgument::Pending(self.site(), default)
                } else {
                    DefaultArgument::Checked(self.initializer(default, parameter.ty))
                });
            } else {
                defaults.clear();
            }
            let variable = self.new_variable(&parameter, Storage::Local);
            passed.push(Parameter { variable, mode: self.mode(&parameter) });
            parameters.push(parameter);
        }
        resources::forbid_attributes(self, &declaration, "a function");
        let mut function = Function::new(declaration.name, declaration.span, passed, result.ty);
        function.result_is_precise = result.modifiers.contains(Modifiers::PRECISE);
        if declaration.attribute("noinline").is_some() {
            function.inlining = Inlining::Never;
        }
        let body = source.body.map(|body| (self.site(), body));
        (
            function,
            FunctionInfo {
                declaration,
                parameters,
                defaults,
                home,
                owner,
                is_const: source.is_const,
                body,
            },
        )
    }

    fn parameter(&mut self, source: &'a ast::Parameter) -> Declaration {
        let base = self.resolve_type(&source.ty);
        let ty = Qualified { ty: self.with_extents(base.ty, &source.extents), ..base };
        let attributes = self.attributes(&source.attributes);
        let name = source.name.unwrap_or(source.range.last);
        let mut parameter = self.declaration(name, ty, attributes, &source.annotations);
        if source.name.is_none() {
            parameter.name = Symbol::new("");
        }
        self.forbid(
            &parameter,
            Modifiers::STATIC | Modifiers::EXTERN | Modifiers::TYPEDEF,
            "a parameter",
        );
        if parameter.modifiers.contains(Modifiers::OUT) {
            self.forbid(&parameter, Modifiers::CONST | Modifiers::UNIFORM, "an `out` parameter");
        }
        if parameter.modifiers & (Modifiers::PAYLOAD | Modifiers::OUT) == Modifiers::PAYLOAD {
            parameter.modifiers |= Modifiers::CONST;
        }
        if !parameter.modifiers.contains(Modifiers::UNIFORM) {
            resources::forbid_attributes(self, &parameter, "a parameter");
        }
        if crate::entry::stream(self, parameter.ty).is_none() {
            parameter.ty = crate::entry::forbid_stream(self, parameter.ty, parameter.span);
        }
        self.forbid_spirv_decorations(&parameter);
        if parameter.ty == Ty::VOID {
            parameter.ty = self.require_complete(parameter.ty, parameter.span);
        }
        parameter
    }

    fn mode(&self, parameter: &Declaration) -> Mode {
        let modifiers = parameter.modifiers;
        let shared =
            Modifiers::MESH_OUTPUT | Modifiers::PAYLOAD | Modifiers::PATCH | Modifiers::GROUPSHARED;
        let is_shared =
            modifiers.intersects(shared) || crate::entry::stream(self, parameter.ty).is_some();
        match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
            _ if is_shared => Mode::Reference,
            _ if intrinsics::is_ray_query(self, parameter.ty) => Mode::Reference,
            _ if parameter.attribute("vk::ext_reference").is_some() => Mode::Reference,
            (true, true) => Mode::InOut,
            (false, true) => Mode::Out,
            (_, false) => Mode::In,
        }
    }

    pub(crate) fn has_same_parameters(&self, id: FunctionId, other: &FunctionInfo<'_>) -> bool {
        let key = |it: &Declaration| (it.ty, it.modifiers.contains(Modifiers::OUT));
        let info = &self.functions[id];
        info.is_const == other.is_const
            && info.parameters.iter().map(key).eq(other.parameters.iter().map(key))
    }

    pub(crate) fn redeclare(
        &mut self,
        id: FunctionId,
        mut function: Function,
        mut info: FunctionInfo<'a>,
    ) -> Option<FunctionId> {
        let (earlier, earlier_info) = (&mut self.sema.tree.functions[id], &mut self.functions[id]);
        let has_error =
            function.result.is_error() || info.parameters.iter().any(|it| it.ty.is_error());
        let problem = match () {
            () if has_error => return None,
            () if earlier.result != function.result => "was declared with another result type",
            () if info.body.is_some()
                && (earlier.body.is_some() || earlier_info.body.is_some()) =>
            {
                "already has a body"
            }
            () => {
                if info.defaults.len() < earlier_info.defaults.len() {
                    info.defaults = std::mem::take(&mut earlier_info.defaults);
                }
                if info.body.is_none() {
                    earlier_info.defaults = info.defaults;
                    return Some(id);
                }
                // A static method's definition outside its struct doesn't repeat the `static`.
                if earlier_info.owner.is_none() && info.owner.take().is_some() {
                    function.parameters.remove(0);
                }
                info.declaration.attributes.append(&mut earlier_info.declaration.attributes);
                (*earlier, *earlier_info) = (function, info);
                return Some(id);
            }
        };
        let (first, message) = (earlier.span, format!("`{}` {problem}", function.name));
        self.sema
            .report(Code::Redefinition, function.span, message)
            .label(first, "first declared here");
        None
    }

    /// Checks the function's body, if it has one that isn't checked yet.
    pub(crate) fn check_body(&mut self, id: FunctionId) {
        let Some((site, block)) = self.functions[id].body.take() else { return };
        let Function { name, span, result, .. } = self.sema.tree.functions[id];
        let outer = self.function.replace(id);
        let checked = self.at(site, |this| {
            this.enter_scope();
            let has_this = this.functions[id].owner.is_some();
            for index in 0..this.sema.tree.functions[id].parameters.len() {
                let variable = this.sema.tree.functions[id].parameters[index].variable;
                let Variable { name, span, ty, .. } = this.sema.tree.variables[variable];
                if index == 0 && has_this {
                    this.this = Some(variable);
                } else if !name.as_str().is_empty() {
                    this.sema.tree.variables[variable].ty = this.require_complete(ty, span);
                    this.define(name, Entity::Variable(variable), span);
                }
            }
            function_body(this, block, result)
        });
        self.function = outer;
        if !checked.returns_value && result != Ty::VOID && !result.is_error() {
            let message = format!("`{name}` never returns its `{}`", self.sema.type_name(result));
            self.sema.diagnostics.warning(Code::MissingReturn, span, message);
        }
        self.sema.tree.functions[id].body = Some(self.with_requirements(id, checked.body));
    }
}
