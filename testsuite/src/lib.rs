//! What the test shaders are checked with, apart from the compiler. `docs/testing.md` describes
//! the cases.

mod case;
mod formula;
mod request;
mod run;
mod values;

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
pub use case::{Case, Mark};
pub use request::{Format, Image, Kind, Request, Resource, Sampler, Shader};
pub use run::{Device, Dispatch, Run};

/// Checks a module with `spirv-val`.
pub fn validate(module: &[u32], flags: &[&str]) -> anyhow::Result<()> {
    let bytes: Vec<u8> = module.iter().flat_map(|word| word.to_le_bytes()).collect();
    pipe(Command::new("spirv-val").args(flags).arg("-"), &bytes).map(drop)
}

/// What a program prints for `input`.
fn pipe(command: &mut Command, input: &[u8]) -> anyhow::Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().with_context(|| format!("can't start {name}: use `cargo xtask test`"))?;
    // A program that stops reading has failed, and its own message says more.
    let written = child.stdin.take().context("no pipe")?.write_all(input);
    let output = child.wait_with_output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{name} failed ({}):\n{message}", output.status);
    written?;
    Ok(output.stdout)
}
