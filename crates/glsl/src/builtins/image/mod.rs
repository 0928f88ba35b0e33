//! The functions of textures, storage images and input attachments.
//!
//! An entry gives an action and the roles of the arguments after the image. Which types those
//! have, and which of them exist at all, follows from the image's type.

mod lower;
mod signature;

use wavec_sema::tree::ExprId;

use super::fragment::QUADS;
use super::site::Site;
use super::{Form, family};
use crate::extension::Extension::*;
use crate::gate::{Gate, Stages};
use Action::*;
use Role::*;
pub(super) use signature::position_type;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Sample,
    Gather,
    Fetch,
    Load,
    Store,
    LoadSubpass,
    TextureSize,
    ImageSize,
    TextureSamples,
    ImageSamples,
    Levels,
    LevelOfDetail,
}

/// The lowering gets a list of these as its detail, one for each argument after the image.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Floats, with the layer. When a shadow sampler is sampled they end with the reference, if
    /// there is room.
    Coordinate,
    /// A coordinate that is divided by its last component.
    Projective,
    /// The depth to compare with, where the coordinate doesn't hold it.
    Reference,
    /// Integers, with the layer.
    Position,
    Lod,
    /// An integer level, for images that can have several.
    Level,
    /// For multisampled images.
    SampleIndex,
    Dx,
    Dy,
    Offset,
    Offsets,
    MinLod,
    /// The texel to store.
    Texel,
    /// Where a sparse access puts its texel. The call gives the residency code instead.
    Sparse,
    /// May be left out, like `Channel`.
    Bias,
    Channel,
}

