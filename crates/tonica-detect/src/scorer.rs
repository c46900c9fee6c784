use std::fmt::Debug;

use ndarray::ArrayView2;
use tonica_dsp::{PitchAxis, Transform};
use tonica_key::{Key, scores};

use crate::Error;

/// Log-probabilities by [`Key::index`], up to a constant.
pub(crate) type KeyScores = [f32; Key::COUNT];

/// From this chance of having a key, music counts as tonal.
pub(crate) const TONAL: f32 = 0.5;

/// What a model makes of one window of audio.
#[derive(Debug, Clone)]
pub(crate) struct Scores {
    /// One or more, evenly spread over the window. The window's own scores are their mean.
    pub steps: Vec<KeyScores>,
    /// The chance that the window has a key at all.
    pub tonal: f32,
}

/// A model, as the detector sees it.
pub(crate) trait Scorer: Debug + Send + Sync {
    /// The transform whose frames it takes.
    fn transform(&self) -> Transform;

    /// The pitches of that transform's bins.
    fn axis(&self) -> PitchAxis;

    /// How much it likes to hear at once.
    fn window_seconds(&self) -> f64 {
        24.0
    }

    /// Scores frames of shape `(frames, bins)`, at any level, of music that lies `tuning_cents` from
    /// A = 440 Hz.
    fn score(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Scores, Error>;
}

/// A weighted mean of scores, as it builds up.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mean {
    sums: [f64; Key::COUNT],
    pub weight: f64,
}

impl Mean {
    pub fn of(steps: &[KeyScores]) -> Self {
        let mut mean = Self::default();
        steps.iter().for_each(|scores| mean.add(scores, 1.0));
        mean
    }

    pub fn add(&mut self, scores: &KeyScores, weight: f64) {
        self.sums
            .iter_mut()
            .zip(scores)
            .for_each(|(sum, &score)| *sum += weight * f64::from(score));
        self.weight += weight;
    }

    pub fn scores(&self) -> KeyScores {
        self.sums
            .map(|sum| (sum / self.weight.max(f64::MIN_POSITIVE)) as f32)
    }

    pub fn best(&self) -> Key {
        scores::best(&self.scores())
    }

    pub fn probabilities(&self) -> [f32; Key::COUNT] {
        scores::softmax(&self.scores(), 1.0)
    }
}
