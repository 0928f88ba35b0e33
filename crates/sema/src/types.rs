//! The types of the source languages.

use std::fmt;
use std::ops::{Index, IndexMut};

use wavec_ir::{self as ir, BlockKind, ConstId, Decoration, InternSet, Module};
use wavec_source::{Arena, Span, Symbol, define_id, with_stack};

use crate::layout::LayoutRules;
use crate::tree::{Precision, Traits};
use crate::{Component, Numeric, Shape};

define_id! {
    pub struct RecordId;
}

/// An interned type. Numeric types are encoded in the id, so they need no table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    /// Something that has been reported. Whatever involves it is not reported again.
    Error,
    Void,
    String,
    Numeric(Numeric),
    /// The length may be a specialization constant. Use [`Sema::array`](crate::Sema::array).
    Array {
        element: Ty,
        length: Option<ConstId>,
    },
    Record(RecordId),
    /// `id` is the front end's own.
    Enum {
        name: Symbol,
        id: u32,
        underlying: Component,
    },
    /// The device address of a block.
    Reference(RecordId),
    Opaque(Opaque),
}

/// A type that only its front end looks into, such as a texture, a buffer or a ray query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub name: Symbol,
    /// The front end's own.
    pub tag: u32,
    /// The template argument.
    pub element: Option<Ty>,
    /// What a value is. For a resource that is a pointer to its descriptor, so a global variable
    /// of the type is the descriptor, and any other variable holds the pointer.
    pub ir: ir::TypeId,
}

/// A struct or a block.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub name: Option<Symbol>,
    pub span: Span,
    pub fields: Vec<Field>,
    pub block: Option<Block>,
}

/// Explicit layout always starts at a block, and holds for all that it contains.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// `None` for a stage's inputs and outputs.
    pub rules: Option<LayoutRules>,
    /// What a reference to the block promises of its address.
    pub alignment: u32,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: Ty,
    pub span: Span,
    pub precision: Precision,
    pub traits: Traits,
    /// Whether matrices are stored with their vectors' components apart: SPIR-V's and GLSL's
    /// `row_major`, HLSL's `column_major`. `None` takes it from the enclosing field.
    pub transposed: Option<bool>,
    pub offset: Option<u32>,
    pub alignment: Option<u32>,
    pub decorations: Vec<Decoration>,
}

impl Field {
    pub fn new(name: Symbol, ty: Ty, span: Span) -> Field {
        Field {
            name,
            ty,
            span,
            precision: Precision::None,
            traits: Traits::empty(),
            transposed: None,
            offset: None,
            alignment: None,
            decorations: Vec::new(),
        }
    }
}

impl Record {
    pub fn field_named(&self, name: Symbol) -> Option<u32> {
        self.fields.iter().position(|field| field.name == name).map(|index| index as u32)
    }
}

const FIRST_NUMERIC: usize = 3;
const FIRST_INTERNED: usize = FIRST_NUMERIC + Component::ALL.len() * Shape::COUNT;

impl Ty {
    pub const ERROR: Ty = Ty(0);
    pub const VOID: Ty = Ty(1);
    pub const STRING: Ty = Ty(2);
    pub const BOOL: Ty = Ty::scalar(Component::Bool);
    pub const INT: Ty = Ty::scalar(Component::I32);
    pub const UINT: Ty = Ty::scalar(Component::U32);
    pub const FLOAT: Ty = Ty::scalar(Component::F32);

    pub const fn new(component: Component, shape: Shape) -> Ty {
        Ty((FIRST_NUMERIC + component as usize * Shape::COUNT + shape.index()) as u32)
    }

    pub const fn scalar(component: Component) -> Ty {
        Ty::new(component, Shape::Scalar)
    }

    /// A length of one gives the scalar.
    pub const fn vector(component: Component, len: u8) -> Ty {
        Ty::new(component, Shape::of_len(len))
    }

    #[inline]
    pub fn numeric(self) -> Option<Numeric> {
        let index = (self.0 as usize).checked_sub(FIRST_NUMERIC)?;
        let component = *Component::ALL.get(index / Shape::COUNT)?;
        Some(Numeric { component, shape: Shape::from_index(index % Shape::COUNT) })
    }

    pub fn component(self) -> Option<Component> {
        Some(self.numeric()?.component)
    }

    pub fn shape(self) -> Option<Shape> {
        Some(self.numeric()?.shape)
    }

    /// The same shape of another component. Other types count as scalars.
    pub fn with_component(self, component: Component) -> Ty {
        Ty::new(component, self.shape().unwrap_or(Shape::Scalar))
    }

    pub fn is_error(self) -> bool {
        self == Ty::ERROR
    }

    pub fn is_integer_scalar(self) -> bool {
        self.numeric()
            .is_some_and(|ty| ty.shape == Shape::Scalar && ty.component.scalar().is_integer())
    }
}

impl From<Numeric> for Ty {
    fn from(numeric: Numeric) -> Ty {
        Ty::new(numeric.component, numeric.shape)
    }
}

