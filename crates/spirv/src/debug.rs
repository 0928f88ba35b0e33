//! Writes names, source text and line numbers.

use spirv::{Op as Opcode, SourceLanguage, Word};
use wavec_source::{Language, Loc, Location, Symbol};

use crate::emitter::Emitter;
use crate::writer::{MAX_INSTRUCTION_WORDS, Section, with_string};

/// What fits in an `OpSource` beside its other operands and the closing null.
const MAX_TEXT_BYTES: usize = (MAX_INSTRUCTION_WORDS - 5) * 4;

impl<'a> Emitter<'a> {
    pub(crate) fn name(&mut self, target: Word, name: Option<Symbol>) {
        if let Some(name) = name.filter(|_| self.options.names) {
            self.out.write(Section::Names, Opcode::Name, &with_string(&[target], name.as_str()));
        }
    }

    pub(crate) fn name_member(&mut self, record: Word, index: u32, name: Option<Symbol>) {
        if let Some(name) = name.filter(|_| self.options.names) {
            let operands = with_string(&[record, index], name.as_str());
            self.out.write(Section::Names, Opcode::MemberName, &operands);
        }
    }

    /// The operands of `OpLine` for a position, if lines are wanted and it has one.
    pub(crate) fn line_operands(&mut self, loc: Loc) -> Option<[Word; 3]> {
        let location = self.options.lines?.resolve(loc.into())?;
        let file = match self.files.get(location.path) {
            Some(&file) => file,
            None => self.write_file(&location),
        };
        Some([file, location.line, location.column()])
    }

    /// Names the language, unless a file's text has done so.
    pub(crate) fn write_source_language(&mut self) {
        if self.options.source.is_some() && self.files.is_empty() {
            self.out.write(Section::Sources, Opcode::Source, &self.language());
        }
    }

    fn language(&self) -> [Word; 2] {
        match self.options.source {
            Some((Language::Hlsl, version)) => [SourceLanguage::HLSL as Word, version],
            Some((Language::Glsl, version @ (100 | 300 | 310 | 320))) => {
                [SourceLanguage::ESSL as Word, version]
            }
            Some((Language::Glsl, version)) => [SourceLanguage::GLSL as Word, version],
            None => [SourceLanguage::Unknown as Word, 0],
        }
    }

    fn write_file(&mut self, location: &Location<'a>) -> Word {
        let path = with_string(&[], &location.path.to_string_lossy());
        let file = self.out.define(Section::Sources, Opcode::String, None, &path);
        self.files.insert(location.path, file);
        let [language, version] = self.language();
        let head = [language, version, file];
        // A name that `#line` made up has no text.
        if location.path != location.file.path() {
            self.out.write(Section::Sources, Opcode::Source, &head);
            return file;
        }
        let (mut opcode, mut head, mut rest) = (Opcode::Source, &head[..], location.file.text());
        while !rest.is_empty() {
            let fitting =
                (0..=rest.len().min(MAX_TEXT_BYTES)).rfind(|&at| rest.is_char_boundary(at));
            let (piece, after) = rest.split_at(fitting.unwrap_or(rest.len()));
            self.out.write(Section::Sources, opcode, &with_string(head, piece));
            (opcode, head, rest) = (Opcode::SourceContinued, &[], after);
        }
        file
    }
}
