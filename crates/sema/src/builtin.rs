//! Built-in functions as rows of generic signatures in static tables.
//!
//! A row has one type variable, a scalar, vector or matrix type, and [`Pattern`]s say how each
//! parameter follows from it. Only the rows of a name that is called are ever looked at.

use smallvec::SmallVec;
use wavec_ir::{Builder, Op, Value};

use crate::check::Formal;
use crate::lower::Call;
use crate::tree::{Mode, Precision};
use crate::{Component, Numeric, Shape, Ty};

/// Declares `fn(name: &str) -> Option<&'static Builtin<Gate>>` and the list of all its entries.
///
/// ```
/// use wavec_ir::Op;
/// use wavec_sema::builtin::{Lowering, patterns::*};
///
/// wavec_sema::builtins! {
///     pub fn lookup, ALL: ();
///
///     "min" "The smaller of two values." {
///         (T, T) -> T where NUMBERS, VECTORS if () => Lowering::Op(Op::Min);
///     }
/// }
/// assert_eq!(lookup("min").unwrap().rows.len(), 1);
/// assert_eq!(ALL.len(), 1);
/// ```
#[macro_export]
macro_rules! builtins {
    (
        $visibility:vis fn $lookup:ident, $all:ident: $gate_type:ty;
        $($name:literal $doc:literal {$(
            ($($parameter:expr),*) -> $result:tt $(.$modifier:ident())*
            where $components:expr, $shapes:ident if $gate:expr => $lowering:expr;
        )+})*
    ) => {
        $visibility static $all: &[$crate::builtin::Builtin<$gate_type>] = &[$(
            $crate::builtin::Builtin { name: $name, doc: $doc, rows: &[$(
                $crate::builtin::Row {
                    parameters: &[$($parameter),*],
                    result: $result $(.$modifier())*,
                    components: $components,
                    shapes: $shapes,
                    gate: $gate,
                    lowering: $lowering,
                },
            )+] },
        )*];

        $visibility fn $lookup(name: &str) -> Option<&'static $crate::builtin::Builtin<$gate_type>> {
            const NAMES: &[&str] = &[$($name),*];
            static INDEX: $crate::builtin::NameIndex<{ (2 * NAMES.len()).next_power_of_two() }> =
                $crate::builtin::NameIndex::new(NAMES);
            INDEX.find(name, |index| $all[index].name).map(|index| &$all[index])
        }
    };
}

/// Like [`builtins!`], for functions that rows can't describe: each has a form of the language's.
#[macro_export]
macro_rules! entries {
    (
        $visibility:vis fn $lookup:ident, $all:ident: $form_type:ty;
        $($name:literal $doc:literal => $form:expr;)*
    ) => {
        $visibility static $all: &[$crate::builtin::Entry<$form_type>] =
            &[$($crate::builtin::Entry { name: $name, doc: $doc, form: $form },)*];

        $visibility fn $lookup(name: &str) -> Option<&'static $crate::builtin::Entry<$form_type>> {
            const NAMES: &[&str] = &[$($name),*];
            static INDEX: $crate::builtin::NameIndex<{ (2 * NAMES.len()).next_power_of_two() }> =
                $crate::builtin::NameIndex::new(NAMES);
            INDEX.find(name, |index| $all[index].name).map(|index| &$all[index])
        }
    };
}

#[derive(Debug)]
pub struct Entry<Form> {
    pub name: &'static str,
    pub doc: &'static str,
    pub form: Form,
}

/// A hash table from names to their positions in a static list, filled at compile time.
pub struct NameIndex<const SLOTS: usize>([u16; SLOTS]);

impl<const SLOTS: usize> NameIndex<SLOTS> {
    const VACANT: u16 = u16::MAX;

    /// `SLOTS` must exceed the number of names; twice as many keeps searches short. Empty names
    /// are left out.
    pub const fn new(names: &[&str]) -> Self {
        assert!(names.len() < SLOTS);
        let mut slots = [Self::VACANT; SLOTS];
        let mut index = 0;
        while index < names.len() {
            let mut slot = Self::home(names[index]);
            while slots[slot] != Self::VACANT {
                slot = (slot + 1) % SLOTS;
            }
            if !names[index].is_empty() {
                slots[slot] = index as u16;
            }
            index += 1;
        }
        NameIndex(slots)
    }

    pub fn find(&self, name: &str, name_at: impl Fn(usize) -> &'static str) -> Option<usize> {
        let probes = (Self::home(name)..).map(|slot| self.0[slot % SLOTS]);
        let mut candidates = probes.take_while(|&index| index != Self::VACANT).map(usize::from);
        candidates.find(|&index| name_at(index) == name)
    }

