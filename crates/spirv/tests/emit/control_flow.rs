//! Random nests of constructs and jumps must all give valid blocks.

use std::fmt::Write;

use wavec_spirv::Options;

use crate::{compile, parse};

/// Writes IR text in which every construct takes and gives one number.
struct Generator {
    text: String,
    state: u64,
    names: u32,
}

/// What a jump may target.
#[derive(Clone, Copy, Default)]
struct Targets {
    innermost_loop: Option<u32>,
    breakable: Option<u32>,
    in_continuing: bool,
}

impl Generator {
    fn below(&mut self, bound: u64) -> u64 {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) % bound
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    /// Writes `line` with a new name for its `%_`.
    fn define(&mut self, line: String) -> u32 {
        self.names += 1;
        self.line(line.replace("%_", &format!("%{}", self.names)));
        self.names
    }

    fn condition(&mut self, value: u32) -> u32 {
        let bit = 1 << self.below(8);
        let masked = self.define(format!("%_ = And %{value}, {bit}u"));
        self.define(format!("%_ = Eq %{masked}, 0u"))
    }

    /// Some statements, then `natural` or another jump.
    fn region(&mut self, depth: u32, value: u32, targets: Targets, natural: String) {
        let value = self.statements(depth, value, targets);
        let jump = match (self.below(10), targets.innermost_loop, targets.breakable) {
            (0, Some(target), _) | (1 | 2, _, Some(target)) => format!("Exit %{target},"),
            (3, Some(target), _) => format!("Continue %{target},"),
            (4, None, _) if !targets.in_continuing => "Return".to_owned(),
            _ => natural,
        };
        self.line(format!("{jump} %{value}"));
    }

    fn statements(&mut self, depth: u32, mut value: u32, targets: Targets) -> u32 {
        for _ in 0..self.below(3) {
            value = self.statement(depth, value, targets);
        }
        value
    }

    fn statement(&mut self, depth: u32, value: u32, targets: Targets) -> u32 {
        match self.below(if depth == 0 { 1 } else { 7 }) {
            0 => {
                let factor = self.below(500) * 2 + 3;
                return self.define(format!("%_ = Mul %{value}, {factor}u"));
            }
            1..=3 => {
                let condition = self.condition(value);
                let name = self.define(format!("%_ = If %{condition}"));
                self.region(depth - 1, value, targets, format!("Exit %{name},"));
                self.line("Else".into());
                self.region(depth - 1, value, targets, format!("Exit %{name},"));
            }
            4 => {
                let name = self.define("%_ = Scope".into());
                let targets = Targets { breakable: Some(name), ..targets };
                self.region(depth - 1, value, targets, format!("Exit %{name},"));
            }
            5 => self.switch(depth - 1, value, targets),
            _ => self.repetition(depth - 1, value, targets),
        }
        self.define("End -> (%_: u32)".into())
    }

    fn switch(&mut self, depth: u32, value: u32, targets: Targets) {
        let selector = self.define(format!("%_ = Rem %{value}, 5u"));
        let name = self.define(format!("%_ = Switch %{selector}"));
        let targets = Targets { breakable: Some(name), ..targets };
        let (count, mut falls) = (1 + self.below(4), false);
        let default = self.below(count);
        for case in 0..count {
            let marker =
                if case == default { "Default 0".into() } else { format!("Case 1, {case}u") };
            let mut entered = value;
            match falls {
                true => entered = self.define(format!("{marker}, %{value} -> (%_: u32)")),
                false => self.line(marker),
            }
            falls = case + 1 < count && self.below(3) == 0;
            let natural = if falls { "Fallthrough".into() } else { format!("Exit %{name},") };
            self.region(depth, entered, targets, natural);
        }
    }

    fn repetition(&mut self, depth: u32, value: u32, outer: Targets) {
        let (name, current, round) = (self.names + 1, self.names + 2, self.names + 3);
        self.names += 3;
        self.line(format!("%{name} = Loop %{value}, 0u -> (%{current}: u32, %{round}: u32)"));
        let tests_first = self.below(2) == 0;
        if tests_first {
            let done = self.define(format!("%_ = Ge %{round}, 3u"));
            self.line(format!("If %{done}\nExit %{name}, %{current}\nEnd"));
        }
        let targets = Targets { innermost_loop: Some(name), breakable: Some(name), ..outer };
        self.region(depth, current, targets, format!("Continue %{name},"));
        let value = self.define("Continuing -> (%_: u32)".into());
        let value = self.statements(
            depth.min(1),
            value,
            Targets { in_continuing: true, ..Targets::default() },
        );
        let next = self.define(format!("%_ = Add %{round}, 1u"));
        if tests_first {
            self.line(format!("Repeat %{value}, %{next}"));
        } else {
            let again = self.define(format!("%_ = Lt %{next}, 3u"));
            self.line(format!("RepeatIf %{again}, %{value}, %{next}, %{value}"));
        }
    }
}

#[test]
fn random_nests_are_valid() {
    const FUNCTIONS: u64 = 400;
    let mut text = String::from("entry Compute \"main\" @main !MaximallyReconvergesKHR\n");
    let mut calls = String::new();
    for seed in 0..FUNCTIONS {
        let mut generator = Generator { text: String::new(), state: seed, names: 0 };
        let first = generator.statement(4, 0, Targets::default());
        generator.region(3, first, Targets::default(), "Return".into());
        writeln!(text, "fn @f{seed}(%0: u32) -> u32 {{\n{}}}", generator.text).unwrap();
        writeln!(calls, "%{seed}: u32 = Call @f{seed}, 1u").unwrap();
    }
    let assembly = compile(&parse(&format!("{text}fn @main() {{\n{calls}}}")), &Options::default());
    assert_eq!(assembly.matches("OpFunctionEnd").count() as u64, FUNCTIONS + 1, "{assembly}");
}
