//! Types, paths, qualifiers and attributes.

use wavec_grammars::class::*;

use super::Builder;
use crate::ast::{
    Attribute, Attributes, Enum, Extents, NamedArgument, Path, Qualifier, Segment, Struct, Tok,
    Type, TypeKind,
};

impl Builder<'_> {
    pub(super) fn ty(&mut self) -> Type {
        let first = self.here();
        let qualifiers = self.qualifiers();
        self.qualified_type(first, qualifiers)
    }

    /// The rest of a type whose leading qualifiers have been read.
    pub(super) fn qualified_type(&mut self, first: Tok, mut qualifiers: Vec<Qualifier>) -> Type {
        let kind = match self.peek() {
            STRUCT => TypeKind::Struct(Box::new(self.structure())),
            ENUM => TypeKind::Enum(Box::new(self.enumeration())),
            SPIRV_TYPE => {
                self.bump();
                TypeKind::Spirv(self.named_arguments())
            }
            _ => self.type_name(),
        };
        qualifiers.append(&mut self.qualifiers());
        self.finish_type(first, qualifiers, kind)
    }

    pub(super) fn finish_type(
        &mut self,
        first: Tok,
        qualifiers: Vec<Qualifier>,
        kind: TypeKind,
    ) -> Type {
        let extents = self.extents(OPEN_EXTENT);
        Type { qualifiers: qualifiers.into(), kind, extents, range: self.since(first) }
    }

    pub(super) fn type_name(&mut self) -> TypeKind {
        match self.at_path() {
            true => TypeKind::Path(Box::new(self.path())),
            false => TypeKind::Name(self.bump()),
        }
    }

    #[inline]
    pub(super) fn extents(&mut self, open: u8) -> Extents {
        let mut extents = Vec::new();
        while self.ahead(1) != OPEN_BRACKET && self.eat(open) {
            extents.push((!self.eat(CLOSE_BRACKET)).then(|| self.expression_and_close()));
        }
        extents.into()
    }

    pub(super) fn qualifiers(&mut self) -> Vec<Qualifier> {
        let mut qualifiers = Vec::new();
        while let class @ (QUALIFIER | CONST | LAYOUT | UNSIGNED_CONSTRUCTOR) = self.peek() {
            let word = self.bump();
            let arguments = if class == LAYOUT { self.named_arguments() } else { Box::default() };
            qualifiers.push(Qualifier { word, arguments });
        }
        qualifiers
    }

    fn named_arguments(&mut self) -> Box<[NamedArgument]> {
        self.bracketed(|this| {
            let name = (this.ahead(1) == BIND).then(|| this.bump());
            this.eat(BIND);
            NamedArgument { name, value: this.value() }
        })
    }

    /// Whether a path that is more than a name starts here.
    #[inline]
    pub(super) fn at_path(&self) -> bool {
        match self.peek() {
            NAME => matches!(self.ahead(1), SCOPE | OPEN_TEMPLATE),
            class => matches!(class, SCOPE | TYPENAME | TEMPLATE),
        }
    }

    /// Stops before the `::` of `S::operator+`.
    pub(super) fn path(&mut self) -> Path {
        let first = self.here();
        self.eat(TYPENAME);
        let from_root = self.eat(SCOPE);
        let mut segments = Vec::new();
        loop {
            self.eat(TEMPLATE);
            let name = self.bump();
            let arguments =
                (self.peek() == OPEN_TEMPLATE).then(|| self.bracketed(Self::type_or_value));
            segments.push(Segment { name, arguments });
            if self.ahead(1) == OPERATOR || !self.eat(SCOPE) {
                return Path { from_root, segments: segments.into(), range: self.since(first) };
            }
        }
    }

    fn structure(&mut self) -> Struct {
        let keyword = self.bump();
        let attributes = self.attributes();
        let name = (self.peek() == NAME || self.at_path()).then(|| self.path());
        let bases = match self.eat(COLON) {
            true => self.separated(|this| {
                this.eat(ACCESS);
                this.ty()
            }),
            false => Box::default(),
        };
        let members = (self.peek() == OPEN_MEMBERS).then(|| self.members());
        Struct { keyword, attributes, name, bases, members }
    }

    fn enumeration(&mut self) -> Enum {
        self.bump();
        Enum {
            scoped: self.eat(STRUCT),
            name: self.take(NAME),
            underlying: self.eat(COLON).then(|| self.ty()),
            enumerators: (self.peek() == OPEN_MEMBERS)
                .then(|| self.bracketed(|this| (this.bump(), this.initializer()))),
        }
    }

    /// All the attribute lists that are next.
    #[inline]
    pub(super) fn attributes(&mut self) -> Attributes {
        let mut attributes = Vec::new();
        while self.peek() == OPEN_BRACKET {
            let doubled = usize::from(self.ahead(1) == OPEN_BRACKET);
            self.position += doubled;
            attributes.extend(self.bracketed(Self::attribute));
            self.position += doubled;
        }
        attributes.into()
    }

    fn attribute(&mut self) -> Attribute {
        let first = self.bump();
        let (namespace, name) =
            if self.eat(SCOPE) { (Some(first), self.bump()) } else { (None, first) };
        let arguments = if self.peek() == OPEN_PAREN { self.arguments() } else { Box::default() };
        Attribute { namespace, name, arguments, range: self.since(first) }
    }
}
