//! The resource types, and their instances for each element type.

use wavec_ir::spirv::{self, Dim, StorageClass};
use wavec_ir::{self as ir, BlockKind, Decoration, Member, Struct, TypeId};
use wavec_sema::builtin::NameIndex;
use wavec_sema::layout::LayoutRules;
use wavec_sema::tree::{ExprId, ExprKind};
use wavec_sema::{Block, Component, Field, Opaque, Record, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};

use super::{format, pointer};
use crate::checker::Checker;
use crate::modifiers::Modifiers;
use crate::template::{TemplateArgument, TemplateArguments};
use crate::types::Qualified;
use crate::{BufferLayout, RegisterClass};

#[derive(Debug)]
pub(super) struct Kind {
    pub(super) name: &'static str,
    pub(super) family: Family,
    pub(super) class: RegisterClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// A texture, typed buffer or input attachment.
    Image(Geometry),
    Sampler,
    Structured,
    Append,
    Consume,
    Bytes,
    /// `ConstantBuffer` or `TextureBuffer`.
    Constants,
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Geometry {
    pub(super) dim: Dim,
    pub(super) arrayed: bool,
    pub(super) multisampled: bool,
}

const fn image(dim: Dim, arrayed: bool, multisampled: bool) -> Family {
    Family::Image(Geometry { dim, arrayed, multisampled })
}

const TYPED_BUFFER: Family = image(Dim::DimBuffer, false, false);
const LINE: Family = image(Dim::Dim1D, false, false);
const LINES: Family = image(Dim::Dim1D, true, false);
const PLANE: Family = image(Dim::Dim2D, false, false);
const PLANES: Family = image(Dim::Dim2D, true, false);
const MS_PLANE: Family = image(Dim::Dim2D, false, true);
const MS_PLANES: Family = image(Dim::Dim2D, true, true);
const VOLUME: Family = image(Dim::Dim3D, false, false);

macro_rules! kinds {
    ($($name:literal $class:ident $family:expr;)*) => {
        static KINDS: &[Kind] =
            &[$(Kind { name: $name, family: $family, class: RegisterClass::$class }),*];
        static INDEX: NameIndex<128> = NameIndex::new(&[$($name),*]);
    };
}

kinds! {
    "Buffer" T TYPED_BUFFER;
    "RWBuffer" U TYPED_BUFFER;
    "RasterizerOrderedBuffer" U TYPED_BUFFER;
    "Texture1D" T LINE;
    "RWTexture1D" U LINE;
    "RasterizerOrderedTexture1D" U LINE;
    "Texture1DArray" T LINES;
    "RWTexture1DArray" U LINES;
    "RasterizerOrderedTexture1DArray" U LINES;
    "Texture2D" T PLANE;
    "RWTexture2D" U PLANE;
    "RasterizerOrderedTexture2D" U PLANE;
    "Texture2DArray" T PLANES;
    "RWTexture2DArray" U PLANES;
    "RasterizerOrderedTexture2DArray" U PLANES;
    "Texture2DMS" T MS_PLANE;
    "RWTexture2DMS" U MS_PLANE;
    "Texture2DMSArray" T MS_PLANES;
    "RWTexture2DMSArray" U MS_PLANES;
    "Texture3D" T VOLUME;
    "RWTexture3D" U VOLUME;
    "RasterizerOrderedTexture3D" U VOLUME;
    "TextureCube" T image(Dim::DimCube, false, false);
    "TextureCubeArray" T image(Dim::DimCube, true, false);
    "SubpassInput" T image(Dim::DimSubpassData, false, false);
    "SubpassInputMS" T image(Dim::DimSubpassData, false, true);
    "SamplerState" S Family::Sampler;
    "SamplerComparisonState" S Family::Sampler;
    "StructuredBuffer" T Family::Structured;
    "RWStructuredBuffer" U Family::Structured;
    "RasterizerOrderedStructuredBuffer" U Family::Structured;
    "AppendStructuredBuffer" U Family::Append;
    "ConsumeStructuredBuffer" U Family::Consume;
    "ByteAddressBuffer" T Family::Bytes;
    "RWByteAddressBuffer" U Family::Bytes;
    "RasterizerOrderedByteAddressBuffer" U Family::Bytes;
    "ConstantBuffer" B Family::Constants;
    "TextureBuffer" T Family::Constants;
    "RaytracingAccelerationStructure" T Family::AccelerationStructure;
}

impl Kind {
    pub(super) fn named(name: &str) -> Option<&'static Kind> {
        let name = match name {
            "sampler" => "SamplerState",
            "vk::SubpassInput" | "vk::SubpassInputMS" => &name["vk::".len()..],
            _ => name,
        };
        INDEX.find(name, |index| KINDS[index].name).map(|index| &KINDS[index])
    }