struct Access(Action, &'static [Role]);

impl Form for Access {
    fn check(&self, site: &mut Site<'_, '_>) -> Option<ExprId> {
        signature::check(site, self.0, self.1)
    }
}

const ALWAYS: Gate = Gate::ALWAYS;
const GATHER: Gate = Gate::since(400, 310).or(&[GL_ARB_texture_gather, GL_ARB_gpu_shader5]);
const SHADER5: Gate =
    Gate::since(400, 320).or(&[GL_ARB_gpu_shader5, GL_EXT_gpu_shader5, GL_OES_gpu_shader5]);
const SPARSE: Gate = Gate::extension(&[GL_ARB_sparse_texture2]);
const CLAMP: Gate = Gate::extension(&[GL_ARB_sparse_texture_clamp]);
const IMAGES: Gate = Gate::since(420, 310).or(&[GL_ARB_shader_image_load_store]);
const IMAGE_SIZE: Gate = Gate::since(420, 310).or(&[GL_ARB_shader_image_size]);
const SAMPLES: Gate = Gate::desktop(450).or(&[GL_ARB_shader_texture_image_samples]);
const LEVELS: Gate = Gate::desktop(430).or(&[GL_ARB_texture_query_levels]);
const OLD_LOD: Gate =
    Gate::extension(&[GL_ARB_texture_query_lod, GL_EXT_texture_query_lod]).only(QUADS);
const LOD: Gate = Gate { desktop: 400, ..OLD_LOD };

family! {
    ENTRIES;
    "texture" "Samples a texture. Where there are no derivatives, it samples the first level."
        if ALWAYS => Access(Sample, &[Coordinate, Reference, Bias]);
    "textureOffset" "`texture`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Coordinate, Offset, Bias]);
    "textureLod" "Samples a texture at a level of detail."
        if ALWAYS => Access(Sample, &[Coordinate, Reference, Lod]);
    "textureLodOffset" "`textureLod`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Coordinate, Lod, Offset]);
    "textureGrad" "Samples a texture, given the coordinate's derivatives."
        if ALWAYS => Access(Sample, &[Coordinate, Reference, Dx, Dy]);
    "textureGradOffset" "`textureGrad`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Coordinate, Dx, Dy, Offset]);
    "textureProj" "`texture`, with the coordinate divided by its last component."
        if ALWAYS => Access(Sample, &[Projective, Bias]);
    "textureProjOffset" "`textureProj`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Projective, Offset, Bias]);
    "textureProjLod" "`textureProj` at a level of detail."
        if ALWAYS => Access(Sample, &[Projective, Lod]);
    "textureProjLodOffset" "`textureProjLod`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Projective, Lod, Offset]);
    "textureProjGrad" "`textureProj`, given the divided coordinate's derivatives."
        if ALWAYS => Access(Sample, &[Projective, Dx, Dy]);
    "textureProjGradOffset" "`textureProjGrad`, moved by a constant number of texels."
        if ALWAYS => Access(Sample, &[Projective, Dx, Dy, Offset]);
    "texelFetch" "Reads one texel of a level or sample, with no filtering."
        if ALWAYS => Access(Fetch, &[Position, Level, SampleIndex]);
    "texelFetchOffset" "`texelFetch`, moved by a constant number of texels."
        if ALWAYS => Access(Fetch, &[Position, Level, Offset]);
    "textureGather" "One channel, or the depth test, of the four texels around a coordinate."
        if GATHER => Access(Gather, &[Coordinate, Reference, Channel]);
    "textureGatherOffset" "`textureGather`, moved by a number of texels."
        if GATHER => Access(Gather, &[Coordinate, Reference, Offset, Channel]);
    "textureGatherOffsets" "`textureGather`, with a constant offset for each of the four texels."
        if SHADER5 => Access(Gather, &[Coordinate, Reference, Offsets, Channel]);

    "textureClampARB" "`texture`, with a least level of detail."
        if CLAMP => Access(Sample, &[Coordinate, Reference, MinLod, Bias]);
    "textureOffsetClampARB" "`textureOffset`, with a least level of detail."
        if CLAMP => Access(Sample, &[Coordinate, Offset, MinLod, Bias]);
    "textureGradClampARB" "`textureGrad`, with a least level of detail."
        if CLAMP => Access(Sample, &[Coordinate, Reference, Dx, Dy, MinLod]);
    "textureGradOffsetClampARB" "`textureGradOffset`, with a least level of detail."
        if CLAMP => Access(Sample, &[Coordinate, Dx, Dy, Offset, MinLod]);

    "sparseTextureARB" "`texture` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Reference, Sparse, Bias]);
    "sparseTextureOffsetARB" "`textureOffset` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Offset, Sparse, Bias]);
    "sparseTextureLodARB" "`textureLod` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Lod, Sparse]);
    "sparseTextureLodOffsetARB" "`textureLodOffset` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Lod, Offset, Sparse]);
    "sparseTextureGradARB" "`textureGrad` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Reference, Dx, Dy, Sparse]);
    "sparseTextureGradOffsetARB" "`textureGradOffset` that gives a residency code."
        if SPARSE => Access(Sample, &[Coordinate, Dx, Dy, Offset, Sparse]);
    "sparseTexelFetchARB" "`texelFetch` that gives a residency code."
        if SPARSE => Access(Fetch, &[Position, Level, SampleIndex, Sparse]);
    "sparseTexelFetchOffsetARB" "`texelFetchOffset` that gives a residency code."
        if SPARSE => Access(Fetch, &[Position, Level, Offset, Sparse]);
    "sparseTextureGatherARB" "`textureGather` that gives a residency code."
        if SPARSE => Access(Gather, &[Coordinate, Reference, Sparse, Channel]);
    "sparseTextureGatherOffsetARB" "`textureGatherOffset` that gives a residency code."
        if SPARSE => Access(Gather, &[Coordinate, Reference, Offset, Sparse, Channel]);
    "sparseTextureGatherOffsetsARB" "`textureGatherOffsets` that gives a residency code."
        if SPARSE => Access(Gather, &[Coordinate, Reference, Offsets, Sparse, Channel]);
    "sparseImageLoadARB" "`imageLoad` that gives a residency code."
        if SPARSE => Access(Load, &[Position, SampleIndex, Sparse]);
    "sparseTextureClampARB" "`textureClampARB` that gives a residency code."
        if CLAMP => Access(Sample, &[Coordinate, Reference, MinLod, Sparse, Bias]);
    "sparseTextureOffsetClampARB" "`textureOffsetClampARB` that gives a residency code."
        if CLAMP => Access(Sample, &[Coordinate, Offset, MinLod, Sparse, Bias]);
    "sparseTextureGradClampARB" "`textureGradClampARB` that gives a residency code."
        if CLAMP => Access(Sample, &[Coordinate, Reference, Dx, Dy, MinLod, Sparse]);
    "sparseTextureGradOffsetClampARB" "`textureGradOffsetClampARB` that gives a residency code."
        if CLAMP => Access(Sample, &[Coordinate, Dx, Dy, Offset, MinLod, Sparse]);

    "imageLoad" "Reads one texel of a storage image."
        if IMAGES => Access(Load, &[Position, SampleIndex]);
    "imageStore" "Writes one texel of a storage image."
        if IMAGES => Access(Store, &[Position, SampleIndex, Texel]);
    "subpassLoad" "Reads this pixel of an input attachment."
        if ALWAYS.only(Stages::FRAGMENT) => Access(LoadSubpass, &[SampleIndex]);

    "textureSize" "The size of a level in texels, and then the number of layers."
        if ALWAYS => Access(TextureSize, &[Level]);
    "imageSize" "The size of a storage image in texels, and then the number of layers."
        if IMAGE_SIZE => Access(ImageSize, &[]);
    "textureSamples" "How many samples each texel of a texture has."
        if SAMPLES => Access(TextureSamples, &[]);
    "imageSamples" "How many samples each texel of a storage image has."
        if SAMPLES => Access(ImageSamples, &[]);
    "textureQueryLevels" "How many levels a texture has."
        if LEVELS => Access(Levels, &[]);
    "textureQueryLod" "The level that `texture` would read, and the one before clamping."
        if LOD => Access(LevelOfDetail, &[Coordinate]);
    "textureQueryLOD" "The extensions' spelling of `textureQueryLod`."
        if OLD_LOD => Access(LevelOfDetail, &[Coordinate]);
}

impl Role {
    const ALL: [Role; 16] = [
        Coordinate,
        Projective,
        Reference,
        Position,
        Lod,
        Level,
        SampleIndex,
        Dx,
        Dy,
        Offset,
        Offsets,
        MinLod,
        Texel,
        Sparse,
        Bias,
        Channel,
    ];

    fn pack(roles: &[Role]) -> u64 {
        roles.iter().rfold(0, |detail, &role| detail << 4 | role as u64)
    }

    /// The roles that were packed, followed by meaningless ones.
    fn unpack(detail: u64) -> impl Iterator<Item = Role> {
        (0..16).map(move |position| Role::ALL[(detail >> (4 * position)) as usize % 16])
    }
}
