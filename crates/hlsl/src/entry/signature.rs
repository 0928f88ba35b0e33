//! Flattens an entry point's parameters and result to one element for each semantic.

use wavec_ir::Scalar;
use wavec_ir::spirv::BuiltIn;
use wavec_sema::{Shape, Ty, TyKind};
use wavec_source::{Code, Span, Symbol, with_stack};

use super::semantic::{Form, Meaning, Points, Refusal, Semantic, named_builtin};
use crate::checker::Checker;
use crate::declaration::Declaration;
use crate::modifiers::Modifiers;

/// The most structs and fields in one entry point's inputs and outputs.
const MAX_PARTS: usize = 4096;

/// A scalar, vector or matrix, or an array of them, that a stage reads or writes.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub(super) semantic: Semantic,
    pub(super) meaning: Meaning,
    pub(super) ty: Ty,
    pub(super) span: Span,
    pub(super) border: Border,
    pub(super) interpolation: Modifiers,
    /// From `vk::location`, with that attribute's span.
    pub(super) location: Option<(u32, Span)>,
    /// From `vk::index`.
    pub(super) blend_index: Option<u32>,
}

/// Where a parameter or result crosses the stage's border.
#[derive(Clone, Copy, Debug)]
pub(super) struct Border {
    pub(super) point: Points,
    /// There is one value for each of this many vertices or primitives.
    pub(super) count: Option<u32>,
    /// Which of a geometry shader's several streams it belongs to.
    pub(super) stream: Option<u32>,
}

impl From<Points> for Border {
    fn from(point: Points) -> Border {
        Border { point, count: None, stream: None }
    }
}

impl Element {
    pub(super) fn is_output(&self) -> bool {
        Points::OUTPUTS.contains(self.border.point)
    }

    pub(super) fn builtin(&self) -> Option<BuiltIn> {
        match self.meaning {
            Meaning::Builtin(builtin, _) | Meaning::Distance(builtin) => Some(builtin),
            Meaning::Located | Meaning::Target => None,
        }
    }
}

/// How a value is made of elements.
#[derive(Clone, Debug)]
pub(super) enum Composition {
    Element(usize),
    Parts(Ty, Vec<Composition>),
}

#[derive(Default)]
pub(super) struct Signature {
    pub(super) elements: Vec<Element>,
    part_count: usize,
}

/// What a struct's fields take from the declarations around them.
struct Outer {
    border: Border,
    /// For the next element. It replaces the fields' own.
    semantic: Option<(Semantic, Span)>,
    interpolation: Modifiers,
}

impl Signature {
    /// Adds the elements of a value of type `ty`. `None` after an error.
    pub(super) fn add(
        &mut self,
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        ty: Ty,
        border: Border,
    ) -> Option<Composition> {
        let mut outer = Outer { border, semantic: None, interpolation: Modifiers::empty() };
        self.add_declared(checker, declaration, ty, &mut outer)
    }

    fn add_declared(
        &mut self,
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        ty: Ty,
        outer: &mut Outer,
    ) -> Option<Composition> {
        let own = declaration.modifiers & Modifiers::INTERPOLATION;
        let mut inner = Outer {
            border: outer.border,
            semantic: outer
                .semantic
                .or(declaration.semantic.map(|(text, span)| (Semantic(text), span))),
            interpolation: if own.is_empty() { outer.interpolation } else { own },
        };
        let composition = self.add_value(checker, declaration, ty, &mut inner);
        outer.semantic = outer.semantic.and(inner.semantic);
        composition
    }

    fn add_value(
        &mut self,
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        ty: Ty,
        outer: &mut Outer,
    ) -> Option<Composition> {
        self.part_count += 1;
        if self.part_count == MAX_PARTS {
            let message = format!("a stage's inputs and outputs have at most {MAX_PARTS} parts");
            checker.sema.report(Code::LimitExceeded, declaration.span, message);
        }
        let innermost = checker.sema.tree.types.innermost(ty);
        if self.part_count >= MAX_PARTS || innermost.is_error() {
            return None;
        }
        if checker.arithmetic_type(innermost).is_some() && has_fixed_size(checker, ty) {
            return self.add_element(checker, declaration, ty, outer);
        }
        let count = checker.sema.tree.types.part_count(ty, &checker.sema.module);
        let parts = match (checker.sema.kind(ty), count) {
            (TyKind::Array { element, .. }, Some(count)) => (0..count)
                .map(|_| with_stack(|| self.add_value(checker, declaration, element, outer)))
                .collect(),
            _ if checker.struct_info(ty).is_some() => {
                self.add_fields(checker, declaration, ty, outer)
            }
            _ => {
                let name = checker.sema.type_name(ty).to_string();
                let message = format!("`{name}` can't be {}", outer.border.point.describe());
                checker.sema.report(Code::InvalidInterface, declaration.span, message);
                None
            }
        };
        Some(Composition::Parts(ty, parts?))
    }