    /// A name is tried in many small tables, so only a few of its bytes are hashed.
    const fn home(name: &str) -> usize {
        let (bytes, len) = (name.as_bytes(), name.len());
        let Some(last) = len.checked_sub(1) else { return 0 };
        let sample = [
            bytes[0],
            bytes[len / 3],
            bytes[len / 2],
            bytes[len * 2 / 3],
            bytes[len * 5 / 6],
            bytes[last.saturating_sub(1)],
            bytes[last],
            len as u8,
        ];
        (u64::from_le_bytes(sample).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize % SLOTS
    }
}

/// `Gate` is the language's own account of where a row is available.
#[derive(Debug)]
pub struct Builtin<Gate: 'static> {
    pub name: &'static str,
    pub doc: &'static str,
    pub rows: &'static [Row<Gate>],
}

#[derive(Debug)]
pub struct Row<Gate> {
    pub parameters: &'static [Pattern],
    pub result: Pattern,
    /// What the type variable ranges over.
    pub components: Components,
    pub shapes: Shapes,
    pub gate: Gate,
    pub lowering: Lowering,
}

/// Builds the IR of one call. A function with no result returns any value.
pub type Expander = fn(&mut Builder<'_>, &mut Call<'_>) -> Value;

#[derive(Clone, Copy, Debug)]
pub enum Lowering {
    /// As [`ExprKind::Op`](crate::tree::ExprKind::Op).
    Op(Op),
    /// Where the result is a matrix, this runs for each vector of it and of the matrix arguments.
    /// A scalar passed beside vectors arrives as it is.
    EachVector(Expander),
    Whole(Expander),
}

/// A set of [`Component`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Components(u32);

impl Components {
    pub const fn of(mut components: &[Component]) -> Components {
        let mut bits = 0;
        while let [first, rest @ ..] = components {
            bits |= 1 << *first as u32;
            components = rest;
        }
        Components(bits)
    }

    pub const fn and(self, more: Components) -> Components {
        Components(self.0 | more.0)
    }

    pub const fn except(self, less: Components) -> Components {
        Components(self.0 & !less.0)
    }

