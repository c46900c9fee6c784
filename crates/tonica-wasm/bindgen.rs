//! Writes the JavaScript for the compiled crate: `bindgen INPUT.wasm FOLDER`.
//!
//! The `wasm-bindgen` command does the same, but must be installed in exactly the version of `Cargo.lock`.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [input, folder] = arguments.as_slice() else {
        return Err("usage: bindgen INPUT.wasm FOLDER".into());
    };
    Bindgen::new()
        .input_path(input)
        .out_name("bindings")
        .no_modules(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
