use tonica_key::{Key, scores};

use crate::{
    frames::Window,
    scorer::{Mean, Scores, TONAL},
};

/// Finer steps than this would cost memory and place no change better.
const SHORTEST_SECONDS: f64 = 0.75;
/// Each window is brought to one level for the model. So that hum after the end of a record is not heard as
/// music, a step counts less and less between these levels against the loudest, in dB.
const FADE_DB: [f32; 2] = [-35.0, -45.0];

/// What a model heard in about a second of audio.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Where it begins, in seconds.
    pub start: f64,
    /// The length of the sound in it, in seconds.
    pub seconds: f32,
    /// The chance that the music around it has a key at all.
    pub tonal: f32,
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub scores: [f32; Key::COUNT],
    /// The amplitude of the sound around it.
    pub(crate) level: f32,
    /// The tuning that its scores are for. Near a quarter tone, it can lie beyond 50 cents.
    pub(crate) tuning_cents: f32,
}

impl Step {
    pub(crate) fn mean(steps: &[Self]) -> Mean {
        let mut mean = Mean::default();
        steps
            .iter()
            .for_each(|step| mean.add(&step.scores, step.weight()));
        mean
    }

    /// Steps count as far as they are tonal, and hardly at all where they are likelier not, so a long drum
    /// intro does not dilute the answer.
    pub(crate) fn weight(&self) -> f64 {
        let doubt = (self.tonal / TONAL).min(1.0).powi(3);
        f64::from(self.seconds * (self.tonal * doubt).max(1e-6))
    }

    /// Gives the scores for a tuning that is `semitones` lower, which names the same sound that much higher.
    pub(crate) fn transpose(&mut self, semitones: i32) {
        self.scores = scores::transposed(&self.scores, semitones);
        self.tuning_cents -= 100.0 * semitones as f32;
    }

    /// Makes it less tonal as far as it is inaudible beside the level `loud`.
    pub(crate) fn fade(&mut self, loud: f32) {
        let [full, none] = FADE_DB;
        self.tonal *= ((20.0 * (self.level / loud).log10() - none) / (full - none)).clamp(0.0, 1.0);
    }

    /// The steps of one window.
    pub(crate) fn all_in(
        window: &Window,
        scores: &Scores,
        hop_seconds: f64,
        tuning_cents: f32,
    ) -> impl Iterator<Item = Self> {
        let (frames, count) = (window.times.len(), scores.steps.len());
        let seconds = frames as f64 * hop_seconds / count as f64;
        let merged = (SHORTEST_SECONDS / seconds).ceil() as usize;
        scores
            .steps
            .chunks(merged)
            .enumerate()
            .map(move |(index, steps)| Self {
                start: (window.times[index * merged * frames / count] - hop_seconds / 2.0).max(0.0),
                seconds: (steps.len() as f64 * seconds) as f32,
                tonal: scores.tonal,
                scores: Mean::of(steps).scores(),
                level: window.level_at(
                    window.times[(2 * index * merged + steps.len()) * frames / count / 2],
                ),
                tuning_cents,
            })
    }
}
