//! The `tonica` command.

use std::{env, process::ExitCode};

use tonica_cli::Invocation;

fn main() -> ExitCode {
    Invocation::parse(env::args_os()).run().into()
}
