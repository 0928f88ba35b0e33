//! The methods of textures, typed buffers and input attachments. A row lists what each argument
//! is for, and that gives both its type and its place in the instruction.

use smallvec::SmallVec;
use wavec_ir::spirv::Dim;
use wavec_sema::check::{Formal, Formals};
use wavec_sema::lower::image::dimensions;
use wavec_sema::tree::ExprId;
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span};

use super::kinds::{self, Geometry, Kind};
use super::method::{Site, input, output};
use super::{image, texel};
use crate::ShaderModel;
use crate::checker::Checker;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Sampler,
    Comparer,
    AnySampler,
    /// Normalized coordinates, then the layer of an array.
    Location,
    /// As `Location`, without the layer.
    Position,
    /// Integer coordinates, then the layer of an array.
    Texel,
    /// As `Texel`, then the level.
    TexelAndLevel,
    Reference,
    Bias,
    Lod,
    Gradient,
    /// A cube has none, so its later arguments move up.
    Offset,
    Clamp,
    SampleIndex,
    Status,
    Level,
    /// An output for each coordinate of a `Texel`. A cube has two, and a cube array three.
    Extents,
    LevelCount,
    SampleCount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Sample,
    SampleLevelZero,
    /// Of this channel.
    Gather(u32),
    /// A comparison with a channel other than red, which Vulkan lacks.
    GatherOtherChannel,
    Load,
    /// The index of the answer in `OpImageQueryLod`'s result.
    QueryLod(u32),
    Measure,
    SamplePosition,
}

pub(super) struct Row {
    names: &'static [&'static str],
    applies: fn(&Kind) -> bool,
    required: &'static [Role],
    optional: &'static [Role],
    /// One for each name.
    actions: &'static [Action],
    doc: &'static str,
}

macro_rules! rows {
    ($($($name:literal)|+ ($($required:ident),* $(; $($optional:ident),+)?) if $applies:expr
        => $($action:expr),+ => $doc:literal;)*) => {
        static ROWS: &[Row] = &[$(Row {
            names: &[$($name),+],
            applies: $applies,
            required: &[$(Role::$required),*],
            optional: &[$($(Role::$optional),+)?],
            actions: { use Action::*; &[$($action),+] },
            doc: $doc,
        }),*];
    };
}

type Test = fn(&Kind) -> bool;

const FILTERED: Test = Kind::has_levels;
const COMPARED: Test = |kind| kind.has_levels() && !is(kind, Dim::Dim3D);
const GATHERED: Test = |kind| kind.has_levels() && (is(kind, Dim::Dim2D) || is(kind, Dim::DimCube));
const FLAT: Test = |kind| kind.has_levels() && is(kind, Dim::Dim2D);
const FETCHED: Test = |kind| kind.has_levels() && !is(kind, Dim::DimCube);
const SAMPLES: Test = |kind| is_multisampled(kind) && !kind.is_attachment();
const READ_SAMPLES: Test = |kind| SAMPLES(kind) && !kind.is_writable();
const SINGLE: Test = |kind| !is_multisampled(kind) && !kind.is_attachment();

fn is(kind: &Kind, dim: Dim) -> bool {
    kind.geometry().is_some_and(|it| it.dim == dim)
}

fn is_multisampled(kind: &Kind) -> bool {
    kind.geometry().is_some_and(|it| it.multisampled)
}

