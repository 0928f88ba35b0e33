//! `#version` and `#extension`, and the rules that depend on them.

use wavec_source::{Code, DirectiveKind, ExtensionBehavior, GlslVersion, Profile, TokenKind};

use crate::directive::Parts;
use crate::preprocessor::Preprocessor;

/// Of a shader without `#version`.
const DEFAULT_VERSION: u16 = 110;

impl Preprocessor<'_> {
    pub(crate) fn version_number(&self) -> u16 {
        self.version.map_or(DEFAULT_VERSION, |version| version.number)
    }

    pub(crate) fn is_es(&self) -> bool {
        self.version.is_some_and(|version| version.profile == Profile::Es)
    }

    /// Whether `#line` gives the number of its own line, as before GLSL 3.30, and not the next.
    pub(crate) fn line_names_itself(&self) -> bool {
        self.rules.versions && !self.is_es() && self.version_number() < 330
    }

    /// Whether a file may not define or undefine this name. The options may.
    pub(crate) fn is_reserved(&self, name: &str) -> bool {
        let applies =
            self.rules.versions && !self.may_define_reserved && !self.open_files.is_empty();
        applies
            && (name.starts_with("GL_")
                || self.is_es() && matches!(name, "__LINE__" | "__FILE__" | "__VERSION__"))
    }

    pub(crate) fn version_directive(&mut self, parts: Parts, starts_file: bool) {
        let Some(version) = self.parse_version(parts) else { return };
        if self.options.forced_version.is_some() {
            return;
        }
        if !starts_file || self.open_files.len() > 1 {
            let message = "`#version` must come before everything but comments";
            self.error(Code::InvalidDirective, parts.whole, message);
        } else if version.profile == Profile::Es
            && version.number >= 300
            && self.map.resolve(parts.head).is_some_and(|location| location.line > 1)
        {
            let message = "in GLSL ES, `#version` must be on the first line";
            self.error(Code::InvalidDirective, parts.whole, message);
        }
        // Even a misplaced one says which language the rest is in.
        if self.version.is_none() {
            self.version = Some(version);
            self.emit_directive(parts.whole, DirectiveKind::Version(version));
        }
    }

    fn parse_version(&mut self, parts: Parts) -> Option<GlslVersion> {
        let mut rest = parts.operands;
        let first = rest.split_off_first();
        let Some(number) = first.and_then(|token| token.text.as_str().parse().ok()) else {
            self.expected("a version number", parts.head, first);
            return None;
        };
        let mut profile = if number == 100 { Profile::Es } else { Profile::Core };
        if let Some(name) = rest.split_off_first() {
            match name.text.as_str() {
                _ if number < 150 && name.kind == TokenKind::Identifier => {
                    let message = "versions before 150 take no profile";
                    self.error(Code::InvalidDirective, name.span(), message);
                }
                "core" => {}
                "compatibility" => profile = Profile::Compatibility,
                "es" => profile = Profile::Es,
                _ => self.expected("`core`, `compatibility` or `es`", parts.head, Some(name)),
            }
        }
        self.expect_end(rest);
        Some(GlslVersion { number, profile })
    }

    pub(crate) fn extension_directive(&mut self, parts: Parts) {
        let Parts { head, whole, operands } = parts;
        let Some(name) = operands.first().filter(|name| name.kind == TokenKind::Identifier) else {
            return self.expected("an extension's name", head, operands.first());
        };
        if operands.get(1).is_none_or(|colon| colon.kind != TokenKind::Colon) {
            return self.expected("`:`", name.span(), operands.get(1));
        }
        let behavior = match operands.get(2).map(|word| word.text.as_str()) {
            Some("require") => ExtensionBehavior::Require,
            Some("enable") => ExtensionBehavior::Enable,
            Some("warn") => ExtensionBehavior::Warn,
            Some("disable") => ExtensionBehavior::Disable,
            _ => {
                let what = "`require`, `enable`, `warn` or `disable`";
                return self.expected(what, operands[1].span(), operands.get(2));
            }
        };
        self.expect_end(&operands[3..]);
        match (name.text.as_str(), behavior) {
            ("all", ExtensionBehavior::Require | ExtensionBehavior::Enable) => {
                let message = "`all` takes only `warn` or `disable`";
                self.error(Code::InvalidDirective, operands[2].span(), message);
                return;
            }
            ("GL_EXT_spirv_intrinsics", _) => {
                self.may_define_reserved = behavior != ExtensionBehavior::Disable;
            }
            _ => {}
        }
        self.emit_directive(whole, DirectiveKind::Extension { name: name.text, behavior });
    }
}
