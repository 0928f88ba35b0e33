//! Derivatives, interpolation and the interlock.

use wavec_ir::Op::{self, *};
use wavec_ir::spirv::{ExecutionMode, StorageClass};
use wavec_ir::{Builder, Scalar, Value};
use wavec_sema::builtin::Lowering::{self, Whole};
use wavec_sema::builtin::{Expander, patterns::FLOATS};
use wavec_sema::check::{Formals, by_reference, by_value};
use wavec_sema::lower::Call;
use wavec_sema::tree::{ExprId, ExprKind};
use wavec_sema::{Component, Ty, TyKind};
use wavec_source::{Code, Diagnostics, Span, Stage};

use super::site::{Arguments, Outcome, Site};
use super::{Form, family};
use crate::extension::Extension::*;
use crate::gate::{Gate, Stages};
use crate::layout::Id;

/// The stages that can have derivatives.
pub(super) const QUADS: Stages = Stages::FRAGMENT.and(Stages::WORKGROUPS);
const DERIVATIVES: Gate = Gate::ALWAYS.only(QUADS);
const CONTROLLED: Gate = Gate::desktop(450).or(&[GL_ARB_derivative_control]).only(QUADS);
const INTERPOLATION: Gate = Gate::since(400, 320)
    .or(&[GL_ARB_gpu_shader5, GL_OES_shader_multisample_interpolation])
    .only(Stages::FRAGMENT);
const INTERLOCK: Gate = Gate::extension(&[GL_ARB_fragment_shader_interlock]).only(Stages::FRAGMENT);

family! {
    ENTRIES;
    "dFdx" "How fast a value changes from one pixel to the next along x."
        if DERIVATIVES => Derivative(|b, call| derive(b, call, DPdx));
    "dFdy" "How fast a value changes from one pixel to the next along y."
        if DERIVATIVES => Derivative(|b, call| derive(b, call, DPdy));
    "fwidth" "The sum of the magnitudes of `dFdx` and `dFdy`."
        if DERIVATIVES => Derivative(|b, call| derive(b, call, Fwidth));
    "dFdxFine" "`dFdx` from this pixel's own row of its quad."
        if CONTROLLED => Derivative(|b, call| derive(b, call, DPdxFine));
    "dFdyFine" "`dFdy` from this pixel's own column of its quad."
        if CONTROLLED => Derivative(|b, call| derive(b, call, DPdyFine));
    "fwidthFine" "The sum of the magnitudes of `dFdxFine` and `dFdyFine`."
        if CONTROLLED => Derivative(|b, call| derive(b, call, FwidthFine));
    "dFdxCoarse" "`dFdx`, which may be taken once for the whole quad."
        if CONTROLLED => Derivative(|b, call| derive(b, call, DPdxCoarse));
    "dFdyCoarse" "`dFdy`, which may be taken once for the whole quad."
        if CONTROLLED => Derivative(|b, call| derive(b, call, DPdyCoarse));
    "fwidthCoarse" "The sum of the magnitudes of `dFdxCoarse` and `dFdyCoarse`."
        if CONTROLLED => Derivative(|b, call| derive(b, call, FwidthCoarse));

    "interpolateAtCentroid" "An input's value at a point inside both the pixel and the primitive."
        if INTERPOLATION => Interpolation(InterpolateAtCentroid, None);
    "interpolateAtSample" "An input's value at one of the pixel's samples."
        if INTERPOLATION => Interpolation(InterpolateAtSample, Some(Ty::INT));
    "interpolateAtOffset" "An input's value at an offset, in pixels, from the pixel's centre."
        if INTERPOLATION => Interpolation(InterpolateAtOffset, Some(Ty::vector(Component::F32, 2)));

    "beginInvocationInterlockARB" "Starts code that overlapping fragments run one at a time."
        if INTERLOCK => Interlock(Whole(begin_interlock));
    "endInvocationInterlockARB" "Ends the code that overlapping fragments run one at a time."
        if INTERLOCK => Interlock(Lowering::Op(EndInvocationInterlockEXT));
}

/// Checks that the stage can have derivatives, for one way to call a function.
pub(super) fn require_quads(site: &mut Site<'_, '_>, way: &str) -> Option<()> {
    const IN_WORKGROUPS: Gate =
        Gate::extension(&[GL_KHR_compute_shader_derivatives, GL_NV_compute_shader_derivatives])
            .only(Stages::WORKGROUPS);
    if site.checker.stage() == Stage::Fragment {
        Some(())
    } else {
        site.checker.entry.first_derivative.get_or_insert(site.span);
        site.require(IN_WORKGROUPS, way)
    }
}

struct Derivative(Expander);

impl Form for Derivative {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        require_quads(site, "outside a fragment shader")?;
        let checker = &mut *site.checker;
        if checker.stage().has_workgroups()
            && checker.has(GL_KHR_compute_shader_derivatives)
            && checker.entry.settings.get(Id::DerivativeGroup).is_none()
        {
            report_no_quads(checker.sema.diagnostics, site.name, site.span);
            return None;
        }
        let given = site.expect(site.ty(0).numeric().filter(|it| !it.shape.is_matrix()))?;
        let is_float = given.component.scalar().is_float() && given.component != Component::BF16;
        let is_kept = is_float && site.checker.computes_with(given.component);
        let ty = if is_kept { given.into() } else { Ty::new(Component::F32, given.shape) };
        // The specification makes this a constant expression.
        if let [value] = *site.arguments
            && site.checker.is_global()
            && site.checker.sema.evaluate(value).is_some()
        {
            site.fit(&[by_value(ty)])?;
            return Some(site.checker.sema.zero(ty, site.span));
        }
        let outcome = Outcome { effects: DPdx.effects(), ..Outcome::new(Whole(self.0), ty) };
        site.call(&[by_value(ty)], outcome)
    }
}

