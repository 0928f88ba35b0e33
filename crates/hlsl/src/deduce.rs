//! Finds a template's arguments by laying its syntax over types.

use wavec_sema::{Shape, Ty};
use wavec_syntax::{Unit, ast};

use crate::checker::{Checker, Site};
use crate::convert::default_component;
use crate::lookup::ScopeId;
use crate::template::{Generic, TemplateArgument, TemplateArguments};
use crate::{intrinsics, resources};

struct Deduction<'c, 'a> {
    checker: &'c Checker<'a>,
    ast: Unit<'a>,
    parameters: &'a [ast::TemplateParameter],
    found: Vec<Option<TemplateArgument>>,
    /// The first arguments may be given, and are then not deduced.
    given: usize,
    is_consistent: bool,
}

impl<'a> Checker<'a> {
    /// What a call says of each parameter of a function template.
    pub(crate) fn deduce_call(
        &self,
        generic: Generic<'a>,
        source: &'a ast::Function,
        explicit: &[TemplateArgument],
        arguments: &[Ty],
        result: Option<Ty>,
    ) -> Option<Vec<Option<TemplateArgument>>> {
        if explicit.len() > generic.parameters.len() || arguments.len() > source.parameters.len() {
            return None;
        }
        let mut deduction = Deduction::new(self, generic, explicit);
        // Literals go last, so that `f(x, 1)` takes the type of `x`.
        for takes_literals in [false, true] {
            for (parameter, &ty) in source.parameters.iter().zip(arguments) {
                let literal = ty.component().filter(|component| component.is_literal());
                if literal.is_some() == takes_literals {
                    let was_consistent = deduction.is_consistent;
                    let ty =
                        literal.map_or(ty, |literal| ty.with_component(default_component(literal)));
                    let element = deduction.strip_extents(&parameter.extents, ty);
                    deduction.match_type(&parameter.ty, element?);
                    deduction.is_consistent |= takes_literals && was_consistent;
                }
            }
        }
        if let Some(result) = result {
            deduction.match_type(&source.result, result);
        }
        deduction.is_consistent.then_some(deduction.found)
    }

    /// If `patterns` can stand for `arguments`, a scope inside `parent` in which they do.
    pub(crate) fn match_arguments(
        &mut self,
        generic: Generic<'a>,
        parent: ScopeId,
        patterns: &'a [ast::TypeOrExpr],
        arguments: &[TemplateArgument],
    ) -> Option<ScopeId> {
        let mut deduction = Deduction::new(self, generic, &[]);
        patterns
            .iter()
            .zip(arguments)
            .for_each(|(pattern, &argument)| deduction.match_argument(pattern, argument));
        let found = deduction.is_consistent.then_some(deduction.found)?;
        // Deduction skips what it can't read, so the patterns are evaluated and compared.
        let diagnostics = std::mem::take(self.sema.diagnostics);
        let scope = self.bind(generic, parent, &found).map(|(scope, _)| scope).filter(|&scope| {
            self.at(Site { scope, ..generic.site }, |this| {
                patterns
                    .iter()
                    .zip(arguments)
                    .all(|(pattern, argument)| this.template_argument(pattern) == *argument)
            })
        });
        *self.sema.diagnostics = diagnostics;
        scope
    }
}

impl<'c, 'a> Deduction<'c, 'a> {
    fn new(checker: &'c Checker<'a>, generic: Generic<'a>, given: &[TemplateArgument]) -> Self {
        let Generic { site: Site { ast, .. }, parameters, .. } = generic;
        let found = (0..parameters.len()).map(|index| given.get(index).copied()).collect();
        Deduction { checker, ast, parameters, found, given: given.len(), is_consistent: true }
    }

