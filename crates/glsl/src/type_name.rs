//! Reads and writes the names of the built-in types.

use std::fmt;

use wavec_ir::spirv::Dim;
use wavec_sema::{Component, Numeric, Shape, Ty};

use crate::extension::Extension::*;
use crate::extension::NEVER;
use crate::gate::Gate;
use crate::opaque::{ImageClass, ImageType, OpaqueType};

#[derive(Clone, Copy, Debug)]
pub(crate) enum BuiltInType {
    Plain(Ty),
    Opaque(OpaqueType),
}

const FLOAT16: Gate = Gate::arithmetic(Component::F16).or(&[GL_EXT_shader_16bit_storage]);
const INT16: Gate = Gate::arithmetic(Component::I16).or(&[GL_EXT_shader_16bit_storage]);
const INT8: Gate = Gate::arithmetic(Component::I8).or(&[GL_EXT_shader_8bit_storage]);
const INT32: Gate = Gate::extension(&[GL_EXT_shader_explicit_arithmetic_types_int32]);
const INT64: Gate = Gate::arithmetic(Component::I64);
const FLOAT32: Gate = Gate::extension(&[GL_EXT_shader_explicit_arithmetic_types_float32]);
const FLOAT64: Gate = Gate::extension(&[GL_EXT_shader_explicit_arithmetic_types_float64]);

/// Each component's scalar name and the prefix of its vectors and matrices. The first row of a
/// component is how messages spell it.
static COMPONENTS: [(&str, &str, Component, Gate); 17] = [
    ("float", "", Component::F32, Gate::ALWAYS),
    ("int", "i", Component::I32, Gate::ALWAYS),
    ("uint", "u", Component::U32, Gate::ALWAYS),
    ("bool", "b", Component::Bool, Gate::ALWAYS),
    ("double", "d", Component::F64, Gate::arithmetic(Component::F64)),
    ("float16_t", "f16", Component::F16, FLOAT16),
    ("float32_t", "f32", Component::F32, FLOAT32),
    ("float64_t", "f64", Component::F64, FLOAT64),
    ("bfloat16_t", "bf16", Component::BF16, Gate::arithmetic(Component::BF16)),
    ("int8_t", "i8", Component::I8, INT8),
    ("uint8_t", "u8", Component::U8, INT8),
    ("int16_t", "i16", Component::I16, INT16),
    ("uint16_t", "u16", Component::U16, INT16),
    ("int32_t", "i32", Component::I32, INT32),
    ("uint32_t", "u32", Component::U32, INT32),
    ("int64_t", "i64", Component::I64, INT64),
    ("uint64_t", "u64", Component::U64, INT64),
];

pub(crate) fn spell(ty: Numeric, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (scalar, prefix, ..) =
        COMPONENTS.iter().find(|it| it.2 == ty.component).ok_or(fmt::Error)?;
    match ty.shape {
        Shape::Scalar => f.write_str(scalar),
        Shape::Vector(size) => write!(f, "{prefix}vec{size}"),
        Shape::Matrix { count, size } if count == size => write!(f, "{prefix}mat{size}"),
        Shape::Matrix { count, size } => write!(f, "{prefix}mat{count}x{size}"),
    }
}

pub(crate) fn lookup(name: &str) -> Option<(BuiltInType, &'static Gate)> {
    if let Some((ty, gate)) = numeric(name) {
        return Some((BuiltInType::Plain(ty), gate));
    }
    let (opaque, gate) = match name {
        "void" => return Some((BuiltInType::Plain(Ty::VOID), &Gate::ALWAYS)),
        "sampler" => (OpaqueType::Sampler { shadow: false }, &Gate::ALWAYS),
        "samplerShadow" => (OpaqueType::Sampler { shadow: true }, &Gate::ALWAYS),
        "accelerationStructureEXT" => (
            OpaqueType::AccelerationStructure,
            &const { Gate::extension(&[GL_EXT_ray_tracing, GL_EXT_ray_query]) },
        ),
        "rayQueryEXT" => (OpaqueType::RayQuery, &const { Gate::extension(&[GL_EXT_ray_query]) }),
        _ => image(name).map(|image| (OpaqueType::Image(image), image_gate(image)))?,
    };
    Some((BuiltInType::Opaque(opaque), gate))
}