rows! {
    "Sample" (Sampler, Location; Offset, Clamp, Status) if FILTERED => Sample
        => "Filters the texture at the level that the location's derivatives give.";
    "SampleBias" (Sampler, Location, Bias; Offset, Clamp, Status) if FILTERED => Sample
        => "Like `Sample`, with a number added to the level.";
    "SampleLevel" (Sampler, Location, Lod; Offset, Status) if FILTERED => Sample
        => "Filters the texture at the given level.";
    "SampleGrad" (Sampler, Location, Gradient, Gradient; Offset, Clamp, Status) if FILTERED
        => Sample => "Filters the texture at the level that the given derivatives give.";
    "SampleCmp" (Comparer, Location, Reference; Offset, Clamp, Status) if COMPARED => Sample
        => "Compares depths with a value, and filters the results.";
    "SampleCmpBias" (Comparer, Location, Reference, Bias; Offset, Clamp, Status) if COMPARED
        => Sample => "Like `SampleCmp`, with a number added to the level.";
    "SampleCmpLevel" (Comparer, Location, Reference, Lod; Offset, Status) if COMPARED => Sample
        => "Like `SampleCmp`, at the given level.";
    "SampleCmpLevelZero" (Comparer, Location, Reference; Offset, Status) if COMPARED
        => SampleLevelZero => "Like `SampleCmp`, at the first level.";
    "SampleCmpGrad" (Comparer, Location, Reference, Gradient, Gradient; Offset, Clamp, Status)
        if COMPARED => Sample => "Like `SampleCmp`, with the given derivatives.";

    "Gather" | "GatherRed" | "GatherGreen" | "GatherBlue" | "GatherAlpha"
        (Sampler, Location; Offset, Status) if GATHERED
        => Gather(0), Gather(0), Gather(1), Gather(2), Gather(3)
        => "Gives one channel of the four texels that filtering would mix.";
    "GatherRed" | "GatherGreen" | "GatherBlue" | "GatherAlpha"
        (Sampler, Location, Offset, Offset, Offset, Offset; Status) if FLAT
        => Gather(0), Gather(1), Gather(2), Gather(3)
        => "Gives one channel of four texels, each with an offset of its own.";
    "GatherCmp" | "GatherCmpRed" | "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha"
        (Comparer, Location, Reference; Offset, Status) if GATHERED
        => Gather(0), Gather(0), GatherOtherChannel, GatherOtherChannel, GatherOtherChannel
        => "Compares a value with each of the four depths that filtering would mix.";
    "GatherCmpRed" | "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha"
        (Comparer, Location, Reference, Offset, Offset, Offset, Offset; Status) if FLAT
        => Gather(0), GatherOtherChannel, GatherOtherChannel, GatherOtherChannel
        => "Compares a value with four depths, each with an offset of its own.";

    "Load" (TexelAndLevel; Offset, Status) if FETCHED => Load
        => "Reads a texel. The last coordinate is the level.";
    "Load" (Texel, SampleIndex; Offset, Status) if READ_SAMPLES => Load
        => "Reads one sample of a texel.";
    "Load" (Texel, SampleIndex; Status) if SAMPLES => Load => "Reads one sample of a texel.";
    "Load" (Texel; Status) if |kind| SINGLE(kind) && !kind.has_levels() => Load => "Reads a texel.";
    "SubpassLoad" () if |kind| kind.is_attachment() && !is_multisampled(kind) => Load
        => "Reads the attachment at this pixel.";
    "SubpassLoad" (SampleIndex) if |kind| kind.is_attachment() && is_multisampled(kind) => Load
        => "Reads one sample of the attachment at this pixel.";

    "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" (AnySampler, Position) if FILTERED
        => QueryLod(0), QueryLod(1) => "Gives the level that `Sample` would read.";
    "GetDimensions" (Extents) if SINGLE => Measure => "Gives the size, then the number of layers.";
    "GetDimensions" (Level, Extents, LevelCount) if FILTERED => Measure
        => "Gives a level's size, the number of layers, and the number of levels.";
    "GetDimensions" (Extents, SampleCount) if SAMPLES => Measure
        => "Gives the size, the number of layers, and the number of samples.";
    "GetSamplePosition" (SampleIndex) if SAMPLES => SamplePosition
        => "Gives where a sample lies in its pixel, in the standard patterns.";
}

impl Row {
    /// The roles of the required arguments, or of all, for an image of this geometry.
    fn roles(&self, geometry: Geometry, with_optional: bool) -> SmallVec<[Role; 8]> {
        let optional = if with_optional { self.optional } else { &[] };
        let repeats = |role| match role {
            Role::Offset if geometry.dim == Dim::DimCube => 0,
            Role::Extents => geometry.extent_count().into(),
            _ => 1,
        };
        let roles = self.required.iter().chain(optional);
        roles.flat_map(|&role| std::iter::repeat_n(role, repeats(role))).collect()
    }

    fn action(&self, name: &str) -> Option<Action> {
        Some(self.actions[self.names.iter().position(|&it| it == name)?])
    }
}

/// What a call of the row at `index` does, and the roles of as many arguments as it can have.
pub(super) fn meaning(index: u64, name: &str, geometry: Geometry) -> (Action, SmallVec<[Role; 8]>) {
    let row = &ROWS[index as usize];
    (row.action(name).unwrap_or(row.actions[0]), row.roles(geometry, true))
}

impl Geometry {
    pub(super) fn coordinate_count(self) -> u8 {
        dimensions(self.dim) + u8::from(self.arrayed)
    }

    pub(super) fn extent_count(self) -> u8 {
        self.coordinate_count() - u8::from(self.dim == Dim::DimCube)
    }
}