    pub(super) fn is_writable(&self) -> bool {
        self.class == RegisterClass::U
    }

    pub(super) fn is_rasterizer_ordered(&self) -> bool {
        self.name.starts_with("RasterizerOrdered")
    }

    pub(super) fn can_count(&self) -> bool {
        self.is_writable()
            && matches!(self.family, Family::Structured | Family::Append | Family::Consume)
    }

    pub(super) fn geometry(&self) -> Option<Geometry> {
        if let Family::Image(geometry) = self.family { Some(geometry) } else { None }
    }

    pub(super) fn is_attachment(&self) -> bool {
        self.geometry().is_some_and(|it| it.dim == Dim::DimSubpassData)
    }

    pub(super) fn has_format(&self) -> bool {
        self.geometry().is_some_and(|it| self.is_writable() || it.dim == Dim::DimBuffer)
    }

    /// Whether it is a texture that is read by level or through a sampler.
    pub(super) fn has_levels(&self) -> bool {
        let is_plain = |it: Geometry| !it.multisampled && it.dim != Dim::DimBuffer;
        !self.is_writable() && !self.is_attachment() && self.geometry().is_some_and(is_plain)
    }

    pub(super) fn storage_class(&self) -> StorageClass {
        match self.family {
            Family::Image(_) | Family::Sampler | Family::AccelerationStructure => {
                StorageClass::UniformConstant
            }
            Family::Constants if self.class == RegisterClass::B => StorageClass::Uniform,
            _ => StorageClass::StorageBuffer,
        }
    }
}

/// A kind with its template arguments.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resource {
    pub(super) kind: &'static Kind,
    pub(super) element: Ty,
    pub(super) sample_count: Option<i64>,
    /// What a buffer points to. For an image, the scalar or vector that one element amounts to.
    pub(super) held: Ty,
    /// The type without its companion.
    pub(super) primary: Ty,
    /// A second descriptor that travels with a buffer: its counter, or its view as 64-bit words. A
    /// value of such a buffer is a pair of pointers.
    pub(super) companion: Option<Ty>,
}

/// A kind's name, its element, whether that is column-major, and its sample count.
pub(super) type Key = (&'static str, Ty, bool, Option<i64>);

/// What a block of memory is used as, which decides its layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Constants,
    TextureBuffer,
    Storage,
    /// Push constants or a shader record.
    Inline,
    /// Behind a device address, with this alignment.
    Addressed(u32),
}