/// Writes a numeric type's name in the shader's language.
pub(crate) type Spelling = fn(Numeric, &mut fmt::Formatter<'_>) -> fmt::Result;

#[derive(Debug)]
pub struct Types {
    interned: InternSet<TyKind>,
    records: Arena<RecordId, Record>,
    spelling: Spelling,
}

impl Types {
    pub(crate) fn new(spelling: Spelling) -> Types {
        Types { interned: InternSet::default(), records: Arena::default(), spelling }
    }

    pub fn intern(&mut self, kind: TyKind) -> Ty {
        match kind {
            TyKind::Error => Ty::ERROR,
            TyKind::Void => Ty::VOID,
            TyKind::String => Ty::STRING,
            TyKind::Numeric(numeric) => numeric.into(),
            _ => Ty((FIRST_INTERNED + self.interned.insert_full(kind).0) as u32),
        }
    }

    #[inline]
    pub fn kind(&self, ty: Ty) -> TyKind {
        match (ty, ty.numeric()) {
            (_, Some(numeric)) => TyKind::Numeric(numeric),
            (Ty::ERROR, _) => TyKind::Error,
            (Ty::VOID, _) => TyKind::Void,
            (Ty::STRING, _) => TyKind::String,
            _ => self.interned[ty.0 as usize - FIRST_INTERNED],
        }
    }

    /// Its fields may change until its IR type is first asked for, which checking only does for
    /// constants and where a front end says so.
    pub fn add_record(&mut self, record: Record) -> (Ty, RecordId) {
        let id = self.records.push(record);
        (self.intern(TyKind::Record(id)), id)
    }

    pub fn record_id(&self, ty: Ty) -> Option<RecordId> {
        if let TyKind::Record(id) = self.kind(ty) { Some(id) } else { None }
    }

    pub fn opaque(&self, ty: Ty) -> Option<Opaque> {
        if let TyKind::Opaque(opaque) = self.kind(ty) { Some(opaque) } else { None }
    }

    pub fn array(&self, ty: Ty) -> Option<(Ty, Option<ConstId>)> {
        match self.kind(ty) {
            TyKind::Array { element, length } => Some((element, length)),
            _ => None,
        }
    }

    /// The type without any array extents.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Some((element, _)) = self.array(ty) {
            ty = element;
        }
        ty
    }

    /// The type of an element, vector, component or field. Only a record looks at `index`.
    pub fn part(&self, ty: Ty, index: u32) -> Option<Ty> {
        match self.kind(ty) {
            TyKind::Numeric(ty) => Some(Ty::new(ty.component, ty.shape.parts()?.0)),
            TyKind::Array { element, .. } => Some(element),
            TyKind::Record(id) => Some(self[id].fields.get(index as usize)?.ty),
            _ => None,
        }
    }

    /// How many parts the type has, if it has any and their number is fixed.
    pub fn part_count(&self, ty: Ty, module: &Module) -> Option<u32> {
        match self.kind(ty) {
            TyKind::Numeric(ty) => Some(ty.shape.parts()?.1.into()),
            TyKind::Array { length, .. } => module.integer(length?)?.try_into().ok(),
            TyKind::Record(id) => Some(self[id].fields.len() as u32),
            _ => None,
        }
    }

    /// Whether `test` holds for the type or for any element or field in it.
    pub fn contains(&self, ty: Ty, test: impl Fn(TyKind) -> bool) -> bool {
        // Records repeat inside one another, so each is visited once.
        let mut seen = smallvec::SmallVec::<[Ty; 8]>::from_elem(ty, 1);
        let mut next = 0;
        while let Some(&ty) = seen.get(next) {
            next += 1;
            let mut visit = |part: Ty| {
                if !seen.contains(&part) {
                    seen.push(part);
                }
            };
            match self.kind(ty) {
                kind if test(kind) => return true,
                TyKind::Array { element, .. } => visit(element),
                TyKind::Record(id) => self[id].fields.iter().for_each(|field| visit(field.ty)),
                _ => {}
            }
        }
        false
    }

    /// The type as the shader's language writes it.
    pub fn display<'a>(&'a self, ty: Ty, module: &'a Module) -> impl fmt::Display + 'a {
        TypeName { types: self, module, ty }
    }
}

impl Index<RecordId> for Types {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.records[id]
    }
}

impl IndexMut<RecordId> for Types {
    fn index_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.records[id]
    }
}

struct TypeName<'a> {
    types: &'a Types,
    module: &'a Module,
    ty: Ty,
}

impl fmt::Display for TypeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TypeName { types, module, mut ty } = *self;
        match types.kind(ty) {
            TyKind::Error => f.write_str("{unknown}"),
            TyKind::Void => f.write_str("void"),
            TyKind::String => f.write_str("string"),
            TyKind::Numeric(numeric) => (types.spelling)(numeric, f),
            TyKind::Array { .. } => {
                types.display(types.innermost(ty), module).fmt(f)?;
                while let Some((element, length)) = types.array(ty) {
                    match length.map(|length| module.integer(length)) {
                        Some(Some(length)) => write!(f, "[{length}]")?,
                        Some(None) => f.write_str("[specialized]")?,
                        None => f.write_str("[]")?,
                    }
                    ty = element;
                }
                Ok(())
            }
            TyKind::Record(id) | TyKind::Reference(id) => {
                f.write_str(types[id].name.map_or("{unnamed}", Symbol::as_str))
            }
            TyKind::Enum { name, .. } | TyKind::Opaque(Opaque { name, element: None, .. }) => {
                name.fmt(f)
            }
            TyKind::Opaque(Opaque { name, element: Some(element), .. }) => {
                with_stack(|| write!(f, "{name}<{}>", types.display(element, module)))
            }
        }
    }
}
