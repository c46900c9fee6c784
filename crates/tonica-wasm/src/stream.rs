//! Detection from samples that come in chunks.

use tonica_detect::Section;
use tonica_key::Notation;
use wasm_bindgen::prelude::*;

use crate::to_json;

/// A detection that answers at the end of the audio.
#[wasm_bindgen]
pub struct Stream {
    stream: tonica_detect::Stream,
    notation: Notation,
}

impl Stream {
    pub fn new(stream: tonica_detect::Stream, notation: Notation) -> Self {
        Self { stream, notation }
    }
}

#[wasm_bindgen]
impl Stream {
    /// Takes interleaved samples.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), JsError> {
        Ok(self.stream.push(samples)?)
    }

    /// Takes interleaved 16-bit samples.
    #[wasm_bindgen(js_name = pushInt16)]
    pub fn push_i16(&mut self, samples: &[i16]) -> Result<(), JsError> {
        Ok(self.stream.push_i16(samples)?)
    }

    /// The estimate, as JSON.
    pub fn finish(self) -> Result<String, JsError> {
        to_json(&self.stream.finish()?.record(self.notation))
    }
}

/// A detection that follows audio as it plays.
#[wasm_bindgen]
pub struct Live {
    live: tonica_detect::Live,
    notation: Notation,
}

impl Live {
    pub fn new(live: tonica_detect::Live, notation: Notation) -> Self {
        Self { live, notation }
    }
}

#[wasm_bindgen]
impl Live {
    /// Takes interleaved samples.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), JsError> {
        Ok(self.live.push(samples)?)
    }

    /// Takes interleaved 16-bit samples.
    #[wasm_bindgen(js_name = pushInt16)]
    pub fn push_i16(&mut self, samples: &[i16]) -> Result<(), JsError> {
        Ok(self.live.push_i16(samples)?)
    }

    /// The segment that is sounding or `null`, as JSON.
    pub fn current(&self) -> Result<String, JsError> {
        let current = self.live.current();
        to_json(&current.map(|section| section.record(self.notation)))
    }

    /// The segments that have ended since the last call, as JSON.
    #[wasm_bindgen(js_name = takeFinished)]
    pub fn take_finished(&mut self) -> Result<String, JsError> {
        sections_json(&self.live.take_finished(), self.notation)
    }

    /// The segments that have not been taken, as JSON.
    pub fn finish(self) -> Result<String, JsError> {
        sections_json(&self.live.finish()?, self.notation)
    }
}

fn sections_json(sections: &[Section], notation: Notation) -> Result<String, JsError> {
    let records = sections.iter().map(|section| section.record(notation));
    to_json(&records.collect::<Vec<_>>())
}
