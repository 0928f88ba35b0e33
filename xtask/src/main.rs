//! Chores of the repository, run as `cargo xtask COMMAND`.

mod compile;
mod generate;
mod test;

use std::path::Path;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Chores of the wavec repository")]
enum Command {
    /// Compile files and folders of shaders, as `wavec build` does
    Compile(compile::Args),
    /// Regenerate the parsers in grammars/ (needs Node)
    Generate(generate::Args),
    /// Run all tests, fetching spirv-val and a Vulkan driver if they are missing
    Test(test::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Compile(args) => compile::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Test(args) => test::run(&args),
    }
}

/// The top of the repository.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}
