//! The `tonica` command, run inside the interpreter's process.

use std::ffi::OsString;

use pyo3::prelude::*;
use tonica_cli::Invocation;

/// Runs a command line that begins with the program's name, and gives its exit code.
#[pyfunction]
pub fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    let invocation = Invocation::parse(arguments);
    let environment = py.import("os")?.getattr("environ")?;
    for (name, value) in invocation.environment() {
        environment.set_item(name, value)?;
    }
    Ok(invocation.run())
}
