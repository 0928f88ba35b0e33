//! The types, system values and functions of ray tracing pipelines.

use wavec_ir::spirv::{BuiltIn, StorageClass};
use wavec_ir::{Builder, Global, Op, Scalar, Type, TypeId, Value, Values};
use wavec_sema::Component::F32;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::builtin::Pattern;
use wavec_sema::builtin::patterns::*;
use wavec_sema::check::{Formal, Formals, by_value};
use wavec_sema::lower::Call;
use wavec_sema::lower::image::descriptor;
use wavec_sema::tree::{ExprId, Mode};
use wavec_sema::{Shape, Ty, TyKind};
use wavec_source::Stage::{self, *};
use wavec_source::{Code, Loc, Span, Symbol};

use super::Gate::In;
use super::site::Site;
use super::{customs, query, rows};
use crate::checker::Checker;
use crate::template::TemplateArgument;

const EVERY: &[Stage] = &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
const WITH_RAY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
const WITH_OBJECT: &[Stage] = &[Intersection, AnyHit, ClosestHit];
const WITH_HIT: &[Stage] = &[AnyHit, ClosestHit];

const UINT3: Pattern = UINT.of_len(3);
const FLOAT3: Pattern = FLOAT.of_len(3);
const FLOAT3X4: Pattern = Pattern::fixed(F32, Shape::Matrix { count: 3, size: 4 });
const FLOAT4X3: Pattern = Pattern::fixed(F32, Shape::Matrix { count: 4, size: 3 });

const POINT: Ty = Ty::vector(F32, 3);
/// The fields of `RayDesc` are in the order of SPIR-V's operands.
const STRUCTS: [(&str, &[(&str, Ty)]); 2] = [
    (
        "RayDesc",
        &[("Origin", POINT), ("TMin", Ty::FLOAT), ("Direction", POINT), ("TMax", Ty::FLOAT)],
    ),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", Ty::vector(F32, 2))]),
];
/// The names that `uint` has as the type of built-in constants.
const FLAG_TYPES: [&str; 6] = [
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "COMMITTED_STATUS",
    "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG",
    "BARRIER_SEMANTIC_FLAG",
];

rows! {
    "DispatchRaysIndex" "The position of this ray in the dispatch." {
        () -> UINT3 where NONE, SCALAR if In(EVERY)
            => Whole(|b, call| read(b, call, BuiltIn::LaunchIdKHR));
    }
    "DispatchRaysDimensions" "The width, height and depth of the dispatch." {
        () -> UINT3 where NONE, SCALAR if In(EVERY)
            => Whole(|b, call| read(b, call, BuiltIn::LaunchSizeKHR));
    }
    "WorldRayOrigin" "Where the ray starts, in the world." {
        () -> FLOAT3 where NONE, SCALAR if In(WITH_RAY)
            => Whole(|b, call| read(b, call, BuiltIn::WorldRayOriginKHR));
    }
    "WorldRayDirection" "Where the ray points, in the world." {
        () -> FLOAT3 where NONE, SCALAR if In(WITH_RAY)
            => Whole(|b, call| read(b, call, BuiltIn::WorldRayDirectionKHR));
    }
    "RayTMin" "The least distance at which the ray hits anything." {
        () -> FLOAT where NONE, SCALAR if In(WITH_RAY)
            => Whole(|b, call| read(b, call, BuiltIn::RayTminKHR));
    }
    "RayTCurrent" "The distance of the hit, or of the closest one so far." {
        () -> FLOAT where NONE, SCALAR if In(WITH_RAY)
            => Whole(|b, call| read(b, call, BuiltIn::RayTmaxKHR));
    }
    "RayFlags" "The flags that the ray was traced with." {
        () -> UINT where NONE, SCALAR if In(WITH_RAY)
            => Whole(|b, call| read(b, call, BuiltIn::IncomingRayFlagsKHR));
    }
    "InstanceIndex" "The position of the instance in its structure." {
        () -> UINT where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::InstanceId));
    }
    "InstanceID" "The application's number for the instance." {
        () -> UINT where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::InstanceCustomIndexKHR));
    }
    "GeometryIndex" "The position of the geometry in its instance." {
        () -> UINT where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::RayGeometryIndexKHR));
    }
    "PrimitiveIndex" "The position of the primitive in its geometry." {
        () -> UINT where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::PrimitiveId));
    }
    "ObjectRayOrigin" "Where the ray starts, in the instance's space." {
        () -> FLOAT3 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::ObjectRayOriginKHR));
    }
    "ObjectRayDirection" "Where the ray points, in the instance's space." {
        () -> FLOAT3 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::ObjectRayDirectionKHR));
    }
    "HitKind" "Which face was hit, or the kind that `ReportHit` gave." {
        () -> UINT where NONE, SCALAR if In(WITH_HIT)
            => Whole(|b, call| read(b, call, BuiltIn::HitKindKHR));
    }
    "ObjectToWorld3x4" "The matrix from the instance's space to the world." {
        () -> FLOAT3X4 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::ObjectToWorldKHR));
    }
    "ObjectToWorld4x3" "`ObjectToWorld3x4`, transposed." {
        () -> FLOAT4X3 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::ObjectToWorldKHR));
    }
    "ObjectToWorld" "An older name of `ObjectToWorld3x4`." {
        () -> FLOAT3X4 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::ObjectToWorldKHR));
    }
    "WorldToObject3x4" "The matrix from the world to the instance's space." {
        () -> FLOAT3X4 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::WorldToObjectKHR));
    }
    "WorldToObject4x3" "`WorldToObject3x4`, transposed." {
        () -> FLOAT4X3 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::WorldToObjectKHR));
    }
    "WorldToObject" "An older name of `WorldToObject3x4`." {
        () -> FLOAT3X4 where NONE, SCALAR if In(WITH_OBJECT)
            => Whole(|b, call| read(b, call, BuiltIn::WorldToObjectKHR));
    }
}