    fn add_fields(
        &mut self,
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        ty: Ty,
        outer: &mut Outer,
    ) -> Option<Vec<Composition>> {
        if let Some(location) = declaration.attribute("vk::location") {
            let message = "`vk::location` has no effect on a struct";
            let warning =
                checker.sema.diagnostics.warning(Code::InvalidAttribute, location.span, message);
            warning.help("give it to each field");
        }
        let info = checker.struct_info(ty)?;
        let (base, members) = (info.base, info.members.clone());
        let mut parts = Vec::new();
        parts.extend(base.map(|it| with_stack(|| self.add_value(checker, declaration, it, outer))));
        for member in &members {
            let field = &member.declaration;
            if member.bits.is_some() {
                let message = format!("a bit field can't be {}", outer.border.point.describe());
                checker.sema.report(Code::InvalidInterface, field.span, message);
                return None;
            }
            parts.push(with_stack(|| self.add_declared(checker, field, field.ty, outer)));
        }
        parts.into_iter().collect()
    }

    fn add_element(
        &mut self,
        checker: &mut Checker<'_>,
        declaration: &Declaration,
        ty: Ty,
        outer: &mut Outer,
    ) -> Option<Composition> {
        let (point, span) = (outer.border.point, declaration.span);
        let named = match declaration.attribute("vk::builtin") {
            Some(attribute) => Some(checker.text_argument(attribute)?),
            None => None,
        };
        let Some((semantic, semantic_span)) =
            outer.semantic.or(named.map(|it| (Semantic(it), span)))
        else {
            let message =
                format!("`{}` needs a semantic to be {}", declaration.name, point.describe());
            checker.sema.report(Code::InvalidInterface, span, message);
            return None;
        };
        outer.semantic = Some((semantic.advanced(row_count(checker, ty)), semantic_span));
        let mut number = |name: &str| {
            let attribute = declaration.attribute(name)?;
            let value = checker.sema.require_u32(attribute.arguments[0], &format!("`{name}`"))?;
            Some((value, attribute.span))
        };
        let (location, blend_index) = (number("vk::location"), number("vk::index"));
        // What is wrong with a built-in that an attribute names is that attribute's fault.
        let cause = declaration.attribute("vk::builtin").map_or(semantic_span, |it| it.span);
        let meaning = match (named, location) {
            (Some(_), Some((_, span))) => {
                checker.sema.report(Code::InvalidAttribute, span, "a built-in has no location");
                return None;
            }
            _ => meaning(checker, semantic, named, point, cause)?,
        };
        if let Some((index, span)) = blend_index
            && let Some(problem) = problem_with_blending(meaning, location, index)
        {
            checker.sema.report(Code::InvalidInterface, span, problem);
            return None;
        }
        let (border, interpolation) =
            (outer.border, interpolation(checker, declaration, ty, outer));
        let blend_index = blend_index.map(|(index, _)| index);
        let element =
            Element { semantic, meaning, ty, span, border, interpolation, location, blend_index };
        if let Some(problem) = problem_with(checker, &element) {
            checker.sema.report(Code::InvalidInterface, cause, problem);
            return None;
        }
        if let Some(earlier) = self.elements.iter().find(|it| clashes(it, &element)) {
            let message = format!("`{}` is {} twice", semantic.0, point.describe());
            let error = checker.sema.report(Code::InvalidInterface, span, message);
            error.label(earlier.span, "first here");
            return None;
        }
        self.elements.push(element);
        Some(Composition::Element(self.elements.len() - 1))
    }
}

/// Integers and doubles are never interpolated. No device looks at an output's modifiers, but
/// they are made the same as DXC's for tools that do.
fn interpolation(
    checker: &mut Checker<'_>,
    declaration: &Declaration,
    ty: Ty,
    outer: &Outer,
) -> Modifiers {
    let scalar = scalar_of(checker, ty);
    let is_flat = match outer.border.point {
        Points::PS_IN if !scalar.is_float() => {
            let smooth = Modifiers::INTERPOLATION - Modifiers::NO_INTERPOLATION;
            checker.forbid(declaration, smooth, "an integer input");
            true
        }
        Points::PS_IN => scalar == Scalar::F64,
        Points::VS_OUT | Points::MS_VERTEX_OUT => {
            let is_parameter = declaration.modifiers.contains(Modifiers::OUT);
            !scalar.is_float() && !is_parameter && checker.sema.tree.types.array(ty).is_none()
        }
        _ => return Modifiers::empty(),
    };
    match outer.interpolation {
        given if is_flat || given.contains(Modifiers::NO_INTERPOLATION) => {
            Modifiers::NO_INTERPOLATION
        }
        given if given.contains(Modifiers::SAMPLE) => given - Modifiers::CENTROID,
        given => given,
    }
}

