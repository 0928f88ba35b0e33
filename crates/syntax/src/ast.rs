//! The syntax tree of both languages.
//!
//! A tree holds no names and no places, only indices into the tokens of its own declaration. So
//! one tree serves every declaration with the same sequence of token kinds, in any job.

use wavec_source::{Arena, define_id};

define_id! {
    pub struct ExprId;
    pub struct StmtId;
}

/// A token, counted from the start of the tree's tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tok(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub first: Tok,
    pub last: Tok,
}

impl From<Tok> for Range {
    fn from(tok: Tok) -> Range {
        Range { first: tok, last: tok }
    }
}

/// What one run of top-level tokens parses to: usually a single declaration.
#[derive(Debug, Default)]
pub struct Tree {
    pub decls: Vec<Decl>,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub range: Range,
}

/// Parentheses leave no node.
#[derive(Debug)]
pub enum ExprKind {
    /// A syntax error that has been reported.
    Error,
    Number(Tok),
    Bool(bool),
    Character(Tok),
    /// The tokens of the expression's range, which are joined.
    String,
    Name(Tok),
    /// A name with `::` or template arguments.
    Path(Box<Path>),
    This,
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    Index(ExprId, ExprId),
    Member(ExprId, Tok),
    /// `a.Load<T>` or `a.Base::member`.
    MemberPath(ExprId, Box<Path>),
    /// Also a constructor whose type is a plain name or path, as only the checker can tell.
    Call(ExprId, Box<[ExprId]>),
    /// A constructor whose type can't be a function: `float[3](…)`, `unsigned int(…)`.
    Construct(Box<Type>, Box<[ExprId]>),
    Cast(Box<Type>, ExprId),
    SizeOf(Box<TypeOrExpr>),
    InitializerList(Box<[ExprId]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// `a`, `a::b<c>::d` or `::a`.
#[derive(Debug)]
pub struct Path {
    pub from_root: bool,
    /// Never empty.
    pub segments: Box<[Segment]>,
    pub range: Range,
}

#[derive(Debug)]
pub struct Segment {
    pub name: Tok,
    pub arguments: Option<Box<[TypeOrExpr]>>,
}

/// A bare name or path is an `Expr` here, although it may name a type.
#[derive(Debug)]
pub enum TypeOrExpr {
    Type(Type),
    Expr(ExprId),
}

/// Array extents as written, outermost first. `None` is `[]`.
pub type Extents = Box<[Option<ExprId>]>;

#[derive(Debug)]
pub struct Type {
    /// All of the declaration's qualifiers, on either side of the type's name.
    pub qualifiers: Box<[Qualifier]>,
    pub kind: TypeKind,
    pub extents: Extents,
    pub range: Range,
}

#[derive(Debug)]
pub enum TypeKind {
    /// A syntax error that has been reported.
    Error,
    /// Built-in types are names like any other. A lone `unsigned` is such a name; before a type's
    /// name it is a qualifier.
    Name(Tok),
    Path(Box<Path>),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
    /// `spirv_type(…)`.
    Spirv(Box<[NamedArgument]>),
}

#[derive(Debug)]
pub struct Qualifier {
    /// `const`, `in`, `layout`, `row_major`, `spirv_decorate` and so on.
    pub word: Tok,
    /// What follows it in parentheses.
    pub arguments: Box<[NamedArgument]>,
}

/// `name = value` or `value`. So the `std430` of `layout(std430)` is a value of kind `Name`.
#[derive(Debug)]
pub struct NamedArgument {
    pub name: Option<Tok>,
    /// A list in square brackets is an `InitializerList`.
    pub value: ExprId,
}

/// `[name(…)]` or `[[namespace::name(…)]]`.
#[derive(Debug)]
pub struct Attribute {
    pub namespace: Option<Tok>,
    pub name: Tok,
    pub arguments: Box<[ExprId]>,
    pub range: Range,
}

pub type Attributes = Box<[Attribute]>;

/// What follows a colon in an HLSL declaration.
#[derive(Debug)]
pub enum Annotation {
    Semantic(Tok),
    /// `register(t0, space1)`, `packoffset(c1.y)`, `read(caller)`.
    Call {
        name: Tok,
        arguments: Box<[ExprId]>,
        range: Range,
    },
    BitWidth(ExprId),
}

#[derive(Debug)]
pub struct Struct {
    /// `struct`, `class` or `interface`.
    pub keyword: Tok,
    pub attributes: Attributes,
    /// A specialization's has template arguments.
    pub name: Option<Path>,
    pub bases: Box<[Type]>,
    /// `None` in `struct S;` and `struct S s;`.
    pub members: Option<Box<[Decl]>>,
}

#[derive(Debug)]
pub struct Enum {
    pub scoped: bool,
    pub name: Option<Tok>,
    pub underlying: Option<Type>,
    pub enumerators: Option<Box<[Enumerator]>>,
}

/// A name and its value.
pub type Enumerator = (Tok, Option<ExprId>);

#[derive(Debug)]
pub struct Decl {
    pub attributes: Attributes,
    pub kind: DeclKind,
    pub range: Range,
}

#[derive(Debug)]
pub enum DeclKind {
    /// A syntax error that has been reported, with the names that it may have meant to declare.
    Error(Box<[Tok]>),
    /// Variables or fields. With no declarator it only defines its type. `typedef` is a qualifier.
    Variables {
        ty: Type,
        declarators: Box<[Declarator]>,
    },
    Function(Box<Function>),
    /// A GLSL interface block, or an HLSL `cbuffer` or `tbuffer`.
    Block(Box<Block>),
    /// `layout(…) in;`, or with names `invariant a, b;`.
    Qualifiers {
        qualifiers: Box<[Qualifier]>,
        names: Box<[Tok]>,
    },
    /// `precision highp float;`: the precision is the type's qualifier.
    Precision(Type),
    Namespace {
        name: Option<Tok>,
        decls: Box<[Decl]>,
    },
    /// `using name = type;`
    Alias {
        name: Tok,
        ty: Type,
    },
    /// `using a::b;`
    Using(Path),
    UsingNamespace(Path),
    Template {
        parameters: Box<[TemplateParameter]>,
        decl: Box<Decl>,
    },
    StaticAssert {
        condition: ExprId,
        message: Option<ExprId>,
    },
    /// Effect-framework syntax with no meaning in a shader, such as a `technique`.
    Effect,
}

#[derive(Debug)]
pub struct Declarator {
    /// For a bit field with no name, its colon.
    pub name: Tok,
    /// The `S` of `int S::member = 1;`.
    pub owner: Option<Box<Path>>,
    /// The `<int>` of `template <> static const bool v<int> = true;`.
    pub specialization: Option<Box<[TypeOrExpr]>>,
    pub extents: Extents,
    pub annotations: Box<[Annotation]>,
    pub initializer: Option<ExprId>,
}

#[derive(Debug)]
pub struct Block {
    /// For HLSL, the `cbuffer` or `tbuffer` is the last of these.
    pub qualifiers: Box<[Qualifier]>,
    pub name: Tok,
    pub annotations: Box<[Annotation]>,
    pub members: Box<[Decl]>,
    pub instance: Option<Declarator>,
}

#[derive(Debug)]
pub struct Function {
    pub result: Type,
    /// For an operator, the `operator` keyword.
    pub name: Tok,
    pub operator: Option<Operator>,
    /// The `S` of `void S::f() {}`.
    pub owner: Option<Path>,
    /// The `<int>` of `template <> void f<int>()`.
    pub specialization: Option<Box<[TypeOrExpr]>>,
    /// `(void)` is empty.
    pub parameters: Box<[Parameter]>,
    pub is_const: bool,
    pub annotations: Box<[Annotation]>,
    /// A `Block`. Attributes after the prototype are with the declaration's.
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+` and `-` are always `Binary`; the parameters tell which is meant.
    Binary(BinaryOp),
    /// `++` and `--` are always the prefix forms.
    Unary(UnaryOp),
    Assign(Option<BinaryOp>),
    Index,
    Call,
    /// `operator T()`, where `T` is the function's result.
    Conversion,
}

#[derive(Debug)]
pub struct Parameter {
    pub attributes: Attributes,
    pub ty: Type,
    pub name: Option<Tok>,
    pub extents: Extents,
    pub annotations: Box<[Annotation]>,
    pub default: Option<ExprId>,
    pub range: Range,
}

#[derive(Debug)]
pub struct TemplateParameter {
    /// `None` for `typename T`.
    pub ty: Option<Type>,
    pub name: Option<Tok>,
    pub default: Option<TypeOrExpr>,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub range: Range,
}

#[derive(Debug)]
pub enum StmtKind {
    /// A syntax error that has been reported, with the names that it may have meant to declare.
    Error(Box<[Tok]>),
    Empty,
    Expr(ExprId),
    Decl(Box<Decl>),
    Block(Box<[StmtId]>),
    Attributed(Attributes, StmtId),
    If {
        condition: Condition,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        init: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// The labels are statements of the body.
    Switch {
        selector: Condition,
        body: StmtId,
    },
    Case(ExprId),
    Default,
    Break,
    Continue,
    Return(Option<ExprId>),
    /// `discard`, `demote`, `terminateInvocation`, `ignoreIntersectionEXT`, `terminateRayEXT`.
    Keyword(Tok),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expr(ExprId),
    /// `while (bool b = f())`: a `Decl` statement with one initialized variable.
    Decl(StmtId),
}

impl UnaryOp {
    pub fn sign(self) -> &'static str {
        match self {
            UnaryOp::Plus => "+",
            UnaryOp::Negate => "-",
            UnaryOp::Not => "!",
            UnaryOp::Complement => "~",
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
            UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        }
    }
}

impl BinaryOp {
    pub fn sign(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::And => "&&",
            BinaryOp::Or => "||",
            BinaryOp::Xor => "^^",
            BinaryOp::Equal => "==",
            BinaryOp::NotEqual => "!=",
            BinaryOp::Less => "<",
            BinaryOp::LessEqual => "<=",
            BinaryOp::Greater => ">",
            BinaryOp::GreaterEqual => ">=",
        }
    }
}