    fn match_name(&mut self, name: ast::Tok, argument: TemplateArgument) {
        let name = self.ast.symbol(name);
        let is_named = |parameter: &ast::TemplateParameter| {
            parameter.name.is_some_and(|it| self.ast.symbol(it) == name)
        };
        if let Some(index) =
            self.parameters.iter().position(is_named).filter(|&index| index >= self.given)
        {
            self.is_consistent &= *self.found[index].get_or_insert(argument) == argument;
        }
    }

    fn match_argument(&mut self, pattern: &ast::TypeOrExpr, argument: TemplateArgument) {
        match (pattern, argument) {
            (ast::TypeOrExpr::Type(pattern), TemplateArgument::Type(ty)) => {
                self.match_type(pattern, ty.ty)
            }
            (ast::TypeOrExpr::Type(_), TemplateArgument::Value(_)) => self.is_consistent = false,
            (&ast::TypeOrExpr::Expr(pattern), _) => {
                match (&self.ast.expr(pattern).kind, argument) {
                    (&ast::ExprKind::Name(name), _) => self.match_name(name, argument),
                    (ast::ExprKind::Path(path), TemplateArgument::Type(ty)) => {
                        self.match_path(path, ty.ty)
                    }
                    _ => {}
                }
            }
        }
    }

    fn match_type(&mut self, pattern: &ast::Type, ty: Ty) {
        match (&pattern.kind, self.strip_extents(&pattern.extents, ty)) {
            (_, None) => self.is_consistent = false,
            (&ast::TypeKind::Name(name), Some(ty)) => {
                self.match_name(name, TemplateArgument::Type(ty.into()))
            }
            (ast::TypeKind::Path(path), Some(ty)) => self.match_path(path, ty),
            _ => {}
        }
    }

    fn strip_extents(&mut self, extents: &[Option<ast::ExprId>], ty: Ty) -> Option<Ty> {
        extents.iter().try_fold(ty, |ty, extent| {
            let sema = &self.checker.sema;
            let (element, length) = sema.tree.types.array(ty)?;
            if let (&Some(extent), Some(length)) =
                (extent, length.and_then(|it| sema.module.integer(it)))
            {
                self.match_argument(
                    &ast::TypeOrExpr::Expr(extent),
                    TemplateArgument::Value(length as i64),
                );
            }
            Some(element)
        })
    }

    /// Whether `ty` comes from the template that the path names is settled when it is converted.
    fn match_path(&mut self, path: &ast::Path, ty: Ty) {
        let last = &path.segments[path.segments.len() - 1];
        let Some(patterns) = &last.arguments else { return };
        let arguments = match ty.numeric() {
            Some(numeric) => {
                let extents: &[u8] = match numeric.shape {
                    Shape::Scalar => &[1],
                    Shape::Vector(size) => &[size],
                    Shape::Matrix { count, size } => &[count, size],
                };
                let element = TemplateArgument::Type(Ty::scalar(numeric.component).into());
                let extents = extents.iter().map(|&extent| TemplateArgument::Value(extent.into()));
                std::iter::once(element).chain(extents).collect()
            }
            None => self.arguments_of(ty, last.name),
        };
        for (pattern, argument) in patterns.iter().zip(arguments) {
            wavec_source::with_stack(|| self.match_argument(pattern, argument));
        }
    }

    fn arguments_of(&self, ty: Ty, template: ast::Tok) -> TemplateArguments {
        let checker = self.checker;
        let mut lineage = std::iter::successors(Some(ty), |&ty| checker.struct_info(ty)?.base);
        let named = |ty| {
            checker
                .instance_of(ty)
                .filter(|&(id, _)| checker.templates.all[id].name == self.ast.symbol(template))
        };
        match (lineage.find_map(named), intrinsics::query_flags(checker, ty)) {
            (Some((_, arguments)), _) => arguments.clone(),
            (_, Some(flags)) => [TemplateArgument::Value(flags.into())].into_iter().collect(),
            _ => crate::entry::template_arguments(checker, ty)
                .unwrap_or_else(|| resources::template_arguments(checker, ty)),
        }
    }
}
