use serde::Serialize;
use tonica_key::{Key, Notation};
use wasm_bindgen::prelude::*;

use crate::to_json;

#[derive(Serialize)]
struct KeyDescription {
    name: String,
    short: String,
    camelot: String,
    open_key: String,
    tonic: &'static str,
    mode: String,
    compatible: [String; 4],
}

/// The names and neighbours of a key that is written in any notation, as JSON.
#[wasm_bindgen(js_name = describeKey)]
pub fn describe_key(name: &str) -> Result<String, JsError> {
    let key: Key = name.parse()?;
    to_json(&KeyDescription {
        name: key.to_string(),
        short: key.name(Notation::Short),
        camelot: key.camelot(),
        open_key: key.open_key(),
        tonic: key.tonic_name(),
        mode: key.mode.to_string(),
        compatible: key.compatible().map(|other| other.to_string()),
    })
}
