//! Works out an image function's parameters from the image's type, and checks a call.

use smallvec::SmallVec;
use wavec_ir::spirv::Dim;
use wavec_ir::{ConstId, ConstantKind, Effects};
use wavec_sema::Component::{F32, I32};
use wavec_sema::builtin::Lowering::Whole;
use wavec_sema::check::{Formal, Formals, by_value, output};
use wavec_sema::lower::image::dimensions;
use wavec_sema::tree::{ExprId, Precision};
use wavec_sema::{Shape, Ty};

use super::super::fragment::require_quads;
use super::super::site::{Arguments, Outcome, Site};
use super::Action::{self, *};
use super::Role::{self, *};
use super::{SHADER5, lower};
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::opaque::{ImageClass, ImageType};

const SAMPLERLESS: Gate = Gate::extension(&[GL_EXT_samplerless_texture_functions]);
const SHADOW_LOD: Gate = Gate::extension(&[GL_EXT_texture_shadow_lod]);
const RICH_GATHER: Gate = Gate::since(400, 310).or(&[GL_ARB_gpu_shader5]);

/// `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
const TEXEL_OFFSETS: std::ops::RangeInclusive<i128> = -8..=7;

pub(super) fn check(site: &mut Site<'_, '_>, action: Action, roles: &[Role]) -> Option<ExprId> {
    let image = site.checker.image_type(site.ty(0));
    let fits = |&image: &ImageType| action.takes(image) && roles.iter().all(|it| it.allows(image));
    let image = site.expect(image.filter(fits))?;
    let mut roles: SmallVec<[Role; 8]> =
        roles.iter().copied().filter(|role| role.is_passed(action, image)).collect();
    if matches!(roles.last(), Some(Bias | Channel)) && site.arguments.len() <= roles.len() {
        roles.pop();
    }
    let mut formals = Formals::from_elem(by_value(site.ty(0)), 1);
    formals.extend(roles.iter().map(|role| role.formal(site, action, image)));
    site.fit(&formals)?;

    let mut arguments = Arguments::from_slice(site.arguments);
    check_image(site, action, image)?;
    for ((role, formal), argument) in roles.iter().zip(&formals[1..]).zip(&mut arguments[1..]) {
        role.check(site, action, image, formal.ty, argument)?;
    }
    if image.shadow && image.arrayed && action == Sample && roles[1..] == [Offset] {
        site.require(Gate::desktop(0).or(&[GL_EXT_texture_shadow_lod]), "of this shadow sampler")?;
    }
    let (result, precision) = match action {
        _ if roles.contains(&Sparse) => (Ty::INT, Precision::High),
        Sample | Gather | Fetch | Load | LoadSubpass => {
            (texel_type(action, image), site.sema().tree.exprs[arguments[0]].precision)
        }
        Store => (Ty::VOID, Precision::High),
        TextureSize | ImageSize => {
            let sides = if image.dim == Dim::DimCube { 2 } else { dimensions(image.dim) };
            (Ty::vector(I32, sides + u8::from(image.arrayed)), Precision::High)
        }
        TextureSamples | ImageSamples | Levels => (Ty::INT, Precision::High),
        LevelOfDetail => (Ty::vector(F32, 2), Precision::High),
    };
    let mut outcome = Outcome::new(Whole(lower::expander(action)), result);
    (outcome.detail, outcome.precision) = (Role::pack(&roles), Some(precision));
    site.finish(&formals, &arguments, outcome)
}

fn check_image(site: &mut Site<'_, '_>, action: Action, image: ImageType) -> Option<()> {
    match action {
        Fetch if image.dim == Dim::DimBuffer => Some(()),
        _ if image.class == ImageClass::Texture => site.require(SAMPLERLESS, "without a sampler"),
        Gather if image.shadow => site.require(RICH_GATHER, "of a shadow sampler"),
        Load => site.require_access(site.arguments[0], Effects::READS),
        Store => site.require_access(site.arguments[0], Effects::WRITES),
        LevelOfDetail => require_quads(site, "outside a fragment shader"),
        _ => Some(()),
    }
}

/// The integers that name a texel. A cube's faces and layers share one of them.
pub(in crate::builtins) fn position_type(image: ImageType) -> Ty {
    Ty::vector(I32, layered_size(image).min(3))
}

fn layered_size(image: ImageType) -> u8 {
    dimensions(image.dim) + u8::from(image.arrayed)
}

fn texel_type(action: Action, image: ImageType) -> Ty {
    if image.shadow && action == Sample { Ty::FLOAT } else { Ty::vector(image.texel, 4) }
}

fn is_filtered(image: ImageType) -> bool {
    !image.multisampled && image.dim != Dim::DimBuffer
}

fn has_levels(image: ImageType) -> bool {
    is_filtered(image) && image.dim != Dim::DimRect
}

