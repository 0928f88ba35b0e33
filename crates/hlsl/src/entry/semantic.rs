//! What each semantic means, at each point where a stage reads or writes values.

use wavec_ir::spirv::BuiltIn;
use wavec_source::Symbol;

bitflags::bitflags! {
    /// Where values cross a stage's border. A single value has exactly one of these.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Points: u32 {
        const VS_IN = 1;
        const VS_OUT = 1 << 1;
        const HS_IN = 1 << 2;
        const HS_VERTEX_IN = 1 << 3;
        const HS_VERTEX_OUT = 1 << 4;
        const PATCH_IN = 1 << 5;
        const PATCH_OUT = 1 << 6;
        const DS_IN = 1 << 7;
        const DS_VERTEX_IN = 1 << 8;
        const DS_OUT = 1 << 9;
        const GS_IN = 1 << 10;
        const GS_VERTEX_IN = 1 << 11;
        const GS_OUT = 1 << 12;
        const PS_IN = 1 << 13;
        const PS_OUT = 1 << 14;
        const CS_IN = 1 << 15;
        const AS_IN = 1 << 16;
        const MS_IN = 1 << 17;
        const MS_VERTEX_OUT = 1 << 18;
        const MS_PRIMITIVE_OUT = 1 << 19;
    }
}

macro_rules! points {
    ($($name:ident)|+) => { Points::empty()$(.union(Points::$name))+ };
}

impl Points {
    pub(super) const MESH_OUT: Points = points!(MS_VERTEX_OUT | MS_PRIMITIVE_OUT);
    pub(super) const OUTPUTS: Points =
        points!(VS_OUT | HS_VERTEX_OUT | PATCH_OUT | DS_OUT | GS_OUT | PS_OUT | MESH_OUT);
    pub(super) const PER_PATCH: Points = points!(PATCH_OUT | DS_IN);
    /// Those that may feed the rasterizer, but for a mesh shader's.
    pub(super) const LAST_OUT: Points = points!(VS_OUT | DS_OUT | GS_OUT);
    /// Where vertices pass through on their way there.
    const PASSING: Points = points!(HS_VERTEX_IN | HS_VERTEX_OUT | DS_VERTEX_IN | GS_VERTEX_IN);
    const PER_VERTEX: Points = points!(LAST_OUT | PASSING | MS_VERTEX_OUT);
    /// Where Direct3D gives most system values no meaning.
    const PLAIN: Points = points!(VS_IN | PER_PATCH);
    const WORKGROUP: Points = points!(CS_IN | AS_IN | MS_IN);
    const DRAW_IN: Points = points!(VS_IN | HS_IN | PATCH_IN | DS_IN | GS_IN | PS_IN | MS_IN);
    const USER: Points = points!(PLAIN | PER_VERTEX | PS_IN | MS_PRIMITIVE_OUT);

    pub(super) fn describe(self) -> &'static str {
        match self {
            Points::VS_IN => "a vertex shader's input",
            Points::VS_OUT => "a vertex shader's output",
            Points::HS_IN => "a hull shader's input",
            Points::HS_VERTEX_IN | Points::DS_VERTEX_IN => "an input control point",
            Points::HS_VERTEX_OUT => "an output control point",
            Points::PATCH_IN => "a patch constant function's input",
            Points::PATCH_OUT => "a patch constant function's output",
            Points::DS_IN => "a domain shader's input",
            Points::DS_OUT => "a domain shader's output",
            Points::GS_IN => "a geometry shader's input",
            Points::GS_VERTEX_IN => "a geometry shader's input vertex",
            Points::GS_OUT => "a geometry shader's output",
            Points::PS_IN => "a pixel shader's input",
            Points::PS_OUT => "a pixel shader's output",
            Points::CS_IN => "a compute shader's input",
            Points::AS_IN => "an amplification shader's input",
            Points::MS_IN => "a mesh shader's input",
            Points::MS_VERTEX_OUT => "a mesh shader's vertex",
            _ => "a mesh shader's primitive",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A variable with a location.
    Located,
    /// One whose location is the semantic's index.
    Target,
    /// Some elements of the one array of clip or cull distances.
    Distance(BuiltIn),
    Builtin(BuiltIn, Form),
}

/// The type that Vulkan gives a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Bool,
    Uint(u8),
    Float(u8),
    UintArray(u8),
    FloatArray(u8),
}

