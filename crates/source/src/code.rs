//! The stable code of every diagnostic. Users filter by these, so never rename one.

macro_rules! codes {
    ($($variant:ident = $name:literal, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Code::$variant => $summary,)*
                }
            }
        }
    };
}

codes! {
    Io = "io", "A file can't be read or written.";
    AmbiguousInput = "ambiguous-input", "The language, stage or entry point can't be inferred.";
    InvalidOption = "invalid-option", "An option doesn't fit the shader.";

    InvalidCharacter = "invalid-character", "A character or token is malformed.";
    IncludeNotFound = "include-not-found", "No search path has the included file.";
    InvalidDirective = "invalid-directive", "A preprocessor directive is malformed or misplaced.";
    InvalidMacro = "invalid-macro", "A macro's definition or use is malformed.";
    MacroRedefined = "macro-redefined", "A macro is defined again with another body.";
    UserMessage = "user-message", "The shader has an `#error` or `#warning`.";

    Syntax = "syntax", "The text doesn't follow the grammar.";
    InvalidLiteral = "invalid-literal", "A number is malformed or doesn't fit its type.";

    UndeclaredName = "undeclared-name", "A name isn't declared.";
    Redefinition = "redefinition", "A name is declared twice in one scope.";
    ReservedName = "reserved-name", "A declaration uses a name that the language keeps.";
    TypeMismatch = "type-mismatch", "A value can't be converted to the type that is needed.";
    InvalidType = "invalid-type", "A type is malformed or not allowed in this place.";
    InvalidOperands = "invalid-operands", "An operator doesn't apply to these types.";
    InvalidConstructor = "invalid-constructor", "A constructor or initializer doesn't fit its type.";
    NoSuchMember = "no-such-member", "A type has no such field, method or component.";
    IndexOutOfRange = "index-out-of-range", "A constant index is outside its array or vector.";
    NotAssignable = "not-assignable", "Something that can't be written is written.";
    NotReadable = "not-readable", "Something that can't be read is read.";
    NotConstant = "not-constant", "A value must be known at compile time, and isn't.";
    NoMatchingOverload = "no-matching-overload", "No function of this name takes these arguments.";
    AmbiguousCall = "ambiguous-call", "Several overloads fit a call equally well.";
    InvalidArgument = "invalid-argument", "An argument breaks a rule of a built-in function.";
    InvalidFunction = "invalid-function", "A function's declaration is malformed.";
    UndefinedFunction = "undefined-function", "A function is called but has no body.";
    Recursion = "recursion", "A function calls itself, directly or through others.";
    InvalidStatement = "invalid-statement", "A jump or label is misplaced or repeated.";
    InvalidTemplate = "invalid-template", "A template's parameters or arguments are wrong.";
    StaticAssertion = "static-assertion", "A static assertion doesn't hold.";
    MissingReturn = "missing-return", "A function can end without returning its result.";
    Truncation = "truncation", "A conversion silently drops components.";

    InvalidQualifier = "invalid-qualifier", "A qualifier is unknown or doesn't apply here.";
    InvalidAttribute = "invalid-attribute", "An attribute is unknown or doesn't apply here.";
    InvalidLayout = "invalid-layout", "Offsets or alignments break the layout rules.";
    InvalidInterface = "invalid-interface", "A stage input or output is missing, wrong or overlaps.";
    InvalidBinding = "invalid-binding", "A resource's binding is missing, wrong or taken.";
    InvalidEntryPoint = "invalid-entry-point", "The entry point is missing or malformed.";
    WrongStage = "wrong-stage", "A feature isn't available in this stage.";
    NeedsExtension = "needs-extension", "A feature needs an extension or another language version.";
    NeedsTarget = "needs-target", "A feature needs a newer Vulkan or SPIR-V version.";
    UnresolvedResource = "unresolved-resource", "The resource that is used isn't known statically.";

    Unsupported = "unsupported", "The shader may be valid, but wavec can't compile it.";
    LimitExceeded = "limit-exceeded", "The input is past one of wavec's limits.";
    Internal = "internal", "A fault in wavec itself.";
}
