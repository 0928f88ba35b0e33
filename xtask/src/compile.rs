//! `cargo xtask compile`: runs this checkout's `wavec build`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Context;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Args {
    /// The arguments of `wavec build`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Through Cargo, so that the compiler is optimised, and so that the other commands still build
/// when the generated parsers are stale.
pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let status = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--release", "--locked", "--package", "wavec-cli", "--manifest-path"])
        .arg(crate::root().join("Cargo.toml"))
        .args(["--", "build"])
        .args(&args.arguments)
        .status()
        .context("can't run Cargo")?;
    std::process::exit(status.code().unwrap_or(1))
}
