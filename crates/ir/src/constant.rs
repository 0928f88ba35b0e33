//! Constants. They are interned, so equal ids mean equal bits.

use wavec_source::{Id, Symbol, define_id};

use crate::{Module, Number, Op, Scalar, Type, TypeId, Value, ValueKind};

define_id! {
    pub struct ConstId;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// The bits of the value, zero-extended. A bool is 0 or 1.
    Scalar(u64),
    /// One constant for each part. Some may be specialization constants.
    Composite(Box<[ConstId]>),
    /// All zeros. Scalars, vectors and matrices are spelled out instead.
    Null,
    Undefined,
    /// A scalar that the host may override.
    Specialization {
        id: u32,
        default: u64,
        name: Option<Symbol>,
    },
    /// An operation on specialization constants. Its arguments are constants and literals.
    Derived(Op, Box<[Value]>),
    /// Of type void: an instruction set's name, or a format for debug output.
    String(Symbol),
}

impl Module {
    pub fn constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstId {
        ConstId::from_index(self.constants.insert_full(Constant { ty, kind }).0)
    }

    /// `bits` is cut to the type's width.
    pub fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> ConstId {
        let bits = Number::from_bits(scalar, bits).bits();
        self.constant(TypeId::scalar(scalar), ConstantKind::Scalar(bits))
    }

    pub fn u32_constant(&mut self, value: u32) -> ConstId {
        self.scalar_constant(Scalar::U32, value.into())
    }

    /// A scalar, vector or matrix with `component` in every place.
    pub fn splat_constant(&mut self, ty: TypeId, component: ConstId) -> ConstId {
        let (part, count) = match self.types[ty] {
            Type::Vector(_, size) => (component, size),
            Type::Matrix { column, count } => (self.splat_constant(column, component), count),
            _ => return component,
        };
        self.constant(ty, ConstantKind::Composite(vec![part; count.into()].into()))
    }

    pub fn zero_constant(&mut self, ty: TypeId) -> ConstId {
        match self.types.scalar_of(ty) {
            Some(scalar) => {
                let zero = self.scalar_constant(scalar, 0);
                self.splat_constant(ty, zero)
            }
            None => self.constant(ty, ConstantKind::Null),
        }
    }

    /// The value of a fixed integer or bool.
    pub fn integer(&self, id: ConstId) -> Option<i128> {
        self.number(id).filter(|number| !number.scalar().is_float()).map(Number::to_integer)
    }

    /// Whether the value is only known once the host has specialized the module.
    pub fn is_specialized(&self, id: ConstId) -> bool {
        match &self[id].kind {
            ConstantKind::Specialization { .. } | ConstantKind::Derived(..) => true,
            ConstantKind::Composite(parts) => parts.iter().any(|&part| self.is_specialized(part)),
            _ => false,
        }
    }

    /// How many parts a composite has, if that is fixed.
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self.types[ty] {
            Type::Vector(_, count) | Type::Matrix { count, .. } => Some(count.into()),
            Type::Array { length, .. } => self.integer(length?)?.try_into().ok(),
            Type::Struct(id) => Some(self.types[id].members.len() as u32),
            _ => None,
        }
    }

    /// The value of a literal, or of a fixed integer constant, that can serve as an index.
    pub fn index_value(&self, value: Value) -> Option<u32> {
        match value.kind() {
            ValueKind::Literal(word) => Some(word),
            ValueKind::Constant(id) => self.integer(id)?.try_into().ok(),
            _ => None,
        }
    }
}

impl std::ops::Index<ConstId> for Module {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstId) -> &Constant {
        &self.constants[id.index()]
    }
}
