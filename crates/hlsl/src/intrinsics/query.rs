//! `RayQuery` and its methods.

use wavec_ir::Op::{self, *};
use wavec_ir::{Builder, Type, Value};
use wavec_sema::Component::F32;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::check::{Formal, Formals, by_reference, by_value};
use wavec_sema::lower::Call;
use wavec_sema::tree::{ExprId, Storage, VariableId};
use wavec_sema::{Opaque, Shape, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use super::ray::{ray_formals, ray_operands};
use super::site::Site;
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::template::TemplateArgument;
use Method::*;

pub(super) const NAME: &str = "RayQuery";

const FLOAT2: Ty = Ty::vector(F32, 2);
const FLOAT3: Ty = Ty::vector(F32, 3);
const FLOAT3X4: Ty = Ty::new(F32, Shape::Matrix { count: 3, size: 4 });
const FLOAT4X3: Ty = Ty::new(F32, Shape::Matrix { count: 4, size: 3 });

#[derive(Clone, Copy)]
enum Method {
    Trace,
    /// The parameters, the result, and the operation that takes the query before them.
    Plain(&'static [Formal], Ty, Op),
    /// The opposite of what an operation tells.
    Negated(Op),
    Candidate(Ty, Op),
    Committed(Ty, Op),
}

wavec_sema::entries! {
    fn find_method, METHODS: Method;

    "TraceRayInline" "Starts the query for a ray, with flags beside those of its type." => Trace;
    "Proceed" "Goes on to the next candidate, and tells whether there is one."
        => Plain(&[], Ty::BOOL, RayQueryProceedKHR);
    "Abort" "Stops looking for further candidates." => Plain(&[], Ty::VOID, RayQueryTerminateKHR);
    "CommitNonOpaqueTriangleHit" "Commits the candidate triangle."
        => Plain(&[], Ty::VOID, RayQueryConfirmIntersectionKHR);
    "CommitProceduralPrimitiveHit" "Commits a hit at a distance for the candidate box."
        => Plain(&[by_value(Ty::FLOAT)], Ty::VOID, RayQueryGenerateIntersectionKHR);
    "RayFlags" "The flags that the query was started with."
        => Plain(&[], Ty::UINT, RayQueryGetRayFlagsKHR);
    "RayTMin" "The least distance that the query accepts."
        => Plain(&[], Ty::FLOAT, RayQueryGetRayTMinKHR);
    "WorldRayOrigin" "Where the ray starts, in the world."
        => Plain(&[], FLOAT3, RayQueryGetWorldRayOriginKHR);
    "WorldRayDirection" "Where the ray points, in the world."
        => Plain(&[], FLOAT3, RayQueryGetWorldRayDirectionKHR);
    "CandidateProceduralPrimitiveNonOpaque" "Whether the candidate box isn't opaque."
        => Negated(RayQueryGetIntersectionCandidateAABBOpaqueKHR);
    "CandidateType" "Whether the candidate is a triangle or a box."
        => Candidate(Ty::UINT, RayQueryGetIntersectionTypeKHR);
    "CandidateTriangleRayT" "How far along the ray the candidate triangle is."
        => Candidate(Ty::FLOAT, RayQueryGetIntersectionTKHR);
    "CommittedStatus" "Whether nothing, a triangle or a box has been committed."
        => Committed(Ty::UINT, RayQueryGetIntersectionTypeKHR);
    "CommittedRayT" "How far along the ray the committed hit is."
        => Committed(Ty::FLOAT, RayQueryGetIntersectionTKHR);
}

// These are methods after either `Candidate` or `Committed`.
wavec_sema::entries! {
    fn find_property, PROPERTIES: (Ty, Op);

    "InstanceIndex" "The position of the instance in its structure."
        => (Ty::UINT, RayQueryGetIntersectionInstanceIdKHR);
    "InstanceID" "The application's number for the instance."
        => (Ty::UINT, RayQueryGetIntersectionInstanceCustomIndexKHR);
    "InstanceContributionToHitGroupIndex" "The instance's offset in the shader table."
        => (Ty::UINT, RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR);
    "GeometryIndex" "The position of the geometry in its instance."
        => (Ty::UINT, RayQueryGetIntersectionGeometryIndexKHR);
    "PrimitiveIndex" "The position of the primitive in its geometry."
        => (Ty::UINT, RayQueryGetIntersectionPrimitiveIndexKHR);
    "ObjectRayOrigin" "Where the ray starts, in the instance's space."
        => (FLOAT3, RayQueryGetIntersectionObjectRayOriginKHR);
    "ObjectRayDirection" "Where the ray points, in the instance's space."
        => (FLOAT3, RayQueryGetIntersectionObjectRayDirectionKHR);
    "ObjectToWorld3x4" "The matrix from the instance's space to the world."
        => (FLOAT3X4, RayQueryGetIntersectionObjectToWorldKHR);
    "ObjectToWorld4x3" "The transposed matrix from the instance to the world."
        => (FLOAT4X3, RayQueryGetIntersectionObjectToWorldKHR);
    "WorldToObject3x4" "The matrix from the world to the instance's space."
        => (FLOAT3X4, RayQueryGetIntersectionWorldToObjectKHR);
    "WorldToObject4x3" "The transposed matrix from the world to the instance."
        => (FLOAT4X3, RayQueryGetIntersectionWorldToObjectKHR);
    "TriangleBarycentrics" "The weights of the triangle's second and third vertices."
        => (FLOAT2, RayQueryGetIntersectionBarycentricsKHR);
    "TriangleFrontFace" "Whether the triangle was hit from the front."
        => (Ty::BOOL, RayQueryGetIntersectionFrontFaceKHR);
}

/// `RayQuery<flags>`. The type's tag is its flags.
pub(super) fn instance(
    checker: &mut Checker<'_>,
    arguments: &[TemplateArgument],
    span: Span,
) -> Ty {
    let ([TemplateArgument::Value(flags)]
    | [TemplateArgument::Value(flags), TemplateArgument::Value(0)]) = *arguments
    else {
        if !arguments.iter().any(TemplateArgument::is_error) {
            let message = "`RayQuery` takes its ray flags, as in `RayQuery<RAY_FLAG_NONE>`";
            checker.sema.report(Code::InvalidTemplate, span, message);
        }
        return Ty::ERROR;
    };
    let (name, ir) = (
        Symbol::new(&format!("{NAME}<{flags}>")),
        checker.sema.module.types.intern(Type::RayQuery),
    );
    checker.sema.tree.types.intern(TyKind::Opaque(Opaque {
        name,
        tag: flags as u32,
        element: None,
        ir,
    }))
}

/// The template argument of a `RayQuery`. `None` for any other type.
pub(crate) fn query_flags(checker: &Checker<'_>, ty: Ty) -> Option<u32> {
    let opaque = checker.sema.tree.types.opaque(ty)?;
    (checker.sema.module.types[opaque.ir] == Type::RayQuery).then_some(opaque.tag)
}

pub(crate) fn is_ray_query(checker: &Checker<'_>, ty: Ty) -> bool {
    query_flags(checker, ty).is_some()
}

/// A query can't be copied, so a variable that is initialized with one is another name for it.
pub(crate) fn initialized_query(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
    initializer: ast::ExprId,
) -> VariableId {
    let query = checker.initializer(initializer, declaration.ty);
    let query = checker.sema.once_place(query);
    if checker.in_function() {
        let step = checker.sema.sequence(&[query], query, declaration.span);
        checker.sema.push_expr(step);
    }
    checker.new_variable(declaration, Storage::Alias(query))
}

/// `None` if a ray query has no method of this name.
pub(crate) fn call_query_method(
    checker: &mut Checker<'_>,
    query: ExprId,
    name: Symbol,
    arguments: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let name = name.as_str();
    let property = |prefix, method: fn(Ty, Op) -> Method| {
        let (ty, op) = find_property(name.strip_prefix(prefix)?)?.form;
        Some(method(ty, op))
    };
    let method = find_method(name).map(|it| it.form);
    let method =
        method.or(property("Candidate", Candidate)).or(property("Committed", Committed))?;
    Some(Site::new(checker, name, arguments, span).check(|site| call(site, query, method)))
}

fn call(site: &mut Site<'_, '_>, query: ExprId, method: Method) -> Option<ExprId> {
    let (ty, span) = (site.checker.sema.ty(query), site.span);
    let mut formals = match method {
        Trace => ray_formals(site, 2)?,
        Plain(formals, ..) => formals.into(),
        Negated(_) | Candidate(..) | Committed(..) => Formals::new(),
    };
    site.fit(&formals)?;
    formals.insert(0, by_reference(ty));
    let mut arguments = [&[query], site.arguments].concat();
    site.checker.keep_in_place(query);
    Some(match method {
        Trace => {
            site.detail = query_flags(site.checker, ty)?.into();
            site.finish(&formals, &arguments, Ty::VOID, Whole(initialize))
        }
        Plain(_, result, op) => site.finish(&formals, &arguments, result, Lowering::Op(op)),
        Negated(op) => {
            let answer = site.finish(&formals, &arguments, Ty::BOOL, Lowering::Op(op));
            site.checker.sema.op(Not, Ty::BOOL, &[answer], span)
        }
        Candidate(result, op) | Committed(result, op) => {
            formals.push(by_value(Ty::UINT));
            arguments.push(site.checker.sema.uint(matches!(method, Committed(..)).into(), span));
            // SPIR-V's transforms have four vectors.
            let given = if result == FLOAT3X4 { FLOAT4X3 } else { result };
            let value = site.finish(&formals, &arguments, given, Lowering::Op(op));
            if given == result {
                value
            } else {
                site.checker.sema.op(Transpose, result, &[value], span)
            }
        }
    })
}

fn initialize(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let (mut args, fixed) = (ray_operands(b, &call.args[1..]), call.detail as u32);
    if fixed != 0 {
        let fixed = b.u32(fixed);
        args[1] = b.apply(Or, &[args[1], fixed]);
    }
    args.insert(0, call.args[0]);
    b.emit(RayQueryInitializeKHR, call.result, &args)
}
