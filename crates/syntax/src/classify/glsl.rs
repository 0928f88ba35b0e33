//! GLSL's classes, which neighbouring tokens decide with no table of names.

use rustc_hash::FxHashSet;
use wavec_grammars::class::*;
use wavec_source::{Symbol, Token};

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

pub(super) fn refine(tokens: &[Token], classes: &mut Classes) {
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
                let scalars = ["float", "double", "int", "uint", "bool", "bfloat"];
                self.classes.near(index, 2) == COMMA
                    && self.tokens.get(index + 1).is_some_and(|element| {
                        let name = element.text.as_str();
                        scalars.contains(&name) || name.ends_with("_t")
                    })
            }
            _ => false,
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
        | "taskNV" | "taskPayloadSharedEXT" | "tileImageEXT"
        | "rayPayloadNV" | "rayPayloadEXT" | "rayPayloadInNV" | "rayPayloadInEXT"
        | "hitAttributeNV" | "hitAttributeEXT" | "hitObjectAttributeNV" | "hitObjectAttributeEXT"
        | "callableDataNV" | "callableDataEXT" | "callableDataInNV" | "callableDataInEXT"
        | "spirv_by_reference" | "spirv_literal")
}
