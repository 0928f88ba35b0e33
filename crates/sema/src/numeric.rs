//! Scalars, vectors and matrices as the source languages see them.

use wavec_ir::Scalar;

/// The element type of a scalar, vector or matrix. Several of these share one IR type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Component {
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
    /// An unsuffixed literal that takes its type from its use. It is computed in 64 bits.
    LiteralInt,
    LiteralFloat,
    /// `half` where it means 32 bits.
    WideHalf,
    /// 32 bits with relaxed precision, like the four below.
    Min16Float,
    Min10Float,
    Min16Int,
    Min12Int,
    Min16Uint,
}

impl Component {
    pub const ALL: [Component; 21] = {
        use Component::*;
        [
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
            LiteralInt,
            LiteralFloat,
            WideHalf,
            Min16Float,
            Min10Float,
            Min16Int,
            Min12Int,
            Min16Uint,
        ]
    };

    pub const fn scalar(self) -> Scalar {
        use Component::*;
        match self {
            LiteralInt => Scalar::I64,
            LiteralFloat => Scalar::F64,
            WideHalf | Min16Float | Min10Float => Scalar::F32,
            Min16Int | Min12Int => Scalar::I32,
            Min16Uint => Scalar::U32,
            _ => Scalar::ALL[self as usize],
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Component::LiteralInt | Component::LiteralFloat)
    }

    pub fn is_relaxed(self) -> bool {
        self as u8 >= Component::Min16Float as u8
    }
}

impl From<Scalar> for Component {
    fn from(scalar: Scalar) -> Component {
        Component::ALL[scalar as usize]
    }
}

/// Every extent is from one to four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Indexing gives one of `count` vectors of `size` components: a column in GLSL, a row in
    /// HLSL. Each becomes a column in the IR.
    Matrix {
        count: u8,
        size: u8,
    },
}

impl Shape {
    pub(crate) const COUNT: usize = 21;

    /// A scalar for one component, else a vector.
    pub const fn of_len(len: u8) -> Shape {
        if len == 1 { Shape::Scalar } else { Shape::Vector(len) }
    }

    pub fn component_count(self) -> u8 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(size) => size,
            Shape::Matrix { count, size } => count * size,
        }
    }

    /// The shape that indexing gives, and how many such parts there are.
    pub fn parts(self) -> Option<(Shape, u8)> {
        match self {
            Shape::Scalar => None,
            Shape::Vector(size) => Some((Shape::Scalar, size)),
            Shape::Matrix { count, size } => Some((Shape::Vector(size), count)),
        }
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Shape::Matrix { .. })
    }

    /// The count and size of a matrix that isn't represented as a vector or scalar.
    pub fn full_matrix(self) -> Option<(u8, u8)> {
        match self {
            Shape::Matrix { count: count @ 2.., size: size @ 2.. } => Some((count, size)),
            _ => None,
        }
    }

    pub(crate) const fn index(self) -> usize {
        match self {
            Shape::Scalar => 0,
            Shape::Vector(size) => size as usize,
            Shape::Matrix { count, size } => (4 * count + size) as usize,
        }
    }

    pub(crate) const fn from_index(index: usize) -> Shape {
        match index as u8 {
            0 => Shape::Scalar,
            size @ 1..=4 => Shape::Vector(size),
            index => Shape::Matrix { count: (index - 1) / 4, size: (index - 1) % 4 + 1 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub component: Component,
    pub shape: Shape,
}
