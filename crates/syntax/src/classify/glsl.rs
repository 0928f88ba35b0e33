//! GLSL's classes, which neighbouring tokens decide with no scopes.

use rustc_hash::FxHashSet;
use wavec_grammars::class::*;
use wavec_source::{DirectiveKind, ExtensionBehavior, Symbol, Token, TokenStream};

use super::{Classes, common_keyword};

struct Classifier<'a> {
    tokens: &'a [Token],
    classes: &'a mut Classes,
    /// Structs that are named like a qualifier of a later version.
    structs: FxHashSet<Symbol>,
    /// The `[`s of each unfinished run such as `[a][b]`, innermost run last.
    brackets: Vec<usize>,
    /// Where each of those runs starts in `brackets`.
    runs: Vec<usize>,
}

pub(super) fn refine(stream: &TokenStream, classes: &mut Classes) {
    let tokens = &stream.tokens;
    let mut this = Classifier {
        tokens,
        classes,
        structs: FxHashSet::default(),
        brackets: Vec::new(),
        runs: Vec::new(),
    };
    let mut parens = 0;
    // The depth of parentheses outside the open `layout(`, and at the open `coopmat<`.
    let (mut layout, mut template) = (None, None);
    for index in 0..tokens.len() {
        let class = this.classes.0[index];
        this.classes.0[index] = match class {
            NAME => this.word(index),
            ASSIGN if layout.is_some() => BIND,
            OPEN_BRACE if matches!(this.classes.near(index, -1), NAME | STRUCT) => OPEN_MEMBERS,
            LESS if this.takes_parameters(index) => {
                template = Some(parens);
                OPEN_TEMPLATE
            }
            GREATER if template.take_if(|depth| *depth == parens).is_some() => CLOSE_TEMPLATE,
            _ => class,
        };
        match class {
            OPEN_PAREN => {
                if matches!(this.classes.near(index, -1), LAYOUT | SPIRV_TYPE) {
                    layout = Some(parens);
                }
                parens += 1;
            }
            CLOSE_PAREN => {
                parens -= 1;
                layout.take_if(|depth| *depth == parens);
            }
            SEMICOLON => (layout, template) = (None, None),
            OPEN_BRACKET => this.open_bracket(index),
            CLOSE_BRACKET => this.close_bracket(index),
            _ => {}
        }
    }
    for directive in &stream.directives {
        if let DirectiveKind::Extension { name, behavior } = directive.kind
            && behavior != ExtensionBehavior::Disable
            && name.as_str() == "GL_NV_explicit_typecast"
        {
            return this.mark_casts(directive.position as usize);
        }
    }
}

