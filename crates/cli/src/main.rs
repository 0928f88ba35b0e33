//! The `wavec` command. Each face turns its arguments into jobs, and one driver runs them.
//!
//! An `Err` that reaches `main` is wrong usage. What goes wrong within a job is a diagnostic.

mod driver;
mod job;
mod native;
mod peer;
mod product;
mod report;
mod write;

use std::ffi::OsString;
use std::process::ExitCode;

use peer::Tool;

fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    // A build starts a peer's face once for each shader, so it doesn't wait for clap.
    let succeeded = match Tool::of_command(&arguments) {
        Some((tool, arguments)) => peer::run(tool, arguments),
        None => native::run(arguments),
    };
    match succeeded {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            report::print(&format!("wavec: error: {}\n", wavec::printable(&format!("{error:#}"))));
            ExitCode::from(2)
        }
    }
}
