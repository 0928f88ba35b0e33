//! Gathers the functions of one name from several scopes: those that `using` brings in, and those
//! that are declared beside the types of a call's arguments.

use smallvec::SmallVec;
use wavec_sema::Ty;
use wavec_sema::tree::ExprId;
use wavec_source::{Span, Symbol};

use crate::checker::Checker;
use crate::function::{Overload, OverloadSetId};
use crate::lookup::{Entity, ScopeId, Wanted};
use crate::template::TemplateArgument;

type ScopeList = SmallVec<[ScopeId; 4]>;

impl Checker<'_> {
    /// All that an unqualified call may mean, given the `nearest` functions of its name.
    pub(crate) fn reachable_overloads(
        &mut self,
        name: Symbol,
        nearest: Option<OverloadSetId>,
        arguments: &[ExprId],
    ) -> Option<OverloadSetId> {
        if !self.has_namespaces {
            return nearest;
        }
        let mut scopes = ScopeList::new();
        if nearest.is_some() && self.locals.get(name).is_none() {
            match self.declaring_namespaces(name) {
                Some(declaring) => scopes = declaring,
                None => return nearest,
            }
        }
        scopes.extend(self.associated_namespaces(arguments));
        let mut sets = SmallVec::<[OverloadSetId; 4]>::from_iter(nearest);
        for set in scopes.into_iter().filter_map(|scope| self.functions_in(scope, name)) {
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        if sets.len() < 2 {
            return sets.pop();
        }
        let merged = self.overloads.push(Vec::new());
        sets.into_iter().for_each(|set| self.add_overloads(merged, set));
        Some(merged)
    }

    /// What `scope::name` means: the namespace's own functions, or else all that it uses.
    pub(crate) fn qualified_entity(
        &mut self,
        scope: ScopeId,
        name: Symbol,
        wanted: Wanted,
    ) -> Option<Entity> {
        let found = self.lookup_in(scope, name, wanted)?;
        let is_used =
            self.scopes[scope].record.is_none() && self.functions_in(scope, name).is_none();
        if !is_used || !matches!(found, Entity::Functions(_)) {
            return Some(found);
        }
        let merged = self.overloads.push(Vec::new());
        for import in self.scopes[scope].imports.clone() {
            if let Some(Entity::Functions(set)) = self.lookup_in(import, name, wanted) {
                self.add_overloads(merged, set);
            }
        }
        Some(Entity::Functions(merged))
    }

    /// `using a::f;` adds to the functions that its scope has under that name.
    pub(crate) fn use_overloads(&mut self, name: Symbol, used: OverloadSetId, span: Span) {
        let own = match self.locals.get_in_current(name).copied() {
            _ if !self.in_function() => self.overload_set(self.scope, name, span),
            Some(Entity::Functions(own)) => Some(own),
            _ => {
                let own = self.overloads.push(Vec::new());
                self.define(name, Entity::Functions(own), span);
                Some(own)
            }
        };
        own.into_iter().for_each(|own| self.add_overloads(own, used));
    }

    fn add_overloads(&mut self, to: OverloadSetId, from: OverloadSetId) {
        for overload in self.overloads[from].clone() {
            // A struct's own method hides a base's with the same parameters.
            let is_hidden = self.overloads[to].iter().any(|&own| match (own, overload) {
                (Overload::Function(own), Overload::Function(used))
                    if self.functions[own].owner.is_some() =>
                {
                    self.has_same_parameters(own, &self.functions[used])
                }
                _ => own == overload,
            });
            if !is_hidden {
                self.overloads[to].push(overload);
            }
        }
    }

    fn functions_in(&self, scope: ScopeId, name: Symbol) -> Option<OverloadSetId> {
        match self.declared_in(scope, name, Wanted::Anything)? {
            Entity::Functions(set) => Some(set),
            _ => None,
        }
    }

    /// The nearest namespaces that declare `name`, or `None` if a method hides them. The names of
    /// a used namespace count as those of the first scope that holds both it and the `using`.
    fn declaring_namespaces(&self, name: Symbol) -> Option<ScopeList> {
        let mut used = ScopeList::new();
        for scope in self.enclosing(self.scope) {
            if self.scopes[scope].record.is_some() {
                match self.lookup_in(scope, name, Wanted::Anything) {
                    Some(_) => return None,
                    None => continue,
                }
            }
            let mut next = used.len();
            used.push(scope);
            while let Some(&user) = used.get(next) {
                for &import in &self.scopes[user].imports {
                    if !used.contains(&import) {
                        used.push(import);
                    }
                }
                next += 1;
            }
            let declares = |&it: &ScopeId| {
                self.functions_in(it, name).is_some() && self.enclosing(it).any(|it| it == scope)
            };
            let declaring: ScopeList = used.iter().copied().filter(declares).collect();
            if !declaring.is_empty() {
                return Some(declaring);
            }
        }
        Some(ScopeList::new())
    }

    /// The namespaces of the arguments' types, their bases and their template arguments.
    fn associated_namespaces(&self, arguments: &[ExprId]) -> ScopeList {
        let mut pending: SmallVec<[Ty; 6]> = arguments.iter().map(|&it| self.sema.ty(it)).collect();
        let (mut seen, mut namespaces) = (ScopeList::new(), ScopeList::new());
        while let Some(ty) = pending.pop() {
            let ty = self.sema.tree.types.innermost(ty);
            let Some(inside) = self.scope_of(ty).filter(|it| !seen.contains(it)) else { continue };
            seen.push(inside);
            namespaces.push(self.namespace_around(inside));
            pending.extend(self.struct_info(ty).and_then(|info| info.base));
            for argument in self.instance_of(ty).into_iter().flat_map(|(_, arguments)| arguments) {
                if let TemplateArgument::Type(argument) = argument {
                    pending.push(argument.ty);
                }
            }
        }
        namespaces
    }
}