type Row = (&'static str, Points, Meaning);

/// In lower case, without their `SV_`.
const SYSTEM_VALUES: &[Row] = {
    use BuiltIn::*;
    use Form::*;
    use Meaning::*;
    const LAYERED: Points = points!(LAST_OUT | PS_IN | MS_PRIMITIVE_OUT);
    const WITH_PRIMITIVE: Points =
        points!(HS_IN | PATCH_IN | DS_IN | GS_IN | GS_OUT | PS_IN | MS_PRIMITIVE_OUT);
    const WITH_RATE: Points = points!(VS_OUT | GS_OUT | MS_PRIMITIVE_OUT);
    &[
        ("position", Points::PER_VERTEX, Builtin(Position, Float(4))),
        ("position", Points::PS_IN, Builtin(FragCoord, Float(4))),
        ("position", Points::PLAIN, Located),
        ("target", Points::PS_OUT, Target),
        ("dispatchthreadid", Points::WORKGROUP, Builtin(GlobalInvocationId, Uint(3))),
        ("groupid", Points::WORKGROUP, Builtin(WorkgroupId, Uint(3))),
        ("groupthreadid", Points::WORKGROUP, Builtin(LocalInvocationId, Uint(3))),
        ("groupindex", Points::WORKGROUP, Builtin(LocalInvocationIndex, Uint(1))),
        ("vertexid", Points::VS_IN, Builtin(VertexIndex, Uint(1))),
        ("instanceid", Points::VS_IN, Builtin(InstanceIndex, Uint(1))),
        ("instanceid", points!(LAST_OUT | PASSING | PS_IN), Located),
        ("startvertexlocation", Points::VS_IN, Builtin(BaseVertex, Uint(1))),
        ("startinstancelocation", Points::VS_IN, Builtin(BaseInstance, Uint(1))),
        ("viewid", Points::DRAW_IN, Builtin(ViewIndex, Uint(1))),
        ("primitiveid", WITH_PRIMITIVE, Builtin(PrimitiveId, Uint(1))),
        ("clipdistance", points!(PER_VERTEX | PS_IN), Distance(ClipDistance)),
        ("clipdistance", Points::PLAIN, Located),
        ("culldistance", points!(PER_VERTEX | PS_IN), Distance(CullDistance)),
        ("culldistance", Points::PLAIN, Located),
        ("rendertargetarrayindex", LAYERED, Builtin(Layer, Uint(1))),
        ("rendertargetarrayindex", points!(PLAIN | PASSING), Located),
        ("viewportarrayindex", LAYERED, Builtin(ViewportIndex, Uint(1))),
        ("viewportarrayindex", points!(PLAIN | PASSING), Located),
        ("shadingrate", WITH_RATE, Builtin(PrimitiveShadingRateKHR, Uint(1))),
        ("shadingrate", Points::PS_IN, Builtin(ShadingRateKHR, Uint(1))),
        ("cullprimitive", Points::MS_PRIMITIVE_OUT, Builtin(CullPrimitiveEXT, Bool)),
        ("outputcontrolpointid", Points::HS_IN, Builtin(InvocationId, Uint(1))),
        ("tessfactor", Points::PER_PATCH, Builtin(TessLevelOuter, FloatArray(4))),
        ("insidetessfactor", Points::PER_PATCH, Builtin(TessLevelInner, FloatArray(2))),
        ("domainlocation", Points::DS_IN, Builtin(TessCoord, Float(3))),
        ("gsinstanceid", Points::GS_IN, Builtin(InvocationId, Uint(1))),
        ("isfrontface", Points::PS_IN, Builtin(FrontFacing, Bool)),
        ("isfrontface", Points::GS_OUT, Located),
        ("sampleindex", Points::PS_IN, Builtin(SampleId, Uint(1))),
        ("coverage", points!(PS_IN | PS_OUT), Builtin(SampleMask, UintArray(1))),
        ("innercoverage", Points::PS_IN, Builtin(FullyCoveredEXT, Bool)),
        ("barycentrics", Points::PS_IN, Builtin(BaryCoordKHR, Float(3))),
        ("depth", Points::PS_OUT, Builtin(FragDepth, Float(1))),
        ("depthgreaterequal", Points::PS_OUT, Builtin(FragDepth, Float(1))),
        ("depthlessequal", Points::PS_OUT, Builtin(FragDepth, Float(1))),
        ("stencilref", Points::PS_OUT, Builtin(FragStencilRefEXT, Uint(1))),
    ]
};

/// The arguments of `vk::builtin`.
const NAMED_BUILTINS: &[Row] = {
    use BuiltIn::*;
    use Form::*;
    use Meaning::*;
    &[
        ("PointSize", points!(PER_VERTEX | PS_IN), Builtin(PointSize, Float(1))),
        ("HelperInvocation", Points::PS_IN, Builtin(HelperInvocation, Bool)),
        ("BaseVertex", Points::VS_IN, Builtin(BaseVertex, Uint(1))),
        ("BaseInstance", Points::VS_IN, Builtin(BaseInstance, Uint(1))),
        ("DrawIndex", points!(VS_IN | AS_IN | MS_IN), Builtin(DrawIndex, Uint(1))),
        ("DeviceIndex", points!(DRAW_IN | WORKGROUP), Builtin(DeviceIndex, Uint(1))),
    ]
};

pub(super) enum Refusal {
    Unknown,
    Misplaced,
}

fn find(table: &[Row], name: &str, point: Points) -> Result<Meaning, Refusal> {
    let mut rows = table.iter().filter(|row| row.0.eq_ignore_ascii_case(name)).peekable();
    rows.peek().ok_or(Refusal::Unknown)?;
    rows.find(|row| row.1.contains(point)).map(|row| row.2).ok_or(Refusal::Misplaced)
}

pub(super) fn named_builtin(name: &str, point: Points) -> Result<Meaning, Refusal> {
    find(NAMED_BUILTINS, name, point)
}

/// A semantic as it is written, such as `TEXCOORD3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Semantic(pub(super) Symbol);

impl Semantic {
    fn stem(self) -> &'static str {
        self.0.as_str().trim_end_matches(|letter: char| letter.is_ascii_digit())
    }

    pub(super) fn index(self) -> u32 {
        match &self.0.as_str()[self.stem().len()..] {
            "" => 0,
            digits => digits.parse().unwrap_or(u32::MAX),
        }
    }

    pub(super) fn is(self, stem: &str) -> bool {
        self.stem().eq_ignore_ascii_case(stem)
    }

    pub(super) fn advanced(self, by: u32) -> Semantic {
        Semantic(Symbol::new(&format!("{}{}", self.stem(), self.index().saturating_add(by))))
    }

    pub(super) fn meaning(self, point: Points) -> Result<Meaning, Refusal> {
        match self.stem().split_at_checked(3) {
            Some((prefix, name)) if prefix.eq_ignore_ascii_case("sv_") => {
                find(SYSTEM_VALUES, name, point)
            }
            _ if Points::USER.contains(point) => Ok(Meaning::Located),
            _ => Err(Refusal::Misplaced),
        }
    }
}
