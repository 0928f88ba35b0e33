//! Reads the `//@` directives, `//=` values and `//~` marks of a test shader.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::Run;

pub struct Case {
    /// The file with the directives.
    pub path: PathBuf,
    /// The file to compile.
    pub shader: PathBuf,
    /// The cases that are drawn with this one, a fragment shader.
    pub earlier_stages: Vec<PathBuf>,
    /// The words of each `option` directive.
    pub options: Vec<Vec<String>>,
    pub validator_flags: Vec<String>,
    pub snapshots: Vec<String>,
    /// Sorted.
    pub marks: Vec<Mark>,
    pub run: Option<Run>,
}

/// A diagnostic as a case states it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    /// `None` if it is not in the case's own file.
    pub line: Option<u32>,
    /// Such as `error type-mismatch`.
    pub what: String,
}

impl Case {
    pub fn load(path: &Path) -> Result<Case> {
        let text = std::fs::read_to_string(path)?;
        let mut case = Case {
            path: path.to_owned(),
            shader: path.to_owned(),
            earlier_stages: Vec::new(),
            options: Vec::new(),
            validator_flags: Vec::new(),
            snapshots: Vec::new(),
            marks: Vec::new(),
            run: None,
        };
        for (line, number) in text.lines().zip(1..) {
            case.read(line, number).with_context(|| format!("{}:{number}", path.display()))?;
        }
        case.marks.sort();
        ensure!(case.run.as_ref().is_none_or(Run::expects), "the case runs, but has no `expect`");
        Ok(case)
    }

    fn read(&mut self, line: &str, number: u32) -> Result<()> {
        if let Some((_, marks)) = line.split_once("//~") {
            let (line, marks) =
                marks.strip_prefix('?').map_or((Some(number), marks), |rest| (None, rest));
            self.marks.extend(marks.split(',').map(|what| Mark { line, what: what.trim().into() }));
        } else if let Some((_, values)) = line.split_once("//=") {
            self.run.get_or_insert_default().read(&["expect", "0"], values)?;
        } else if let Some((_, directive)) = line.split_once("//@") {
            let directive = directive.split("//").next().unwrap_or_default();
            let (head, values) = directive.split_once(':').unwrap_or((directive, ""));
            let words = || directive.split_whitespace().skip(1).map(str::to_owned);
            match head.split_whitespace().collect::<Vec<_>>()[..] {
                [] => bail!("the directive is empty"),
                ["compile", other] => self.shader = self.path.with_file_name(other),
                ["after", ref others @ ..] => self
                    .earlier_stages
                    .extend(others.iter().map(|other| self.path.with_file_name(other))),
                ["option", ..] => self.options.push(words().collect()),
                ["validate", ..] => self.validator_flags.extend(words()),
                ["snapshot", ..] => self.snapshots.extend(words()),
                ref head => self.run.get_or_insert_default().read(head, values)?,
            }
        }
        Ok(())
    }
}
