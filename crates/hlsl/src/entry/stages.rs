//! The parameters and attributes that are particular to the pixel, geometry, mesh and ray stages.

use wavec_ir::Decoration;
use wavec_ir::spirv::{BuiltIn, ExecutionMode as Mode, StorageClass};
use wavec_sema::tree::{Storage, VariableId};
use wavec_sema::{Component, Ty};
use wavec_source::Stage;

use super::semantic::Points;
use super::signature::Border;
use super::wrapper::{Invocation, Source};
use super::{Entry, objects, stage_name};
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;

/// With the number of vertices in each.
const INPUT_PRIMITIVES: [(Modifiers, Mode, u32); 5] = [
    (Modifiers::POINT, Mode::InputPoints, 1),
    (Modifiers::LINE, Mode::InputLines, 2),
    (Modifiers::TRIANGLE, Mode::Triangles, 3),
    (Modifiers::LINE_ADJACENT, Mode::InputLinesAdjacency, 4),
    (Modifiers::TRIANGLE_ADJACENT, Mode::InputTrianglesAdjacency, 6),
];

const MESH_TOPOLOGIES: [(&str, (Mode, BuiltIn, u8)); 3] = [
    ("point", (Mode::OutputPoints, BuiltIn::PrimitivePointIndicesEXT, 1)),
    ("line", (Mode::OutputLinesEXT, BuiltIn::PrimitiveLineIndicesEXT, 2)),
    ("triangle", (Mode::OutputTrianglesEXT, BuiltIn::PrimitiveTriangleIndicesEXT, 3)),
];

impl Entry<'_, '_> {
    /// A stage whose parameters are all ordinary.
    pub(super) fn plain(&mut self, input: Points, output: Option<Points>) -> Option<Invocation> {
        self.invocation(self.function, (Some(input), output.map(Border::from)), |_, _| None)
    }

    pub(super) fn pixel(&mut self) -> Option<Invocation> {
        let invocation = self.plain(Points::PS_IN, Some(Points::PS_OUT));
        for depth in
            self.signature.elements.iter().filter(|it| it.builtin() == Some(BuiltIn::FragDepth))
        {
            self.modes.push(Mode::DepthReplacing.into());
            if depth.semantic.is("SV_DepthGreaterEqual") {
                self.modes.push(Mode::DepthGreater.into());
            } else if depth.semantic.is("SV_DepthLessEqual") {
                self.modes.push(Mode::DepthLess.into());
            }
        }
        invocation
    }

    pub(super) fn geometry(&mut self) -> Option<Invocation> {
        let most = self.required("maxvertexcount").and_then(|it| self.count(&it, 1024));
        let instances = self.declaration.attribute("instance").cloned();
        let instances = instances.map_or(Some(1), |it| self.count(&it, 32));
        let (mut primitive, mut topologies) = (None, Vec::new());
        let invocation =
            self.invocation(self.function, (Some(Points::GS_IN), None), |this, parameter| {
                if let Some((topology, vertex)) = objects::stream(this.checker, parameter.ty) {
                    topologies.push(topology);
                    return Some(this.stream(parameter, vertex, &topologies));
                }
                let &(word, mode, count) =
                    INPUT_PRIMITIVES.iter().find(|it| parameter.modifiers.contains(it.0))?;
                let problem = match this.array_of(parameter) {
                    _ if *primitive.get_or_insert(mode) != mode => {
                        "all vertex inputs must be of one kind of primitive".into()
                    }
                    Some((vertex, length))
                        if length != count && this.checker.leaf_count(vertex) > 0 =>
                    {
                        format!("a `{}` is an array of {count}, not {length}", word.word())
                    }
                    Some(_) => return Some(this.array_source(parameter, Points::GS_VERTEX_IN)),
                    None => return Some(None),
                };
                Some(this.refuse(parameter.span, problem))
            })?;
        let Some(primitive) = primitive else {
            let message = "a geometry shader needs a parameter such as `triangle T vertices[3]`";
            return self.refuse(self.declaration.span, message);
        };
        let topology = topologies.first().copied().unwrap_or(Mode::OutputPoints);
        self.modes.extend([primitive.into(), topology.into()]);
        self.add_mode(Mode::OutputVertices, most?);
        self.add_mode(Mode::Invocations, instances?);
        Some(invocation)
    }

    /// `topologies` are those of the streams up to this one.
    fn stream(
        &mut self,
        parameter: &Declaration,
        vertex: Ty,
        topologies: &[Mode],
    ) -> Option<Source> {
        let number = topologies.len() as u32 - 1;
        let problem = match number {
            _ if !parameter.modifiers.contains(Modifiers::IN | Modifiers::OUT) => {
                "a stream must be `inout`"
            }
            4.. => "a geometry shader has at most four streams",
            1.. if topologies.iter().any(|&it| it != Mode::OutputPoints) => {
                "several streams must all be `PointStream`s"
            }
            _ => {
                let parameters = self.checker.functions[self.function].parameters.iter();
                let mut streams = parameters.filter_map(|it| objects::stream(self.checker, it.ty));
                let number = streams.nth(1).map(|_| number);
                let border = Border { stream: number, ..Points::GS_OUT.into() };
                let vertex = self.signature.add(self.checker, parameter, vertex, border)?;
                return Some(Source::Stream(vertex, number));
            }
        };
        self.refuse(parameter.span, problem)
    }

