//! The WebAssembly inside tonica's npm package. Only the TypeScript in `js/` calls it.
//!
//! Results cross to JavaScript as JSON, so they have the fields and the rounding of the command's.
#![cfg(target_arch = "wasm32")]

mod csv;
mod detector;
mod file;
mod key;
mod stream;

use serde::Serialize;
use wasm_bindgen::JsError;

fn to_json(value: &impl Serialize) -> Result<String, JsError> {
    Ok(serde_json::to_string(value)?)
}
