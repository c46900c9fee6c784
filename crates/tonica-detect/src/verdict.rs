//! From steps to an answer: how much each step counts, whether there is a key, which, and how surely.
//!
//! All of it is a pure function of the steps and the model's calibration.

use std::fmt;

use serde::{Deserialize, Serialize};
use tonica_infer::{ConfidenceFit, Spec};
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

/// The seconds of music in a step. Talk, hum and drums have next to none, so they do not dilute the answer,
/// but still give a best guess where there is nothing else.
pub(crate) fn weight(step: &Step) -> f64 {
    let share = if step.tonal >= TONAL {
        step.tonal
    } else {
        step.tonal.max(1e-3) * 1e-4
    };
    f64::from(step.seconds * share)
}

pub(crate) fn add_step(mean: &mut Mean, step: &Step) {
    mean.add_tuned(&step.scores, step.tuning_cents, weight(step));
}

pub(crate) fn weighted_mean(steps: &[Step]) -> Mean {
    let mut mean = Mean::default();
    for step in steps {
        add_step(&mut mean, step);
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
    fit: ConfidenceFit,
}

impl Default for Calibration {
    fn default() -> Self {
        Self {
            temperature: 1.0,
            fit: ConfidenceFit::default(),
        }
    }
}

impl Calibration {
    pub fn of(spec: &Spec) -> Self {
        Self {
            temperature: spec.temperature,
            fit: spec.confidence,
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

    /// `path` has the decoded key of each step.
    pub fn verdict(&self, steps: &[Step], path: &[Key]) -> Verdict {
        // The mean of all the steps names a song best when its sections lean to neighbouring keys. The sections'
        // shares of the time keep a piece in two distant keys from getting a third between them, and a mix from
        // being sure of one track's key. The answer needs both, so it is their geometric mean.
        let of_mean = self.probabilities(&weighted_mean(steps));
        let of_sections = self.section_probabilities(steps, path);
        let both: KeyScores = std::array::from_fn(|key| {
            (of_mean[key] * of_sections[key])
                .max(f32::MIN_POSITIVE)
                .ln()
        });
        let probabilities = scores::softmax(&both, 0.5);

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

    /// The probabilities of the stretches in each decoded key, times their seconds.
    fn section_probabilities(&self, steps: &[Step], path: &[Key]) -> [f32; Key::COUNT] {
        let mut by_key = [Mean::default(); Key::COUNT];
        for (step, key) in steps.iter().zip(path) {
            add_step(&mut by_key[key.index()], step);
        }
        let mut sums = [0.0; Key::COUNT];
        for mean in by_key.iter().filter(|mean| mean.weight > 0.0) {
            for (sum, probability) in sums.iter_mut().zip(self.probabilities(mean)) {
                *sum += mean.weight as f32 * probability;
            }
        }
        sums
    }

    fn probabilities(&self, mean: &Mean) -> [f32; Key::COUNT] {
        let scores = self.log_probabilities(&mean.scores());
        self.fit
            .probabilities(&scores, mean.weight as f32, mean.tuning_cents())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::step::{test_path, test_steps};

    #[test]
    fn the_temperature_sets_the_confidence_of_a_steady_piece() {
        let steps = test_steps(&[(20, "E minor", 2.0 * 23_f32.ln())]);
        let path = test_path(&[(20, "E minor")]);
        let calibration = Calibration {
            temperature: 2.0,
            ..Calibration::default()
        };
        let verdict = calibration.verdict(&steps, &path);
        assert_eq!(verdict.key, path[0]);
        // It is 23 times as likely as each of 23 others.
        assert!((verdict.confidence - 0.5).abs() < 1e-6);
    }

    #[test]
    fn a_mix_is_not_sure_of_its_longest_key() {
        let names = ["C", "D", "E", "F#", "Ab", "Bb", "Cm", "Dm", "Em", "F#m"];
        let parts = names.map(|name| (if name == "E" { 110 } else { 100 }, name));
        let steps = test_steps(&parts.map(|(count, name)| (count, name, 9.0)));
        let verdict = Calibration::default().verdict(&steps, &test_path(&parts));
        assert_eq!(verdict.key, "E".parse().unwrap());
        assert!((0.08..0.14).contains(&verdict.confidence), "{verdict:?}");
    }

    #[test]
    fn two_keys_do_not_make_a_third_that_is_second_in_both() {
        let mut steps = test_steps(&[(60, "C major", 9.0), (50, "D major", 9.0)]);
        let between: Key = "G major".parse().unwrap();
        steps
            .iter_mut()
            .for_each(|step| step.scores[between.index()] = 6.0);
        let path = test_path(&[(60, "C major"), (50, "D major")]);
        assert_eq!(Calibration::default().verdict(&steps, &path).key, path[0]);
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
