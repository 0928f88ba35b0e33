//! Calls a function of the shader with the stage's inputs, and writes its outputs.

use wavec_sema::tree::{ExprId, FunctionId, Mode};
use wavec_sema::{Ty, TyKind};
use wavec_source::{Code, Span};

use super::interface::Interface;
use super::semantic::Points;
use super::signature::{Border, Composition};
use super::{Entry, objects, stage_name};
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;
use crate::resources;

/// What a parameter is given.
#[derive(Clone)]
pub(super) enum Source {
    /// A copy of the input, which is copied to the output after the call.
    Copied {
        input: Option<Composition>,
        output: Option<Composition>,
    },
    /// An array with a value for each vertex or primitive.
    Array(Composition),
    /// With its number, if there are several.
    Stream(Composition, Option<u32>),
    Place(ExprId),
}

pub(super) struct Invocation {
    pub(super) function: FunctionId,
    /// One for each parameter.
    pub(super) sources: Vec<Source>,
    pub(super) result: Option<Composition>,
}

impl Entry<'_, '_> {
    /// Adds a function's inputs and outputs to the signature. `special` is asked about each
    /// parameter first, and answers `None` for those that are ordinary.
    pub(super) fn invocation(
        &mut self,
        function: FunctionId,
        (input, output): (Option<Points>, Option<Border>),
        mut special: impl FnMut(&mut Self, &Declaration) -> Option<Option<Source>>,
    ) -> Option<Invocation> {
        let info = &self.checker.functions[function];
        let (declaration, parameters) = (info.declaration.clone(), info.parameters.clone());
        let result =
            (declaration.ty != Ty::VOID).then(|| self.flatten(&declaration, output, "output"));
        let source = |parameter: &Declaration| match special(self, parameter) {
            _ if parameter.ty.is_error() => None,
            Some(source) => source,
            None => self.ordinary(parameter, input, output),
        };
        let sources: Vec<_> = parameters.iter().map(source).collect();
        let sources = sources.into_iter().collect::<Option<_>>()?;
        let result = if let Some(result) = result { Some(result?) } else { None };
        Some(Invocation { function, sources, result })
    }

    fn ordinary(
        &mut self,
        parameter: &Declaration,
        input: Option<Points>,
        output: Option<Border>,
    ) -> Option<Source> {
        let (modifiers, types) = (parameter.modifiers, &self.checker.sema.tree.types);
        let is_resource = matches!(types.kind(types.innermost(parameter.ty)), TyKind::Opaque(_))
            && objects::stream(self.checker, parameter.ty).is_none();
        let is_uniform =
            modifiers.contains(Modifiers::UNIFORM) && !has_semantic(self.checker, parameter);
        if is_uniform || is_resource && !modifiers.contains(Modifiers::OUT) {
            let global = resources::declare_global(self.checker, parameter.clone(), None);
            return Some(Source::Place(self.checker.sema.variable(global, parameter.span)));
        }
        let misplaced = modifiers
            & (Modifiers::PATCH | Modifiers::MESH_OUTPUT | Modifiers::INPUT_PRIMITIVE)
            | modifiers & (Modifiers::PAYLOAD | Modifiers::GROUPSHARED);
        if !misplaced.is_empty() {
            let (stage, word) = (stage_name(self.stage), misplaced.word());
            return self.refuse(parameter.span, format!("{stage} shader takes no `{word}`"));
        }
        let is_output = modifiers.contains(Modifiers::OUT);
        let input = match !is_output || modifiers.contains(Modifiers::IN) {
            true => Some(self.flatten(parameter, input.map(Border::from), "input")?),
            false => None,
        };
        let output =
            if is_output { Some(self.flatten(parameter, output, "output")?) } else { None };
        Some(Source::Copied { input, output })
    }

    fn flatten(
        &mut self,
        declaration: &Declaration,
        border: Option<Border>,
        direction: &str,
    ) -> Option<Composition> {
        match border {
            _ if declaration.ty.is_error() => None,
            Some(border) => self.signature.add(self.checker, declaration, declaration.ty, border),
            None => {
                let message = format!("{} shader has no such {direction}", stage_name(self.stage));
                self.refuse(declaration.span, message)
            }
        }
    }

    /// The element type and length of a parameter that has a value for each vertex or primitive.
    pub(super) fn array_of(&mut self, parameter: &Declaration) -> Option<(Ty, u32)> {
        let sema = &self.checker.sema;
        let count = sema.tree.types.part_count(parameter.ty, &sema.module);
        match (sema.tree.types.array(parameter.ty), count) {
            _ if parameter.ty.is_error() => None,
            (Some((element, _)), Some(count)) => Some((element, count)),
            _ => self.refuse(parameter.span, "this parameter must be an array of a fixed length"),
        }
    }

    pub(super) fn array_source(
        &mut self,
        parameter: &Declaration,
        point: Points,
    ) -> Option<Source> {
        let (element, count) = self.array_of(parameter)?;
        let border = Border { count: Some(count), ..point.into() };
        self.signature.add(self.checker, parameter, element, border).map(Source::Array)
    }

    pub(super) fn refuse<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.checker.sema.report(Code::InvalidInterface, span, message);
        None
    }
}

fn has_semantic(checker: &Checker<'_>, parameter: &Declaration) -> bool {
    parameter.semantic.is_some()
        || checker.sema.tree.types.contains(parameter.ty, |kind| {
            let TyKind::Record(id) = kind else { return false };
            let mut members = checker.structs.get(&id).into_iter().flat_map(|it| &it.members);
            members.any(|member| member.declaration.semantic.is_some())
        })
}

impl Invocation {
    /// Pushes the call. `vertex` says which control point a hull shader's outputs belong to.
    pub(super) fn push(
        &self,
        checker: &mut Checker<'_>,
        interface: &mut Interface,
        vertex: Option<ExprId>,
    ) {
        let span = checker.sema.tree.functions[self.function].span;
        let (mut steps, mut arguments, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (formal, source) in checker.sema.formals(self.function).iter().zip(&self.sources) {
            let argument = match source {
                Source::Copied { input: Some(input), output: None } => {
                    interface.place(checker, input, None, span)
                }
                Source::Copied { input, output } => {
                    let copy = checker.sema.temporary(formal.ty, span);
                    steps.push(copy);
                    if let Some(input) = input {
                        let value = interface.place(checker, input, None, span);
                        steps.push(checker.sema.store(copy, value, span));
                    }
                    outputs.extend(output.iter().map(|output| (output, copy)));
                    copy
                }
                Source::Array(element) => interface.array_place(checker, element, formal.ty, span),
                &Source::Stream(ref vertex, number) => {
                    let vertex = interface.place(checker, vertex, None, span);
                    objects::stream_place(checker, formal.ty, vertex, number, span)
                }
                &Source::Place(place) => place,
            };
            let is_value = formal.mode == Mode::In;
            arguments.push(if is_value { argument } else { checker.sema.address(argument) });
        }
        let call = checker.sema.call(self.function, &arguments, span);
        let call = checker.sema.once(call);
        steps.push(call);
        for (output, value) in self.result.iter().map(|result| (result, call)).chain(outputs) {
            let place = interface.place(checker, output, vertex, span);
            steps.push(checker.sema.store(place, value, span));
        }
        let all = checker.sema.sequence(&steps, call, span);
        checker.sema.push_expr(all);
    }
}