    pub(super) fn mesh(&mut self) -> Option<Invocation> {
        let (topology, builtin, corners) =
            self.required_choice("outputtopology", &MESH_TOPOLOGIES)?;
        let (mut seen, mut vertices, mut indices, mut primitives) =
            (Modifiers::empty(), None, None, None);
        let invocation =
            self.invocation(self.function, (Some(Points::MS_IN), None), |this, parameter| {
                let Declaration { modifiers, span, .. } = *parameter;
                let role = modifiers & (Modifiers::MESH_OUTPUT | Modifiers::PAYLOAD);
                let (direction, other) = match role {
                    _ if role.is_empty() => return None,
                    Modifiers::PAYLOAD => ("in", Modifiers::OUT),
                    _ => ("out", Modifiers::IN),
                };
                let word = role.word();
                if seen.intersects(role) {
                    return Some(this.refuse(span, format!("only one parameter can be `{word}`")));
                }
                seen |= role;
                if modifiers.contains(other)
                    || direction == "out" && !modifiers.contains(Modifiers::OUT)
                {
                    return Some(this.refuse(span, format!("`{word}` must be `{direction}`")));
                }
                if role == Modifiers::PAYLOAD {
                    let class = StorageClass::TaskPayloadWorkgroupEXT;
                    return Some(Some(this.global(parameter, class, Vec::new()).1));
                }
                let Some((element, count)) = this.array_of(parameter) else { return Some(None) };
                if role != Modifiers::INDICES
                    && this.checker.sema.tree.types.array(element).is_some()
                {
                    return Some(
                        this.refuse(span, format!("`{word}` is an array of one dimension")),
                    );
                }
                Some(match role {
                    Modifiers::VERTICES => {
                        vertices = Some(count);
                        this.array_source(parameter, Points::MS_VERTEX_OUT)
                    }
                    Modifiers::PRIMITIVES => {
                        primitives = Some(count);
                        this.array_source(parameter, Points::MS_PRIMITIVE_OUT)
                    }
                    _ => {
                        indices = Some(count);
                        this.indices(parameter, element, builtin, corners)
                    }
                })
            })?;
        let span = self.declaration.span;
        let (Some(vertices), Some(indices)) = (vertices, indices) else {
            return self.refuse(span, "a mesh shader needs `out vertices` and `out indices`");
        };
        if primitives.is_some_and(|count| count != indices) {
            return self.refuse(span, "`primitives` must be as long as `indices`");
        }
        self.modes.push(topology.into());
        self.add_mode(Mode::OutputVertices, vertices);
        self.add_mode(Mode::OutputPrimitivesEXT, indices);
        Some(invocation)
    }

    fn indices(
        &mut self,
        parameter: &Declaration,
        element: Ty,
        builtin: BuiltIn,
        corners: u8,
    ) -> Option<Source> {
        let wanted = Ty::vector(Component::U32, corners);
        let is_integers = matches!(element.component(), Some(Component::U32 | Component::I32));
        if !is_integers || self.checker.leaf_count(element) != corners.into() {
            let wanted = self.checker.sema.type_name(wanted).to_string();
            return self.refuse(parameter.span, format!("this topology's indices are `{wanted}`s"));
        }
        let decorations = vec![Decoration::builtin(builtin)];
        let (variable, source) = self.global(parameter, StorageClass::Output, decorations);
        self.kept.push(variable);
        Some(source)
    }

    /// The parameters are the payload or the attributes themselves, not copies, as `IgnoreHit`
    /// and `AcceptHitAndEndSearch` never return.
    pub(super) fn ray(&mut self) -> Option<Invocation> {
        use StorageClass::{HitAttributeKHR, IncomingCallableDataKHR, IncomingRayPayloadKHR};
        let (classes, form): (&[StorageClass], _) = match self.stage {
            Stage::AnyHit | Stage::ClosestHit => (
                &[IncomingRayPayloadKHR, HitAttributeKHR],
                "an `inout` payload and the hit's attributes",
            ),
            Stage::Miss => (&[IncomingRayPayloadKHR], "one `inout` payload"),
            Stage::Callable => (&[IncomingCallableDataKHR], "one `inout` argument"),
            _ => (&[], "no parameters"),
        };
        let problem = format!("{} shader takes {form}", stage_name(self.stage));
        if self.checker.functions[self.function].parameters.len() != classes.len() {
            return self.refuse(self.declaration.span, problem);
        }
        let mut classes = classes.iter();
        self.invocation(self.function, (None, None), |this, parameter| {
            let class = *classes.next()?;
            if parameter.modifiers.contains(Modifiers::OUT) == (class == HitAttributeKHR) {
                return Some(this.refuse(parameter.span, problem.as_str()));
            }
            let (variable, source) = this.global(parameter, class, Vec::new());
            this.kept.push(variable);
            Some(Some(source))
        })
    }

    /// A variable of the stage that holds a parameter whole.
    fn global(
        &mut self,
        parameter: &Declaration,
        class: StorageClass,
        decorations: Vec<Decoration>,
    ) -> (VariableId, Source) {
        let is_opaque = |kind| matches!(kind, wavec_sema::TyKind::Opaque(_));
        if self.checker.sema.tree.types.contains(parameter.ty, is_opaque) {
            self.refuse::<()>(parameter.span, "a resource can't pass from one stage to another");
        }
        let variable = self.checker.new_variable(parameter, Storage::global(class, decorations));
        (variable, Source::Place(self.checker.sema.variable(variable, parameter.span)))
    }
}
