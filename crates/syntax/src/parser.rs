//! Runs tree-sitter on a declaration's classes, and flattens its tree in one cursor pass.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use tree_sitter::{LogType, ParseOptions, ParseState};
use wavec_grammars::class::*;
use wavec_source::Language;

use crate::reuse::Statements;

/// A visible rule of the grammars. Rules that the builder treats alike share a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An infix operation: the token after its first operand tells which.
    Operation,
    TypeArgument,
    ExpressionStatement,
    Jump,
    ConditionVariable,
    Declaration(Declaration),
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declaration {
    Variables,
    Function,
    Block,
    Qualifiers,
    Precision,
    Namespace,
    Using,
    Template,
    StaticAssert,
    Technique,
}

impl Kind {
    fn of(rule: &str) -> Option<Kind> {
        Some(match rule {
            "binary" | "assignment" | "conditional" => Kind::Operation,
            "type_argument" => Kind::TypeArgument,
            "expression_statement" => Kind::ExpressionStatement,
            "jump" => Kind::Jump,
            "condition_variable" => Kind::ConditionVariable,
            "variables" => Kind::Declaration(Declaration::Variables),
            "function" | "prototype" => Kind::Declaration(Declaration::Function),
            "block" => Kind::Declaration(Declaration::Block),
            "qualifiers" => Kind::Declaration(Declaration::Qualifiers),
            "precision" => Kind::Declaration(Declaration::Precision),
            "namespace" => Kind::Declaration(Declaration::Namespace),
            "using" => Kind::Declaration(Declaration::Using),
            "template" => Kind::Declaration(Declaration::Template),
            "static_assert" => Kind::Declaration(Declaration::StaticAssert),
            "technique" => Kind::Declaration(Declaration::Technique),

            "broken" => Kind::Broken,
            _ => return None,
        })
    }
}

/// A rule and its tokens. A tree is a list of these, each node before its children.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Node {
    pub(crate) fn broken(tokens: Range<usize>) -> Node {
        Node { kind: Kind::Broken, start: tokens.start as u32, end: tokens.end as u32 }
    }
}

/// What tree-sitter reads, and the token at which each of its bytes starts.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) bytes: Vec<u8>,
    pub(crate) tokens: Vec<u32>,
}

impl Input {
    /// All of `classes`, but with one `BROKEN` for each of the ordered ranges in `broken`.
    pub(crate) fn new(classes: &[u8], broken: &[Range<usize>]) -> Input {
        let mut input = Input::default();
        let mut next = 0;
        for range in broken {
            input.extend(classes, next..range.start);
            input.push(BROKEN, range.start);
            next = range.end;
        }
        input.extend(classes, next..classes.len());
        input
    }

    #[inline]
    pub(crate) fn push(&mut self, class: u8, token: usize) {
        let halved = class == CLOSE_TEMPLATES;
        for _ in 0..=usize::from(halved) {
            self.bytes.push(if halved { CLOSE_TEMPLATE } else { class });
            self.tokens.push(token as u32);
        }
    }

    pub(crate) fn extend(&mut self, classes: &[u8], tokens: Range<usize>) {
        tokens.for_each(|token| self.push(classes[token], token));
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.tokens.truncate(length);
    }
}

/// One thread's parser for one language, with its buffers.
pub(crate) struct Parser {
    pub(crate) grammar: Grammar,
    statements: Statements,
    input: Input,
    outline: Vec<Node>,
    nodes: Vec<Node>,
}

impl Parser {
    pub(crate) fn with<R>(language: Language, work: impl FnOnce(&mut Parser) -> R) -> R {
        thread_local! {
            static PARSERS: RefCell<[Option<Parser>; 2]> = const { RefCell::new([None, None]) };
        }
        PARSERS.with_borrow_mut(|parsers| {
            work(parsers[language as usize].get_or_insert_with(|| Parser {
                grammar: Grammar::new(language),
                statements: Statements::default(),
                input: Input::default(),
                outline: Vec::new(),
                nodes: Vec::new(),
            }))
        })
    }

    /// `None` if there is a syntax error.
    pub(crate) fn parse(&mut self, classes: &[u8]) -> Option<&[Node]> {
        let Parser { grammar, statements, input, outline, nodes } = self;
        statements.abridge(classes, input);
        let parsed = grammar.parse(input, classes.len(), outline)
            && statements.restore(outline, nodes)
            // Where statements start is a guess, so its failure proves nothing.
            || grammar.parse(&Input::new(classes, &[]), classes.len(), nodes);
        parsed.then_some(nodes)
    }
}

pub(crate) struct Grammar {
    parser: tree_sitter::Parser,
    /// By tree-sitter's kind id.
    kinds: Box<[Option<Kind>]>,
}

impl Grammar {
    fn new(language: Language) -> Grammar {
        let language = tree_sitter::Language::new(match language {
            Language::Glsl => wavec_grammars::GLSL,
            Language::Hlsl => wavec_grammars::HLSL,
        });
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&language).expect("the runtime supports its generator's parsers");
        let kind = |id| {
            let rule = language.node_kind_is_visible(id).then(|| language.node_kind_for_id(id));
            Kind::of(rule??)
        };
        Grammar { parser, kinds: (0..language.node_kind_count() as u16).map(kind).collect() }
    }

    /// Whether `input`, which stands for `length` tokens, is valid. If so, `nodes` is its tree.
    pub(crate) fn parse(&mut self, input: &Input, length: usize, nodes: &mut Vec<Node>) -> bool {
        nodes.clear();
        // Tree-sitter's own recovery is slow on garbage, and its result isn't used.
        let mut stop_at_error = |state: &ParseState| match state.has_error() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        let mut read = |offset, _| input.bytes.get(offset..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        let Some(tree) = tree.filter(|tree| !tree.root_node().has_error()) else {
            self.parser.reset();
            return false;
        };
        let token = |offset: usize| input.tokens.get(offset).copied().unwrap_or(length as u32);
        let mut cursor = tree.walk();
        for _ in 1..tree.root_node().descendant_count() {
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() && cursor.goto_parent() {}
            }
            let node = cursor.node();
            if let Some(kind) = self.kinds[usize::from(node.kind_id())] {
                nodes.push(Node {
                    kind,
                    start: token(node.start_byte()),
                    end: token(node.end_byte()),
                });
            }
        }
        true
    }

    /// The offset of the first byte of `head` and then `tail` that no valid text continues with.
    /// That is their whole length if they merely stop short.
    ///
    /// A recovered tree doesn't tell where its parser got stuck. Only the log does.
    pub(crate) fn first_error(&mut self, head: &[u8], tail: &[u8]) -> Option<usize> {
        let state = Arc::new((AtomicUsize::new(0), AtomicBool::new(false)));
        let (offset, stuck) = &*state;
        let shared = Arc::clone(&state);
        self.parser.set_logger(Some(Box::new(move |log, line| {
            let (offset, stuck) = &*shared;
            if log != LogType::Parse || stuck.load(Relaxed) {
                return;
            }
            if line.starts_with("detect_error") {
                stuck.store(true, Relaxed);
            } else if let Some((_, column)) = line.rsplit_once(", col:") {
                offset.store(column.parse().unwrap_or_default(), Relaxed);
            }
        })));
        let mut read = |at: usize, _| match at.checked_sub(head.len()) {
            _ if stuck.load(Relaxed) => &[],
            Some(at) => tail.get(at..=at).unwrap_or_default(),
            None => &head[at..=at],
        };
        self.parser.parse_with_options(&mut read, None, None);
        self.parser.set_logger(None);
        stuck.load(Relaxed).then(|| offset.load(Relaxed))
    }
}
