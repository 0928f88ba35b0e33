//! Prints a tree as S-expressions, leaving out what is absent.

use wavec_syntax::Unit;
use wavec_syntax::ast::*;

pub(crate) fn declarations(unit: Unit) -> impl Iterator<Item = String> {
    unit.tree.decls.iter().map(move |decl| decl.print(unit) + "\n")
}

trait Print {
    fn print(&self, unit: Unit) -> String;
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

macro_rules! words {
    ($unit:ident; $($part:expr),*) => { join([$($part.print($unit)),*]) };
}

macro_rules! node {
    ($unit:ident; $($part:expr),*) => { format!("({})", words!($unit; $($part),*)) };
}

macro_rules! printers {
    ($($ty:ty: |$this:ident, $unit:pat_param| $body:expr;)*) => {$(
        impl Print for $ty {
            fn print(&self, $unit: Unit) -> String {
                let $this = self;
                $body
            }
        }
    )*};
}

impl<T: Print> Print for Option<T> {
    fn print(&self, unit: Unit) -> String {
        self.as_ref().map(|inner| inner.print(unit)).unwrap_or_default()
    }
}

impl<T: Print + ?Sized> Print for Box<T> {
    fn print(&self, unit: Unit) -> String {
        T::print(self, unit)
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, unit: Unit) -> String {
        join(self.iter().map(|item| item.print(unit)))
    }
}

fn extents(extents: &Extents, u: Unit) -> String {
    extents.iter().map(|extent| format!("[{}]", extent.print(u))).collect()
}

fn angles<T: Print>(arguments: &Option<Box<[T]>>, u: Unit) -> String {
    arguments.as_ref().map(|arguments| format!("<{}>", arguments.print(u))).unwrap_or_default()
}

fn tagged(tag: &str, value: &impl Print, u: Unit) -> String {
    let value = value.print(u);
    if value.is_empty() { value } else { format!("{tag}{value}") }
}

printers! {
    String: |text, _| text.clone();
    &str: |text, _| text.to_string();
    Tok: |tok, u| u.text(*tok).into();
    ExprId: |id, u| expr(u.expr(*id), u);
    StmtId: |id, u| stmt(&u.stmt(*id).kind, u);
    Decl: |decl, u| words!(u; decl.attributes, declaration(&decl.kind, u));
    Path: |path, u| {
        let segments = path.segments.iter().map(|it| it.name.print(u) + &angles(&it.arguments, u));
        let root = path.from_root.then(String::new);
        root.into_iter().chain(segments).collect::<Vec<_>>().join("::")
    };
    TypeOrExpr: |either, u| match either {
        TypeOrExpr::Type(ty) => node!(u; "type", ty),
        TypeOrExpr::Expr(expr) => expr.print(u),
    };
    Type: |ty, u| words!(u; ty.qualifiers, type_kind(&ty.kind, u) + &extents(&ty.extents, u));
    Qualifier: |it, u| match it.arguments.is_empty() {
        true => tagged("@", &it.word, u),
        false => format!("@{}", node!(u; it.word, it.arguments)),
    };
    NamedArgument: |it, u| match it.name {
        Some(name) => name.print(u) + "=" + &it.value.print(u),
        None => it.value.print(u),
    };
    Attribute: |it, u| format!("#{}", node!(u; it.namespace, it.name, it.arguments));
    Annotation: |it, u| match it {
        Annotation::Semantic(name) => tagged(":", name, u),
        Annotation::Call { name, arguments, .. } => format!(":{}", node!(u; name, arguments)),
        Annotation::BitWidth(width) => tagged("bits:", width, u),
    };
    Enumerator: |it, u| it.0.print(u) + &tagged("=", &it.1, u);
    Declarator: |it, u| {
        let name = it.name.print(u) + &extents(&it.extents, u);
        let owner = tagged("of:", &it.owner, u);
        node!(u; owner, name, it.annotations, tagged("= ", &it.initializer, u))
    };
    Parameter: |it, u| {
        let name = it.name.print(u) + &extents(&it.extents, u);
        node!(u; it.attributes, it.ty, name, it.annotations, tagged("= ", &it.default, u))
    };
    TemplateParameter: |it, u| node!(u; it.ty, it.name, tagged("= ", &it.default, u));
    Condition: |it, u| match it {
        Condition::Expr(expr) => expr.print(u),
        Condition::Decl(decl) => decl.print(u),
    };
}

fn expr(expr: &Expr, u: Unit) -> String {
    let Range { first, last } = expr.range;
    assert!(first.0 <= last.0);
    match &expr.kind {
        ExprKind::Error => "error".into(),
        ExprKind::Number(tok) | ExprKind::Character(tok) | ExprKind::Name(tok) => tok.print(u),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::String => (first.0..=last.0).map(|tok| u.text(Tok(tok))).collect(),
        ExprKind::Path(path) => path.print(u),
        ExprKind::This => "This".into(),
        ExprKind::Unary(op, a) => node!(u; format!("{op:?}"), a),
        ExprKind::Binary(op, a, b) => node!(u; format!("{op:?}"), a, b),
        ExprKind::Assign(op, a, b) => node!(u; "=", op.map(|op| format!("{op:?}")), a, b),
        ExprKind::Conditional(a, b, c) => node!(u; "?", a, b, c),
        ExprKind::Comma(a, b) => node!(u; ",", a, b),
        ExprKind::Index(a, b) => node!(u; "index", a, b),
        ExprKind::Member(a, name) => node!(u; ".", a, name),
        ExprKind::MemberPath(a, path) => node!(u; ".", a, path),
        ExprKind::Call(callee, arguments) => node!(u; "call", callee, arguments),
        ExprKind::Construct(ty, arguments) => node!(u; "construct", ty, arguments),
        ExprKind::Cast(ty, a) => node!(u; "cast", ty, a),
        ExprKind::SizeOf(a) => node!(u; "sizeof", a),
        ExprKind::InitializerList(items) => node!(u; "list", items),
    }
}

fn type_kind(kind: &TypeKind, u: Unit) -> String {
    let braces = |inner: String| format!("{{{inner}}}");
    match kind {
        TypeKind::Error => "error".into(),
        TypeKind::Name(name) => name.print(u),
        TypeKind::Path(path) => path.print(u),
        TypeKind::Struct(it) => {
            let members = it.members.as_ref().map(|members| braces(members.print(u)));
            node!(u; it.keyword, it.attributes, it.name, tagged(": ", &it.bases, u), members)
        }
        TypeKind::Enum(it) => {
            let values = it.enumerators.as_ref().map(|values| braces(values.print(u)));
            let keyword = if it.scoped { "enum-class" } else { "enum" };
            node!(u; keyword, it.name, tagged(": ", &it.underlying, u), values)
        }
        TypeKind::Spirv(arguments) => node!(u; "spirv", arguments),
    }
}

fn declaration(kind: &DeclKind, u: Unit) -> String {
    match kind {
        DeclKind::Error(names) => node!(u; "error", names),
        DeclKind::Variables { ty, declarators } => node!(u; "var", ty, declarators),
        DeclKind::Function(it) => {
            let owner = tagged("of:", &it.owner, u);
            let name = it.name.print(u) + &angles(&it.specialization, u);
            let operator = it.operator.map(|operator| format!("{operator:?}"));
            let rest = words!(u; it.is_const.then_some("const"), it.annotations, it.body);
            node!(u; "fn", it.result, owner, name, operator, node!(u; it.parameters), rest)
        }
        DeclKind::Block(it) => {
            node!(u; "block", it.qualifiers, it.name, it.annotations, it.members, it.instance)
        }
        DeclKind::Qualifiers { qualifiers, names } => node!(u; "qualify", qualifiers, names),
        DeclKind::Precision(ty) => node!(u; "precision", ty),
        DeclKind::Namespace { name, decls } => node!(u; "namespace", name, decls),
        DeclKind::Alias { name, ty } => node!(u; "alias", name, ty),
        DeclKind::Using(path) => node!(u; "using", path),
        DeclKind::UsingNamespace(path) => node!(u; "using-namespace", path),
        DeclKind::Template { parameters, decl } => node!(u; "template", parameters, decl),
        DeclKind::StaticAssert { condition, message } => node!(u; "assert", condition, message),
        DeclKind::Effect => node!(u; "effect"),
    }
}

fn stmt(kind: &StmtKind, u: Unit) -> String {
    match kind {
        StmtKind::Error(names) => node!(u; "error", names),
        StmtKind::Empty => ";".into(),
        StmtKind::Expr(expr) => expr.print(u),
        StmtKind::Decl(decl) => decl.print(u),
        StmtKind::Block(statements) => {
            let lines = statements.iter().map(|statement| format!("\n{}", statement.print(u)));
            format!("{{{}}}", lines.collect::<String>().replace('\n', "\n  "))
        }
        StmtKind::Attributed(attributes, inner) => words!(u; attributes, inner),
        StmtKind::If { condition, then, otherwise } => node!(u; "if", condition, then, otherwise),
        StmtKind::While { condition, body } => node!(u; "while", condition, body),
        StmtKind::DoWhile { body, condition } => node!(u; "do", body, condition),
        StmtKind::For { init, condition, step, body } => {
            node!(u; "for", init, tagged("while:", condition, u), tagged("step:", step, u), body)
        }
        StmtKind::Switch { selector, body } => node!(u; "switch", selector, body),
        StmtKind::Case(value) => node!(u; "case", value),
        StmtKind::Default => node!(u; "default"),
        StmtKind::Break => node!(u; "break"),
        StmtKind::Continue => node!(u; "continue"),
        StmtKind::Return(value) => node!(u; "return", value),
        StmtKind::Keyword(word) => node!(u; "keyword", word),
    }
}