impl Checker<'_> {
    pub(super) fn resource(&self, ty: Ty) -> Option<Resource> {
        self.resources.instances.get(&ty).copied()
    }

    pub(super) fn holds_resource(&self, ty: Ty) -> bool {
        self.sema.tree.types.contains(ty, |kind| matches!(kind, TyKind::Opaque(_)))
    }

    pub(super) fn opaque(&mut self, name: &str, element: Option<Ty>, ir: TypeId) -> Ty {
        let opaque = Opaque { name: Symbol::new(name), tag: u32::MAX, element, ir };
        self.sema.tree.types.intern(TyKind::Opaque(opaque))
    }

    pub(super) fn pair_type(&mut self, parts: [Ty; 2]) -> TypeId {
        let members = parts.map(|part| Member::plain(self.sema.ir_type(part))).into();
        self.sema.module.types.add_struct(Struct { members, ..Struct::default() }).0
    }

    /// One part of an object whose value is a pair.
    pub(super) fn half_of(&mut self, pair: ExprId, index: u32, ty: Ty) -> ExprId {
        self.sema.project(ExprKind::Field(pair, index), ty, pair, self.sema.span(pair))
    }

    pub(super) fn block(&mut self, name: &str, mut fields: Vec<Field>, usage: Usage) -> Ty {
        let is_uniform = usage == Usage::Constants;
        let rules = match self.options.settings.layout {
            BufferLayout::Relaxed if is_uniform => LayoutRules::RELAXED_STD140,
            BufferLayout::Relaxed => LayoutRules::RELAXED_STD430,
            BufferLayout::Gl if is_uniform => LayoutRules::STD140,
            BufferLayout::Gl => LayoutRules::STD430,
            BufferLayout::Dx if is_uniform || usage == Usage::TextureBuffer => {
                LayoutRules::DX_CONSTANTS
            }
            BufferLayout::Dx => LayoutRules::C,
            BufferLayout::Scalar => LayoutRules::SCALAR,
        };
        if usage == Usage::TextureBuffer {
            fields.iter_mut().for_each(forbid_writes);
        }
        let (kind, alignment) = match usage {
            Usage::Constants | Usage::Inline => (BlockKind::Plain, 0),
            Usage::TextureBuffer | Usage::Storage => (BlockKind::Storage, 0),
            Usage::Addressed(alignment) => (BlockKind::Plain, alignment),
        };
        let block = Some(Block { kind, rules: Some(rules), alignment });
        let span = fields.first().map(|field| field.span).unwrap_or_default();
        let record = Record { name: Some(Symbol::new(name)), span, fields, block };
        self.sema.tree.types.add_record(record).0
    }

    /// A block with the fields of the struct `contents`.
    pub(super) fn block_of(&mut self, prefix: &str, contents: Ty, usage: Usage) -> Ty {
        let types = &self.sema.tree.types;
        let fields = types.record_id(contents).map(|id| types[id].fields.clone());
        let name = format!("type.{prefix}.{}", self.sema.type_name(contents));
        self.block(&name, fields.unwrap_or_default(), usage)
    }
}

fn forbid_writes(field: &mut Field) {
    field.decorations.push(Decoration::flag(spirv::Decoration::NonWritable));
}

pub(super) fn instantiate(
    checker: &mut Checker<'_>,
    kind: &'static Kind,
    arguments: &[TemplateArgument],
    span: Span,
) -> Ty {
    use TemplateArgument::{Type, Value};
    if arguments.iter().any(TemplateArgument::is_error) {
        return Ty::ERROR;
    }
    let is_plain =
        matches!(kind.family, Family::Sampler | Family::Bytes | Family::AccelerationStructure);
    let (element, sample_count): (Qualified, _) = match (kind.geometry(), arguments) {
        (_, []) if is_plain => (Ty::VOID.into(), None),
        (Some(_), []) => (Ty::vector(Component::F32, 4).into(), None),
        (_, &[Type(element)]) if !is_plain => (element, None),
        (Some(it), &[Type(element), Value(count @ 0..=128)]) if it.multisampled => {
            (element, Some(count).filter(|&count| count != 0))
        }
        _ => {
            let wanted = if is_plain { "no template arguments" } else { "one element type" };
            let message = format!("`{}` takes {wanted}", kind.name);
            checker.sema.report(Code::InvalidTemplate, span, message);
            return Ty::ERROR;
        }
    };
    let innermost = checker.sema.tree.types.innermost(element.ty);
    let is_column_major = innermost.shape().is_some_and(|shape| shape.is_matrix())
        && checker.is_column_major(element.modifiers);
    let key = (kind.name, element.ty, is_column_major, sample_count);
    if let Some(&known) = checker.resources.types.get(&key) {
        return known;
    }
    let Some(held) = held_type(checker, kind, key, span) else { return Ty::ERROR };
    let descriptor = match kind.family {
        Family::Image(_) => {
            let image = format::image_type(checker, kind, held);
            checker.sema.module.types.intern(ir::Type::Image(image))
        }
        Family::Sampler => checker.sema.module.types.intern(ir::Type::Sampler),
        Family::AccelerationStructure => {
            checker.sema.module.types.intern(ir::Type::AccelerationStructure)
        }
        _ => checker.sema.ir_type(held),
    };
    let opaque = Opaque {
        name: Symbol::new(kind.name),
        tag: checker.resources.types.len() as u32,
        element: (!is_plain).then_some(element.ty),
        ir: checker.sema.module.types.pointer(kind.storage_class(), descriptor),
    };
    let primary = checker.sema.tree.types.intern(TyKind::Opaque(opaque));
    let companion = companion(checker, kind, span);
    let ty = companion.map_or(primary, |companion| {
        let ir = checker.pair_type([primary, companion]);
        checker.sema.tree.types.intern(TyKind::Opaque(Opaque { ir, ..opaque }))
    });
    let resource = Resource { kind, element: element.ty, sample_count, held, primary, companion };
    checker.resources.types.insert(key, ty);
    checker.resources.instances.insert(ty, resource);
    ty
}

