//! Emits the methods of textures.

use smallvec::SmallVec;
use wavec_ir::spirv::Dim;
use wavec_ir::{Builder, Image, Op, Scalar, Type, TypeId, Value, Values};
use wavec_sema::lower::Call;
use wavec_sema::lower::image::{Access, bare, combined, describe};
use wavec_source::{Code, Stage};

use super::kinds::Geometry;
use super::texture::{Action, Role, meaning};

/// A call's arguments, sorted by their roles.
#[derive(Default)]
struct Arguments {
    access: Access,
    coordinate: Option<Value>,
    offsets: Values,
    status: Option<Value>,
    outputs: SmallVec<[(Role, Value); 4]>,
}

impl Arguments {
    fn take(&mut self, b: &mut Builder<'_>, role: Role, value: Value, geometry: Geometry) {
        let access = &mut self.access;
        match role {
            Role::Sampler | Role::Comparer | Role::AnySampler => access.sampler = Some(value),
            Role::Location | Role::Position | Role::Texel => self.coordinate = Some(value),
            Role::TexelAndLevel => {
                let count = geometry.coordinate_count();
                self.coordinate = Some(b.truncate(value, count));
                access.lod = Some(b.extract(value, count.into()));
            }
            Role::Reference => access.reference = Some(value),
            Role::Bias => access.bias = Some(value),
            Role::Lod | Role::Level => access.lod = Some(value),
            Role::Gradient => {
                access.gradients = Some([access.gradients.map_or(value, |[x, _]| x), value]);
            }
            Role::Offset => self.offsets.push(value),
            Role::Clamp => access.min_lod = Some(value),
            Role::SampleIndex => access.sample = Some(value),
            Role::Status => (self.status, access.is_sparse) = (Some(value), true),
            Role::Extents | Role::LevelCount | Role::SampleCount => {
                self.outputs.push((role, value));
            }
        }
    }
}

pub(super) fn method(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let Some(image) = describe(b, call.args[0]) else { return b.undefined(call.result) };
    let Image { dim, arrayed, multisampled, .. } = image;
    let geometry = Geometry { dim, arrayed, multisampled };
    let (action, roles) = meaning(call.detail, call.name, geometry);

    // A relaxed result says nothing of the coordinates.
    let flags = std::mem::take(&mut b.flags);
    let mut arguments = Arguments::default();
    for (role, &value) in roles.into_iter().zip(&call.args[1..]) {
        arguments.take(b, role, value, geometry);
    }
    let Arguments { mut access, coordinate, offsets, status, outputs } = arguments;
    let texture = with_sampler(b, call, &mut access);
    let coordinate = coordinate.unwrap_or_else(|| b.zero(TypeId::vector(Scalar::I32, 2)));
    let no_offset = offsets.first().map(|&offset| b.zero(b.type_of(offset)));
    access.offset = offsets.first().copied().filter(|&offset| Some(offset) != no_offset);
    b.flags = flags;

    let texels = TypeId::vector(image.texel, 4);
    let read = match action {
        Action::Sample | Action::SampleLevelZero => {
            if action == Action::SampleLevelZero {
                access.lod = Some(b.zero(TypeId::F32));
            }
            if access.lod.is_none() && access.gradients.is_none() {
                require_derivatives(b, call);
            }
            let ty = if access.reference.is_some() { TypeId::F32 } else { texels };
            let sampled = access.sample(b, texture, coordinate, ty);
            split_status(b, sampled, &access)
        }
        Action::Gather(channel) => {
            gather(b, access, [texture, coordinate], channel, &offsets, texels)
        }
        Action::Load => {
            if dim == Dim::DimSubpassData && call.stage != Stage::Fragment {
                let message = "only a pixel shader can read an input attachment";
                call.diagnostics.error(Code::WrongStage, call.span, message);
            }
            let loaded = access.read(b, texture, coordinate, texels);
            split_status(b, loaded, &access)
        }
        Action::QueryLod(answer) => {
            require_derivatives(b, call);
            let texture = combined(b, texture, access.sampler);
            let both = TypeId::vector(Scalar::F32, 2);
            let both = b.emit(Op::ImageQueryLod, both, &[texture, coordinate]);
            return b.extract(both, answer);
        }
        Action::Measure => return measure(b, texture, image, access.lod, &outputs),
        Action::SamplePosition => return sample_position(b, texture, call.args[1]),
        Action::GatherOtherChannel => return b.undefined(call.result),
    };
    if let (Some(status), Some(code)) = (status, read.code) {
        b.store(status, code);
    }
    narrow(b, read.texel, call.result)
}

fn require_derivatives(b: &Builder<'_>, call: &mut Call<'_>) {
    if !call.request_derivatives(b.module) {
        let message = format!("`{}` needs derivatives, and this shader has none", call.name);
        let error = call.diagnostics.error(Code::WrongStage, call.span, message);
        error.help("name the level, as with `SampleLevel`");
    }
}

/// The first channels of a texel, as the scalar or vector `ty`.
pub(super) fn narrow(b: &mut Builder<'_>, texel: Value, ty: TypeId) -> Value {
    let Some((scalar, count)) = ty.shape() else { return texel };
    let kept = b.truncate(texel, count);
    b.convert(kept, scalar)
}