customs! {
    "TraceRay" "Traces a ray, and runs its hit or miss shaders with the payload." => trace_ray;
    "CallShader" "Runs a callable shader with the parameter." => call_shader;
    "ReportHit" "Offers a hit with its distance, kind and attributes. True if it is accepted."
        => report_hit;
    "IgnoreHit" "Rejects the hit and ends the any-hit shader."
        => |site| end_shader(site, Op::IgnoreIntersectionKHR);
    "AcceptHitAndEndSearch" "Commits the hit, and ends both the any-hit shader and the search."
        => |site| end_shader(site, Op::TerminateRayKHR);
}

pub(crate) fn is_type_name(name: &str) -> bool {
    name == query::NAME || FLAG_TYPES.contains(&name) || STRUCTS.iter().any(|it| it.0 == name)
}

/// The type of this name that intrinsics take or give. `None` if there is none.
pub(crate) fn named_type(
    checker: &mut Checker<'_>,
    name: Symbol,
    arguments: Option<&[TemplateArgument]>,
    span: Span,
) -> Option<Ty> {
    let ty = match name.as_str() {
        query::NAME => return Some(query::instance(checker, arguments.unwrap_or_default(), span)),
        name if FLAG_TYPES.contains(&name) => Ty::UINT,
        name => built_in_struct(checker, name, span)?,
    };
    if arguments.is_some() {
        checker.sema.report(Code::InvalidTemplate, span, format!("`{name}` is not a template"));
    }
    Some(ty)
}

fn built_in_struct(checker: &mut Checker<'_>, name: &str, span: Span) -> Option<Ty> {
    let &(name, fields) = STRUCTS.iter().find(|it| it.0 == name)?;
    if let Some(&(_, known)) = checker.intrinsics.structs.iter().find(|it| it.0 == name) {
        return Some(known);
    }
    let (ty, id) = checker.new_struct(Some(Symbol::new(name)), span);
    for &(name, ty) in fields {
        let field = checker.plain_declaration(Symbol::new(name), span, ty.into());
        checker.add_member(id, field);
    }
    checker.complete_struct(id);
    checker.intrinsics.structs.push((name, ty));
    Some(ty)
}

/// An acceleration structure, `words` unsigned integers and a `RayDesc`.
pub(super) fn ray_formals(site: &mut Site<'_, '_>, words: usize) -> Option<Formals> {
    let [structure, ray] = ["RaytracingAccelerationStructure", "RayDesc"]
        .map(|name| site.checker.try_builtin_type(Symbol::new(name), None, site.span));
    let mut formals = Formals::from_elem(by_value(site.expect(structure)?.ty), 1);
    formals.resize(1 + words, by_value(Ty::UINT));
    formals.push(by_value(ray?.ty));
    Some(formals)
}

