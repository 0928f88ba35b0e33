//! Orders the accesses to rasterizer-ordered views. Vulkan allows one critical section, outside
//! any branch, so that section is the whole shader.

use wavec_ir::spirv::{self, BuiltIn, ExecutionMode};
use wavec_ir::{Decoration, Op};
use wavec_sema::Ty;
use wavec_sema::tree::{Function, Storage, Tree};
use wavec_source::{Code, Stage};

use super::uses::Uses;
use crate::checker::Checker;

pub(super) fn order_fragments(checker: &mut Checker<'_>, uses: &Uses) {
    let tree = &checker.sema.tree;
    let is_ordered = |kind| match kind {
        wavec_sema::TyKind::Opaque(it) => {
            super::Kind::named(it.name.as_str()).is_some_and(|kind| kind.is_rasterizer_ordered())
        }
        _ => false,
    };
    let mut used = uses.all.iter().map(|&id| &tree.variables[id]);
    let Some(span) = used.find(|it| tree.types.contains(it.ty, is_ordered)).map(|it| it.span)
    else {
        return;
    };
    let mode = granularity(tree);
    let stages = tree.entry_points.iter().map(|entry| entry.stage).enumerate();
    let fragments: Vec<usize> =
        stages.filter(|it| it.1 == Stage::Fragment).map(|it| it.0).collect();
    let sema = &mut checker.sema;
    if fragments.is_empty() {
        sema.report(
            Code::WrongStage,
            span,
            "only a pixel shader can use a rasterizer-ordered view",
        );
    }
    for index in fragments {
        let inner = sema.tree.entry_points[index].function;
        let steps = [
            sema.op(Op::BeginInvocationInterlockEXT, Ty::VOID, &[], span),
            sema.call(inner, &[], span),
            sema.op(Op::EndInvocationInterlockEXT, Ty::VOID, &[], span),
        ];
        let start = sema.start_body();
        steps.into_iter().for_each(|step| sema.push_expr(step));
        let Function { name, span, .. } = sema.tree.functions[inner];
        let body = Some(sema.end_body(start));
        let outer = Function { body, ..Function::new(name, span, Vec::new(), Ty::VOID) };
        let function = sema.tree.functions.push(outer);
        let entry = &mut sema.tree.entry_points[index];
        entry.function = function;
        entry.modes.push(mode.into());
    }
}

/// Invocations exclude each other at the rate at which the shader runs.
fn granularity(tree: &Tree) -> ExecutionMode {
    let mut mode = ExecutionMode::PixelInterlockOrderedEXT;
    for variable in tree.variables.values() {
        let Storage::Global(global) = &variable.storage else { continue };
        let find = |kind| Decoration::find(&global.decorations, kind);
        match find(spirv::Decoration::BuiltIn).and_then(BuiltIn::from_u32) {
            Some(BuiltIn::ShadingRateKHR) => return ExecutionMode::ShadingRateInterlockOrderedEXT,
            builtin
                if builtin == Some(BuiltIn::SampleId)
                    || find(spirv::Decoration::Sample).is_some() =>
            {
                mode = ExecutionMode::SampleInterlockOrderedEXT;
            }
            _ => {}
        }
    }
    mode
}
