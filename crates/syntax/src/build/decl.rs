//! Declarations.

use wavec_grammars::class::*;
use wavec_source::with_stack;

use super::Builder;
use super::expr::operator;
use crate::ast::{
    Annotation, Attributes, Block, Decl, DeclKind, Declarator, Expr, ExprKind, Function, Operator,
    Parameter, Path, Qualifier, Segment, TemplateParameter, Tok,
};
use crate::parser::{Declaration, Kind};

impl Builder<'_> {
    /// Up to a closing brace or the end.
    pub(super) fn declarations(&mut self) -> Vec<Decl> {
        let mut decls = Vec::with_capacity(1);
        loop {
            let first = self.here();
            match self.peek() {
                _ if self.node() == Some(Kind::Broken) => {
                    let kind = DeclKind::Error(self.broken());
                    let range = self.since(first);
                    decls.push(Decl { attributes: Attributes::default(), kind, range });
                }
                CLOSE_BRACE => return decls,
                SEMICOLON | ACCESS | COLON => self.position += 1,
                _ => {
                    let attributes = self.attributes();
                    decls.push(self.declaration(first, attributes));
                }
            }
        }
    }

    pub(super) fn members(&mut self) -> Box<[Decl]> {
        self.bump();
        let members = with_stack(|| self.declarations());
        self.bump();
        members.into()
    }

    /// `first` is where the attributes start.
    pub(super) fn declaration(&mut self, first: Tok, mut attributes: Attributes) -> Decl {
        let Some(node @ Kind::Declaration(rule)) = self.node() else {
            unreachable!("the grammar has a declaration here")
        };
        let end = self.nodes[0].end as usize;
        self.enter(node);
        let kind = match rule {
            Declaration::Variables => self.variables(&mut attributes),
            Declaration::Function => DeclKind::Function(Box::new(self.function(&mut attributes))),
            Declaration::Block => DeclKind::Block(Box::new(self.block(&mut attributes))),
            Declaration::Qualifiers => DeclKind::Qualifiers {
                qualifiers: self.qualifiers().into(),
                names: if self.peek() == NAME { self.separated(Self::bump) } else { [].into() },
            },
            Declaration::Precision => {
                self.bump();
                DeclKind::Precision(self.ty())
            }
            Declaration::Namespace => {
                self.bump();
                DeclKind::Namespace { name: self.take(NAME), decls: self.members() }
            }
            Declaration::Using => self.using(),
            Declaration::Template => self.template(),
            Declaration::StaticAssert => {
                self.bump();
                let arguments = self.arguments();
                DeclKind::StaticAssert {
                    condition: arguments[0],
                    message: arguments.get(1).copied(),
                }
            }
            Declaration::Technique => DeclKind::Effect,
        };
        self.position = end;
        Decl { attributes, kind, range: self.since(first) }
    }

    pub(super) fn variables(&mut self, attributes: &mut Attributes) -> DeclKind {
        let ty = self.ty();
        let declarators = match self.peek() {
            SEMICOLON => Box::default(),
            _ => self.separated(|this| this.declarator(attributes)),
        };
        DeclKind::Variables { ty, declarators }
    }

    fn declarator(&mut self, attributes: &mut Attributes) -> Declarator {
        let is_unnamed = self.peek() == UNNAMED_FIELD;
        let (owner, Segment { name, arguments: specialization }) = self.declared_name();
        let extents = self.extents(OPEN_BRACKET);
        self.trailing_attributes(attributes);
        let annotations = if is_unnamed {
            [Annotation::BitWidth(self.value())].into()
        } else {
            self.annotations()
        };
        self.skip_all(EFFECT);
        let initializer = self.initializer();
        let owner = owner.map(Box::new);
        Declarator { name, owner, specialization, extents, annotations, initializer }
    }

    /// A name, and the path before it.
    fn declared_name(&mut self) -> (Option<Path>, Segment) {
        if !self.at_path() {
            return (None, Segment { name: self.bump(), arguments: None });
        }
        let mut path = self.path();
        let mut segments = path.segments.into_vec();
        if self.eat(SCOPE) {
            segments.push(Segment { name: self.bump(), arguments: None });
        }
        let last = segments.pop().expect("a path has a segment");
        path.range.last = Tok(last.name.0.saturating_sub(2).max(path.range.first.0));
        path.segments = segments.into();
        ((!path.segments.is_empty()).then_some(path), last)
    }

    fn annotations(&mut self) -> Box<[Annotation]> {
        let mut annotations = Vec::new();
        while self.eat(COLON) {
            let value = self.value();
            let Expr { kind, range } = &self.tree.exprs[value];
            annotations.push(match kind {
                ExprKind::Name(name) => Annotation::Semantic(*name),
                ExprKind::Call(callee, arguments) => match self.tree.exprs[*callee].kind {
                    ExprKind::Name(name) => {
                        Annotation::Call { name, arguments: arguments.clone(), range: *range }
                    }
                    _ => Annotation::BitWidth(value),
                },
                _ => Annotation::BitWidth(value),
            });
        }
        annotations.into()
    }

    fn function(&mut self, attributes: &mut Attributes) -> Function {
        let first = self.here();
        let mut qualifiers = self.qualifiers();
        let conversion = self.take(OPERATOR);
        qualifiers.append(&mut self.qualifiers());
        let mut result = self.qualified_type(first, qualifiers);
        let (owner, Segment { name, arguments: specialization }) = match conversion {
            Some(name) => (None, Segment { name, arguments: None }),
            None => self.declared_name(),
        };
        let operator = match conversion {
            Some(_) => Some(Operator::Conversion),
            None => (self.classes[name.0 as usize] == OPERATOR).then(|| self.operator_name()),
        };
        let parameters = self.bracketed(Self::parameter);
        let is_const = self.eat(CONST);
        // HLSL spells an array result `float f()[2]`.
        result.extents = self.extents(OPEN_BRACKET).into_iter().chain(result.extents).collect();
        let annotations = self.annotations();
        self.trailing_attributes(attributes);
        let body = (self.peek() == OPEN_BRACE).then(|| self.statement());
        Function {
            result,
            name,
            operator,
            owner,
            specialization,
            parameters,
            is_const,
            annotations,
            body,
        }
    }

    fn trailing_attributes(&mut self, attributes: &mut Attributes) {
        if self.peek() == OPEN_BRACKET {
            *attributes = std::mem::take(attributes).into_iter().chain(self.attributes()).collect();
        }
    }

    fn operator_name(&mut self) -> Operator {
        let class = self.peek();
        self.bump();
        operator(class).unwrap_or_else(|| {
            self.bump();
            if class == OPEN_PAREN { Operator::Call } else { Operator::Index }
        })
    }

    fn parameter(&mut self) -> Parameter {
        let first = self.here();
        Parameter {
            attributes: self.attributes(),
            ty: self.ty(),
            name: self.take(NAME),
            extents: self.extents(OPEN_BRACKET),
            annotations: self.annotations(),
            default: self.initializer(),
            range: self.since(first),
        }
    }

    fn block(&mut self, attributes: &mut Attributes) -> Block {
        let mut qualifiers = self.qualifiers();
        let buffer = self.take(CBUFFER);
        qualifiers.extend(buffer.map(|word| Qualifier { word, arguments: Box::default() }));
        let name = self.bump();
        let annotations = self.annotations();
        self.skip_all(EFFECT);
        let members = self.members();
        let instance =
            (buffer.is_none() && self.peek() == NAME).then(|| self.declarator(attributes));
        Block { qualifiers: qualifiers.into(), name, annotations, members, instance }
    }

    fn using(&mut self) -> DeclKind {
        self.bump();
        if self.eat(NAMESPACE) {
            DeclKind::UsingNamespace(self.path())
        } else if self.ahead(1) == ASSIGN {
            let name = self.bump();
            self.bump();
            DeclKind::Alias { name, ty: self.ty() }
        } else {
            DeclKind::Using(self.path())
        }
    }

    fn template(&mut self) -> DeclKind {
        self.bump();
        let parameters = self.bracketed(|this| TemplateParameter {
            ty: (!this.eat(TYPE_PARAMETER)).then(|| this.ty()),
            name: this.take(NAME),
            default: this.eat(ASSIGN).then(|| this.type_or_value()),
        });
        let first = self.here();
        let decl = if self.peek() == TEMPLATE && self.ahead(1) == OPEN_TEMPLATE {
            let kind = self.template();
            Decl { attributes: Attributes::default(), kind, range: self.since(first) }
        } else {
            let attributes = self.attributes();
            self.declaration(first, attributes)
        };
        DeclKind::Template { parameters, decl: Box::new(decl) }
    }
}
