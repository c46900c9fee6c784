use std::fmt;

use tonica_audio::Warning;
use tonica_key::Key;

/// What a [`Detector`](crate::Detector) heard.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The most likely key, or `None` with a [`reason`](Self::reason).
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
    pub(crate) fn keyed(probabilities: [f32; Key::COUNT], tuning_cents: f32, duration: f64) -> Self {
        let mut ranked = Key::ALL;
        ranked.sort_by(|a, b| probabilities[b.index()].total_cmp(&probabilities[a.index()]));
        Self {
            key: Some(ranked[0]),
            reason: None,
            confidence: probabilities[ranked[0].index()],
            runner_up: Some(ranked[1]),
            probabilities,
            tuning_cents,
            duration,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn keyless(reason: NoKey, probabilities: [f32; Key::COUNT], duration: f64) -> Self {
        let guess = Self::keyed(probabilities, 0.0, duration);
        Self { key: None, reason: Some(reason), confidence: 0.0, runner_up: None, ..guess }
    }
}
