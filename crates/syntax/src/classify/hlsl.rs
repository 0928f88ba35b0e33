//! HLSL's classes. Casts and template brackets depend on what names mean, so this follows the
//! declarations and scopes too, as far as brackets and neighbouring tokens show them.

use wavec_grammars::class::*;
use wavec_source::{Symbol, Token};

use super::names::{Meaning, Names, is_numeric};
use super::{Classes, common_keyword};
use crate::split::unmatched_brace;

/// How many tokens are searched for the end of a method's template arguments.
const MAX_LOOKAHEAD: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    File,
    Namespace,
    Struct,
    Enum { scoped: bool },
    Buffer,
    Block,
    Parens,
    ForHeader,
    Brackets,
    TemplateParameters,
    TemplateArguments { of_type: bool },
}

/// An open bracket.
struct Frame {
    scope: Scope,
    open: usize,
    owner: Option<Symbol>,
    mark: usize,
    /// Whether all that it holds so far could be one type.
    may_be_type: bool,
    item: Item,
}

impl Frame {
    fn new(scope: Scope, open: usize, owner: Option<Symbol>, mark: usize) -> Frame {
        Frame { scope, open, owner, mark, may_be_type: true, item: Item::default() }
    }
}

/// The statement or declaration that is being read.
#[derive(Default)]
struct Item {
    /// What a `{` would open, and that scope's name.
    head: Option<Scope>,
    name: Option<Symbol>,
    has_declarators: bool,
    is_typedef: bool,
    is_template: bool,
    /// Where its parameters or loop variables start, which end with it.
    mark: Option<usize>,
    /// A template's own name, which outlives its parameters.
    template: Option<(Symbol, Meaning)>,
}

struct Classifier<'a> {
    tokens: &'a [Token],
    classes: &'a mut Classes,
    names: Names,
    frame: Frame,
    outer: Vec<Frame>,
    /// The latest closing bracket that ends a type.
    type_end: Option<usize>,
    /// The latest name that was declared.
    declared: Option<usize>,
}

pub(super) fn refine(tokens: &[Token], classes: &mut Classes) {
    let mut this = Classifier {
        tokens,
        classes,
        names: Names::default(),
        frame: Frame::new(Scope::File, 0, None, 0),
        outer: Vec::new(),
        type_end: None,
        declared: None,
    };
    for index in 0..tokens.len() {
        match this.classes.0[index] {
            NAME => this.word(index),
            SCOPE => this.mark_member_path(index),
            OPEN_PAREN => this.open_paren(index),
            CLOSE_PAREN => this.close_paren(index),
            OPEN_BRACKET => this.open_bracket(index),
            CLOSE_BRACKET => this.close_bracket(index),
            OPEN_BRACE => this.open_brace(index),
            CLOSE_BRACE => this.close_brace(index),
            LESS => this.less(index),
            GREATER | SHIFT_RIGHT if is_template(this.frame.scope) => this.close_template(index),
            SEMICOLON => this.semicolon(index),
            COLON if this.starts_unnamed_field(index) => this.classes.0[index] = UNNAMED_FIELD,
            _ => this.frame.may_be_type = false,
        }
    }
}

fn is_template(scope: Scope) -> bool {
    matches!(scope, Scope::TemplateParameters | Scope::TemplateArguments { .. })
}