    pub fn contains(self, component: Component) -> bool {
        self.0 >> component as u32 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Component> {
        Component::ALL.into_iter().filter(move |&component| self.contains(component))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shapes {
    Exactly(Shape),
    /// Scalars and vectors.
    Vectors,
    OnlyVectors,
    Matrices,
    SquareMatrices,
    Any,
}

impl Shapes {
    pub fn contains(self, shape: Shape) -> bool {
        match self {
            Shapes::Exactly(only) => shape == only,
            Shapes::Vectors => !shape.is_matrix(),
            Shapes::OnlyVectors => matches!(shape, Shape::Vector(_)),
            Shapes::Matrices => shape.is_matrix(),
            Shapes::SquareMatrices => {
                matches!(shape, Shape::Matrix { count, size } if count == size)
            }
            Shapes::Any => true,
        }
    }
}

/// The type of a parameter or result, in terms of the row's type variable.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    /// `None` is the variable's, as for `shape`.
    pub component: Option<Component>,
    pub shape: Option<Shape>,
    pub is_void: bool,
    pub mode: Mode,
    pub is_constant: bool,
    /// Of a result. `None` is the highest of the arguments'.
    pub precision: Precision,
}

impl Pattern {
    pub const fn fixed(component: Component, shape: Shape) -> Pattern {
        Pattern { shape: Some(shape), ..Pattern::shaped(component) }
    }

    /// The variable's shape, with this component.
    pub const fn shaped(component: Component) -> Pattern {
        Pattern { component: Some(component), ..patterns::T }
    }

    /// This pattern's component, as a vector of `len`.
    pub const fn of_len(self, len: u8) -> Pattern {
        Pattern { shape: Some(Shape::of_len(len)), ..self }
    }

    pub const fn out(self) -> Pattern {
        Pattern { mode: Mode::Out, ..self }
    }

    /// The lowering gets a pointer to the argument itself.
    pub const fn reference(self) -> Pattern {
        Pattern { mode: Mode::Reference, ..self }
    }

    /// The argument must be a constant expression, and the lowering gets a constant.
    pub const fn constant(self) -> Pattern {
        Pattern { is_constant: true, ..self }
    }

    pub const fn highp(self) -> Pattern {
        Pattern { precision: Precision::High, ..self }
    }

    pub const fn mediump(self) -> Pattern {
        Pattern { precision: Precision::Medium, ..self }
    }

    pub const fn lowp(self) -> Pattern {
        Pattern { precision: Precision::Low, ..self }
    }

    pub fn instantiate(self, variable: Numeric) -> Ty {
        if self.is_void {
            return Ty::VOID;
        }
        Ty::new(self.component.unwrap_or(variable.component), self.shape.unwrap_or(variable.shape))
    }
}

impl<Gate> Row<Gate> {
    pub fn formals(&self, variable: Numeric) -> SmallVec<[Formal; 4]> {
        let formal =
            |pattern: &Pattern| Formal { ty: pattern.instantiate(variable), mode: pattern.mode };
        self.parameters.iter().map(formal).collect()
    }

    /// The shapes that the variable may take for arguments of these types, with no repeats.
    pub fn shapes_for(&self, arguments: &[Ty]) -> SmallVec<[Shape; 4]> {
        if let Shapes::Exactly(shape) = self.shapes {
            return SmallVec::from_elem(shape, 1);
        }
        let mut shapes = SmallVec::new();
        for (pattern, argument) in self.parameters.iter().zip(arguments) {
            if let (None, Some(shape)) = (pattern.shape, argument.shape())
                && self.shapes.contains(shape)
                && !shapes.contains(&shape)
            {
                shapes.push(shape);
            }
        }
        shapes
    }

    /// The variable's value for which the arguments need no conversion, if there is one.
    pub fn exact_match(&self, arguments: &[Ty]) -> Option<Numeric> {
        if arguments.len() != self.parameters.len() {
            return None;
        }
        let pairs = || self.parameters.iter().zip(arguments);
        let component = match pairs().find(|(pattern, _)| pattern.component.is_none()) {
            Some((_, argument)) => {
                argument.component().filter(|&it| self.components.contains(it))?
            }
            None => self.components.iter().next()?,
        };
        let variable = Numeric { component, shape: *self.shapes_for(arguments).first()? };
        pairs().all(|(pattern, &ty)| pattern.instantiate(variable) == ty).then_some(variable)
    }
}

/// Short names for writing rows.
pub mod patterns {
    use super::{Component, Components, Mode, Pattern, Precision, Shape, Shapes};
    use Component::*;

    /// The type variable itself.
    pub const T: Pattern = Pattern {
        component: None,
        shape: None,
        is_void: false,
        mode: Mode::In,
        is_constant: false,
        precision: Precision::None,
    };
    /// A scalar of the variable's component.
    pub const S: Pattern = T.of_len(1);
    pub const VOID: Pattern = Pattern { is_void: true, ..T };

    /// These four have the variable's shape.
    pub const BOOL_N: Pattern = Pattern::shaped(Bool);
    pub const INT_N: Pattern = Pattern::shaped(I32);
    pub const UINT_N: Pattern = Pattern::shaped(U32);
    pub const FLOAT_N: Pattern = Pattern::shaped(F32);

    pub const BOOL: Pattern = BOOL_N.of_len(1);
    pub const INT: Pattern = INT_N.of_len(1);
    pub const UINT: Pattern = UINT_N.of_len(1);
    pub const FLOAT: Pattern = FLOAT_N.of_len(1);
    pub const DOUBLE: Pattern = Pattern::fixed(F64, Shape::Scalar);
    pub const UINT64: Pattern = Pattern::fixed(U64, Shape::Scalar);
    pub const UINT4: Pattern = UINT.of_len(4);

    pub const BOOLS: Components = Components::of(&[Bool]);
    pub const SIGNED: Components = Components::of(&[I8, I16, I32, I64, Min16Int, Min12Int]);
    pub const UNSIGNED: Components = Components::of(&[U8, U16, U32, U64, Min16Uint]);
    pub const INTEGERS: Components = SIGNED.and(UNSIGNED);
    /// The floats that the transcendental functions take.
    pub const NARROW_FLOATS: Components =
        Components::of(&[F16, F32, WideHalf, Min16Float, Min10Float]);
    pub const FLOATS: Components = NARROW_FLOATS.and(Components::of(&[F64]));
    pub const NUMBERS: Components = INTEGERS.and(FLOATS);
    pub const NUMBERS_AND_BOOLS: Components = NUMBERS.and(BOOLS);
    /// With `SCALAR`, for a row that doesn't use its variable.
    pub const NONE: Components = Components::of(&[I32]);

    pub const SCALAR: Shapes = Shapes::Exactly(Shape::Scalar);
    pub const VECTOR3: Shapes = Shapes::Exactly(Shape::Vector(3));
    pub const VECTORS: Shapes = Shapes::Vectors;
    pub const ONLY_VECTORS: Shapes = Shapes::OnlyVectors;
    pub const MATRICES: Shapes = Shapes::Matrices;
    pub const SQUARE_MATRICES: Shapes = Shapes::SquareMatrices;
    pub const ANY_SHAPE: Shapes = Shapes::Any;
}