fn meaning(
    checker: &mut Checker<'_>,
    semantic: Semantic,
    named: Option<Symbol>,
    point: Points,
    span: Span,
) -> Option<Meaning> {
    let found = match named {
        Some(name) => named_builtin(name.as_str(), point),
        None => semantic.meaning(point),
    };
    let name = named.unwrap_or(semantic.0);
    let message = match found {
        Ok(meaning) => return Some(meaning),
        Err(Refusal::Unknown) if named.is_some() => format!("`vk::builtin` has no `{name}`"),
        Err(Refusal::Unknown) => format!("no system value is named `{name}`"),
        Err(Refusal::Misplaced) => format!("`{name}` can't be {}", point.describe()),
    };
    checker.sema.report(Code::InvalidInterface, span, message);
    None
}

fn clashes(earlier: &Element, later: &Element) -> bool {
    let is_one_output = later.is_output()
        && matches!(later.meaning, Meaning::Builtin(..))
        && earlier.meaning == later.meaning;
    earlier.border.point == later.border.point
        && earlier.border.stream == later.border.stream
        && (is_one_output || earlier.semantic == later.semantic && earlier.meaning == later.meaning)
}

fn problem_with(checker: &Checker<'_>, element: &Element) -> Option<String> {
    let Element { ty, meaning, .. } = *element;
    let scalar = scalar_of(checker, ty);
    let (count, is_float) = (checker.leaf_count(ty), scalar.is_float());
    let is_float4 = ty.shape() == Some(Shape::Vector(4)) && scalar == Scalar::F32;
    let numbers = |kind: &str, most: u8| match most {
        1 => format!("a single {kind}"),
        _ => format!("at most {most} {kind}s"),
    };
    let wanted = match meaning {
        Meaning::Builtin(BuiltIn::Position, _) if !is_float4 => Some("a `float4`".into()),
        Meaning::Builtin(BuiltIn::FullyCoveredEXT, _) if ty != Ty::UINT => Some("a `uint`".into()),
        Meaning::Builtin(BuiltIn::HelperInvocation, _) if ty != Ty::BOOL => Some("a `bool`".into()),
        Meaning::Builtin(_, Form::Bool) if count != 1 => Some("a scalar".into()),
        Meaning::Builtin(_, Form::Uint(most) | Form::UintArray(most)) => {
            (is_float || count > most.into()).then(|| numbers("integer", most))
        }
        Meaning::Builtin(_, Form::Float(most) | Form::FloatArray(most)) => {
            (!is_float || count > most.into()).then(|| numbers("float", most))
        }
        Meaning::Distance(_) => (!is_float || count > 32).then(|| numbers("float", 32)),
        _ => None,
    };
    Some(format!("this system value must be {}, not `{}`", wanted?, checker.sema.type_name(ty)))
}

fn problem_with_blending(
    meaning: Meaning,
    location: Option<(u32, Span)>,
    index: u32,
) -> Option<&'static str> {
    match (meaning, location, index) {
        (Meaning::Target, Some((0, _)), 0 | 1) => None,
        (Meaning::Target, ..) => {
            Some("dual-source blending takes `vk::location(0)`, with index 0 or 1")
        }
        _ => Some("only `SV_Target` can have a `vk::index`"),
    }
}

fn has_fixed_size(checker: &Checker<'_>, mut ty: Ty) -> bool {
    let types = &checker.sema.tree.types;
    while let Some((element, _)) = types.array(ty) {
        if types.part_count(ty, &checker.sema.module).is_none() {
            return false;
        }
        ty = element;
    }
    true
}

pub(super) fn scalar_of(checker: &Checker<'_>, ty: Ty) -> Scalar {
    let numeric = checker.arithmetic_type(checker.sema.tree.types.innermost(ty));
    numeric.map_or(Scalar::U32, |it| it.component.scalar())
}

/// The scalar or vector that an element's arrays and matrices are made of.
pub(super) fn row_type(checker: &Checker<'_>, ty: Ty) -> Ty {
    let innermost = checker.sema.tree.types.innermost(ty);
    match innermost.numeric().and_then(|it| Some((it.component, it.shape.full_matrix()?))) {
        Some((component, (_, size))) => Ty::vector(component, size),
        None => innermost,
    }
}

pub(super) fn row_count(checker: &Checker<'_>, ty: Ty) -> u32 {
    let rows = checker.leaf_count(ty) / checker.leaf_count(row_type(checker, ty));
    rows.try_into().unwrap_or(u32::MAX)
}
