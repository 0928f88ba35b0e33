//! Where GLSL, as glslang reads it, differs from HLSL, as DXC reads it.

use wavec_source::{Language, Severity};

pub(crate) struct Rules {
    /// Identifiers may hold `$` and letters beyond ASCII.
    pub(crate) extended_identifiers: bool,
    /// A backslash continues a line even if blanks follow it.
    pub(crate) blanks_after_continuation: bool,
    /// For a no-break space and its like.
    pub(crate) unusual_space: Severity,
    /// For a macro that is defined again with another body.
    pub(crate) redefinition: Severity,
    /// For tokens after the end of a directive.
    pub(crate) extra_tokens: Severity,
    /// The body of `-DNAME`.
    pub(crate) default_define: &'static str,
    pub(crate) variadic_macros: bool,
    /// `F()` passes one empty argument rather than none.
    pub(crate) lone_empty_argument: bool,
    pub(crate) directives_in_arguments: bool,
    /// `#` quotes the expansion of its argument.
    pub(crate) expand_before_quoting: bool,
    /// `#version`, `#extension`, `__VERSION__`, and the names that they reserve.
    pub(crate) versions: bool,
    /// `#line` takes an expression and a source string number, which is what `__FILE__` gives.
    pub(crate) source_string_numbers: bool,
    /// `#if` has 64 bits, unsigned values, characters, `true` and `?:` rather than just `int`.
    pub(crate) c_conditions: bool,
    /// `#warning`, `# 12 "file"`, `_Pragma`, `push_macro`, `__COUNTER__` and `__has_include`.
    pub(crate) clang_extensions: bool,
    /// `#include "x"` looks beside every open file, not just the innermost.
    pub(crate) search_all_includers: bool,
}

const GLSL: Rules = Rules {
    extended_identifiers: false,
    blanks_after_continuation: false,
    unusual_space: Severity::Error,
    redefinition: Severity::Error,
    extra_tokens: Severity::Error,
    default_define: "",
    variadic_macros: false,
    lone_empty_argument: false,
    directives_in_arguments: false,
    expand_before_quoting: true,
    versions: true,
    source_string_numbers: true,
    c_conditions: false,
    clang_extensions: false,
    search_all_includers: false,
};

const HLSL: Rules = Rules {
    extended_identifiers: true,
    blanks_after_continuation: true,
    unusual_space: Severity::Warning,
    redefinition: Severity::Warning,
    extra_tokens: Severity::Warning,
    default_define: "1",
    variadic_macros: true,
    lone_empty_argument: true,
    directives_in_arguments: true,
    expand_before_quoting: false,
    versions: false,
    source_string_numbers: false,
    c_conditions: true,
    clang_extensions: true,
    search_all_includers: true,
};

impl Rules {
    pub(crate) fn of(language: Language) -> &'static Rules {
        match language {
            Language::Glsl => &GLSL,
            Language::Hlsl => &HLSL,
        }
    }
}