/// The texture to give to `access`. A `vk::combinedImageSampler` sampler is another name for its
/// texture's descriptor, and any other sampler replaces the one that a texture is combined with.
fn with_sampler(b: &mut Builder<'_>, call: &mut Call<'_>, access: &mut Access) -> Value {
    let texture = call.args[0];
    let is_combined = |it| matches!(b.module.types[b.pointee(it).1], Type::SampledImage(_));
    match (is_combined(texture), access.sampler.map(is_combined)) {
        (true, Some(false)) => return bare(b, texture),
        (false, Some(true)) => {
            let message = "a combined sampler can only be used with its own texture";
            call.diagnostics.error(Code::InvalidArgument, call.span, message);
        }
        _ => {}
    }
    texture
}

struct Read {
    texel: Value,
    /// Tells whether the memory was resident.
    code: Option<Value>,
}

fn split_status(b: &mut Builder<'_>, result: Value, access: &Access) -> Read {
    if access.is_sparse {
        Read { code: Some(b.extract(result, 0)), texel: b.extract(result, 1) }
    } else {
        Read { code: None, texel: result }
    }
}

/// With four offsets, each gives its own corner of a gather. `ConstOffsets` would give the same
/// corner four times.
fn gather(
    b: &mut Builder<'_>,
    mut access: Access,
    [texture, coordinate]: [Value; 2],
    channel: u32,
    offsets: &[Value],
    ty: TypeId,
) -> Read {
    let channel = b.u32(channel);
    let gather = |b: &mut Builder<'_>, access: &Access| {
        let gathered = access.gather(b, texture, coordinate, channel, ty);
        split_status(b, gathered, access)
    };
    if offsets.iter().all(|&offset| offset == offsets[0]) {
        return gather(b, &access);
    }
    let (mut corners, mut code) = (Values::new(), None);
    for (corner, &offset) in (0..).zip(offsets) {
        access.offset = Some(offset);
        let read = gather(b, &access);
        corners.push(b.extract(read.texel, corner));
        code = match (code, read.code) {
            (Some(earlier), Some(next)) => {
                let is_resident = b.emit(Op::ImageSparseTexelsResident, TypeId::BOOL, &[earlier]);
                Some(b.select(is_resident, next, earlier))
            }
            _ => read.code,
        };
    }
    Read { texel: b.construct(ty, &corners), code }
}

fn measure(
    b: &mut Builder<'_>,
    texture: Value,
    image: Image,
    level: Option<Value>,
    outputs: &[(Role, Value)],
) -> Value {
    let texture = bare(b, texture);
    let count = outputs.iter().filter(|(role, _)| *role == Role::Extents).count();
    let ty = TypeId::vector(Scalar::U32, count as u8);
    let size = if image.storage || image.multisampled || image.dim == Dim::DimBuffer {
        b.emit(Op::ImageQuerySize, ty, &[texture])
    } else {
        let level = level.unwrap_or_else(|| b.u32(0));
        b.emit(Op::ImageQuerySizeLod, ty, &[texture, level])
    };
    for (index, &(role, output)) in (0..).zip(outputs) {
        let value = match role {
            Role::LevelCount => b.emit(Op::ImageQueryLevels, TypeId::U32, &[texture]),
            Role::SampleCount => b.emit(Op::ImageQuerySamples, TypeId::U32, &[texture]),
            _ => b.extract(size, index),
        };
        b.store(output, value);
    }
    size
}

/// The standard patterns in sixteenths of a pixel. That of `n` samples starts at position `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [[i8; 2]; 32] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// Vulkan can't be asked, so this looks the position up, four bits to a coordinate.
fn sample_position(b: &mut Builder<'_>, texture: Value, index: Value) -> Value {
    let (texture, index) = (bare(b, texture), b.convert(index, Scalar::U32));
    let count = b.emit(Op::ImageQuerySamples, TypeId::U32, &[texture]);
    let [zero, four, eight, end] = [0, 4, 8, SAMPLE_POSITIONS.len() as u32].map(|it| b.u32(it));
    let position = b.apply(Op::Add, &[count, index]);
    let tests = [b.compare(Op::Lt, index, count), b.compare(Op::Lt, position, end)];
    let is_listed = b.apply(Op::And, &tests);
    let position = b.select(is_listed, position, zero);
    let (word, nibble) =
        (b.apply(Op::Div, &[position, eight]), b.apply(Op::Rem, &[position, eight]));
    let shift = b.apply(Op::Mul, &[nibble, four]);
    let sixteenths = [0, 1].map(|axis| {
        let pack = |eight: &[[i8; 2]]| {
            b.u32(eight.iter().rev().fold(0, |word, it| word << 4 | it[axis] as u32 & 15))
        };
        let words: Values = SAMPLE_POSITIONS.chunks(8).map(pack).collect();
        let words = b.construct(TypeId::UVEC4, &words);
        let words = b.convert(words, Scalar::I32);
        let word = b.emit(Op::VectorExtractDynamic, TypeId::I32, &[words, word]);
        b.apply(Op::BitFieldExtract, &[word, shift, four])
    });
    let sixteenths = b.construct(TypeId::vector(Scalar::I32, 2), &sixteenths);
    let sixteenths = b.convert(sixteenths, Scalar::F32);
    let scale = b.number(b.type_of(sixteenths), 1.0 / 16.0);
    b.apply(Op::Mul, &[sixteenths, scale])
}
