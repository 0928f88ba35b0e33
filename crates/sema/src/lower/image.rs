//! Emits image accesses for both languages' built-ins.

use smallvec::SmallVec;
use wavec_ir::spirv::{Dim, ImageOperands};
use wavec_ir::{Builder, Flags, Image, Member, Op, Struct, Type, TypeId, Value};

use crate::tree::Traits;

/// The operands of an access, beside the image and coordinate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Access {
    /// Unless the image is combined with one.
    pub sampler: Option<Value>,
    /// The depth to compare with.
    pub reference: Option<Value>,
    pub bias: Option<Value>,
    pub lod: Option<Value>,
    pub gradients: Option<[Value; 2]>,
    pub offset: Option<Value>,
    /// A gather's four constant offsets.
    pub offsets: Option<Value>,
    pub sample: Option<Value>,
    pub min_lod: Option<Value>,
    pub is_projective: bool,
    /// The result is then a struct of the `uint` residency code and the texel.
    pub is_sparse: bool,
    /// The image's memory qualifiers.
    pub traits: Traits,
}

/// The type of the image that a resource, or a loaded or combined image, stands for.
pub fn describe(b: &Builder<'_>, resource: Value) -> Option<Image> {
    let mut ty = b.type_of(resource);
    loop {
        match b.module.types[ty] {
            Type::Pointer(_, inner) | Type::SampledImage(inner) => ty = inner,
            Type::Image(image) => return Some(image),
            _ => return None,
        }
    }
}

/// How many components a position has in one layer of such an image.
pub fn dimensions(dim: Dim) -> u8 {
    match dim {
        Dim::Dim1D | Dim::DimBuffer => 1,
        Dim::Dim3D | Dim::DimCube => 3,
        _ => 2,
    }
}

/// Loads a resource's descriptor. Anything that isn't a pointer is returned as it is.
pub fn descriptor(b: &mut Builder<'_>, resource: Value) -> Value {
    if b.module.types.pointee(b.type_of(resource)).is_some() { b.load(resource) } else { resource }
}

/// The image of a resource, without its sampler if it has one.
pub fn bare(b: &mut Builder<'_>, resource: Value) -> Value {
    let loaded = descriptor(b, resource);
    match b.module.types[b.type_of(loaded)] {
        Type::SampledImage(image) => b.emit(Op::Image, image, &[loaded]),
        _ => loaded,
    }
}

/// An image with its sampler. One that is combined already keeps its own.
pub fn combined(b: &mut Builder<'_>, resource: Value, sampler: Option<Value>) -> Value {
    let image = descriptor(b, resource);
    let ty = b.type_of(image);
    match (&b.module.types[ty], sampler) {
        (Type::Image(_), Some(sampler)) => {
            let (sampler, ty) =
                (descriptor(b, sampler), b.module.types.intern(Type::SampledImage(ty)));
            b.emit(Op::SampledImage, ty, &[image, sampler])
        }
        _ => image,
    }
}

/// A struct of two values, as several instructions return.
pub fn pair_type(b: &mut Builder<'_>, first: TypeId, second: TypeId) -> TypeId {
    let members = vec![Member::plain(first), Member::plain(second)];
    b.module.types.add_struct(Struct { members, ..Struct::default() }).0
}

impl Access {
    /// Filters texels. The level of detail is implicit unless `lod` or `gradients` is given.
    /// A sparse access can't be projective.
    pub fn sample(
        &self,
        b: &mut Builder<'_>,
        image: Value,
        coordinate: Value,
        texel: TypeId,
    ) -> Value {
        use Op::*;
        let (implicit, explicit) = match (self.is_sparse, self.is_projective, self.reference) {
            (true, _, None) => (ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod),
            (true, _, Some(_)) => {
                (ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod)
            }
            (_, true, None) => (ImageSampleProjImplicitLod, ImageSampleProjExplicitLod),
            (_, true, Some(_)) => (ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod),
            (_, _, None) => (ImageSampleImplicitLod, ImageSampleExplicitLod),
            (_, _, Some(_)) => (ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod),
        };
        let op = if self.lod.is_some() || self.gradients.is_some() { explicit } else { implicit };
        let image = combined(b, image, self.sampler);
        self.emit(b, op, texel, [image, coordinate], self.reference)
    }