/// `None` if the image has no method of this name.
pub(super) fn call(checker: &mut Checker<'_>, site: &Site<'_>) -> Option<ExprId> {
    let (kind, count) = (site.resource.kind, site.arguments.len());
    let geometry = kind.geometry()?;
    let mut named = ROWS.iter().enumerate().filter_map(|(index, row)| {
        Some((index, row, row.action(site.name).filter(|_| (row.applies)(kind))?))
    });
    let (_, first, _) = named.clone().next()?;
    if checker.sema.any_error(site.arguments) {
        return Some(checker.sema.poison(site.span));
    }
    let fitting = named.find(|(_, row, _)| {
        (row.roles(geometry, false).len()..=row.roles(geometry, true).len()).contains(&count)
    });
    let Some((index, row, action)) = fitting.filter(|_| site.explicit.is_none()) else {
        let roles = first.roles(geometry, true).into_iter().map(|role| format!("{role:?}"));
        let roles = roles.collect::<Vec<_>>().join(", ");
        return Some(site.mismatch(checker, &format!("`{}({roles})`: {}", site.name, first.doc)));
    };
    let roles = row.roles(geometry, true);
    let formal = |(&role, &argument)| formal(checker, role, geometry, argument, site.span);
    let formals: Formals = roles.iter().zip(site.arguments).map(formal).collect();

    let (held, compares) = (site.resource.held, roles.contains(&Role::Reference));
    let component = held.component().unwrap_or(Component::F32);
    let is_filtered = matches!(action, Action::Sample | Action::SampleLevelZero);
    let is_old = checker.options.settings.shader_model < ShaderModel::new(6, 7);
    if !component.scalar().is_float() && is_filtered && (compares || is_old) {
        let message = format!("`{}` needs a texture of floats", site.name);
        return Some(checker.sema.error(Code::InvalidArgument, site.span, message));
    }
    let result = match action {
        Action::GatherOtherChannel => {
            let message = "Vulkan compares only the red channel";
            return Some(checker.sema.error(Code::Unsupported, site.span, message));
        }
        Action::Gather(_) => Ty::vector(component, 4),
        Action::QueryLod(_) => Ty::FLOAT,
        Action::Measure => Ty::VOID,
        Action::SamplePosition => Ty::vector(Component::F32, 2),
        _ if compares => Ty::FLOAT,
        _ => held,
    };
    let call = site.expand(checker, site.object, &formals, result, (image::method, index as u64));
    let is_element = action == Action::Load || is_filtered && !compares;
    Some(if is_element { texel::reshape(checker, call, site.resource.element) } else { call })
}

fn formal(
    checker: &mut Checker<'_>,
    role: Role,
    geometry: Geometry,
    argument: ExprId,
    span: Span,
) -> Formal {
    let floats = |count| Ty::vector(Component::F32, count);
    let given = checker.sema.ty(argument);
    input(match role {
        Role::AnySampler if checker.resource(given).is_some_and(|it| is_sampler(it.kind)) => given,
        Role::Sampler | Role::AnySampler => sampler_type(checker, "SamplerState", span),
        Role::Comparer => sampler_type(checker, "SamplerComparisonState", span),
        Role::Location => floats(geometry.coordinate_count()),
        Role::Position | Role::Gradient => floats(dimensions(geometry.dim)),
        Role::Texel => integers(given, geometry.coordinate_count()),
        Role::TexelAndLevel => integers(given, geometry.coordinate_count() + 1),
        Role::Reference | Role::Bias | Role::Lod | Role::Clamp => Ty::FLOAT,
        Role::Offset => Ty::vector(Component::I32, dimensions(geometry.dim)),
        Role::SampleIndex | Role::Level => integers(given, 1),
        Role::Status | Role::Extents | Role::LevelCount | Role::SampleCount => {
            return output(Ty::UINT);
        }
    })
}

fn is_sampler(kind: &Kind) -> bool {
    kind.family == kinds::Family::Sampler
}

fn sampler_type(checker: &mut Checker<'_>, name: &str, span: Span) -> Ty {
    Kind::named(name).map_or(Ty::ERROR, |kind| kinds::instantiate(checker, kind, &[], span))
}

/// SPIR-V takes coordinates of either sign, so unsigned ones need no conversion.
pub(super) fn integers(given: Ty, count: u8) -> Ty {
    let is_unsigned = given.component().is_some_and(|it| it.scalar().is_unsigned());
    Ty::vector(if is_unsigned { Component::U32 } else { Component::I32 }, count)
}
