use std::ops::Range;

use tonica_audio::Warning;
use tonica_key::{Key, scores};

use crate::{
    section::Section,
    step::Step,
    verdict::{NoKey, Verdict, weighted_mean},
};

/// What a [`Detector`](crate::Detector) heard.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The key of the whole, or `None` with a [`reason`](Self::reason).
    pub key: Option<Key>,
    /// Why there is no key.
    pub reason: Option<NoKey>,
    /// The chance that a listener would give `key` for the whole audio, from 0 to 1. It is 0 when there is no key.
    pub confidence: f32,
    /// The share of the music that is in `key`, from 0 to 1. Gaps do not count, and neither do the passing keys
    /// of [`Detail::Fine`](crate::Detail::Fine). It is 0 when there is no key.
    pub key_share: f32,
    /// The second most likely key, when there is a first.
    pub runner_up: Option<Key>,
    /// The probability of each key, by [`Key::index`], given that there is one. They sum to 1.
    pub probabilities: [f32; Key::COUNT],
    /// How far the music in `key` lies from A = 440 Hz, from -50 to 50 cents. It is 0 when there is no key.
    pub tuning_cents: f32,
    /// Where the analysed audio begins, in seconds. It is 0 unless only a part of a file was asked for.
    pub start: f64,
    /// The length of the analysed audio, in seconds.
    pub duration: f64,
    /// The keys over time. They cover the audio, but for gaps where 15 s or more are without music. Empty when
    /// there is no key.
    pub segments: Vec<Section>,
    /// With a [`Locator`](crate::Locator), the key of each clip.
    pub clips: Vec<Section>,
    /// With [`Detector::keeping_steps`](crate::Detector::keeping_steps), what the model heard moment by moment.
    pub steps: Vec<Step>,
    /// With [`Detector::keeping_chroma`](crate::Detector::keeping_chroma), the notes of each frame that is not silent.
    pub chroma: Vec<ChromaFrame>,
    /// Damage that the decoder read past.
    pub warnings: Vec<Warning>,
}

/// The notes in one frame of the model's transform, at the tuning that was found for it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ChromaFrame {
    /// Its centre, in seconds.
    pub time: f64,
    /// The strength of each pitch class, from C.
    pub classes: [f32; 12],
}

impl Estimate {
    /// The most likely key even where there is no [`key`](Self::key), for tasks that need an answer.
    /// For silence it is C major.
    pub fn best_guess(&self) -> Key {
        scores::best(&self.probabilities)
    }

    /// The probability of each key from the [`steps`](Self::steps) that reach into these seconds, if any do.
    pub fn probabilities_within(&self, seconds: Range<f64>) -> Option<[f32; Key::COUNT]> {
        let first = self
            .steps
            .partition_point(|step| step.end() <= seconds.start);
        let end = self.steps.partition_point(|step| step.start < seconds.end);
        (first < end)
            .then(|| scores::softmax(&weighted_mean(&self.steps[first..end]).scores(), 1.0))
    }

    /// For audio that has no key if there is a `reason`. The rest is for the caller to fill.
    pub(crate) fn new(verdict: &Verdict, reason: Option<NoKey>) -> Self {
        let has_key = reason.is_none();
        Self {
            key: has_key.then_some(verdict.key),
            reason,
            confidence: if has_key { verdict.confidence } else { 0.0 },
            key_share: 0.0,
            runner_up: has_key.then_some(verdict.runner_up),
            probabilities: verdict.probabilities,
            tuning_cents: 0.0,
            start: 0.0,
            duration: 0.0,
            segments: Vec::new(),
            clips: Vec::new(),
            steps: Vec::new(),
            chroma: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
