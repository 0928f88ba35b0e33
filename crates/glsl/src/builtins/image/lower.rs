//! Lowers the image functions, by the roles of their arguments.

use wavec_ir::{Builder, Op, Scalar, TypeId, Value};
use wavec_sema::builtin::Expander;
use wavec_sema::lower::Call;
use wavec_sema::lower::image::{Access, bare, describe, descriptor, dimensions};

use super::super::fragment::require_quad_layout;
use super::{Action, Role};

pub(super) fn expander(action: Action) -> Expander {
    match action {
        Action::Sample => sample,
        Action::Gather => |b, call| {
            let (operands, image) = (Operands::of(call), call.args[0]);
            let channel = operands.channel.unwrap_or_else(|| b.u32(0));
            operands.read(b, call, |b, access, texel| {
                access.gather(b, image, call.args[1], channel, texel)
            })
        },
        Action::Fetch | Action::Load => |b, call| {
            let [image, position] = call.args();
            Operands::of(call)
                .read(b, call, |b, access, texel| access.read(b, image, position, texel))
        },
        Action::Store => |b, call| {
            let texel = call.args[call.args.len() - 1];
            Operands::of(call).access.write(b, call.args[0], call.args[1], texel)
        },
        Action::LoadSubpass => |b, call| {
            let here = b.zero(TypeId::vector(Scalar::I32, 2));
            Operands::of(call).access.read(b, call.args[0], here, call.result)
        },
        Action::TextureSize | Action::ImageSize => |b, call| match *call.args {
            [image, level] => {
                let image = bare(b, image);
                b.emit(Op::ImageQuerySizeLod, call.result, &[image, level])
            }
            _ => query(b, call, Op::ImageQuerySize),
        },
        Action::TextureSamples | Action::ImageSamples => {
            |b, call| query(b, call, Op::ImageQuerySamples)
        }
        Action::Levels => |b, call| query(b, call, Op::ImageQueryLevels),
        Action::LevelOfDetail => |b, call| {
            require_quad_layout(call);
            let image = descriptor(b, call.args[0]);
            b.emit(Op::ImageQueryLod, call.result, &[image, call.args[1]])
        },
    }
}

fn query(b: &mut Builder<'_>, call: &Call<'_>, op: Op) -> Value {
    let image = bare(b, call.args[0]);
    b.emit(op, call.result, &[image])
}

#[derive(Default)]
struct Operands {
    access: Access,
    channel: Option<Value>,
    /// Where a sparse access puts its texel.
    destination: Option<Value>,
}

impl Operands {
    fn of(call: &Call<'_>) -> Operands {
        let mut operands = Operands::default();
        let Operands { access, channel, destination } = &mut operands;
        for (role, &value) in Role::unpack(call.detail).zip(&call.args[1..]) {
            match role {
                Role::Coordinate | Role::Position | Role::Texel => {}
                Role::Projective => access.is_projective = true,
                Role::Reference => access.reference = Some(value),
                Role::Lod | Role::Level => access.lod = Some(value),
                Role::SampleIndex => access.sample = Some(value),
                Role::Dx => access.gradients = Some([value; 2]),
                Role::Dy => access.gradients = access.gradients.map(|[dx, _]| [dx, value]),
                Role::Offset => access.offset = Some(value),
                Role::Offsets => access.offsets = Some(value),
                Role::MinLod => access.min_lod = Some(value),
                Role::Bias => access.bias = Some(value),
                Role::Channel => *channel = Some(value),
                Role::Sparse => *destination = Some(value),
            }
        }
        (access.is_sparse, access.traits) = (destination.is_some(), call.traits);
        operands
    }

    /// Gives the texel that `emit` reads, or stores it and gives its residency code.
    fn read(
        &self,
        b: &mut Builder<'_>,
        call: &Call<'_>,
        emit: impl FnOnce(&mut Builder<'_>, &Access, TypeId) -> Value,
    ) -> Value {
        let Some(destination) = self.destination else { return emit(b, &self.access, call.result) };
        let both = emit(b, &self.access, b.pointee(destination).1);
        let [code, texel] = [0, 1].map(|index| b.extract(both, index));
        b.store(destination, texel);
        b.bitcast(code, call.result)
    }
}

fn sample(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let [image, mut coordinate] = call.args();
    let mut operands = Operands::of(call);
    let access = &mut operands.access;
    // The texel's precision must not lower the coordinate's.
    let flags = std::mem::take(&mut b.flags);
    if let (Some(image), Some((_, size))) = (describe(b, image), b.type_of(coordinate).shape()) {
        let is_shadow =
            operands.destination.map_or(call.result, |it| b.pointee(it).1) == TypeId::F32;
        if is_shadow && access.reference.is_none() {
            let position = if access.is_projective { 2 } else { size - 1 };
            access.reference = Some(b.extract(coordinate, position.into()));
        }
        if access.is_projective {
            // SPIR-V wants the divisor right after the components that it divides.
            let used = usize::from(dimensions(image.dim));
            let mut picks = [0, 1, 2, 3];
            picks[used] = size - 1;
            coordinate = b.swizzle(coordinate, &picks[..=used]);
        }
    }
    if access.lod.is_none() && access.gradients.is_none() && !call.has_derivatives() {
        let lod = access.bias.take().unwrap_or_else(|| b.zero(TypeId::F32));
        let clamped = access.min_lod.take().map(|least| b.apply(Op::Max, &[lod, least]));
        access.lod = clamped.or(Some(lod));
    }
    b.flags = flags;
    operands.read(b, call, |b, access, texel| access.sample(b, image, coordinate, texel))
}
