//! The functions with which amplification and mesh shaders give their output.

use wavec_ir::spirv::{MemorySemantics, Scope, StorageClass};
use wavec_ir::{Builder, Op, Value};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{by_reference, by_value};
use wavec_sema::lower::Call;
use wavec_sema::lower::atomic::barrier;
use wavec_sema::tree::{ExprId, ExprKind, Storage};
use wavec_source::{Code, Stage};

use super::Gate::In;
use super::ray::shared_variable;
use super::site::Site;
use super::{customs, rows};
use crate::Profile;

const PAYLOAD: StorageClass = StorageClass::TaskPayloadWorkgroupEXT;

rows! {
    "SetMeshOutputCounts" "Says how many vertices and primitives the group gives." {
        (UINT, UINT) -> VOID where NONE, SCALAR if In(&[Stage::Mesh])
            => Lowering::Op(Op::SetMeshOutputsEXT);
    }
}

customs! {
    "DispatchMesh" "Ends the amplification shader, and starts a grid of mesh groups with a payload."
        => dispatch_mesh;
}

fn dispatch_mesh(site: &mut Site<'_, '_>) -> Option<ExprId> {
    let count = by_value(Ty::UINT);
    let formals = [count, count, count, by_reference(site.ty(3))];
    site.fit(&formals)?;
    let (payload, checker) = (site.arguments[3], &mut *site.checker);
    let is_whole = matches!(checker.sema.tree.exprs[payload].kind, ExprKind::Variable(_));
    let may_run = matches!(checker.options.profile, Profile::Stage(Stage::Task) | Profile::Library);
    checker.keep_in_place(payload);
    if let Some(root) = checker.sema.root_variable(payload)
        && let Storage::Global(global) = &mut checker.sema.tree.variables[root].storage
        && global.class == StorageClass::Workgroup
        && is_whole
        && may_run
    {
        global.class = PAYLOAD;
    }
    let call = site.finish(&formals, site.arguments, Ty::VOID, Whole(lower));
    Some(site.only_in(&[Stage::Task], call))
}

fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [x, y, z, mut payload] = call.args();
    barrier(b, Some(Scope::Workgroup), Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY);
    match b.pointee(payload) {
        (PAYLOAD, _) if payload.as_global().is_some() => {}
        // Only a whole variable can be the payload. Every thread copies the same value to one.
        (StorageClass::Workgroup | PAYLOAD, ty) => {
            let value = b.load(payload);
            payload = shared_variable(b, PAYLOAD, ty);
            b.store(payload, value);
        }
        _ => {
            let message = "the payload of `DispatchMesh` must be groupshared";
            call.diagnostics.error(Code::InvalidArgument, call.span, message);
        }
    }
    b.emit(Op::EmitMeshTasksEXT, call.result, &[x, y, z, payload])
}
