//! Types. They match SPIR-V's: a type with explicit layout is not the same type without it.

use std::ops::{Index, IndexMut};

use spirv::{Dim, ImageFormat, StorageClass};
use wavec_source::{Arena, Id, Symbol, define_id};

use crate::{ConstId, Decoration, InternSet};

define_id! {
    pub struct TypeId;
    pub struct StructId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    BF16,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Scalar; 13] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, BF16, F16, F32, F64]
    };

    /// A bool counts as 32, which is what it takes in memory.
    pub fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            I8 | U8 => 8,
            I16 | U16 | BF16 | F16 => 16,
            Bool | I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::BF16 | Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    /// The integer type of the same width.
    pub fn as_integer(self, signed: bool) -> Scalar {
        let (with_sign, without) = match self.bits() {
            8 => (Scalar::I8, Scalar::U8),
            16 => (Scalar::I16, Scalar::U16),
            32 => (Scalar::I32, Scalar::U32),
            _ => (Scalar::I64, Scalar::U64),
        };
        if signed { with_sign } else { without }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Two to four components.
    Vector(Scalar, u8),
    /// Two to four columns, each a vector of floats.
    Matrix {
        column: TypeId,
        count: u8,
    },
    /// With no length, the size is that of the bound buffer or descriptor array.
    Array {
        element: TypeId,
        length: Option<ConstId>,
        stride: Option<u32>,
    },
    Struct(StructId),
    /// Storage buffers are always in class `StorageBuffer`, whatever the target.
    Pointer(StorageClass, TypeId),
    Image(Image),
    SampledImage(TypeId),
    Sampler,
    AccelerationStructure,
    RayQuery,
    Native(Box<NativeType>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub texel: Scalar,
    pub dim: Dim,
    /// `None` where the type doesn't say.
    pub depth: Option<bool>,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Used without a sampler: a storage image or an input attachment.
    pub storage: bool,
    pub format: ImageFormat,
}

/// A type that is spelled as its SPIR-V instruction, such as a cooperative matrix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NativeType {
    pub opcode: u16,
    pub operands: Vec<NativeOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NativeOperand {
    Literal(u32),
    Constant(ConstId),
    Type(TypeId),
}

/// Structs are told apart by identity, so one can hold a pointer to itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    pub name: Option<Symbol>,
    pub block: Option<BlockKind>,
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockKind {
    /// A uniform buffer, push constants, or a stage's inputs or outputs.
    Plain,
    Storage,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Option<Symbol>,
    pub ty: TypeId,
    pub offset: Option<u32>,
    /// For a matrix, or an array of them, in memory with explicit layout.
    pub matrix: Option<MatrixLayout>,
    pub decorations: Vec<Decoration>,
}

impl Member {
    pub fn plain(ty: TypeId) -> Member {
        Member { name: None, ty, offset: None, matrix: None, decorations: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    pub row_major: bool,
    pub stride: u32,
}

/// The types of one module. Void, scalars and vectors have fixed ids and need no interning.
#[derive(Clone, Debug, Default)]
pub struct Types {
    interned: InternSet<Type>,
    structs: Arena<StructId, Struct>,
}

const FIXED_COUNT: usize = 1 + 4 * Scalar::ALL.len();

static FIXED: [Type; FIXED_COUNT] = {
    let mut types = [const { Type::Void }; FIXED_COUNT];
    let mut index = 1;
    while index < FIXED_COUNT {
        let (scalar, size) = (Scalar::ALL[(index - 1) / 4], ((index - 1) % 4 + 1) as u8);
        let ty = if size == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, size) };
        std::mem::forget(std::mem::replace(&mut types[index], ty));
        index += 1;
    }
    types
};

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const I32: TypeId = TypeId::scalar(Scalar::I32);
    pub const U32: TypeId = TypeId::scalar(Scalar::U32);
    pub const U64: TypeId = TypeId::scalar(Scalar::U64);
    pub const F32: TypeId = TypeId::scalar(Scalar::F32);
    pub const UVEC4: TypeId = TypeId::vector(Scalar::U32, 4);

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::vector(scalar, 1)
    }

    /// A size of one gives the scalar.
    pub const fn vector(scalar: Scalar, size: u8) -> TypeId {
        debug_assert!(matches!(size, 1..=4));
        TypeId(scalar as u32 * 4 + size as u32)
    }

    /// The component type and count of a scalar or vector.
    #[inline]
    pub fn shape(self) -> Option<(Scalar, u8)> {
        let index = self.index().checked_sub(1)?;
        Some((*Scalar::ALL.get(index / 4)?, (index % 4 + 1) as u8))
    }

    /// As many `scalar`s as this scalar or vector has components.
    pub fn with_scalar(self, scalar: Scalar) -> TypeId {
        TypeId::vector(scalar, self.shape().map_or(1, |(_, size)| size))
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, size) => TypeId::vector(scalar, size),
            _ => TypeId::from_index(FIXED_COUNT + self.interned.insert_full(ty).0),
        }
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(class, pointee))
    }

    pub fn add_struct(&mut self, record: Struct) -> (TypeId, StructId) {
        let id = self.structs.push(record);
        (self.intern(Type::Struct(id)), id)
    }

    /// One more than the highest id, for sizing side tables.
    pub fn bound(&self) -> usize {
        FIXED_COUNT + self.interned.len()
    }

    /// The component type of a scalar, vector or matrix.
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        let vector = if let Type::Matrix { column, .. } = self[ty] { column } else { ty };
        Some(vector.shape()?.0)
    }

    pub fn pointee(&self, ty: TypeId) -> Option<(StorageClass, TypeId)> {
        if let Type::Pointer(class, pointee) = self[ty] { Some((class, pointee)) } else { None }
    }

    /// The type of a composite's part. Only a struct looks at `index`.
    pub fn part(&self, ty: TypeId, index: u32) -> Option<TypeId> {
        match self[ty] {
            Type::Vector(scalar, _) => Some(TypeId::scalar(scalar)),
            Type::Matrix { column, .. } => Some(column),
            Type::Array { element, .. } => Some(element),
            Type::Struct(id) => Some(self[id].members.get(index as usize)?.ty),
            Type::Native(ref native) => match native.operands.first()? {
                NativeOperand::Type(component) => Some(*component),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        FIXED.get(id.index()).unwrap_or_else(|| &self.interned[id.index() - FIXED_COUNT])
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id]
    }
}
