use std::{fmt, ops::Range};

use tonica_audio::Warning;
use tonica_key::{Key, scores};

use crate::{Section, Step};

/// What a [`Detector`](crate::Detector) heard.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The key that lasts longest, or `None` with a [`reason`](Self::reason).
    pub key: Option<Key>,
    /// Why there is no key.
    pub reason: Option<NoKey>,
    /// The chance that `key` is exactly right, from 0 to 1. It is 0 when there is no key.
    pub confidence: f32,
    /// The second most likely key, when there is a first.
    pub runner_up: Option<Key>,
    /// The probability of each key, by [`Key::index`], given that there is one. They sum to 1.
    pub probabilities: [f32; Key::COUNT],
    /// How far the music lies from A = 440 Hz, from -50 to 50 cents. It is 0 when there is no key.
    pub tuning_cents: f32,
    /// The length of the audio, in seconds.
    pub duration: f64,
    /// The keys over time, from the start of the audio to its end. Empty when there is no key.
    pub segments: Vec<Section>,
    /// With a [`Locator`](crate::Locator), the key of each clip.
    pub clips: Vec<Section>,
    /// With [`Detector::keeping_steps`](crate::Detector::keeping_steps), what the model heard moment by moment.
    pub steps: Vec<Step>,
    /// Damage that the decoder read past.
    pub warnings: Vec<Warning>,
}

/// Why audio was given no key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoKey {
    /// There is less than a second of sound.
    TooShort,
    /// There is no sound.
    Silent,
    /// There is sound but no tonality, as in noise or bare drums.
    Unpitched,
}

impl fmt::Display for NoKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TooShort => "too short",
            Self::Silent => "silent",
            Self::Unpitched => "unpitched",
        })
    }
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
            .partition_point(|step| step.start + f64::from(step.seconds) <= seconds.start);
        let end = self.steps.partition_point(|step| step.start < seconds.end);
        (first < end).then(|| Step::mean(&self.steps[first..end]).probabilities())
    }

    pub(crate) fn new(
        probabilities: [f32; Key::COUNT],
        reason: Option<NoKey>,
        tuning_cents: f32,
        duration: f64,
    ) -> Self {
        let mut ranked = Key::ALL;
        ranked.sort_by(|a, b| probabilities[b.index()].total_cmp(&probabilities[a.index()]));
        let keyed = reason.is_none();
        Self {
            key: keyed.then_some(ranked[0]),
            reason,
            confidence: if keyed {
                probabilities[ranked[0].index()]
            } else {
                0.0
            },
            runner_up: keyed.then_some(ranked[1]),
            probabilities,
            tuning_cents: if keyed { tuning_cents } else { 0.0 },
            duration,
            segments: Vec::new(),
            clips: Vec::new(),
            steps: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