/// SPIR-V's operands for arguments that fit [`ray_formals`].
pub(super) fn ray_operands(b: &mut Builder<'_>, args: &[Value]) -> Values {
    let (words, ray) = (&args[1..args.len() - 1], args[args.len() - 1]);
    let mut operands = Values::from_elem(descriptor(b, args[0]), 1);
    operands.extend_from_slice(words);
    operands.extend(b.parts(ray));
    operands
}

/// SPIR-V's transforms have four vectors, so a `float3x4` is the transpose of one.
fn read(b: &mut Builder<'_>, call: &Call<'_>, builtin: BuiltIn) -> Value {
    let mut ty = call.result;
    if let Type::Matrix { .. } = b.module.types[ty] {
        let column = TypeId::vector(Scalar::F32, 3);
        ty = b.module.types.intern(Type::Matrix { column, count: 4 });
    }
    let variable = b.module.builtin_variable(builtin, StorageClass::Input, ty);
    let value = b.load(variable.into());
    if ty == call.result { value } else { b.emit(Op::Transpose, call.result, &[value]) }
}

/// The module's variable through which values of one type go to other shaders.
pub(super) fn shared_variable(b: &mut Builder<'_>, class: StorageClass, ty: TypeId) -> Value {
    let ty = b.module.types.pointer(class, ty);
    let known = b.module.globals.iter().find(|(_, global)| global.ty == ty).map(|(id, _)| id);
    let new = Global { name: None, ty, initializer: None, decorations: Vec::new(), loc: Loc::NONE };
    known.unwrap_or_else(|| b.module.globals.push(new)).into()
}

/// The parameter for an argument that another shader receives.
fn passed_on(site: &mut Site<'_, '_>, position: usize, mode: Mode) -> Option<Formal> {
    let (ty, types) = (site.ty(position), &site.checker.sema.tree.types);
    let is_data = !types.contains(ty, |kind| matches!(kind, TyKind::Opaque(_)));
    let is_struct = types.record_id(ty).is_some();
    site.expect((is_struct && is_data).then_some(Formal { ty, mode }))
}

fn trace_ray(site: &mut Site<'_, '_>) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        let operands = ray_operands(b, &call.args[..7]);
        lend(b, Op::TraceRayKHR, operands, call.args[7], StorageClass::RayPayloadKHR)
    }
    let mut formals = ray_formals(site, 5)?;
    formals.push(passed_on(site, 7, Mode::InOut)?);
    let call = site.call(&formals, Ty::VOID, Whole(lower))?;
    Some(site.only_in(&[RayGeneration, ClosestHit, Miss], call))
}

fn call_shader(site: &mut Site<'_, '_>) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        let index = Values::from_slice(&call.args[..1]);
        lend(b, Op::ExecuteCallableKHR, index, call.args[1], StorageClass::CallableDataKHR)
    }
    let formals = [by_value(Ty::UINT), passed_on(site, 1, Mode::InOut)?];
    let call = site.call(&formals, Ty::VOID, Whole(lower))?;
    Some(site.only_in(&[RayGeneration, ClosestHit, Miss, Callable], call))
}

/// Applies `op` with what `place` holds in a variable of `class`, and copies that back.
fn lend(b: &mut Builder<'_>, op: Op, mut args: Values, place: Value, class: StorageClass) -> Value {
    let (variable, before) = (shared_variable(b, class, b.pointee(place).1), b.load(place));
    b.store(variable, before);
    args.push(variable);
    b.effect(op, &args);
    let after = b.load(variable);
    b.store(place, after);
    after
}

fn report_hit(site: &mut Site<'_, '_>) -> Option<ExprId> {
    fn lower(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
        let [distance, kind, attributes] = call.args();
        let variable = shared_variable(b, StorageClass::HitAttributeKHR, b.type_of(attributes));
        b.store(variable, attributes);
        b.emit(Op::ReportIntersectionKHR, call.result, &[distance, kind])
    }
    let formals = [by_value(Ty::FLOAT), by_value(Ty::UINT), passed_on(site, 2, Mode::In)?];
    let call = site.call(&formals, Ty::BOOL, Whole(lower))?;
    Some(site.only_in(&[Intersection], call))
}

fn end_shader(site: &mut Site<'_, '_>, op: Op) -> Option<ExprId> {
    site.checker.keep_payloads_in_place();
    let call = site.call(&[], Ty::VOID, Lowering::Op(op))?;
    Some(site.only_in(&[AnyHit], call))
}
