//! Assembles instructions into the sections of a module.
//!
//! rspirv's builder keeps an allocation for each instruction and searches its grammar linearly for
//! each. Here one instruction is filled in again and again, and assembled at once.

use rspirv::binary::Assemble;
use rspirv::dr;
use rspirv::grammar::{self, INSTRUCTION_TABLE};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spirv::{Op as Opcode, Word};
use wavec_source::{Loc, SpirvVersion};

use crate::requirements::Requirements;

pub(crate) type Words = SmallVec<[Word; 8]>;
pub(crate) type Grammar = &'static grammar::Instruction<'static>;

pub(crate) const MAX_INSTRUCTION_WORDS: usize = u16::MAX as usize;

/// In the order of SPIR-V's logical layout.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    /// Capabilities, then extensions.
    Features,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Decorations,
    /// Types, constants and global variables.
    Declarations,
    /// The finished functions, and the current one up to its last variable.
    Functions,
    /// The rest of the current function.
    Body,
}

pub(crate) struct Writer {
    /// The source of what is being written.
    pub(crate) loc: Loc,
    pub(crate) needs: Requirements,
    /// Where an instruction first had more operands than its length can count.
    pub(crate) overflow: Option<Loc>,
    sections: [Vec<Word>; Section::Body as usize + 1],
    grammar: FxHashMap<u16, Option<Grammar>>,
    scratch: dr::Instruction,
    bound: Word,
}

impl Writer {
    pub(crate) fn new(needs: Requirements) -> Writer {
        Writer {
            loc: Loc::NONE,
            needs,
            overflow: None,
            sections: [16, 8, 4, 32, 16, 0, 0, 256, 512, 64, 1024].map(Vec::with_capacity),
            grammar: FxHashMap::with_capacity_and_hasher(56, FxBuildHasher),
            scratch: dr::Instruction::new(Opcode::Nop, None, None, Vec::with_capacity(16)),
            bound: 1,
        }
    }

    #[inline]
    pub(crate) fn new_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    pub(crate) fn bound(&self) -> Word {
        self.bound
    }

    /// The grammar of an opcode that the module uses, unless it is newer than rspirv.
    #[inline]
    pub(crate) fn grammar(&mut self, opcode: u16) -> Option<Grammar> {
        if let Some(&known) = self.grammar.get(&opcode) {
            return known;
        }
        let found = find_grammar(opcode);
        if let Some(grammar) = found {
            self.needs.feature(grammar.capabilities, || grammar.extensions.to_vec(), self.loc);
        }
        self.grammar.insert(opcode, found);
        found
    }

    /// An instruction with no result.
    #[inline]
    pub(crate) fn write(&mut self, section: Section, opcode: Opcode, operands: &[Word]) {
        self.write_numbered(section, opcode as u16, None, None, operands);
    }

    #[inline]
    pub(crate) fn define(
        &mut self,
        section: Section,
        opcode: Opcode,
        ty: Option<Word>,
        operands: &[Word],
    ) -> Word {
        let id = self.new_id();
        self.write_numbered(section, opcode as u16, ty, Some(id), operands);
        id
    }

    pub(crate) fn write_numbered(
        &mut self,
        section: Section,
        opcode: u16,
        ty: Option<Word>,
        id: Option<Word>,
        operands: &[Word],
    ) {
        let length = 1 + usize::from(ty.is_some()) + usize::from(id.is_some()) + operands.len();
        if length > MAX_INSTRUCTION_WORDS {
            self.overflow.get_or_insert(self.loc);
        }
        let grammar = self.grammar(opcode);
        let words = &mut self.sections[section as usize];
        let Some(grammar) = grammar else {
            words.push((length as Word) << 16 | Word::from(opcode));
            words.extend(ty.iter().chain(&id).chain(operands));
            return;
        };
        let scratch = &mut self.scratch;
        (scratch.class, scratch.result_type, scratch.result_id) = (grammar, ty, id);
        scratch.operands.clear();
        scratch.operands.extend(operands.iter().map(|&word| dr::Operand::LiteralBit32(word)));
        scratch.assemble_into(words);
    }

    /// The current function's words, for operands that are only known later.
    pub(crate) fn body(&mut self) -> &mut [Word] {
        &mut self.sections[Section::Body as usize]
    }

    pub(crate) fn end_function(&mut self) {
        self.write(Section::Body, Opcode::FunctionEnd, &[]);
        let [.., functions, body] = &mut self.sections;
        functions.append(body);
    }

    pub(crate) fn finish(self, version: SpirvVersion) -> Vec<Word> {
        let mut header = dr::ModuleHeader::new(self.bound);
        header.set_version(1, version as u8);
        let mut words = Vec::with_capacity(5 + self.sections.iter().map(Vec::len).sum::<usize>());
        header.assemble_into(&mut words);
        for section in &self.sections {
            words.extend_from_slice(section);
        }
        words
    }
}

/// `before`, then `text` as a literal string. A null would end it early, so it becomes a space.
pub(crate) fn with_string(before: &[Word], text: &str) -> Vec<Word> {
    let mut words = Vec::with_capacity(before.len() + text.len() / 4 + 1);
    words.extend_from_slice(before);
    dr::Operand::LiteralString(text.replace('\0', " ")).assemble_into(&mut words);
    words
}

/// A binary search. The table is sorted by opcode, but only its iterator is public.
fn find_grammar(opcode: u16) -> Option<Grammar> {
    let (mut low, mut high) = (0, INSTRUCTION_TABLE.iter().count());
    while low < high {
        let middle = (low + high) / 2;
        let entry = INSTRUCTION_TABLE.iter().nth(middle)?;
        match (entry.opcode as u16).cmp(&opcode) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => high = middle,
            std::cmp::Ordering::Equal => return Some(entry),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_every_opcode() {
        for entry in INSTRUCTION_TABLE.iter() {
            let found = find_grammar(entry.opcode as u16).map(|found| found.opcode);
            assert_eq!(found, Some(entry.opcode));
        }
    }
}
