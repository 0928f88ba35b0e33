//! Tells HLSL's entry points by their attributes and semantics, before anything is checked.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_source::{Symbol, TokenKind, TokenStream, with_stack};
use wavec_syntax::ast::{Annotation, Decl, DeclKind, Function, Type, TypeKind};
use wavec_syntax::{Parsed, Unit};

use super::Candidate;
use crate::{Stage, names};

/// All functions that have a body, in the order of the source.
pub(super) fn functions(stream: &TokenStream, parsed: &Parsed) -> Vec<Candidate> {
    let mut search = Search { stream, structs: FxHashMap::default(), found: Vec::new() };
    for unit in parsed.units(stream) {
        search.declarations(unit, &unit.tree.decls, "");
    }
    let mut found = search.found;

    // Helpers return the same structs as entry points, but they are called.
    let is_weak = |it: &Candidate| it.declared.is_empty() && it.name.as_str() != "main";
    if found.iter().any(|it| it.stands_out && is_weak(it)) {
        let (mut seen, mut repeated) = (FxHashSet::default(), FxHashSet::default());
        for pair in stream.tokens.windows(2).filter(|it| it[1].kind == TokenKind::OpenParen) {
            if !seen.insert(pair[0].text) {
                repeated.insert(pair[0].text);
            }
        }
        // Next to a `main`, one that isn't called is likelier a spare helper.
        let has_main = found.iter().any(|it| it.name.as_str() == "main");
        for candidate in found.iter_mut().filter(|it| is_weak(it)) {
            candidate.stands_out &= !has_main && !repeated.contains(&candidate.name);
        }
    }
    found
}

struct Search<'a> {
    stream: &'a TokenStream,
    /// With the stage that each would be the output of.
    structs: FxHashMap<Symbol, Option<Stage>>,
    found: Vec<Candidate>,
}

impl Search<'_> {
    fn declarations(&mut self, unit: Unit, decls: &[Decl], scope: &str) {
        for decl in decls {
            match &decl.kind {
                DeclKind::Function(function) if function.body.is_some() => {
                    self.function(unit, decl, function, scope);
                }
                DeclKind::Variables { ty: Type { kind: TypeKind::Struct(record), .. }, .. } => {
                    let name = record.name.as_ref().and_then(|path| path.segments.last());
                    let mut members = record.members.iter().flatten();
                    let stage = members.find_map(|member| match &member.kind {
                        DeclKind::Variables { ty, declarators } => (declarators.iter())
                            .find_map(|it| self.output_of(unit, ty, &it.annotations)),
                        _ => None,
                    });
                    self.structs.extend(name.map(|it| (unit.symbol(it.name), stage)));
                }
                DeclKind::Namespace { name: Some(name), decls } => {
                    let scope = format!("{scope}{}::", unit.text(*name));
                    with_stack(|| self.declarations(unit, decls, &scope));
                }
                _ => {}
            }
        }
    }

    fn function(&mut self, unit: Unit, decl: &Decl, function: &Function, scope: &str) {
        let declared = self.declared_stages(unit, decl);
        let suggested =
            self.output_of(unit, &function.result, &function.annotations).or_else(|| {
                let outputs = function.parameters.iter().filter(|parameter| {
                    parameter.ty.qualifiers.iter().any(|it| unit.text(it.word) == "out")
                });
                outputs.into_iter().find_map(|it| self.output_of(unit, &it.ty, &it.annotations))
            });
        let name = match scope {
            "" => unit.symbol(function.name),
            _ => Symbol::new(&format!("{scope}{}", unit.text(function.name))),
        };
        let has_semantics = function.parameters.iter().all(|parameter| match parameter.ty.kind {
            TypeKind::Name(name) if self.structs.contains_key(&unit.symbol(name)) => true,
            _ => !parameter.annotations.is_empty() || !parameter.attributes.is_empty(),
        });
        // DXC ignores `[numthreads]` on a helper, so some helpers have it.
        let returns_nothing = unit.text(function.result.range.last) == "void";
        let is_helper = declared.contains(&Stage::Compute) && !returns_nothing;
        let stands_out = !declared.is_empty() && !is_helper
            || suggested.is_some() && has_semantics
            || name.as_str() == "main";
        let span = unit.span(function.name);
        self.found.push(Candidate { name, span, declared, suggested, stands_out });
    }

    fn declared_stages(&self, unit: Unit, decl: &Decl) -> Vec<Stage> {
        let find = |name: &str| {
            decl.attributes.iter().find(|it| unit.text(it.name).eq_ignore_ascii_case(name))
        };
        let named = find("shader").and_then(|attribute| {
            let text = unit.text(unit.expr(*attribute.arguments.first()?).range.first);
            names::stage(text.trim_matches('"'))
        });
        let by_attribute = [
            ("patchconstantfunc", Stage::TessControl),
            ("domain", Stage::TessEvaluation),
            ("maxvertexcount", Stage::Geometry),
            ("outputtopology", Stage::Mesh),
            ("earlydepthstencil", Stage::Fragment),
        ];
        let implied = || by_attribute.iter().find_map(|&(name, stage)| find(name).map(|_| stage));
        if let Some(stage) = named.or_else(implied) {
            return vec![stage];
        }
        if find("numthreads").is_none() {
            return Vec::new();
        }
        let [first, last] =
            [decl.range.first, decl.range.last].map(|it| unit.position(it) as usize);
        let body = &self.stream.tokens[first..=last];
        match body.iter().any(|token| token.text.as_str() == "DispatchMesh") {
            true => vec![Stage::Task],
            false => vec![Stage::Compute, Stage::Task, Stage::Mesh],
        }
    }

    /// The stage that writes a value of this type and semantic.
    fn output_of(&self, unit: Unit, ty: &Type, annotations: &[Annotation]) -> Option<Stage> {
        let by_semantic = annotations.iter().find_map(|annotation| {
            let Annotation::Semantic(name) = annotation else { return None };
            let name = unit.text(*name).to_ascii_lowercase();
            match name.strip_prefix("sv_")? {
                "position" => Some(Stage::Vertex),
                rest if rest.starts_with("target") || rest.starts_with("depth") => {
                    Some(Stage::Fragment)
                }
                _ => None,
            }
        });
        by_semantic.or_else(|| match ty.kind {
            TypeKind::Name(name) => *self.structs.get(&unit.symbol(name))?,
            _ => None,
        })
    }
}