/// Runs while lowering, since the NV extension lets the layout come after the call.
pub(super) fn require_quad_layout(call: &mut Call<'_>) {
    if !call.has_derivatives() {
        report_no_quads(call.diagnostics, call.name, call.span);
    }
}

fn report_no_quads(diagnostics: &mut Diagnostics, name: &str, span: Span) {
    let message = format!("`{name}` needs the workgroup to be arranged in quads");
    let error = diagnostics.error(Code::WrongStage, span, message);
    error.help("first declare `layout(derivative_group_quadsKHR) in;` or its linear form");
}

/// SPIR-V only derives 32-bit floats.
fn derive(b: &mut Builder<'_>, call: &mut Call<'_>, op: Op) -> Value {
    require_quad_layout(call);
    let scalar = call.result.shape().map_or(Scalar::F32, |(scalar, _)| scalar);
    let single = b.convert(call.args[0], Scalar::F32);
    let derivative = b.apply(op, &[single]);
    b.convert(derivative, scalar)
}

/// The operation, and the type of its second parameter.
struct Interpolation(Op, Option<Ty>);

impl Form for Interpolation {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let Interpolation(op, mut place) = *self;
        let given = site.ty(0).numeric().filter(|it| !it.shape.is_matrix());
        let component =
            site.expect(given.map(|it| it.component).filter(|&it| FLOATS.contains(it)))?;
        if (op, component) == (InterpolateAtOffset, Component::F64) {
            place = place.map(|offset| offset.with_component(component));
        }
        let mut formals: Formals =
            [by_reference(site.ty(0))].into_iter().chain(place.map(by_value)).collect();
        site.fit(&formals)?;
        let mut arguments = Arguments::from_slice(site.arguments);
        if site.storage_class(arguments[0]) != Some(StorageClass::Input) {
            return site
                .refuse(arguments[0], format!("`{}` needs an input of the shader", site.name));
        }
        check_parts(site, arguments[0])?;
        // An input of doubles is flat, so it is the same everywhere.
        if component == Component::F64 {
            formals[0] = by_value(formals[0].ty);
            let outcome = Outcome::new(Whole(|_, call| call.args[0]), formals[0].ty);
            return site.finish(&formals, &arguments, outcome);
        }
        // A swizzle has no address, so it is applied to the result.
        let mut swizzle = None;
        if let ExprKind::Swizzle(vector, picks) = site.sema().tree.exprs[arguments[0]].kind {
            (arguments[0], formals[0].ty, swizzle) = (vector, site.sema().ty(vector), Some(picks));
        }
        let mut outcome = Outcome::new(Lowering::Op(op), formals[0].ty);
        outcome.precision = Some(site.sema().tree.exprs[arguments[0]].precision);
        let (call, span) = (site.finish(&formals, &arguments, outcome)?, site.span);
        Some(swizzle.map_or(call, |picks| site.sema().pick(call, picks.components(), span)))
    }
}

/// Not every version can interpolate every part of an input.
fn check_parts(site: &mut Site<'_, '_>, mut place: ExprId) -> Option<()> {
    loop {
        let tree = &site.checker.sema.tree;
        let (ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _)) =
            tree.exprs[place].kind
        else {
            return Some(());
        };
        match tree.types.kind(tree.exprs[base].ty) {
            TyKind::Record(id) if tree.types[id].block.is_none() => {
                site.require(Gate::desktop(0), "of a struct's field")?;
            }
            TyKind::Numeric(it) if !it.shape.is_matrix() => {
                site.require(Gate::desktop(440), "of a vector's components")?;
            }
            _ => {}
        }
        place = base;
    }
}

struct Interlock(Lowering);

impl Form for Interlock {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        let call = site.call(&[], Outcome::new(self.0, Ty::VOID))?;
        let earlier = &site.checker.unconditional_calls;
        let problem = match earlier.len() {
            _ if earlier.iter().any(|&(_, name)| name == site.name) => "can only be called once",
            0 if matches!(self.0, Lowering::Op(EndInvocationInterlockEXT)) => {
                "must follow the interlock's beginning"
            }
            _ => {
                site.checker.unconditional_calls.push((call, site.name));
                return Some(call);
            }
        };
        let (span, message) = (site.span, format!("`{}` {problem}", site.name));
        Some(site.sema().error(Code::InvalidStatement, span, message))
    }
}

/// Without a layout that chooses another, the interlock is by pixel and ordered.
fn begin_interlock(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    use ExecutionMode::*;
    let interlocks = PixelInterlockOrderedEXT as u32..=ShadingRateInterlockUnorderedEXT as u32;
    if !call.modes.iter().any(|it| interlocks.contains(&(it.mode as u32))) {
        call.modes.push(PixelInterlockOrderedEXT.into());
    }
    b.emit(BeginInvocationInterlockEXT, call.result, &[])
}