fn numeric(name: &str) -> Option<(Ty, &'static Gate)> {
    let (prefix, shape) = match *name.as_bytes() {
        [ref prefix @ .., b'v', b'e', b'c', size @ b'2'..=b'4'] => {
            (prefix, Shape::Vector(size - b'0'))
        }
        [ref prefix @ .., b'm', b'a', b't', size @ b'2'..=b'4'] => {
            (prefix, Shape::Matrix { count: size - b'0', size: size - b'0' })
        }
        [ref prefix @ .., b'm', b'a', b't', count @ b'2'..=b'4', b'x', size @ b'2'..=b'4'] => {
            (prefix, Shape::Matrix { count: count - b'0', size: size - b'0' })
        }
        [.., b't' | b'l' | b'e'] => {
            let (_, _, component, gate) = COMPONENTS.iter().find(|it| it.0 == name)?;
            return Some((Ty::scalar(*component), gate));
        }
        _ => return None,
    };
    let (_, _, component, gate) = COMPONENTS.iter().find(|it| it.1.as_bytes() == prefix)?;
    let gate = match (shape.is_matrix(), component) {
        (false, _) | (_, Component::F32 | Component::F64) => gate,
        (true, Component::F16) => &const { Gate::arithmetic(Component::F16) },
        (true, _) => return None,
    };
    Some((Ty::new(*component, shape), gate))
}

fn image(name: &str) -> Option<ImageType> {
    const CLASSES: [(&str, ImageClass); 4] = [
        ("sampler", ImageClass::Combined),
        ("texture", ImageClass::Texture),
        ("image", ImageClass::Storage),
        ("subpassInput", ImageClass::Subpass),
    ];
    const TEXELS: [(&str, Component); 5] = [
        ("", Component::F32),
        ("i", Component::I32),
        ("u", Component::U32),
        ("i64", Component::I64),
        ("u64", Component::U64),
    ];
    const DIMS: [(&str, Dim); 6] = [
        ("2DRect", Dim::DimRect),
        ("2D", Dim::Dim2D),
        ("3D", Dim::Dim3D),
        ("Cube", Dim::DimCube),
        ("1D", Dim::Dim1D),
        ("Buffer", Dim::DimBuffer),
    ];
    fn eat<T: Copy>(rest: &mut &str, choices: &[(&str, T)]) -> Option<T> {
        let (word, value) = choices.iter().find(|(word, _)| rest.starts_with(word))?;
        *rest = &rest[word.len()..];
        Some(*value)
    }
    if name.len() < "image2D".len() || !name.starts_with(['s', 't', 'i', 'u']) {
        return None;
    }
    let (texel, class, mut rest) = TEXELS.iter().find_map(|&(prefix, texel)| {
        let mut rest = name.strip_prefix(prefix)?;
        Some((texel, eat(&mut rest, &CLASSES)?, rest))
    })?;
    let dim = match class {
        ImageClass::Subpass => Dim::DimSubpassData,
        _ => eat(&mut rest, &DIMS)?,
    };
    let [multisampled, arrayed, shadow] =
        ["MS", "Array", "Shadow"].map(|word| eat(&mut rest, &[(word, ())]).is_some());
    let can_compare = class == ImageClass::Combined
        && texel == Component::F32
        && !multisampled
        && !matches!(dim, Dim::Dim3D | Dim::DimBuffer);
    let exists = rest.is_empty()
        && (!multisampled || matches!(dim, Dim::Dim2D | Dim::DimSubpassData))
        && (!arrayed || matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::DimCube))
        && (!shadow || can_compare)
        && (texel.scalar().bits() == 32 || class == ImageClass::Storage);
    exists.then_some(ImageType { class, texel, dim, arrayed, multisampled, shadow })
}

fn image_gate(image: ImageType) -> &'static Gate {
    const STORAGE: Gate = Gate::since(420, 310).or(&[GL_ARB_shader_image_load_store]);
    const BUFFERS: &[crate::extension::Extension] = &[GL_EXT_texture_buffer, GL_OES_texture_buffer];
    const CUBE_ARRAYS: Gate = Gate::since(400, 320).or(&[
        GL_ARB_gpu_shader5,
        GL_ARB_texture_cube_map_array,
        GL_EXT_texture_cube_map_array,
        GL_OES_texture_cube_map_array,
    ]);
    const MULTISAMPLED: Gate = Gate::since(150, 310).or(&[GL_ARB_texture_multisample]);
    let is_storage = image.class == ImageClass::Storage;
    match (image.dim, image.arrayed, image.multisampled) {
        _ if image.texel.scalar().bits() == 64 => {
            &const { Gate::extension(&[GL_EXT_shader_image_int64]) }
        }
        (Dim::Dim1D | Dim::DimRect, ..) | (_, _, true) if is_storage => {
            &Gate { es: NEVER, ..STORAGE }
        }
        (Dim::Dim1D | Dim::DimRect, ..) => &const { Gate::desktop(0) },
        (Dim::DimBuffer, ..) => &const { Gate::since(0, 320).or(BUFFERS) },
        (Dim::DimCube, true, _) => &CUBE_ARRAYS,
        (Dim::Dim2D, true, true) => {
            &const { Gate { es: 320, ..MULTISAMPLED }.or(&[GL_OES_texture_storage_multisample_2d_array]) }
        }
        (Dim::Dim2D, false, true) => &MULTISAMPLED,
        _ if is_storage => &STORAGE,
        _ => &Gate::ALWAYS,
    }
}
