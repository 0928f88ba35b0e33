//! Entry points: their attributes, and the stage's inputs and outputs.

use wavec_ir::Decoration;
use wavec_ir::spirv::{BuiltIn, StorageClass};
use wavec_sema::tree::{EntryPoint, ExprId, Function, FunctionId, Storage, Variable};
use wavec_sema::{Component, Rules, Ty};
use wavec_source::{Code, Span, Stage, Symbol};

use crate::Profile;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::function::Overload;
use crate::lookup::{Entity, Wanted};

/// Adds the entry points that the options ask for. Every declaration has been checked.
pub(crate) fn build(checker: &mut Checker<'_>) {
    let options = checker.options;
    let Some(function) = find_function(checker, options.entry) else {
        let message = format!("the shader defines no function `{}`", options.entry);
        checker.sema.report(Code::InvalidEntryPoint, Span::default(), message);
        return;
    };
    let Declaration { name, span, .. } = checker.functions[function].declaration;
    let size = checker.functions[function].declaration.attribute("numthreads").cloned();
    let (Profile::Stage(stage @ Stage::Compute), Some(size)) = (options.profile, size) else {
        checker.sema.report(Code::Unsupported, span, "expected a compute shader with `numthreads`");
        return;
    };
    let workgroup_size = Some([0, 1, 2].map(|axis| {
        let extent = checker.convert(size.arguments[axis], Ty::UINT);
        let extent = checker.sema.require_constant(extent, "a number of threads");
        extent.unwrap_or_else(|| checker.sema.module.u32_constant(1))
    }));
    let parameters = checker.functions[function].parameters.clone();
    let arguments: Vec<_> = parameters.iter().map(|it| input(checker, it)).collect();
    let sema = &mut checker.sema;
    let start = sema.start_body();
    let call = sema.call(function, &arguments, span);
    sema.push_expr(call);
    let wrapper = Function {
        body: Some(sema.end_body(start)),
        ..Function::new(name, span, vec![], Ty::VOID)
    };
    let function = sema.tree.functions.push(wrapper);
    sema.tree.entry_points.push(EntryPoint {
        name: options.output_name.unwrap_or(name),
        stage,
        function,
        workgroup_size,
        wave_size: None,
        modes: Vec::new(),
        kept: Vec::new(),
    });
}

fn input(checker: &mut Checker<'_>, parameter: &Declaration) -> ExprId {
    let Declaration { name, span, ty, semantic, .. } = *parameter;
    let semantic = semantic.map(|(it, _)| it.as_str().to_ascii_lowercase());
    let (builtin, len) = match semantic.as_deref() {
        Some("sv_dispatchthreadid") => (BuiltIn::GlobalInvocationId, 3),
        Some("sv_groupid") => (BuiltIn::WorkgroupId, 3),
        Some("sv_groupthreadid") => (BuiltIn::LocalInvocationId, 3),
        Some("sv_groupindex") => (BuiltIn::LocalInvocationIndex, 1),
        _ => return checker.sema.error(Code::InvalidInterface, span, "expected a system value"),
    };
    let storage = Storage::global(StorageClass::Input, vec![Decoration::builtin(builtin)]);
    let variable = Variable::new(name, Ty::vector(Component::U32, len), span, storage);
    let variable = checker.sema.tree.variables.push(variable);
    let value = checker.sema.variable(variable, span);
    match ty.numeric() {
        Some(ty) => checker.sema.construct_numeric(ty, &[value], span),
        None => checker.convert(value, ty),
    }
}

/// The function with a body that a name such as `main` or `space::main` stands for.
fn find_function(checker: &Checker<'_>, path: Symbol) -> Option<FunctionId> {
    let mut entity = Entity::Namespace(checker.root_scope());
    for name in path.as_str().split("::") {
        let Entity::Namespace(scope) = entity else { return None };
        entity = checker.lookup_in(scope, Symbol::new(name), Wanted::Anything)?;
    }
    let Entity::Functions(set) = entity else { return None };
    checker.overloads[set].iter().find_map(|overload| match *overload {
        Overload::Function(id) if checker.sema.tree.functions[id].body.is_some() => Some(id),
        _ => None,
    })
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
