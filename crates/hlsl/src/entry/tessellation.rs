//! Hull and domain shaders.
//!
//! Vulkan has no patch constant function, so a patch's first invocation calls it once all have
//! written their control points.

use wavec_ir::spirv::{BuiltIn, ExecutionMode as Mode, MemorySemantics, Scope};
use wavec_ir::{Flags, Op};
use wavec_sema::Ty;
use wavec_sema::builtin::Lowering;
use wavec_sema::lower::atomic::barrier;
use wavec_sema::tree::{Body, FunctionId, Intrinsic, StmtKind};
use wavec_source::Code;

use super::interface::Interface;
use super::objects::MAX_CONTROL_POINTS;
use super::semantic::Points;
use super::signature::Border;
use super::wrapper::{Invocation, Source};
use super::{Entry, definitions};
use crate::checker::Checker;
use crate::modifiers::Modifiers;

const DOMAINS: [(&str, Mode); 3] =
    [("tri", Mode::Triangles), ("quad", Mode::Quads), ("isoline", Mode::Isolines)];

/// Direct3D's `pow2` has no counterpart.
const PARTITIONINGS: [(&str, Mode); 3] = [
    ("integer", Mode::SpacingEqual),
    ("fractional_even", Mode::SpacingFractionalEven),
    ("fractional_odd", Mode::SpacingFractionalOdd),
];

const TOPOLOGIES: [(&str, Option<Mode>); 4] = [
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];

impl Entry<'_, '_> {
    pub(super) fn domain(&mut self) -> Option<Invocation> {
        let domain = self.required_choice("domain", &DOMAINS);
        self.modes.extend(domain.map(Into::into));
        let points = (Some(Points::DS_IN), Some(Points::DS_OUT.into()));
        self.invocation(self.function, points, |this, parameter| {
            let is_patch = parameter.modifiers.intersects(Modifiers::PATCH);
            is_patch.then(|| this.array_source(parameter, Points::DS_VERTEX_IN))
        })
    }

    /// The calls of the entry point and of its patch constant function.
    pub(super) fn hull(&mut self) -> Option<(Invocation, Invocation)> {
        // Vulkan takes these from either stage, so the other may be the one that has them.
        let modes = [
            self.optional_choice("domain", &DOMAINS),
            self.optional_choice("partitioning", &PARTITIONINGS),
            self.optional_choice("outputtopology", &TOPOLOGIES).flatten(),
        ];
        self.modes.extend(modes.into_iter().flatten().map(wavec_ir::ExecutionMode::from));
        let count = self.required("outputcontrolpoints");
        let count = count.and_then(|it| self.count(&it, MAX_CONTROL_POINTS));
        let constants = self.patch_constant_function();
        let (count, constants) = (count?, constants?);
        self.add_mode(Mode::OutputVertices, count);

        let mut input_patch = None;
        let output = Border { count: Some(count), ..Points::HS_VERTEX_OUT.into() };
        let points = (Some(Points::HS_IN), Some(output));
        let main = self.invocation(self.function, points, |this, parameter| {
            parameter.modifiers.contains(Modifiers::INPUT_PATCH).then(|| {
                let source = this.array_source(parameter, Points::HS_VERTEX_IN)?;
                input_patch = Some((parameter.ty, source.clone()));
                Some(source)
            })
        })?;
        if self.signature.elements.iter().all(|it| it.builtin() != Some(BuiltIn::InvocationId)) {
            let message = "a hull shader needs an `SV_OutputControlPointID`";
            return self.refuse(self.declaration.span, message);
        }
        let output_patch = main.result.clone().map(|point| {
            (self.checker.sema.fixed_array(self.declaration.ty, count), Source::Array(point))
        });
        let points = (Some(Points::PATCH_IN), Some(Points::PATCH_OUT.into()));
        let constants = self.invocation(constants, points, |this, parameter| {
            let (patch, role) = match parameter.modifiers & Modifiers::PATCH {
                Modifiers::OUTPUT_PATCH => (&output_patch, "writes"),
                Modifiers::INPUT_PATCH if input_patch.is_some() => (&input_patch, "reads"),
                Modifiers::INPUT_PATCH => {
                    return Some(this.array_source(parameter, Points::HS_VERTEX_IN));
                }
                _ => return None,
            };
            Some(match patch {
                Some((ty, source)) if *ty == parameter.ty => Some(source.clone()),
                _ => this.refuse(parameter.span, format!("the hull shader {role} another patch")),
            })
        })?;
        Some((main, constants))
    }

    /// Of several overloads, the last is meant.
    fn patch_constant_function(&mut self) -> Option<FunctionId> {
        let attribute = self.required("patchconstantfunc")?;
        let name = self.checker.text_argument(&attribute)?;
        let home = Some(self.checker.functions[self.function].home);
        let found = std::iter::successors(home, |&scope| self.checker.scopes[scope].parent)
            .find_map(|scope| definitions(self.checker, scope, name)?.pop());
        if found.is_none() {
            let message = format!("the shader defines no function `{name}`");
            self.checker.sema.report(Code::InvalidEntryPoint, attribute.span, message);
        }
        found
    }
}

pub(super) fn push_hull(
    checker: &mut Checker<'_>,
    interface: &mut Interface,
    main: &Invocation,
    constants: &Invocation,
) {
    let span = checker.sema.tree.functions[main.function].span;
    let control_point = interface.input(checker, BuiltIn::InvocationId, span);
    main.push(checker, interface, Some(control_point));

    let lowering = Lowering::Whole(|b, _| match b.module.vulkan_memory_model {
        true => {
            barrier(b, Some(Scope::Workgroup), Scope::Workgroup, MemorySemantics::OUTPUT_MEMORY)
        }
        false => barrier(b, Some(Scope::Workgroup), Scope::Invocation, MemorySemantics::empty()),
    });
    let wait = Intrinsic { name: "barrier", lowering, detail: 0 };
    let wait = checker.sema.intrinsic(wait, Ty::VOID, &[], span);
    checker.sema.push_expr(wait);

    let start = checker.sema.start_body();
    constants.push(checker, interface, None);
    let sema = &mut checker.sema;
    let (then, first) = (sema.end_body(start), sema.uint(0, span));
    let condition = sema.op(Op::Eq, Ty::BOOL, &[control_point, first], span);
    let (otherwise, hints) = (Body::EMPTY, Flags::empty());
    sema.push_stmt(StmtKind::If { condition, then, otherwise, hints }, span);
}
