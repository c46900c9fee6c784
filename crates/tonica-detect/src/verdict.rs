//! From steps to an answer: how much each step counts, whether there is a key, which, and how surely.
//!
//! All of it is a pure function of the steps and the model's calibration.

use std::fmt;

use serde::{Deserialize, Serialize};
use tonica_infer::Spec;
use tonica_key::{Key, scores};

use crate::{
    mean::{KeyScores, Mean},
    step::Step,
};

/// From this chance of having a key, a step counts as tonal.
pub(crate) const TONAL: f32 = 0.5;
const LEAST_SECONDS: f64 = 1.0;

/// Why audio was given no key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoKey {
    /// There is less than a second of sound.
    #[serde(rename = "too short")]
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

/// Steps count as far as they are tonal, and hardly at all where they are likelier not, so a long drum
/// intro does not dilute the answer.
pub(crate) fn weight(step: &Step) -> f64 {
    let doubt = (step.tonal / TONAL).min(1.0).powi(3);
    f64::from(step.seconds * (step.tonal * doubt).max(1e-6))
}

pub(crate) fn weighted_mean(steps: &[Step]) -> Mean {
    let mut mean = Mean::default();
    for step in steps {
        mean.add(&step.scores, weight(step));
    }
    mean
}

/// Whether these steps are enough for a key.
pub(crate) fn has_key(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.tonal >= TONAL)
}

/// `sounding` is the part of the audio's `duration` that follows its leading silence.
pub(crate) fn why_no_key(steps: &[Step], sounding: f64, duration: f64) -> Option<NoKey> {
    let heard: f64 = steps.iter().map(|step| f64::from(step.seconds)).sum();
    if steps.is_empty() && duration >= LEAST_SECONDS {
        Some(NoKey::Silent)
    } else if sounding.min(heard) < LEAST_SECONDS {
        Some(NoKey::TooShort)
    } else {
        (!has_key(steps)).then_some(NoKey::Unpitched)
    }
}

/// The answer for a whole piece, given that it has a key.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub key: Key,
    pub runner_up: Key,
    pub confidence: f32,
    pub probabilities: [f32; Key::COUNT],
}

/// What turns one model's scores into chances.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Calibration {
    temperature: f32,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { temperature: 1.0 }
    }
}

impl Calibration {
    pub fn of(spec: &Spec) -> Self {
        Self {
            temperature: spec.temperature,
        }
    }

    /// The model's scores as log-probabilities. The detector's steps hold them as the model gave them.
    pub fn log_probabilities(&self, scores: &KeyScores) -> KeyScores {
        scores.map(|score| score / self.temperature)
    }

    /// The confidence of a section in `key`, from the [`weighted_mean`] of its steps.
    pub fn section_confidence(&self, mean: &Mean, key: Key) -> f32 {
        self.probabilities(mean)[key.index()]
    }

    /// `path` has the decoded key of each step. Only the steps of the key that lasts longest count, so a
    /// piece in two keys never gets a third that lies between them.
    pub fn verdict(&self, steps: &[Step], path: &[Key]) -> Verdict {
        let mut by_key = [Mean::default(); Key::COUNT];
        for (step, key) in steps.iter().zip(path) {
            by_key[key.index()].add(&step.scores, weight(step));
        }
        let longest = by_key
            .into_iter()
            .max_by(|a, b| a.weight.total_cmp(&b.weight));
        let probabilities = self.probabilities(&longest.unwrap_or_default());

        let mut ranked = Key::ALL;
        ranked.sort_by(|a, b| probabilities[b.index()].total_cmp(&probabilities[a.index()]));
        let [key, runner_up, ..] = ranked;
        Verdict {
            key,
            runner_up,
            confidence: probabilities[key.index()],
            probabilities,
        }
    }

    fn probabilities(&self, mean: &Mean) -> [f32; Key::COUNT] {
        scores::softmax(&self.log_probabilities(&mean.scores()), 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::step::{test_path, test_steps};

    #[test]
    fn the_longest_key_is_the_answer_and_the_temperature_sets_its_confidence() {
        let steps = test_steps(&[(10, "C major", 9.0), (20, "E minor", 2.0 * 23_f32.ln())]);
        let path = test_path(&[(10, "C major"), (20, "E minor")]);
        let verdict = Calibration { temperature: 2.0 }.verdict(&steps, &path);
        assert_eq!(verdict.key, path[29]);
        // It is 23 times as likely as each of 23 others.
        assert!((verdict.confidence - 0.5).abs() < 1e-6);
    }

    #[test]
    fn steps_without_a_key_do_not_make_a_key_last() {
        let mut steps = test_steps(&[(10, "C major", 3.0), (100, "E minor", 3.0)]);
        steps[10..].iter_mut().for_each(|step| step.tonal = 0.1);
        let path = test_path(&[(10, "C major"), (100, "E minor")]);
        assert_eq!(Calibration::default().verdict(&steps, &path).key, path[0]);
        assert_eq!(why_no_key(&steps, 110.0, 110.0), None);
        assert_eq!(
            why_no_key(&steps[10..], 100.0, 100.0),
            Some(NoKey::Unpitched)
        );
    }
}
