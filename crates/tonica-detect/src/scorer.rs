use std::fmt::Debug;

use ndarray::ArrayView2;
use tonica_dsp::CqtParams;
use tonica_key::Key;

use crate::Error;

/// What a model makes of one window of audio.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scores {
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub keys: [f32; Key::COUNT],
    /// The chance that the window has a key at all.
    pub tonal: f32,
}

/// A model, as the detector sees it.
pub(crate) trait Scorer: Debug + Send + Sync {
    /// The transform whose frames it takes.
    fn front_end(&self) -> CqtParams;

    /// Scores magnitudes of shape `(frames, bins)`, at any level, of music that lies `tuning_cents` from
    /// A = 440 Hz.
    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error>;
}