/// Words and the names that they declare.
impl Classifier<'_> {
    #[inline]
    fn word(&mut self, index: usize) {
        let class = self.word_class(index);
        self.classes.0[index] = class;
        match class {
            NAME => self.name(index),
            // An explicit instantiation adds nothing to a shader, whose instances are made on use.
            TEMPLATE if self.starts_instantiation(index) => {
                let rest = self.classes.0[index..].iter_mut();
                rest.take_while(|class| !matches!(**class, SEMICOLON | OPEN_BRACE | CLOSE_BRACE))
                    .for_each(|class| *class = TECHNIQUE);
            }
            QUALIFIER | CONST | TYPENAME | TEMPLATE => {}
            STRUCT if self.classes.near(index, -1) == ENUM => {
                self.frame.item.head = Some(Scope::Enum { scoped: true });
            }
            STRUCT => self.frame.item.head = Some(Scope::Struct),
            ENUM => self.frame.item.head = Some(Scope::Enum { scoped: false }),
            CBUFFER => self.frame.item.head = Some(Scope::Buffer),
            NAMESPACE => self.frame.item.head = Some(Scope::Namespace),
            TECHNIQUE => {
                let body = self.classes.0[index..].iter().position(|&class| class == OPEN_BRACE);
                self.skip_block(index, body.map_or(index, |body| index + body), TECHNIQUE);
            }
            _ => self.frame.may_be_type = false,
        }
    }

    #[inline]
    fn word_class(&mut self, index: usize) -> u8 {
        let near = |offset| self.classes.near(index, offset);
        let symbol = self.tokens[index].text;
        let word = symbol.as_str();
        let in_parameters = self.frame.scope == Scope::TemplateParameters;
        match word {
            "const" => CONST,
            "static" | "extern" | "inline" | "groupshared" | "volatile" | "row_major"
            | "column_major" | "nointerpolation" => QUALIFIER,
            "typedef" => {
                self.frame.item.is_typedef = true;
                QUALIFIER
            }
            "typename" | "class" if in_parameters && near(2) != SCOPE => TYPE_PARAMETER,
            "typename" => TYPENAME,
            "class" => STRUCT,
            "interface" if near(1) == NAME => STRUCT,
            "cbuffer" | "tbuffer" => CBUFFER,
            "enum" => ENUM,
            "namespace" => NAMESPACE,
            "using" => USING,
            "template" => TEMPLATE,
            "operator" => OPERATOR,
            "sizeof" => SIZEOF,
            "this" => THIS,
            "static_assert" | "_Static_assert" if near(1) == OPEN_PAREN => STATIC_ASSERT,
            "public" | "protected" | "private" => ACCESS,
            "void" if self.classes.is_parenthesized(index) && self.is_list(index - 1) => VOID,
            "unsigned" if near(1) == NAME && is_numeric(self.tokens[index + 1].text.as_str()) => {
                let constructs = near(2) == OPEN_PAREN && near(-1) != OPERATOR;
                if constructs { UNSIGNED_CONSTRUCTOR } else { QUALIFIER }
            }
            "technique" | "technique10" | "technique11" | "fxgroup"
                if self.frame.scope == Scope::File
                    && matches!(near(-1), SEMICOLON | CLOSE_BRACE | TECHNIQUE)
                    && matches!(
                        (near(1), near(2)),
                        (OPEN_BRACE, _) | (NAME, OPEN_BRACE | LESS)
                    ) =>
            {
                TECHNIQUE
            }
            _ if near(1) == NAME && may_qualify(word) => {
                let is_name = matches!(near(-1), DOT | SCOPE)
                    || self.names.plain(symbol) == Some(Meaning::Type) && near(2) != NAME;
                if is_name { NAME } else { QUALIFIER }
            }
            _ => common_keyword(word),
        }
    }

    #[inline]
    fn name(&mut self, index: usize) {
        let near = |offset| self.classes.near(index, offset);
        let Frame { scope, item, .. } = &self.frame;
        let name = self.tokens[index].text;
        if item.head.is_some() && item.name.is_none() && near(-1) != COLON && near(1) != SCOPE {
            let is_type = matches!(item.head, Some(Scope::Struct | Scope::Enum { .. }));
            self.frame.item.name = Some(name);
            if is_type {
                self.declare(index, Meaning::Type);
            }
            return;
        }
        let is_declarator = match near(-1) {
            NAME => true,
            QUALIFIER | CONST => near(-2) == NAME,
            CLOSE_BRACE | CLOSE_TEMPLATE | CLOSE_TEMPLATES => self.type_end == Some(index - 1),
            COMMA => item.has_declarators || matches!(scope, Scope::Enum { .. }),
            OPEN_MEMBERS => matches!(scope, Scope::Enum { .. }),
            TYPE_PARAMETER => return self.declare(index, Meaning::Type),
            USING if near(1) == ASSIGN => return self.declare(index, Meaning::Type),
            _ => false,
        };
        let is_owner = || {
            near(1) == SCOPE
                || near(1) == LESS && self.names.plain(name) == Some(Meaning::TypeTemplate)
        };
        if is_declarator && !is_owner() {
            let is_parameter = matches!(scope, Scope::Parens | Scope::TemplateParameters);
            let has_declarators = !is_parameter && near(1) != OPEN_PAREN;
            let item = &mut self.frame.item;
            (item.head, item.has_declarators) = (None, has_declarators);
            let meaning = if item.is_typedef { Meaning::Type } else { Meaning::Value };
            self.declare(index, meaning);
        }
    }

    fn declare(&mut self, index: usize, mut meaning: Meaning) {
        let name = self.tokens[index].text;
        self.declared = Some(index);
        if self.frame.item.is_template {
            meaning =
                if meaning.is_type() { Meaning::TypeTemplate } else { Meaning::ValueTemplate };
            self.frame.item.template = Some((name, meaning));
            self.frame.item.has_declarators = false;
            if self.frame.scope == Scope::Struct {
                self.names.add_method_template(name);
            }
        } else if matches!(self.classes.near(index, 1), OPEN_PAREN | LESS)
            && let Some(template) = self.names.plain(name).filter(|old| old.is_template())
        {
            // An overload, or `struct S<int> s;`, leaves the template as it is.
            meaning = template;
        }
        self.names.bind(name, meaning);
        let scope = self.frame.scope;
        if matches!(scope, Scope::File | Scope::Namespace | Scope::Struct | Scope::Enum { .. }) {
            self.names.export(self.frame.owner, name, meaning);
        }
    }

    /// Of the name at `index`.
    fn meaning(&self, index: usize) -> Option<Meaning> {
        let name = self.tokens[index].text;
        match self.classes.near(index, -1) {
            DOT => self.names.field(name),
            SCOPE => self.names.qualified(self.owner(index), name),
            _ => self.names.plain(name),
        }
    }

    /// Whether this is the first word of `template struct S<int>;`.
    fn starts_instantiation(&self, index: usize) -> bool {
        let near = |offset| self.classes.near(index, offset);
        matches!(self.frame.scope, Scope::File | Scope::Namespace)
            && matches!(near(-1), SEMICOLON | OPEN_MEMBERS | CLOSE_BRACE)
            && near(1) == NAME
    }

    /// Whether this is the colon of `uint : 2;`.
    fn starts_unnamed_field(&self, index: usize) -> bool {
        let near = |offset| self.classes.near(index, offset);
        self.frame.scope == Scope::Struct
            && near(-1) == NAME
            && matches!(near(-2), SEMICOLON | OPEN_MEMBERS | CLOSE_BRACE)
    }

    /// The `a` of `a::b`.
    fn owner(&self, index: usize) -> Option<Symbol> {
        (self.classes.near(index, -1) == SCOPE && self.classes.near(index, -2) == NAME)
            .then(|| self.tokens[index - 2].text)
    }

    /// Whether a type ends just before `index`, or `None` after a name that isn't known.
    fn follows_type(&self, index: usize) -> Option<bool> {
        match self.classes.near(index, -1) {
            NAME if self.declared == Some(index - 1) => Some(false),
            NAME => self.meaning(index - 1).map(Meaning::is_type),
            QUALIFIER | CONST => Some(self.classes.near(index, 0) == CLOSE_PAREN),
            _ => Some(self.type_end.is_some_and(|end| end + 1 == index)),
        }
    }
}