    /// One component of four texels. With a `reference`, `component` is not used.
    pub fn gather(
        &self,
        b: &mut Builder<'_>,
        image: Value,
        coordinate: Value,
        component: Value,
        texel: TypeId,
    ) -> Value {
        let op = match (self.is_sparse, self.reference) {
            (true, None) => Op::ImageSparseGather,
            (true, Some(_)) => Op::ImageSparseDrefGather,
            (false, None) => Op::ImageGather,
            (false, Some(_)) => Op::ImageDrefGather,
        };
        let image = combined(b, image, self.sampler);
        self.emit(b, op, texel, [image, coordinate], self.reference.or(Some(component)))
    }

    /// One texel of a texture, storage image or input attachment.
    pub fn read(
        &self,
        b: &mut Builder<'_>,
        image: Value,
        coordinate: Value,
        texel: TypeId,
    ) -> Value {
        let op = match (self.is_sparse, describe(b, image).is_some_and(|image| image.storage)) {
            (true, true) => Op::ImageSparseRead,
            (true, false) => Op::ImageSparseFetch,
            (false, true) => Op::ImageRead,
            (false, false) => Op::ImageFetch,
        };
        let image = bare(b, image);
        self.emit(b, op, texel, [image, coordinate], None)
    }

    pub fn write(
        &self,
        b: &mut Builder<'_>,
        image: Value,
        coordinate: Value,
        texel: Value,
    ) -> Value {
        let image = bare(b, image);
        self.emit(b, Op::ImageWrite, TypeId::VOID, [image, coordinate], Some(texel))
    }

    fn emit(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        texel: TypeId,
        first: [Value; 2],
        third: Option<Value>,
    ) -> Value {
        let mut args: SmallVec<[Value; 10]> = first.into_iter().chain(third).collect();
        let (mut mask, mask_at) = (ImageOperands::NONE, args.len());
        let is_shared = b.module.vulkan_memory_model
            && matches!(op, Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite);
        let scope = self.traits.coherence().filter(|_| is_shared).map(|scope| b.u32(scope as u32));
        let is_constant = self.offset.is_some_and(|offset| offset.as_constant().is_some());
        // In the order of their bits, as SPIR-V wants them.
        let operands = [
            (ImageOperands::BIAS, self.bias),
            (ImageOperands::LOD, self.lod),
            (ImageOperands::GRAD, self.gradients.map(|[x, _]| x)),
            (ImageOperands::GRAD, self.gradients.map(|[_, y]| y)),
            (
                if is_constant { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET },
                self.offset,
            ),
            (ImageOperands::CONST_OFFSETS, self.offsets),
            (ImageOperands::SAMPLE, self.sample),
            (ImageOperands::MIN_LOD, self.min_lod),
            match op {
                Op::ImageWrite => (ImageOperands::MAKE_TEXEL_AVAILABLE, scope),
                _ => (ImageOperands::MAKE_TEXEL_VISIBLE, scope),
            },
        ];
        for (bit, operand) in operands {
            if let Some(operand) = operand {
                mask |= bit;
                args.push(operand);
            }
        }
        if is_shared {
            let is_private = scope.is_none() && !self.traits.contains(Traits::NON_PRIVATE);
            mask.set(ImageOperands::NON_PRIVATE_TEXEL, !is_private);
            mask.set(ImageOperands::VOLATILE_TEXEL, self.traits.contains(Traits::VOLATILE));
        }
        if !mask.is_empty() {
            args.insert(mask_at, Value::literal(mask.bits()));
        }
        let ty = if self.is_sparse { pair_type(b, TypeId::U32, texel) } else { texel };
        let flags =
            if self.traits.contains(Traits::VOLATILE) { Flags::VOLATILE } else { Flags::empty() };
        b.with_flags(flags, |b| b.emit(op, ty, &args))
    }
}
