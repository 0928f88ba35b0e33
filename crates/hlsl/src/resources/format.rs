//! What an image's element type and `vk::image_format` say about its texels.

use wavec_ir::spirv::ImageFormat;
use wavec_ir::{Image, Scalar};
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span};

use super::kinds::Kind;
use crate::checker::Checker;

macro_rules! formats {
    ($($scalar:ident $channels:literal: $($name:literal $format:ident),+;)*) => {
        /// The name, the format, the type that it is read as, and its number of channels.
        static FORMATS: &[(&str, ImageFormat, Scalar, u8)] =
            &[$($(($name, ImageFormat::$format, Scalar::$scalar, $channels),)+)*];
    };
}

// The first format of a line is guessed for 32-bit elements, and the second for 16-bit ones.
formats! {
    F32 4: "rgba32f" Rgba32f, "rgba16f" Rgba16f, "rgba8" Rgba8, "rgba8snorm" Rgba8Snorm,
        "rgba16" Rgba16, "rgba16snorm" Rgba16Snorm, "rgb10a2" Rgb10A2;
    F32 3: "r11g11b10f" R11fG11fB10f;
    F32 2: "rg32f" Rg32f, "rg16f" Rg16f, "rg16" Rg16, "rg8" Rg8, "rg16snorm" Rg16Snorm,
        "rg8snorm" Rg8Snorm;
    F32 1: "r32f" R32f, "r16f" R16f, "r16" R16, "r8" R8, "r16snorm" R16Snorm, "r8snorm" R8Snorm;
    I32 4: "rgba32i" Rgba32i, "rgba16i" Rgba16i, "rgba8i" Rgba8i;
    I32 2: "rg32i" Rg32i, "rg16i" Rg16i, "rg8i" Rg8i;
    I32 1: "r32i" R32i, "r16i" R16i, "r8i" R8i;
    U32 4: "rgba32ui" Rgba32ui, "rgba16ui" Rgba16ui, "rgba8ui" Rgba8ui, "rgb10a2ui" Rgb10a2ui;
    U32 2: "rg32ui" Rg32ui, "rg16ui" Rg16ui, "rg8ui" Rg8ui;
    U32 1: "r32ui" R32ui, "r16ui" R16ui, "r8ui" R8ui;
    I64 1: "r64i" R64i;
    U64 1: "r64ui" R64ui;
}

/// The format of this name, and the type that it is read as unless it is `Unknown`.
pub(super) fn named(name: &str) -> Option<(ImageFormat, Option<Scalar>)> {
    if name == "unknown" {
        return Some((ImageFormat::Unknown, None));
    }
    FORMATS.iter().find(|row| row.0 == name).map(|&(_, format, scalar, _)| (format, Some(scalar)))
}

/// The most channels that an image of this format can have.
pub(super) fn channels(format: ImageFormat) -> u8 {
    FORMATS.iter().find(|row| row.1 == format).map_or(4, |row| row.3)
}

/// The scalar or vector that an element amounts to. Reports if there is none.
pub(super) fn texel_type(
    checker: &mut Checker<'_>,
    kind: &Kind,
    element: Ty,
    span: Span,
) -> Option<Ty> {
    let element = checker.require_plain_data(element, span)?;
    let count = checker.leaf_count(element);
    let is_vector = element.shape().is_some_and(|shape| !shape.is_matrix());
    let fits = (1..=4).contains(&count) && (is_vector || !kind.is_attachment());
    let leaves = if fits { checker.leaf_types(element) } else { Vec::new() };
    let component = leaves.first().and_then(|&first| {
        checker.arithmetic_type(first).filter(|_| leaves.iter().all(|&it| it == first))
    });
    let (code, problem) = match component.map(|it| it.component) {
        None => (Code::InvalidType, "holds one to four scalars of one type"),
        Some(Component::F64) => (Code::Unsupported, "can't hold doubles in Vulkan"),
        Some(component) => return Some(Ty::vector(component, count as u8)),
    };
    checker.sema.report(code, span, format!("a `{}` {problem}", kind.name));
    None
}

/// Vulkan has no images of bools or 16-bit types, so those are read as 32 bits and converted.
pub(super) fn image_type(checker: &Checker<'_>, kind: &Kind, texel: Ty) -> Image {
    let component = texel.component().unwrap_or(Component::F32);
    let scalar = match component.scalar() {
        wide @ (Scalar::I64 | Scalar::U64) => wide,
        scalar if scalar.is_float() => Scalar::F32,
        scalar if scalar.is_signed() => Scalar::I32,
        _ => Scalar::U32,
    };
    let geometry = kind.geometry().expect("only images have image types");
    let count = texel.shape().map_or(1, |shape| shape.component_count());
    let is_narrow = component.is_relaxed()
        || component == Component::WideHalf
        || component.scalar().bits() == 16;
    let is_guessed =
        kind.has_format() && count != 3 && !checker.options.settings.unknown_image_format;
    let mut fitting = FORMATS.iter().filter(|row| is_guessed && (row.2, row.3) == (scalar, count));
    Image {
        texel: scalar,
        dim: geometry.dim,
        depth: None,
        arrayed: geometry.arrayed,
        multisampled: geometry.multisampled,
        storage: kind.is_writable() || kind.is_attachment(),
        format: fitting.nth(is_narrow.into()).map_or(ImageFormat::Unknown, |row| row.1),
    }
}
