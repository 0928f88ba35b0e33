//! Entry points: their attributes, and the stage's inputs and outputs.
//!
//! Each entry point is a wrapper around a function of the shader. Its parameters and result are
//! first flattened to a [`Signature`]. When all of that is known, an [`Interface`] gives it
//! variables, and the wrapper's body is built from places in those.

mod attributes;
mod interface;
mod location;
mod objects;
mod semantic;
mod signature;
mod stages;
mod tessellation;
mod wrapper;

use wavec_ir::ExecutionMode;
use wavec_sema::Ty;
use wavec_sema::tree::{EntryPoint, Function, FunctionId, VariableId};
use wavec_source::{Code, Span, Stage, Symbol};

use crate::Profile;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::function::Overload;
use crate::lookup::{Entity, ScopeId, Wanted};
use interface::Interface;
pub(crate) use objects::{
    call_method, forbid_stream, is_type_name, named_type, stream, template_arguments,
};
use semantic::Points;
use signature::Signature;

/// The arguments of `[shader]`.
const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::TessControl),
    ("domain", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

/// Adds the entry points that the options ask for. Every declaration has been checked.
pub(crate) fn build(checker: &mut Checker<'_>) {
    checker.sema.tree.is_all_precise = checker.options.settings.ieee_strict;
    let wanted = match checker.options.profile {
        Profile::Stage(stage) => Vec::from_iter(named_entry(checker, stage)),
        Profile::Library => library_entries(checker),
    };
    for (function, stage, name) in wanted {
        let declaration = checker.functions[function].declaration.clone();
        let (signature, modes, kept) = Default::default();
        Entry { checker, function, declaration, stage, signature, modes, kept }.build(name);
    }
}

fn named_entry(checker: &mut Checker<'_>, stage: Stage) -> Option<(FunctionId, Stage, Symbol)> {
    let path = checker.options.entry;
    let (span, message) = match *definitions(checker, checker.root_scope(), path)? {
        [function] => {
            let name = checker.functions[function].declaration.name;
            return Some((function, stage, checker.options.output_name.unwrap_or(name)));
        }
        [] => (Span::NONE, format!("the shader defines no function `{path}`")),
        [.., last] => (
            checker.functions[last].declaration.span,
            format!("the entry point `{path}` is overloaded"),
        ),
    };
    checker.sema.report(Code::InvalidEntryPoint, span, message);
    None
}

fn library_entries(checker: &mut Checker<'_>) -> Vec<(FunctionId, Stage, Symbol)> {
    let (mut entries, mut has_any) = (Vec::new(), false);
    for function in checker.functions.ids() {
        let declaration = &checker.functions[function].declaration;
        let Declaration { name, span, .. } = *declaration;
        let Some(attribute) = declaration.attribute("shader").cloned() else { continue };
        has_any = true;
        let Some(stage) = checker.choice(&attribute, &STAGES) else { continue };
        let problem = match () {
            () if checker.sema.tree.functions[function].body.is_none() => continue,
            () if checker.functions[function].owner.is_some() => "is a method",
            () if entries.iter().any(|&(_, _, other)| other == name) => "is overloaded",
            () => {
                entries.push((function, stage, name));
                continue;
            }
        };
        let message = format!("the entry point `{name}` {problem}");
        checker.sema.report(Code::InvalidEntryPoint, span, message);
    }
    if entries.is_empty() && !(has_any && checker.sema.diagnostics.has_errors()) {
        let message = "the library has no function with a `[shader]` attribute and a body";
        let error = checker.sema.report(Code::InvalidEntryPoint, Span::NONE, message);
        error.help("Vulkan can't link modules, so `export` functions alone make none");
    }
    entries
}

/// The functions with a body that a name such as `main` or `space::main` stands for in `scope`.
/// `None` if its declaration had an error.
fn definitions(checker: &Checker<'_>, scope: ScopeId, path: Symbol) -> Option<Vec<FunctionId>> {
    let found = path.as_str().split("::").try_fold(Entity::Namespace(scope), |outer, name| {
        let Entity::Namespace(scope) = outer else { return None };
        checker.lookup_in(scope, Symbol::new(name), Wanted::Anything)
    });
    let defined = |overload: &Overload| match *overload {
        Overload::Function(id) => checker.sema.tree.functions[id].body.map(|_| id),
        Overload::Template(_) => None,
    };
    match found {
        Some(Entity::Unknown) => None,
        Some(Entity::Functions(set)) => {
            Some(checker.overloads[set].iter().filter_map(defined).collect())
        }
        _ => Some(Vec::new()),
    }
}

/// An entry point that is being built.
struct Entry<'c, 'a> {
    checker: &'c mut Checker<'a>,
    function: FunctionId,
    declaration: Declaration,
    stage: Stage,
    signature: Signature,
    modes: Vec<ExecutionMode>,
    /// Variables outside the signature that are declared even if no code uses them.
    kept: Vec<VariableId>,
}

impl Entry<'_, '_> {
    fn build(mut self, name: Symbol) -> Option<()> {
        let (stage, span) = (self.stage, self.declaration.span);
        self.add_common_modes();
        let workgroup_size = stage.has_workgroups().then(|| self.workgroup_size()).flatten();
        let (wave_size, mut patch_constants) = (self.wave_size(), None);
        let main = match stage {
            Stage::Vertex => self.plain(Points::VS_IN, Some(Points::VS_OUT)),
            Stage::TessControl => self.hull().map(|(main, constants)| {
                patch_constants = Some(constants);
                main
            }),
            Stage::TessEvaluation => self.domain(),
            Stage::Geometry => self.geometry(),
            Stage::Fragment => self.pixel(),
            Stage::Compute => self.plain(Points::CS_IN, None),
            Stage::Task => self.plain(Points::AS_IN, None),
            Stage::Mesh => self.mesh(),
            _ => self.ray(),
        }?;
        self.check_modes();

        let Entry { checker, signature, modes, mut kept, .. } = self;
        let mut interface = Interface::new(checker, signature);
        if checker.sema.diagnostics.has_errors() {
            return None;
        }
        let start = checker.sema.start_body();
        match &patch_constants {
            Some(constants) => tessellation::push_hull(checker, &mut interface, &main, constants),
            None => main.push(checker, &mut interface, None),
        }
        let body = Some(checker.sema.end_body(start));
        let tree = &mut checker.sema.tree;
        let function = tree
            .functions
            .push(Function { body, ..Function::new(name, span, Vec::new(), Ty::VOID) });
        kept.append(&mut interface.kept);
        tree.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            workgroup_size,
            wave_size,
            modes,
            kept,
        });
        Some(())
    }
}

/// With its article, as in "a pixel".
fn stage_name(stage: Stage) -> String {
    let name = STAGES.iter().find(|it| it.1 == stage).map_or("", |it| it.0);
    format!("{} {name}", if name.starts_with(['a', 'i']) { "an" } else { "a" })
}

/// How the profile's name starts, as in `ps_6_0`.
pub(crate) fn profile_prefix(profile: Profile) -> &'static str {
    match profile {
        Profile::Stage(Stage::Vertex) => "vs",
        Profile::Stage(Stage::TessControl) => "hs",
        Profile::Stage(Stage::TessEvaluation) => "ds",
        Profile::Stage(Stage::Geometry) => "gs",
        Profile::Stage(Stage::Fragment) => "ps",
        Profile::Stage(Stage::Compute) => "cs",
        Profile::Stage(Stage::Task) => "as",
        Profile::Stage(Stage::Mesh) => "ms",
        Profile::Stage(_) | Profile::Library => "lib",
    }
}