impl Action {
    fn takes(self, image: ImageType) -> bool {
        let is_combined = image.class == ImageClass::Combined;
        let is_texture = is_combined || image.class == ImageClass::Texture;
        let is_storage = image.class == ImageClass::Storage;
        let is_flat = matches!(image.dim, Dim::Dim2D | Dim::DimRect | Dim::DimCube);
        match self {
            Sample => is_combined && is_filtered(image),
            Gather => is_combined && is_filtered(image) && is_flat,
            LevelOfDetail => is_combined && has_levels(image),
            Fetch => is_texture && !image.shadow && image.dim != Dim::DimCube,
            TextureSize => is_texture,
            Levels => is_texture && has_levels(image),
            TextureSamples => is_texture && image.multisampled,
            Load | Store | ImageSize => is_storage,
            ImageSamples => is_storage && image.multisampled,
            LoadSubpass => image.class == ImageClass::Subpass,
        }
    }
}

impl Role {
    /// Whether a function with this role exists for the image.
    fn allows(self, image: ImageType) -> bool {
        match self {
            Projective => !image.arrayed && image.dim != Dim::DimCube,
            Lod => has_levels(image),
            Offset | Offsets => is_filtered(image) && image.dim != Dim::DimCube,
            Sparse => !matches!(image.dim, Dim::Dim1D | Dim::DimBuffer),
            _ => true,
        }
    }

    /// Whether the role has a parameter for the image.
    fn is_passed(self, action: Action, image: ImageType) -> bool {
        match self {
            Reference => image.shadow && (action == Gather || layered_size(image) == 4),
            Level | Bias => has_levels(image),
            SampleIndex => image.multisampled,
            Channel => !image.shadow,
            _ => true,
        }
    }

    fn formal(self, site: &mut Site<'_, '_>, action: Action, image: ImageType) -> Formal {
        let size = dimensions(image.dim);
        by_value(match self {
            Coordinate if action == LevelOfDetail => Ty::vector(F32, size),
            Coordinate if action == Sample && image.shadow => {
                Ty::vector(F32, (layered_size(image) + 1).clamp(3, 4))
            }
            Coordinate => Ty::vector(F32, layered_size(image)),
            Projective if image.shadow || site.ty(1).shape() == Some(Shape::Vector(4)) => {
                Ty::vector(F32, 4)
            }
            Projective => Ty::vector(F32, size + 1),
            Position => position_type(image),
            Reference | Lod | MinLod | Bias => Ty::FLOAT,
            Level | SampleIndex | Channel => Ty::INT,
            Dx | Dy => Ty::vector(F32, size),
            Offset => Ty::vector(I32, size),
            Offsets => site.sema().fixed_array(Ty::vector(I32, 2), 4),
            Texel => texel_type(action, image),
            Sparse => return output(texel_type(action, image)),
        })
    }

    /// Checks the rules beyond the argument's type, and replaces it if it must be constant.
    fn check(
        self,
        site: &mut Site<'_, '_>,
        action: Action,
        image: ImageType,
        ty: Ty,
        argument: &mut ExprId,
    ) -> Option<()> {
        let is_full_shadow = image.shadow && layered_size(image) >= 3;
        match self {
            Lod if is_full_shadow => site.require(SHADOW_LOD, "of this shadow sampler"),
            Bias if is_full_shadow && image.arrayed => {
                site.require(SHADOW_LOD, "with a bias for this shadow sampler")?;
                require_quads(site, "with a bias")
            }
            Bias => require_quads(site, "with a bias"),
            Offsets => site.constant(argument, ty, "offsets").map(drop),
            Offset if site.sema().evaluate(*argument).is_none() => match action {
                _ if site.checker.has(GL_EXT_texture_offset_non_const) => Some(()),
                Gather => site.require(SHADER5, "with an offset that isn't constant"),
                _ => site.constant(argument, ty, "offset").map(drop),
            },
            Offset => {
                let offset = site.constant(argument, ty, "offset")?;
                if action == Gather || is_within(site, offset, &TEXEL_OFFSETS) {
                    return Some(());
                }
                let (least, most) = TEXEL_OFFSETS.into_inner();
                site.refuse(*argument, format!("a texel offset must be from {least} to {most}"))
            }
            Channel => {
                site.require(RICH_GATHER, "of a chosen channel")?;
                let channel = site.constant(argument, ty, "channel")?;
                if is_within(site, channel, &(0..=3)) {
                    return Some(());
                }
                site.refuse(*argument, "the channel must be 0, 1, 2 or 3".into())
            }
            _ => Some(()),
        }
    }
}

/// Whether no component of a constant is known to be outside the range.
fn is_within(
    site: &Site<'_, '_>,
    constant: ConstId,
    range: &std::ops::RangeInclusive<i128>,
) -> bool {
    let module = &site.checker.sema.module;
    let fits = |&part: &ConstId| module.integer(part).is_none_or(|value| range.contains(&value));
    match &module[constant].kind {
        ConstantKind::Composite(parts) => parts.iter().all(fits),
        _ => fits(&constant),
    }
}