impl Classifier<'_> {
    #[inline]
    fn word(&mut self, index: usize) -> u8 {
        let word = self.tokens[index].text.as_str();
        let next = self.classes.near(index, 1);
        match word {
            "const" | "centroid" | "flat" | "smooth" | "invariant" | "highp" | "mediump"
            | "lowp" | "attribute" | "varying" => QUALIFIER,
            "layout" => LAYOUT,
            "precision" => PRECISION,
            "void" if self.classes.is_parenthesized(index) => VOID,
            "spirv_type" if next == OPEN_PAREN => SPIRV_TYPE,
            "subroutine"
            | "spirv_instruction"
            | "spirv_execution_mode"
            | "spirv_execution_mode_id"
            | "spirv_decorate"
            | "spirv_decorate_id"
            | "spirv_decorate_string"
            | "spirv_storage_class"
                if next == OPEN_PAREN =>
            {
                LAYOUT
            }
            "demote" | "terminateInvocation" | "ignoreIntersectionEXT" | "terminateRayEXT"
                if self.classes.stands_alone(index) =>
            {
                DISCARD
            }
            _ if matches!(next, NAME | SEMICOLON | OPEN_BRACE) && may_qualify(word) => {
                self.qualifier_or_name(index)
            }
            _ => common_keyword(word),
        }
    }

    fn qualifier_or_name(&mut self, index: usize) -> u8 {
        let word = self.tokens[index].text;
        let previous = self.classes.near(index, -1);
        if previous == STRUCT {
            self.structs.insert(word);
        }
        let qualifies = match self.classes.near(index, 1) {
            NAME => previous != DOT && !self.structs.contains(&word),
            SEMICOLON => matches!(previous, CLOSE_PAREN | QUALIFIER),
            _ => false,
        };
        if qualifies { QUALIFIER } else { NAME }
    }

    /// Whether the `<` at `index` opens a type's parameters.
    fn takes_parameters(&self, index: usize) -> bool {
        if self.classes.near(index, -1) != NAME || self.classes.near(index, -2) == DOT {
            return false;
        }
        match self.tokens[index - 1].text.as_str() {
            "coopmat" | "fcoopmatNV" | "icoopmatNV" | "ucoopmatNV" | "coopvecNV"
            | "tensorLayoutNV" | "tensorViewNV" | "tensorARM" => true,
            // Also a common name for a variable.
            "vector" => {
                self.classes.near(index, 2) == COMMA
                    && is_numeric(self.tokens[index + 1].text.as_str())
            }
            _ => false,
        }
    }

    /// Only numeric types and buffer references can be cast to.
    fn mark_casts(&mut self, from: usize) {
        let references: FxHashSet<_> = (self.tokens.windows(2))
            .filter_map(|pair| (pair[0].text.as_str() == "buffer").then_some(pair[1].text))
            .collect();
        for (index, token) in self.tokens.iter().enumerate().skip(from) {
            if self.classes.is_parenthesized(index)
                && !matches!(self.classes.near(index, -2), NAME | LAYOUT)
                && (is_numeric(token.text.as_str()) || references.contains(&token.text))
            {
                self.classes.0[index - 1] = OPEN_CAST;
            }
        }
    }

    fn open_bracket(&mut self, index: usize) {
        if self.classes.near(index, -1) != CLOSE_BRACKET {
            self.runs.push(self.brackets.len());
        }
        self.brackets.push(index);
    }

    /// Marks the extents of `T[2] name` and `T[2](…)`, which would otherwise read as indexing.
    fn close_bracket(&mut self, index: usize) {
        let next = self.classes.near(index, 1);
        if next == OPEN_BRACKET {
            return;
        }
        let Some(run) = self.runs.pop() else { return };
        let first = self.brackets[run];
        let follows_type = match (self.classes.near(first, -1), next) {
            _ if self.classes.near(first, 1) == OPEN_BRACKET => false,
            (NAME | CLOSE_TEMPLATE, OPEN_PAREN) => true,
            (CLOSE_TEMPLATE | CLOSE_BRACE | CLOSE_PAREN, NAME) => true,
            (NAME, NAME) => may_precede_type(self.classes.near(first, -2)),
            _ => false,
        };
        if follows_type {
            self.brackets[run..].iter().for_each(|&open| self.classes.0[open] = OPEN_EXTENT);
        }
        self.brackets.truncate(run);
    }
}

/// Whether this is a scalar, vector or matrix type.
#[rustfmt::skip]
fn is_numeric(word: &str) -> bool {
    let shape = word.split_once("vec").or_else(|| word.split_once("mat"));
    match shape.map(|(element, size)| (element, size.as_bytes())) {
        Some((element, [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4'])) => matches!(element,
            "" | "b" | "d" | "i" | "u" | "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64"
            | "f16" | "f32" | "f64" | "bf16" | "fe5m2" | "fe4m3"),
        _ => matches!(word,
            "bool" | "float" | "double" | "int" | "uint" | "int8_t" | "int16_t" | "int32_t"
            | "int64_t" | "uint8_t" | "uint16_t" | "uint32_t" | "uint64_t" | "float16_t"
            | "float32_t" | "float64_t" | "bfloat16_t" | "floate5m2_t" | "floate4m3_t"),
    }
}

fn may_precede_type(class: u8) -> bool {
    matches!(class, SEMICOLON | OPEN_BRACE | OPEN_MEMBERS | CLOSE_BRACE | COLON | ELSE | DO)
        || matches!(class, QUALIFIER | OPEN_PAREN | CLOSE_PAREN | CLOSE_BRACKET | COMMA)
}

/// The qualifiers that are names in some version, or without their extension.
#[rustfmt::skip]
fn may_qualify(word: &str) -> bool {
    matches!(word,
        "buffer" | "shared" | "patch" | "sample" | "precise" | "noperspective" | "subroutine"
        | "coherent" | "volatile" | "restrict" | "readonly" | "writeonly" | "nontemporal"
        | "devicecoherent" | "queuefamilycoherent" | "workgroupcoherent" | "subgroupcoherent"
        | "shadercallcoherent" | "nonprivate" | "nonuniformEXT" | "__explicitInterpAMD"
        | "pervertexNV" | "pervertexEXT" | "perprimitiveNV" | "perprimitiveEXT" | "perviewNV"
        | "taskNV" | "taskPayloadSharedEXT" | "tileImageEXT" | "resourceheap" | "samplerheap"
        | "rayPayloadNV" | "rayPayloadEXT" | "rayPayloadInNV" | "rayPayloadInEXT"
        | "hitAttributeNV" | "hitAttributeEXT" | "hitObjectAttributeNV" | "hitObjectAttributeEXT"
        | "callableDataNV" | "callableDataEXT" | "callableDataInNV" | "callableDataInEXT"
        | "spirv_by_reference" | "spirv_literal")
}
