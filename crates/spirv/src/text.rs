//! Turns a module's words into assembly text.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use spirv::Op as Opcode;

/// A module as assembly text, or a comment that says why it can't be read.
pub fn disassemble(words: &[u32]) -> String {
    let mut reader = Reader::default();
    if let Err(error) = parse_words(words, &mut reader) {
        return format!("; {error}\n");
    }
    let mut module = reader.loader.module();
    module.execution_modes.extend(reader.modes);
    for variable in reader.untyped {
        let mut declared = module.types_global_values.iter_mut();
        if let Some(stand_in) = declared.find(|it| it.result_id == variable.result_id) {
            *stand_in = variable;
        }
    }
    module.disassemble() + "\n"
}

/// Holds back the instructions that rspirv's loader has no section for.
#[derive(Default)]
struct Reader {
    loader: Loader,
    modes: Vec<Instruction>,
    untyped: Vec<Instruction>,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, inst: Instruction) -> ParseAction {
        match inst.class.opcode {
            Opcode::ExecutionModeId => {
                self.modes.push(inst);
                ParseAction::Continue
            }
            Opcode::UntypedVariableKHR => {
                let stand_in = Instruction::new(Opcode::Variable, None, inst.result_id, Vec::new());
                self.untyped.push(inst);
                self.loader.consume_instruction(stand_in)
            }
            _ => self.loader.consume_instruction(inst),
        }
    }
}
