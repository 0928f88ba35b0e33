//! The alphabet of the grammars: the byte that stands for each class of token.
//!
//! `common.js` reads this list, so run `cargo xtask generate` after any change to it.

/// Above the line feed, so that the parser's column is a token's index.
const FIRST: u8 = 16;

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($name,)* }
        $($(#[$doc])* pub const $name: u8 = FIRST + Order::$name as u8;)*
        const _: () = assert!($($name.is_ascii())&&*);
    };
}

classes! {
    NAME, NUMBER, STRING, CHARACTER, TRUE, FALSE, THIS,

    OPEN_PAREN, CLOSE_PAREN, OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE,
    COMMA, SEMICOLON, COLON, SCOPE, DOT, QUESTION,
    PLUS, MINUS, STAR, SLASH, PERCENT, SHIFT_LEFT, SHIFT_RIGHT, BIT_AND, BIT_OR, BIT_XOR,
    AND, OR, XOR, EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL,
    NOT, COMPLEMENT, INCREMENT, DECREMENT,
    ASSIGN, PLUS_ASSIGN, MINUS_ASSIGN, STAR_ASSIGN, SLASH_ASSIGN, PERCENT_ASSIGN,
    SHIFT_LEFT_ASSIGN, SHIFT_RIGHT_ASSIGN, BIT_AND_ASSIGN, BIT_OR_ASSIGN, BIT_XOR_ASSIGN,

    IF, ELSE, FOR, WHILE, DO, SWITCH, CASE, DEFAULT, BREAK, CONTINUE, RETURN,
    /// `discard` and the other words that are a whole statement.
    DISCARD,
    QUALIFIER,
    /// A qualifier with arguments, such as `layout`.
    LAYOUT,
    /// HLSL's, which may also follow a method's parameters.
    CONST,
    /// Also `class` and `interface`.
    STRUCT,
    /// Also `tbuffer`.
    CBUFFER,
    /// `public`, `protected` or `private`.
    ACCESS,
    PRECISION, SPIRV_TYPE, ENUM, NAMESPACE, USING, TEMPLATE, TYPENAME, OPERATOR, SIZEOF,
    STATIC_ASSERT,

    /// The `void` of `f(void)`.
    VOID,
    /// The `(` of a cast.
    OPEN_CAST,
    /// A `[` that follows a type.
    OPEN_EXTENT,
    /// A `{` that declarations or enumerators follow.
    OPEN_MEMBERS,
    OPEN_TEMPLATE, CLOSE_TEMPLATE,
    /// A `>>` that closes two templates. The parser is given two `CLOSE_TEMPLATE`s for it.
    CLOSE_TEMPLATES,
    /// A `.` that more than a name follows, as in `a.Load<T>`.
    PATH_DOT,
    /// The `=` of a qualifier's argument.
    BIND,
    /// The `typename` or `class` that starts a template parameter.
    TYPE_PARAMETER,
    /// The `unsigned` of `unsigned int(x)`.
    UNSIGNED_CONSTRUCTOR,
    /// The `:` of a bit field with no name.
    UNNAMED_FIELD,
    /// Each token of an effect annotation or state block.
    EFFECT,
    /// Each token of a `technique`.
    TECHNIQUE,
    /// A token that no rule accepts.
    STRAY,

    /// Stands for whole statements or members whose shapes have been parsed before.
    KNOWN,
    /// Stands for a whole statement or declaration that has a syntax error.
    BROKEN,
}