/// Reports and gives `None` if the kind can't hold such elements.
fn held_type(checker: &mut Checker<'_>, kind: &Kind, key: Key, span: Span) -> Option<Ty> {
    let (_, element, is_column_major, _) = key;
    let item = match kind.family {
        Family::Sampler | Family::AccelerationStructure => return Some(Ty::VOID),
        Family::Image(_) => return format::texel_type(checker, kind, element, span),
        Family::Bytes => Ty::UINT,
        _ => checker.require_plain_data(element, span)?,
    };
    if pointer::reaches_undefined(checker, item) {
        let message = "define the structs that this points to before the buffer's type is named";
        checker.sema.report(Code::Unsupported, span, message);
        return None;
    }
    if kind.family == Family::Constants {
        if checker.struct_info(item).is_none() {
            let message = format!("a `{}` holds a struct", kind.name);
            checker.sema.report(Code::InvalidType, span, message);
            return None;
        }
        let usage =
            if kind.class == RegisterClass::B { Usage::Constants } else { Usage::TextureBuffer };
        return Some(checker.block_of(kind.name, item, usage));
    }
    let mut field = Field::new(Symbol::new(""), checker.sema.array(item, None), span);
    field.transposed = Some(is_column_major);
    if !kind.is_writable() {
        forbid_writes(&mut field);
    }
    let name = match kind.family {
        Family::Bytes => format!("type.{}", kind.name),
        _ => format!("type.{}.{}", kind.name, checker.sema.type_name(item)),
    };
    Some(checker.block(&name, vec![field], Usage::Storage))
}

fn companion(checker: &mut Checker<'_>, kind: &Kind, span: Span) -> Option<Ty> {
    let state = &checker.resources;
    let (name, field, ty) = match kind.family {
        Family::Bytes if kind.is_writable() && state.has_wide_atomics => {
            ("type.WideByteAddressBuffer", "", checker.sema.array(Ty::scalar(Component::U64), None))
        }
        _ if kind.can_count() && (state.has_counters || kind.family != Family::Structured) => {
            ("type.ACSBuffer.counter", "counter", Ty::INT)
        }
        _ => return None,
    };
    if let Some(&known) = checker.resources.companions.get(name) {
        return Some(known);
    }
    let block = checker.block(name, vec![Field::new(Symbol::new(field), ty, span)], Usage::Storage);
    let pointee = checker.sema.ir_type(block);
    let pointer = checker.sema.module.types.pointer(StorageClass::StorageBuffer, pointee);
    let companion = checker.opaque(name, None, pointer);
    checker.resources.companions.insert(name, companion);
    Some(companion)
}

impl Checker<'_> {
    /// Reports and gives `None` unless values of `ty` can lie in a buffer.
    pub(super) fn require_plain_data(&mut self, ty: Ty, span: Span) -> Option<Ty> {
        let ty = self.require_complete(ty, span);
        let types = &self.sema.tree.types;
        let has_no_size = |kind| {
            matches!(kind, TyKind::Opaque(_) | TyKind::String | TyKind::Array { length: None, .. })
        };
        if types.contains(ty, |kind| kind == TyKind::Error) {
            return None;
        }
        if types.contains(ty, has_no_size) {
            let message = format!("`{}` can't lie in a buffer", self.sema.type_name(ty));
            self.sema.report(Code::InvalidType, span, message);
            return None;
        }
        Some(ty)
    }
}

pub(super) fn arguments_of(resource: Resource) -> TemplateArguments {
    let element = Qualified { ty: resource.element, modifiers: Modifiers::empty() };
    let element = (element.ty != Ty::VOID).then_some(TemplateArgument::Type(element));
    let is_multisampled = resource.kind.geometry().is_some_and(|it| it.multisampled);
    let count =
        is_multisampled.then(|| TemplateArgument::Value(resource.sample_count.unwrap_or(0)));
    element.into_iter().chain(count).collect()
}
