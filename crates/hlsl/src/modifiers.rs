//! The words that stand beside a type.

use wavec_source::Code;
use wavec_syntax::ast;

use crate::MatrixOrder;
use crate::checker::Checker;

macro_rules! modifiers {
    ($($bit:literal $name:ident = $word:literal,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub(crate) struct Modifiers: u64 {
                $(const $name = 1 << $bit;)*
            }
        }

        impl Modifiers {
            fn from_word(word: &str) -> Option<Modifiers> {
                match word {
                    $($word => Some(Modifiers::$name),)*
                    "inout" => Some(Modifiers::IN | Modifiers::OUT),
                    _ => None,
                }
            }

            /// How the first of these is written.
            pub(crate) fn word(self) -> &'static str {
                $(if self.contains(Modifiers::$name) {
                    return $word;
                })*
                ""
            }
        }
    };
}

modifiers! {
    0 CONST = "const", 1 STATIC = "static", 2 GROUPSHARED = "groupshared", 3 UNIFORM = "uniform",
    4 EXTERN = "extern", 5 SHARED = "shared", 6 VOLATILE = "volatile", 7 PRECISE = "precise",
    8 TYPEDEF = "typedef", 9 INLINE = "inline", 10 EXPORT = "export", 11 UNSIGNED = "unsigned",
    12 IN = "in", 13 OUT = "out",
    14 ROW_MAJOR = "row_major", 15 COLUMN_MAJOR = "column_major",
    16 SNORM = "snorm", 17 UNORM = "unorm",
    18 GLOBALLY_COHERENT = "globallycoherent", 19 REORDER_COHERENT = "reordercoherent",
    20 LINEAR = "linear", 21 CENTROID = "centroid", 22 NO_INTERPOLATION = "nointerpolation",
    23 NO_PERSPECTIVE = "noperspective", 24 SAMPLE = "sample", 25 CENTER = "center",
    26 POINT = "point", 27 LINE = "line", 28 TRIANGLE = "triangle", 29 LINE_ADJACENT = "lineadj",
    30 TRIANGLE_ADJACENT = "triangleadj",
    31 VERTICES = "vertices", 32 INDICES = "indices", 33 PRIMITIVES = "primitives",
    34 PAYLOAD = "payload", 35 SIGNED = "signed", 36 CONSTEXPR = "constexpr", 37 AUTO = "auto",
    38 INPUT_PATCH = "InputPatch", 39 OUTPUT_PATCH = "OutputPatch",
}

impl Modifiers {
    pub(crate) const MATRIX_ORDER: Modifiers = Self::ROW_MAJOR.union(Self::COLUMN_MAJOR);
    pub(crate) const PATCH: Modifiers = Self::INPUT_PATCH.union(Self::OUTPUT_PATCH);
    pub(crate) const COHERENCE: Modifiers = Self::GLOBALLY_COHERENT.union(Self::REORDER_COHERENT);
    /// Those that a `typedef` or a template argument carries along.
    pub(crate) const OF_TYPES: Modifiers = Self::MATRIX_ORDER
        .union(Self::CONST.union(Self::SNORM).union(Self::UNORM).union(Self::PATCH))
        .union(Self::COHERENCE);
    pub(crate) const INTERPOLATION: Modifiers = Self::LINEAR
        .union(Self::CENTROID.union(Self::NO_INTERPOLATION).union(Self::NO_PERSPECTIVE))
        .union(Self::SAMPLE.union(Self::CENTER));
    pub(crate) const INPUT_PRIMITIVE: Modifiers = Self::POINT
        .union(Self::LINE.union(Self::TRIANGLE))
        .union(Self::LINE_ADJACENT.union(Self::TRIANGLE_ADJACENT));
    pub(crate) const MESH_OUTPUT: Modifiers =
        Self::VERTICES.union(Self::INDICES).union(Self::PRIMITIVES);
    pub(crate) const OF_PARAMETERS: Modifiers = Self::IN
        .union(Self::OUT.union(Self::PAYLOAD))
        .union(Self::INPUT_PRIMITIVE.union(Self::MESH_OUTPUT));
}

impl Checker<'_> {
    pub(crate) fn modifiers(&mut self, qualifiers: &[ast::Qualifier]) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        for qualifier in qualifiers {
            let (word, span) =
                (self.sema.ast.text(qualifier.word), self.sema.ast.span(qualifier.word));
            match (Modifiers::from_word(word), word) {
                (Some(more), _) => modifiers |= more,
                (None, "cbuffer" | "tbuffer" | "typename") => {}
                (None, _) => {
                    self.sema.report(
                        Code::InvalidQualifier,
                        span,
                        format!("HLSL has no qualifier `{word}`"),
                    );
                }
            }
            if modifiers.contains(Modifiers::MATRIX_ORDER) {
                let message = "a matrix can't be both `row_major` and `column_major`";
                self.sema.report(Code::InvalidQualifier, span, message);
                modifiers -= Modifiers::ROW_MAJOR;
            }
        }
        if modifiers.contains(Modifiers::CONSTEXPR) {
            modifiers | Modifiers::CONST
        } else {
            modifiers
        }
    }

    /// Whether a matrix declared here with these modifiers is stored column by column.
    pub(crate) fn is_column_major(&self, modifiers: Modifiers) -> bool {
        !modifiers.contains(Modifiers::ROW_MAJOR)
            && (modifiers.contains(Modifiers::COLUMN_MAJOR)
                || self.matrix_order == MatrixOrder::ColumnMajor)
    }
}
