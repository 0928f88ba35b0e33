//! Colours the source text in diagnostics. It is raw text, directives and all, so this uses the
//! editors' grammars, whose approximate tree is enough.

use std::ops::Range;

use miette::SpanContents;
use miette::highlighters::{Highlighter, HighlighterState};
use owo_colors::{Style, Styled};
use tree_sitter::{Node, Parser};

/// These grammars are ambiguous, and long runs such as `(a)*(a)*…` overflow the parser's stack.
const MAX_BYTES: usize = 4096;

pub(super) struct Syntax;

impl Highlighter for Syntax {
    fn start_highlighter_state<'h>(
        &'h self,
        source: &dyn SpanContents<'_>,
    ) -> Box<dyn HighlighterState + 'h> {
        let text = String::from_utf8_lossy(source.data()).into_owned();
        let styles = styles(&text, source.language()).unwrap_or_default();
        Box::new(Lines { text, styles, next_line: 0 })
    }
}

struct Lines {
    text: String,
    /// In order, and without overlaps.
    styles: Vec<(Range<usize>, Style)>,
    next_line: usize,
}

impl HighlighterState for Lines {
    fn highlight_line<'s>(&mut self, line: &'s str) -> Vec<Styled<&'s str>> {
        let Some(skipped) = self.text[self.next_line..].find(line) else {
            return vec![Style::new().style(line)];
        };
        let start = self.next_line + skipped;
        self.next_line = start + line.len();

        let within_line = |at: usize| at.clamp(start, self.next_line) - start;
        let mut pieces = Vec::new();
        let mut done = 0;
        for (range, style) in &self.styles {
            let range = within_line(range.start)..within_line(range.end);
            if !range.is_empty() {
                pieces.push(Style::new().style(&line[done..range.start]));
                done = range.end;
                pieces.push(style.style(&line[range]));
            }
        }
        pieces.push(Style::new().style(&line[done..]));
        pieces
    }
}

fn styles(text: &str, language: Option<&str>) -> Option<Vec<(Range<usize>, Style)>> {
    let grammar = match language.filter(|_| text.len() <= MAX_BYTES)? {
        "HLSL" => tree_sitter_hlsl::LANGUAGE_HLSL,
        _ => tree_sitter_glsl::LANGUAGE_GLSL,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let tree = parser.parse(text, None)?;

    let mut styles = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if let Some(style) = style_of(node, cursor.field_name()) {
            styles.push((node.byte_range(), style));
        } else if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Some(styles);
            }
        }
    }
}

fn style_of(node: Node<'_>, field: Option<&str>) -> Option<Style> {
    let style = Style::new();
    let is_token = !node.is_named() && node.child_count() == 0;
    Some(match node.kind() {
        "comment" => style.bright_black(),
        "string_literal" | "system_lib_string" | "char_literal" => style.green(),
        "number_literal" | "true" | "false" => style.yellow(),
        "primitive_type" | "type_identifier" => style.cyan(),
        "identifier" if matches!(field, Some("function" | "name")) => style.blue(),
        "preproc_directive" => style.magenta(),
        word if is_token && word.starts_with(|c: char| c == '#' || c.is_ascii_alphabetic()) => {
            style.magenta()
        }
        _ => return None,
    })
}
