//! Declares names and finds them: in functions, structs, namespaces and template instances.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_sema::tree::VariableId;
use wavec_sema::{RecordId, Ty, TyKind};
use wavec_source::{Code, Id, Span, Symbol, define_id};
use wavec_syntax::ast;

use crate::checker::{Checker, Site};
use crate::function::OverloadSetId;
use crate::template::TemplateId;
use crate::types::Qualified;
use crate::{intrinsics, resources};

define_id! {
    pub(crate) struct ScopeId;
}

/// What a name means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entity {
    /// Also an enumerator or a template's value parameter.
    Variable(VariableId),
    /// One of [`StructInfo::members`](crate::record::StructInfo::members).
    Member(RecordId, u32),
    Functions(OverloadSetId),
    Type(Qualified),
    /// Of a struct, an alias or a variable.
    Template(TemplateId),
    Namespace(ScopeId),
    /// Its declaration had an error, so its uses are not reported.
    Unknown,
}

impl Entity {
    fn is_value(self) -> bool {
        matches!(self, Entity::Variable(_) | Entity::Member(..) | Entity::Functions(_))
    }
}

/// A variable may have the name of a struct, so a scope keeps the two kinds apart.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    pub(crate) parent: Option<ScopeId>,
    /// The struct that this is the inside of.
    pub(crate) record: Option<RecordId>,
    pub(crate) is_namespace: bool,
    /// Base structs and used namespaces.
    pub(crate) imports: Vec<ScopeId>,
    /// Inside a template's instance, functions are only checked if they are called.
    pub(crate) is_instance: bool,
    values: FxHashMap<Symbol, Entity>,
    types: FxHashMap<Symbol, Entity>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    /// A type, template or namespace.
    Type,
}

/// The end of a path.
pub(crate) enum Resolved {
    Entity(Entity),
    /// No declaration has the name. It may be a built-in's, such as `float4` or `vk::RawBufferLoad`.
    Builtin(Symbol),
}

#[rustfmt::skip]
fn is_in_vk(name: &str) -> bool {
    matches!(name,
        "CrossDeviceScope" | "DeviceScope" | "WorkgroupScope" | "SubgroupScope" | "InvocationScope"
        | "QueueFamilyScope" | "ReadClock" | "RawBufferLoad" | "RawBufferStore" | "BufferPointer"
        | "static_pointer_cast" | "reinterpret_pointer_cast" | "SpirvType" | "SpirvOpaqueType"
        | "Literal" | "integral_constant" | "ext_execution_mode" | "ext_execution_mode_id")
}

impl<'a> Checker<'a> {
    pub(crate) fn root_scope(&self) -> ScopeId {
        ScopeId::from_index(0)
    }

