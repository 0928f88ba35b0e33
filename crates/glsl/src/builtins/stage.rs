//! The functions with which geometry, task and mesh shaders give their output.

use wavec_ir::Op::*;
use wavec_ir::spirv::StorageClass;
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::Op;
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{Formals, by_reference, by_value};
use wavec_sema::tree::{ExprId, Storage};
use wavec_source::Stage;

use super::site::{Arguments, Outcome, Site};
use super::{Custom, family, rows};
use crate::extension::Extension::*;
use crate::gate::{Gate, Stages};

const GEOMETRY: Gate = Gate::ALWAYS.only(Stages::of(&[Stage::Geometry]));
const STREAMS: Gate = Gate::desktop(400).or(&[GL_ARB_gpu_shader5]).only(GEOMETRY.stages);
const MESH: Gate = Gate::extension(&[GL_EXT_mesh_shader]).only(Stages::of(&[Stage::Mesh]));
const TASK: Gate = MESH.only(Stages::of(&[Stage::Task]));

rows! {
    "EmitVertex" "Adds a vertex with the outputs' values to the current primitive." {
        () -> VOID where NONE, SCALAR if GEOMETRY => Op(EmitVertex);
    }
    "EndPrimitive" "Ends the current strip, so that the next vertex starts another." {
        () -> VOID where NONE, SCALAR if GEOMETRY => Op(EndPrimitive);
    }
    "EmitStreamVertex" "`EmitVertex` for one stream." {
        (INT.constant()) -> VOID where NONE, SCALAR if STREAMS => Op(EmitStreamVertex);
    }
    "EndStreamPrimitive" "`EndPrimitive` for one stream." {
        (INT.constant()) -> VOID where NONE, SCALAR if STREAMS => Op(EndStreamPrimitive);
    }
    "SetMeshOutputsEXT" "Says how many vertices and primitives the workgroup gives." {
        (UINT, UINT) -> VOID where NONE, SCALAR if MESH => Op(SetMeshOutputsEXT);
    }
}

family! {
    ENTRIES;
    "EmitMeshTasksEXT" "Ends the task shader, and starts mesh workgroups with its payload."
        if TASK => Custom(emit_mesh_tasks);
}

fn emit_mesh_tasks(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let mut formals = Formals::from_elem(by_value(Ty::UINT), 3);
    site.fit(&formals)?;
    let (mut arguments, span) = (Arguments::from_slice(site.arguments), site.span);
    let sema = site.sema();
    let payload = sema.tree.variables.iter().find(|(_, variable)| match &variable.storage {
        Storage::Global(global) => global.class == StorageClass::TaskPayloadWorkgroupEXT,
        _ => false,
    });
    if let Some((id, variable)) = payload {
        formals.push(by_reference(variable.ty));
        arguments.push(sema.variable(id, span));
    }
    site.finish(&formals, &arguments, Outcome::new(Op(EmitMeshTasksEXT), Ty::VOID))
}
