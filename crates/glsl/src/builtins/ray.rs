//! Ray tracing pipelines and ray queries.

use wavec_ir::Op::{self, *};
use wavec_ir::spirv::{self, StorageClass};
use wavec_ir::{Builder, Decoration, Value, Values};
use wavec_sema::Component::F32;
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::check::{Formal, Formals, by_reference, by_value, output};
use wavec_sema::lower::{Call, image::descriptor};
use wavec_sema::tree::{ExprId, Storage};
use wavec_sema::{Shape, Ty};
use wavec_source::Stage::*;

use super::site::{Arguments, Outcome, Site};
use super::{Form, family};
use crate::extension::Extension::*;
use crate::gate::{Gate, Stages};
use crate::opaque::OpaqueType;
use Parameter::*;

const PIPELINE: Gate = Gate::extension(&[GL_EXT_ray_tracing]);
const TRACING: Gate = PIPELINE.only(Stages::of(&[RayGeneration, ClosestHit, Miss]));
const CALLING: Gate = PIPELINE.only(TRACING.stages.and(Stages::of(&[Callable])));
const INTERSECTING: Gate = PIPELINE.only(Stages::of(&[Intersection]));
const QUERY: Gate = Gate::extension(&[GL_EXT_ray_query]);
const POSITIONS: Gate = Gate::extension(&[GL_EXT_ray_tracing_position_fetch]);

const VEC2: Ty = Ty::vector(F32, 2);
const VEC3: Ty = Ty::vector(F32, 3);
const MAT4X3: Ty = Ty::new(F32, Shape::Matrix { count: 4, size: 3 });

const WORD: Parameter = Plain(Ty::UINT);
const DISTANCE: Parameter = Plain(Ty::FLOAT);
const VECTOR: Parameter = Plain(VEC3);
const PAYLOAD: Parameter =
    Located("rayPayloadEXT", [StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR]);
const CALLABLE_DATA: Parameter = Located(
    "callableDataEXT",
    [StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR],
);

family! {
    ENTRIES;
    "traceRayEXT" "Traces a ray and runs its hit or miss shaders, with the payload at a location."
        if TRACING => Ray(
            &[Structure, WORD, WORD, WORD, WORD, WORD, VECTOR, DISTANCE, VECTOR, DISTANCE, PAYLOAD],
            Ty::VOID,
            Whole(|b, call| with_structure(b, call, TraceRayKHR, 0)),
        );
    "executeCallableEXT" "Runs a callable shader, with the data at a location."
        if CALLING => Ray(&[WORD, CALLABLE_DATA], Ty::VOID, Lowering::Op(ExecuteCallableKHR));
    "reportIntersectionEXT" "Offers a hit at a distance, and tells whether it was accepted."
        if INTERSECTING => Ray(&[DISTANCE, WORD], Ty::BOOL, Lowering::Op(ReportIntersectionKHR));

    "rayQueryInitializeEXT" "Starts a query for a ray."
        if QUERY => Ray(
            &[Query, Structure, WORD, WORD, VECTOR, DISTANCE, VECTOR, DISTANCE],
            Ty::VOID,
            Whole(|b, call| with_structure(b, call, RayQueryInitializeKHR, 1)),
        );
    "rayQueryProceedEXT" "Goes on to the next candidate, and tells whether there is one."
        if QUERY => of_query(Ty::BOOL, RayQueryProceedKHR);
    "rayQueryTerminateEXT" "Stops looking for further candidates."
        if QUERY => of_query(Ty::VOID, RayQueryTerminateKHR);
    "rayQueryConfirmIntersectionEXT" "Commits the candidate triangle."
        if QUERY => of_query(Ty::VOID, RayQueryConfirmIntersectionKHR);
    "rayQueryGenerateIntersectionEXT" "Commits a hit at a distance for the candidate box."
        if QUERY
        => Ray(&[Query, DISTANCE], Ty::VOID, Lowering::Op(RayQueryGenerateIntersectionKHR));
    "rayQueryGetRayTMinEXT" "The least distance that the query accepts."
        if QUERY => of_query(Ty::FLOAT, RayQueryGetRayTMinKHR);
    "rayQueryGetRayFlagsEXT" "The flags that the query was started with."
        if QUERY => of_query(Ty::UINT, RayQueryGetRayFlagsKHR);
    "rayQueryGetWorldRayOriginEXT" "Where the ray starts, in the world."
        if QUERY => of_query(VEC3, RayQueryGetWorldRayOriginKHR);
    "rayQueryGetWorldRayDirectionEXT" "Where the ray points, in the world."
        if QUERY => of_query(VEC3, RayQueryGetWorldRayDirectionKHR);
    "rayQueryGetIntersectionCandidateAABBOpaqueEXT" "Whether the candidate box is opaque."
        if QUERY => of_query(Ty::BOOL, RayQueryGetIntersectionCandidateAABBOpaqueKHR);

    "rayQueryGetIntersectionTypeEXT" "What kind of thing was hit."
        if QUERY => of_hit(Ty::UINT, RayQueryGetIntersectionTypeKHR);
    "rayQueryGetIntersectionTEXT" "How far along the ray the hit is."
        if QUERY => of_hit(Ty::FLOAT, RayQueryGetIntersectionTKHR);
    "rayQueryGetIntersectionInstanceCustomIndexEXT" "The application's number for the instance."
        if QUERY => of_hit(Ty::INT, RayQueryGetIntersectionInstanceCustomIndexKHR);
    "rayQueryGetIntersectionInstanceIdEXT" "The position of the instance in its structure."
        if QUERY => of_hit(Ty::INT, RayQueryGetIntersectionInstanceIdKHR);
    "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT"
        "The instance's offset in the shader binding table."
        if QUERY
        => of_hit(Ty::UINT, RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR);
    "rayQueryGetIntersectionGeometryIndexEXT" "The position of the geometry in its instance."
        if QUERY => of_hit(Ty::INT, RayQueryGetIntersectionGeometryIndexKHR);
    "rayQueryGetIntersectionPrimitiveIndexEXT" "The position of the primitive in its geometry."
        if QUERY => of_hit(Ty::INT, RayQueryGetIntersectionPrimitiveIndexKHR);
    "rayQueryGetIntersectionBarycentricsEXT" "The weights of the second and third vertices."
        if QUERY => of_hit(VEC2, RayQueryGetIntersectionBarycentricsKHR);
    "rayQueryGetIntersectionFrontFaceEXT" "Whether the triangle was hit from the front."
        if QUERY => of_hit(Ty::BOOL, RayQueryGetIntersectionFrontFaceKHR);
    "rayQueryGetIntersectionObjectRayOriginEXT" "Where the ray starts, in the instance's space."
        if QUERY => of_hit(VEC3, RayQueryGetIntersectionObjectRayOriginKHR);
    "rayQueryGetIntersectionObjectRayDirectionEXT" "Where the ray points, in the instance's space."
        if QUERY => of_hit(VEC3, RayQueryGetIntersectionObjectRayDirectionKHR);
    "rayQueryGetIntersectionObjectToWorldEXT" "The matrix from the instance's space to the world."
        if QUERY => of_hit(MAT4X3, RayQueryGetIntersectionObjectToWorldKHR);
    "rayQueryGetIntersectionWorldToObjectEXT" "The matrix from the world to the instance's space."
        if QUERY => of_hit(MAT4X3, RayQueryGetIntersectionWorldToObjectKHR);
    "rayQueryGetIntersectionTriangleVertexPositionsEXT" "Stores the corners of the triangle."
        if POSITIONS => Ray(&[Query, Committed, Corners], Ty::VOID, Whole(store_corners));
}

