use std::ops::ControlFlow;

use tonica_audio::TimeRange;
use tonica_detect::{Detail, Progress};
use tonica_key::Notation;
use wasm_bindgen::prelude::*;

use crate::{
    file::FileSource,
    stream::{Live, Stream},
    to_json,
};

#[wasm_bindgen]
extern "C" {
    /// An object that hears how far a detection has come.
    pub type ProgressListener;

    /// Gives whether to go on, and never throws.
    #[wasm_bindgen(method)]
    fn report(this: &ProgressListener, seconds: f64, total_seconds: Option<f64>) -> bool;
}

/// A detector, and the notation of its answers.
#[wasm_bindgen]
pub struct Detector {
    detector: tonica_detect::Detector,
    notation: Notation,
}

#[wasm_bindgen]
impl Detector {
    /// With the model in a model file's bytes, or else the named one, or else the default.
    #[wasm_bindgen(constructor)]
    pub fn new(
        model_bytes: Option<Vec<u8>>,
        model_name: Option<String>,
        notation: &str,
        detail: &str,
        keeps_steps: bool,
    ) -> Result<Self, JsError> {
        let mut detector = match (model_bytes, model_name) {
            (Some(bytes), _) => tonica_detect::Detector::from_model_bytes(bytes)?,
            (None, Some(name)) => tonica_detect::Detector::load(name)?,
            (None, None) => tonica_detect::Detector::new()?,
        };
        if keeps_steps {
            detector = detector.keeping_steps();
        }
        Ok(Self {
            detector: detector.with_detail(detail_named(detail)?),
            notation: notation.parse()?,
        })
    }

    /// The estimate for a part of an encoded file, as JSON.
    #[wasm_bindgen(js_name = detectFile)]
    pub fn detect_file(
        &self,
        source: FileSource,
        start: f64,
        end: Option<f64>,
        listener: &ProgressListener,
    ) -> Result<String, JsError> {
        let part = TimeRange::new(start, end)?;
        let decoder = source.into_decoder()?.with_range(part);
        let on_progress = |progress: Progress| {
            if listener.report(progress.seconds, progress.total_seconds) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let estimate = self.detector.detect_decoder(decoder, on_progress)?;
        to_json(&estimate.record(self.notation))
    }

    /// Starts a detection from interleaved samples.
    pub fn stream(&self, sample_rate: u32, channels: usize) -> Result<Stream, JsError> {
        let stream = self.detector.stream_interleaved(sample_rate, channels)?;
        Ok(Stream::new(stream, self.notation))
    }

    /// Starts following interleaved samples as they play.
    pub fn live(&self, sample_rate: u32, channels: usize) -> Result<Live, JsError> {
        let live = self.detector.live_interleaved(sample_rate, channels)?;
        Ok(Live::new(live, self.notation))
    }
}

fn detail_named(name: &str) -> Result<Detail, JsError> {
    let named = Detail::ALL.iter().find(|detail| detail.name() == name);
    named.copied().ok_or_else(|| {
        let known: Vec<_> = Detail::ALL.iter().map(|detail| detail.name()).collect();
        JsError::new(&format!(
            "the detail is {}, not `{name}`",
            known.join(" or ")
        ))
    })
}