/// Brackets.
impl Classifier<'_> {
    fn open(&mut self, scope: Scope, index: usize, owner: Option<Symbol>) {
        let frame = Frame::new(scope, index, owner, self.names.mark());
        self.outer.push(std::mem::replace(&mut self.frame, frame));
    }

    /// What was declared inside lasts as long as the item around it.
    fn close(&mut self) -> Option<Frame> {
        let closed = std::mem::replace(&mut self.frame, self.outer.pop()?);
        let is_local =
            matches!(closed.scope, Scope::Parens | Scope::ForHeader | Scope::TemplateParameters);
        if is_local && self.names.mark() > closed.mark {
            self.frame.item.mark.get_or_insert(closed.mark);
        }
        Some(closed)
    }

    /// Closes the brackets that a mistake has left open.
    fn close_while(&mut self, is_open: impl Fn(Scope) -> bool) {
        while is_open(self.frame.scope) {
            self.close();
        }
    }

    fn end_item(&mut self, index: usize) {
        let item = std::mem::take(&mut self.frame.item);
        if self.classes.near(index, 1) == NAME
            && item.mark.is_some()
            && self.tokens[index + 1].text.as_str() == "else"
        {
            self.frame.item.mark = item.mark;
        } else if let Some(mark) = item.mark {
            self.names.unbind(mark);
        }
        if let Some((name, meaning)) = item.template {
            self.names.bind(name, meaning);
        }
    }

    fn semicolon(&mut self, index: usize) {
        self.close_while(|scope| {
            is_template(scope) || matches!(scope, Scope::Parens | Scope::Brackets)
        });
        self.frame.may_be_type = false;
        self.end_item(index);
    }

    fn open_paren(&mut self, index: usize) {
        // `__decltype(x)` stands wherever `name<x>` does, so the grammar reads it as that.
        if self.classes.near(index, -1) == NAME
            && self.tokens[index - 1].text.as_str() == "__decltype"
        {
            self.classes.0[index] = OPEN_TEMPLATE;
        } else {
            self.frame.may_be_type = false;
        }
        let is_for = self.classes.near(index, -1) == FOR;
        self.open(if is_for { Scope::ForHeader } else { Scope::Parens }, index, None);
    }

    /// Whether the `(` at `open` belongs to what precedes it, and so can't start a cast.
    fn is_list(&self, open: usize) -> bool {
        let near = |offset| self.classes.near(open, offset);
        matches!(near(-1), NAME | CLOSE_BRACKET | CLOSE_TEMPLATE | CLOSE_TEMPLATES)
            || matches!(near(-1), IF | WHILE | FOR | SWITCH | SIZEOF | STATIC_ASSERT)
            || near(-2) == OPERATOR
            || near(-3) == OPERATOR
    }

    fn close_paren(&mut self, index: usize) {
        self.close_while(|scope| is_template(scope) || scope == Scope::Brackets);
        if !matches!(self.frame.scope, Scope::Parens | Scope::ForHeader) {
            return;
        }
        let open = self.frame.open;
        if self.classes.0[open] == OPEN_TEMPLATE {
            self.classes.0[index] = CLOSE_TEMPLATE;
            self.type_end = Some(index);
        } else if self.frame.may_be_type && !self.is_list(open) {
            let is_type = || match self.classes.near(open, 1) {
                QUALIFIER | CONST | TYPENAME | STRUCT | ENUM => Some(true),
                _ => self.follows_type(index),
            };
            let is_cast = match self.classes.near(index, 1) {
                // Nothing else is valid here, so a misspelt type is left to the checker.
                NAME | NUMBER | STRING | CHARACTER | NOT | COMPLEMENT | SCOPE => {
                    is_type() != Some(false)
                }
                OPEN_PAREN | PLUS | MINUS | INCREMENT | DECREMENT => is_type() == Some(true),
                _ => false,
            };
            if is_cast {
                self.classes.0[open] = OPEN_CAST;
            }
        }
        self.close();
    }

    fn open_bracket(&mut self, index: usize) {
        if self.follows_type(index) == Some(true) {
            self.classes.0[index] = OPEN_EXTENT;
        } else {
            self.frame.may_be_type = false;
        }
        self.open(Scope::Brackets, index, None);
    }

    fn close_bracket(&mut self, index: usize) {
        self.close_while(is_template);
        if self.frame.scope == Scope::Brackets {
            if self.classes.0[self.frame.open] == OPEN_EXTENT {
                self.type_end = Some(index);
            }
            self.close();
        }
    }

    fn open_brace(&mut self, index: usize) {
        self.frame.may_be_type = false;
        if let Some(scope) = self.frame.item.head.take() {
            self.classes.0[index] = OPEN_MEMBERS;
            self.open(scope, index, self.frame.item.name);
        } else if let Some(start) = self.state_block(index) {
            self.skip_block(start, index, EFFECT);
        } else {
            self.open(Scope::Block, index, None);
        }
    }

    fn close_brace(&mut self, index: usize) {
        self.close_while(|scope| {
            is_template(scope)
                || matches!(scope, Scope::Parens | Scope::ForHeader | Scope::Brackets)
        });
        let Some(closed) = self.close() else { return };
        if !matches!(closed.scope, Scope::Buffer | Scope::Enum { scoped: false }) {
            self.names.unbind(closed.mark);
        }
        match closed.scope {
            Scope::Struct | Scope::Enum { .. } => self.type_end = Some(index),
            Scope::Block if self.classes.near(closed.open, -1) == ASSIGN => {}
            _ => self.end_item(index),
        }
    }

    fn less(&mut self, index: usize) {
        let scope = match self.classes.near(index, -1) {
            TEMPLATE => Some(Scope::TemplateParameters),
            NAME => self.template(index - 1).map(|of_type| Scope::TemplateArguments { of_type }),
            _ => None,
        };
        if scope != Some(Scope::TemplateParameters) && self.is_annotation(index, scope.is_some()) {
            self.skip_annotation(index);
        } else if let Some(scope) = scope {
            self.classes.0[index] = OPEN_TEMPLATE;
            self.mark_member_path(index);
            self.open(scope, index, None);
        } else {
            self.frame.may_be_type = false;
        }
    }

    /// Marks the dot of `a.b<` or `a.b::`, given the last token.
    fn mark_member_path(&mut self, index: usize) {
        let name = 1 + usize::from(self.classes.near(index, -2) == TEMPLATE);
        if self.classes.near(index, -1 - name as isize) == DOT {
            self.classes.0[index - name - 1] = PATH_DOT;
        }
    }

    /// If the name at `index`, which `<` follows, is a template's: whether that makes a type.
    fn template(&self, index: usize) -> Option<bool> {
        let near = |offset| self.classes.near(index, offset);
        match self.meaning(index) {
            // One struct's method template may have the name of another's field.
            _ if near(-1) == DOT && !self.opens_call(index + 1, true) => return None,
            Some(meaning) if meaning.is_template() => return Some(meaning.is_type()),
            _ if near(-1) == TEMPLATE => return Some(near(-2) != DOT),
            Some(_) => return None,
            None => {}
        }
        let starts_with_type = near(2) == NAME
            && match near(3) {
                NAME => true,
                GREATER | SHIFT_RIGHT | COMMA | OPEN_BRACKET => {
                    self.names.plain(self.tokens[index + 2].text).is_some_and(Meaning::is_type)
                }
                _ => false,
            };
        let word = self.tokens[index].text.as_str();
        let is_template = starts_with_type
            || match near(-1) {
                DOT => word == "Load",
                SCOPE => self.owner(index).is_some_and(|owner| owner.as_str() == "vk"),
                QUALIFIER | CONST => true,
                SEMICOLON | OPEN_MEMBERS | CLOSE_BRACE | CLOSE_BRACKET
                    if !matches!(self.frame.scope, Scope::ForHeader | Scope::Block) =>
                {
                    true
                }
                _ => is_resource(word),
            };
        // A method may call a template that its struct declares further down.
        let calls_later_method = || {
            self.opens_call(index + 1, false)
                && self.outer.iter().any(|it| it.scope == Scope::Struct)
        };
        is_template.then_some(near(-1) != DOT).or_else(|| calls_later_method().then_some(false))
    }

    /// Whether the `<` at `open` starts something like `<…>(`. Where no template is known, only
    /// one plain argument counts, so that `f(a < b, c > (d))` stays two comparisons.
    fn opens_call(&self, open: usize, is_known: bool) -> bool {
        let (mut depth, mut angles) = (0_u32, 1_u32);
        for (index, &class) in self.classes.0.iter().enumerate().skip(open + 1).take(MAX_LOOKAHEAD)
        {
            match class {
                OPEN_PAREN | OPEN_BRACKET => depth += 1,
                CLOSE_PAREN | CLOSE_BRACKET if depth > 0 => depth -= 1,
                CLOSE_PAREN | CLOSE_BRACKET | SEMICOLON | OPEN_BRACE | CLOSE_BRACE => return false,
                _ if depth > 0 => {}
                LESS if is_known => angles += 1,
                GREATER if angles > 1 => angles -= 1,
                SHIFT_RIGHT if angles > 2 => angles -= 2,
                GREATER | SHIFT_RIGHT if class == GREATER || angles == 2 => {
                    let next = self.classes.near(index, 1);
                    return next == OPEN_PAREN || is_known && next == SCOPE;
                }
                NAME | NUMBER | SCOPE => {}
                _ if !is_known => return false,
                _ => {}
            }
        }
        is_known
    }

    fn close_template(&mut self, index: usize) {
        if self.classes.0[index] == GREATER {
            self.classes.0[index] = CLOSE_TEMPLATE;
        } else if self.outer.last().is_some_and(|outer| is_template(outer.scope)) {
            self.classes.0[index] = CLOSE_TEMPLATES;
            self.close();
        } else {
            return;
        }
        match self.close().map(|closed| closed.scope) {
            Some(Scope::TemplateParameters) => self.frame.item.is_template = true,
            Some(Scope::TemplateArguments { of_type: true }) => self.type_end = Some(index),
            _ => {}
        }
    }
}