/// The parameters, the result and the lowering.
struct Ray(&'static [Parameter], Ty, Lowering);

#[derive(Clone, Copy)]
enum Parameter {
    Plain(Ty),
    Structure,
    Query,
    /// A constant bool that chooses the committed hit over the candidate.
    Committed,
    /// The constant location of a variable with this qualifier, which is passed in its place.
    Located(&'static str, [StorageClass; 2]),
    /// `out vec3[3]`
    Corners,
}

const fn of_query(result: Ty, op: Op) -> Ray {
    Ray(&[Query], result, Lowering::Op(op))
}

const fn of_hit(result: Ty, op: Op) -> Ray {
    Ray(&[Query, Committed], result, Lowering::Op(op))
}

impl Form for Ray {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let Ray(parameters, result, lowering) = *self;
        let formals = parameters.iter().enumerate().map(|(at, it)| it.formal(site, site.ty(at)));
        let formals: Option<Formals> = formals.collect();
        let mut formals = site.expect(formals)?;
        site.fit(&formals)?;
        let mut arguments = Arguments::from_slice(site.arguments);
        for ((parameter, formal), argument) in
            parameters.iter().zip(&mut formals).zip(&mut arguments)
        {
            match *parameter {
                Committed => {
                    *argument = site.sema().retype(*argument, Ty::UINT);
                    site.constant(argument, Ty::UINT, "choice of hit")?;
                    *formal = by_value(Ty::UINT);
                }
                Located(qualifier, classes) => {
                    *argument = located(site, *argument, qualifier, classes)?;
                    *formal = by_reference(site.sema().ty(*argument));
                }
                Plain(_) | Structure | Query | Corners => {}
            }
        }
        site.finish(&formals, &arguments, Outcome::new(lowering, result))
    }
}

impl Parameter {
    fn formal(self, site: &mut Site<'_, '_>, given: Ty) -> Option<Formal> {
        Some(match (self, site.checker.opaque(given)) {
            (Plain(ty), _) => by_value(ty),
            (Structure, Some(OpaqueType::AccelerationStructure)) => by_value(given),
            (Query, Some(OpaqueType::RayQuery)) => by_reference(given),
            (Structure | Query, _) => return None,
            (Committed, _) => by_value(Ty::BOOL),
            (Located(..), _) => by_value(Ty::INT),
            (Corners, _) => output(site.sema().fixed_array(VEC3, 3)),
        })
    }
}

fn located(
    site: &mut Site<'_, '_>,
    argument: ExprId,
    qualifier: &str,
    classes: [StorageClass; 2],
) -> Option<ExprId> {
    let (location, span) = (site.fixed(argument, "location")?, site.span);
    let found = site.sema().tree.variables.iter().find_map(|(id, variable)| {
        let Storage::Global(global) = &variable.storage else { return None };
        let is_there =
            Decoration::find(&global.decorations, spirv::Decoration::Location) == Some(location);
        (is_there && classes.contains(&global.class)).then_some(id)
    });
    match found {
        Some(id) => Some(site.sema().variable(id, span)),
        None => site.refuse(argument, format!("no `{qualifier}` has location {location}")),
    }
}

/// Applies `op`, with the acceleration structure at `position` loaded.
fn with_structure(b: &mut Builder<'_>, call: &Call<'_>, op: Op, position: usize) -> Value {
    let mut args = Values::from_slice(call.args);
    args[position] = descriptor(b, args[position]);
    b.emit(op, call.result, &args)
}

fn store_corners(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [query, hit, destination] = call.args();
    let ty = b.pointee(destination).1;
    let corners = b.emit(RayQueryGetIntersectionTriangleVertexPositionsKHR, ty, &[query, hit]);
    b.store(destination, corners);
    corners
}