    pub(crate) fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let is_instance = self.scopes[parent].is_instance;
        self.scopes.push(Scope { parent: Some(parent), is_instance, ..Scope::default() })
    }

    /// `scope` and those around it, from the inside out.
    pub(crate) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&it| self.scopes[it].parent)
    }

    pub(crate) fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|&it| self.scopes[it].is_namespace).unwrap_or(self.root_scope())
    }

    /// Declares a name where checking stands, and reports if that place has it already.
    pub(crate) fn define(&mut self, name: Symbol, entity: Entity, span: Span) {
        let earlier = if self.in_function() {
            let earlier = self.locals.get_in_current(name).copied();
            self.locals.declare(name, entity);
            earlier.filter(|earlier| earlier.is_value() == entity.is_value())
        } else {
            self.insert(self.scope, name, entity)
        };
        let Some(earlier) = earlier.filter(|&it| it != entity && it != Entity::Unknown) else {
            return;
        };
        let message = format!("`{name}` is already declared in this scope");
        // Before HLSL 2021 a loop's variable outlives it, and the next loop may declare it again.
        if self.in_function() && !self.is_2021() {
            return;
        }
        let error = self.sema.diagnostics.error(Code::Redefinition, span, message);
        if let Entity::Variable(earlier) = earlier {
            error.label(self.sema.tree.variables[earlier].span, "first declared here");
        }
    }

    /// Returns what the name meant in this scope before.
    pub(crate) fn insert(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        entity: Entity,
    ) -> Option<Entity> {
        let scope = &mut self.scopes[scope];
        if entity.is_value() { &mut scope.values } else { &mut scope.types }.insert(name, entity)
    }

    /// A name that the scope itself declares.
    pub(crate) fn declared_in(
        &self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        let scope = &self.scopes[scope];
        let value = if wanted == Wanted::Anything { scope.values.get(&name) } else { None };
        value.or_else(|| scope.types.get(&name)).copied()
    }

    /// A name of the scope, its bases or the namespaces that it uses.
    pub(crate) fn lookup_in(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let mut searched = SmallVec::<[ScopeId; 4]>::from_elem(scope, 1);
        let mut next = 0;
        while let Some(&scope) = searched.get(next) {
            if let Some(entity) = self.declared_in(scope, name, wanted) {
                return Some(entity);
            }
            for import in &self.scopes[scope].imports {
                if !searched.contains(import) {
                    searched.push(*import);
                }
            }
            next += 1;
        }
        None
    }

    pub(crate) fn lookup(&self, name: Symbol) -> Option<Entity> {
        self.lookup_as(name, Wanted::Anything)
    }

    pub(crate) fn lookup_as(&self, name: Symbol, wanted: Wanted) -> Option<Entity> {
        let local = self.locals.get(name).filter(|it| wanted == Wanted::Anything || !it.is_value());
        local.copied().or_else(|| {
            self.enclosing(self.scope).find_map(|scope| self.lookup_in(scope, name, wanted))
        })
    }

    pub(crate) fn resolve_name(&self, name: Symbol) -> Resolved {
        self.lookup(name)
            .map_or_else(|| Resolved::Builtin(self.builtin_name(name)), Resolved::Entity)
    }

    /// The built-ins of `vk` need no qualifier inside that namespace, or where it is used.
    pub(crate) fn builtin_name(&self, name: Symbol) -> Symbol {
        let is_open = |vk| {
            self.enclosing(self.scope).any(|it| it == vk || self.scopes[it].imports.contains(&vk))
        };
        if self.vk_scope.is_some_and(is_open) && is_in_vk(name.as_str()) {
            Symbol::new(&format!("vk::{name}"))
        } else {
            name
        }
    }

    pub(crate) fn is_builtin_name(&self, name: Symbol) -> bool {
        self.numeric_type_named(name.as_str()).is_some()
            || resources::is_type_name(name.as_str())
            || intrinsics::is_type_name(name.as_str())
            || crate::entry::is_type_name(name.as_str())
            || intrinsics::exists(name.as_str())
    }

    /// Follows a path to its last name. That name's template arguments are left to the caller.
    pub(crate) fn resolve_path(&mut self, path: &'a ast::Path, wanted: Wanted) -> Resolved {
        let ast = self.sema.ast;
        let (last, qualifiers) =
            (&path.segments[path.segments.len() - 1], &path.segments[..path.segments.len() - 1]);
        let name = ast.symbol(last.name);
        if let Some(ty) = self.declared_type(last) {
            return Resolved::Entity(Entity::Type(ty));
        }
        let builtin = match qualifiers {
            [] => Some(self.builtin_name(name)),
            [only] if matches!(ast.text(only.name), "vk" | "dx") => {
                Some(Symbol::new(&format!("{}::{name}", ast.text(only.name))))
            }
            _ => None,
        };
        if let (Some(builtin), [only]) = (builtin, qualifiers)
            && self.lookup_as(ast.symbol(only.name), Wanted::Type).is_none()
        {
            return Resolved::Builtin(builtin);
        }
        let found = match self.qualifying_scope(path.from_root, qualifiers) {
            Err(Reported) => return Resolved::Entity(Entity::Unknown),
            Ok(Some(scope)) => self.qualified_entity(scope, name, wanted),
            Ok(None) => self.lookup_as(name, wanted),
        };
        match (found, builtin) {
            (Some(entity), _) => Resolved::Entity(entity),
            (None, Some(builtin)) => Resolved::Builtin(builtin),
            (None, None) => {
                let owner = ast.text(qualifiers[qualifiers.len() - 1].name);
                self.sema.report(
                    Code::UndeclaredName,
                    ast.span(last.name),
                    format!("`{owner}` has no `{name}`"),
                );
                Resolved::Entity(Entity::Unknown)
            }
        }
    }

    /// The scope that the names before a `::` lead to. `None` if there are none.
    pub(crate) fn qualifying_scope(
        &mut self,
        from_root: bool,
        segments: &'a [ast::Segment],
    ) -> Result<Option<ScopeId>, Reported> {
        let ast = self.sema.ast;
        let mut scope = from_root.then(|| self.root_scope());
        for segment in segments {
            let (name, span) = (ast.symbol(segment.name), ast.span(segment.name));
            let entity = match scope {
                Some(scope) => self.lookup_in(scope, name, Wanted::Type),
                None => self
                    .declared_type(segment)
                    .map(Entity::Type)
                    .or_else(|| self.lookup_as(name, Wanted::Type)),
            };
            let inner = match entity {
                Some(Entity::Namespace(inner)) => Some(inner),
                Some(entity) => match self.entity_as_type(entity, segment, span).ty {
                    Ty::ERROR => return Err(Reported),
                    ty => self.scope_of(ty),
                },
                None => None,
            };
            if inner.is_none() {
                let message = format!("`{name}` is not a namespace, struct or enumeration");
                self.sema.report(Code::UndeclaredName, span, message);
                return Err(Reported);
            }
            scope = inner;
        }
        Ok(scope)
    }

    /// The inside of a struct or enumeration.
    pub(crate) fn scope_of(&self, ty: Ty) -> Option<ScopeId> {
        match self.sema.kind(ty) {
            TyKind::Record(id) => Some(self.structs.get(&id)?.scope),
            TyKind::Enum { id, .. } => Some(self.enum_scopes[id as usize]),
            _ => None,
        }
    }

    /// Opens a namespace, for the first time or again.
    pub(crate) fn namespace(&mut self, name: ast::Tok) -> ScopeId {
        let (name, span) = (self.sema.ast.symbol(name), self.sema.ast.span(name));
        if let Some(Entity::Namespace(scope)) = self.declared_in(self.scope, name, Wanted::Type) {
            return scope;
        }
        let scope = self.new_scope(self.scope);
        self.scopes[scope].is_namespace = true;
        self.has_namespaces = true;
        if self.scope == self.root_scope() && name.as_str() == "vk" {
            self.vk_scope = Some(scope);
        }
        self.define(name, Entity::Namespace(scope), span);
        scope
    }

    /// `using a::b;`
    pub(crate) fn using(&mut self, path: &'a ast::Path) {
        let (name, span) =
            (path.segments[path.segments.len() - 1].name, self.sema.ast.span(path.range));
        match self.resolve_path(path, Wanted::Anything) {
            Resolved::Entity(Entity::Functions(set)) => {
                self.use_overloads(self.sema.ast.symbol(name), set, span)
            }
            Resolved::Entity(entity) => self.define(self.sema.ast.symbol(name), entity, span),
            Resolved::Builtin(name) => self.undeclared(name, span),
        }
    }

    pub(crate) fn using_namespace(&mut self, path: &'a ast::Path) {
        let first = path.segments[0].name;
        if self.vk_scope.is_none() && self.sema.ast.text(first) == "vk" {
            self.at(Site { scope: self.root_scope(), ..self.site() }, |this| this.namespace(first));
        }
        if let Ok(Some(used)) = self.qualifying_scope(path.from_root, &path.segments) {
            if self.in_function() {
                // The function's own scope is dropped when its body ends.
                self.scope = self.new_scope(self.scope);
            }
            self.scopes[self.scope].imports.push(used);
        }
    }

    pub(crate) fn undeclared(&mut self, name: Symbol, span: Span) {
        self.sema.report(Code::UndeclaredName, span, format!("`{name}` is not declared"));
    }
}

/// A failure that has its diagnostic.
pub(crate) struct Reported;