/// The syntax of the effect framework, which means nothing to a shader.
impl Classifier<'_> {
    /// `< string name = "…"; >` or `<>` after a declarator.
    fn is_annotation(&self, index: usize, follows_template: bool) -> bool {
        let near = |offset| self.classes.near(index, offset);
        let item = &self.frame.item;
        (item.has_declarators || item.head == Some(Scope::Buffer))
            && match near(1) {
                NAME => near(2) == NAME && matches!(near(3), ASSIGN | SEMICOLON),
                class => class == GREATER && !follows_template,
            }
    }

    fn skip_annotation(&mut self, open: usize) {
        let rest = &mut self.classes.0[open..];
        let end = rest.windows(2).position(|pair| matches!(pair, [LESS | SEMICOLON, GREATER]));
        match end {
            Some(end) => rest[..end + 2].fill(EFFECT),
            None => rest.fill(STRAY),
        }
    }

    /// Where `{ Filter = LINEAR; }` or `= sampler_state {…}` starts, given the `{`.
    fn state_block(&self, open: usize) -> Option<usize> {
        let near = |offset| self.classes.near(open, offset);
        if !self.frame.item.has_declarators || near(-1) == ASSIGN {
            None
        } else if near(-2) == ASSIGN && self.tokens[open - 1].text.as_str() == "sampler_state" {
            Some(open - 2)
        } else {
            let sets_states = matches!(
                (near(1), near(2)),
                (CLOSE_BRACE | OPEN_BRACE, _) | (NAME, ASSIGN | OPEN_BRACKET)
            );
            sets_states.then_some(open)
        }
    }

    /// Gives `class` to the tokens from `start` to the `}` that matches `open`.
    fn skip_block(&mut self, start: usize, open: usize, class: u8) {
        let classes = &mut self.classes.0;
        match unmatched_brace(&classes[open + 1..]) {
            Some(length) => classes[start..open + length + 2].fill(class),
            None => classes[start..].fill(STRAY),
        }
    }
}

/// The built-in templates that take an element type.
fn is_resource(word: &str) -> bool {
    let word = word.strip_prefix("RW").or(word.strip_prefix("RasterizerOrdered")).unwrap_or(word);
    matches!(word, "InputPatch" | "OutputPatch" | "PointStream" | "LineStream" | "TriangleStream")
        || matches!(word, "Buffer" | "TextureBuffer" | "TextureCube" | "TextureCubeArray")
        || word.ends_with("StructuredBuffer")
        || ["Texture1D", "Texture2D", "Texture3D"].iter().any(|texture| word.starts_with(texture))
}

/// The qualifiers that are also valid names.
#[rustfmt::skip]
fn may_qualify(word: &str) -> bool {
    matches!(word,
        "precise" | "shared" | "export" | "globallycoherent" | "reordercoherent" | "snorm" | "unorm"
        | "linear" | "centroid" | "noperspective" | "sample" | "center"
        | "point" | "line" | "triangle" | "lineadj" | "triangleadj"
        | "vertices" | "indices" | "primitives" | "payload")
}
