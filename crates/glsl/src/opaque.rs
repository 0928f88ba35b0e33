//! Samplers, images and the other types that a shader can't look into.
//!
//! [`Checker::opaque`] says what a type is. The value of a resource is a pointer to its
//! descriptor, except that `sampler2D(texture, sampler)` gives the combined image itself; the
//! functions of [`wavec_sema::lower::image`] take both. A ray query is used through its address,
//! and a cooperative matrix is a plain value.

use wavec_ir::spirv::{self, Dim, ImageFormat, StorageClass};
use wavec_ir::{self as ir, ConstId, NativeOperand, NativeType, Type, TypeId};
use wavec_sema::tree::{ExprId, Storage};
use wavec_sema::{Component, Opaque, Ty, TyKind};
use wavec_source::Symbol;

use crate::Checker;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OpaqueType {
    Sampler {
        shadow: bool,
    },
    Image(ImageType),
    AccelerationStructure,
    RayQuery,
    CooperativeMatrix(CooperativeMatrix),
    /// `spirv_type(…)`.
    Spirv(TypeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageType {
    pub(crate) class: ImageClass,
    pub(crate) texel: Component,
    pub(crate) dim: Dim,
    pub(crate) arrayed: bool,
    pub(crate) multisampled: bool,
    pub(crate) shadow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageClass {
    /// `sampler2D` and its like.
    Combined,
    /// `texture2D` and its like.
    Texture,
    /// `image2D` and its like.
    Storage,
    /// `subpassInput` and its like.
    Subpass,
}

/// The four constants are `uint`s, and may be specialized.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CooperativeMatrix {
    pub(crate) component: Component,
    pub(crate) scope: ConstId,
    pub(crate) rows: ConstId,
    pub(crate) columns: ConstId,
    pub(crate) usage: ConstId,
}

impl Checker<'_> {
    pub(crate) fn opaque(&self, ty: Ty) -> Option<OpaqueType> {
        Some(self.opaques[self.sema.tree.types.opaque(ty)?.tag as usize])
    }

    pub(crate) fn image_type(&self, ty: Ty) -> Option<ImageType> {
        if let OpaqueType::Image(image) = self.opaque(ty)? { Some(image) } else { None }
    }

    pub(crate) fn cooperative_matrix(&self, ty: Ty) -> Option<CooperativeMatrix> {
        if let OpaqueType::CooperativeMatrix(it) = self.opaque(ty)? { Some(it) } else { None }
    }

    /// The format that a storage image was declared with, which may be `Unknown`. `None` for a
    /// parameter, whose format is only known when the call is lowered. The image's memory
    /// qualifiers are the expression's traits.
    pub(crate) fn image_format(&self, image: ExprId) -> Option<ImageFormat> {
        let variable = self.sema.root_variable(image)?;
        matches!(self.sema.tree.variables[variable].storage, Storage::Global(_))
            .then(|| self.image_formats.get(&variable).copied().unwrap_or(ImageFormat::Unknown))
    }

    /// `name` is for messages; only the first one given for a type counts.
    pub(crate) fn opaque_type(&mut self, name: Symbol, opaque: OpaqueType) -> Ty {
        let (tag, is_new) = self.opaques.insert_full(opaque);
        if !is_new {
            return self.opaque_types[tag];
        }
        let mut ir = self.descriptor_type(opaque, ImageFormat::Unknown);
        if opaque.is_resource() {
            ir = self.sema.module.types.pointer(StorageClass::UniformConstant, ir);
        }
        let element = match opaque {
            OpaqueType::CooperativeMatrix(matrix) => Some(Ty::scalar(matrix.component)),
            _ => None,
        };
        let kind = TyKind::Opaque(Opaque { name, tag: tag as u32, element, ir });
        self.opaque_types.push(self.sema.tree.types.intern(kind));
        self.opaque_types[tag]
    }

    pub(crate) fn descriptor_type(&mut self, opaque: OpaqueType, format: ImageFormat) -> TypeId {
        let types = &mut self.sema.module.types;
        match opaque {
            OpaqueType::Sampler { .. } => types.intern(Type::Sampler),
            OpaqueType::AccelerationStructure => types.intern(Type::AccelerationStructure),
            OpaqueType::RayQuery => types.intern(Type::RayQuery),
            OpaqueType::Spirv(ty) => ty,
            OpaqueType::Image(image) => {
                let bare = types.intern(Type::Image(ir::Image {
                    texel: image.texel.scalar(),
                    dim: image.dim,
                    depth: Some(image.shadow),
                    arrayed: image.arrayed,
                    multisampled: image.multisampled,
                    storage: matches!(image.class, ImageClass::Storage | ImageClass::Subpass),
                    format,
                }));
                // SPIR-V 1.6 has no sampled image of a buffer.
                let is_bare_buffer = image.dim == Dim::DimBuffer
                    && self.options.target.spirv >= wavec_source::SpirvVersion::V1_6;
                match image.class {
                    ImageClass::Combined if !is_bare_buffer => {
                        types.intern(Type::SampledImage(bare))
                    }
                    _ => bare,
                }
            }
            OpaqueType::CooperativeMatrix(matrix) => {
                let component = NativeOperand::Type(TypeId::scalar(matrix.component.scalar()));
                let constants = [matrix.scope, matrix.rows, matrix.columns, matrix.usage];
                let operands =
                    [component].into_iter().chain(constants.map(NativeOperand::Constant));
                let opcode = spirv::Op::TypeCooperativeMatrixKHR as u16;
                let native = NativeType { opcode, operands: operands.collect() };
                types.intern(Type::Native(Box::new(native)))
            }
        }
    }
}

impl OpaqueType {
    /// Whether it is bound through a descriptor.
    pub(crate) fn is_resource(self) -> bool {
        use OpaqueType::*;
        matches!(self, Sampler { .. } | Image(_) | AccelerationStructure)
    }
}
