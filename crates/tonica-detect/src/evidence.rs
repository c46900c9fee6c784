//! Combines the scores of a piece's windows into its estimate.

use ndarray::ArrayView2;
use tonica_dsp::TuningEstimator;
use tonica_key::Key;

use crate::{
    Error, Estimate, NoKey,
    scorer::{Scorer, Scores},
};

const SHORTEST_SECONDS: f64 = 1.0;
/// How much of the tuning heard so far carries into the next window. Enough to bridge a drum break, and
/// little enough to follow a mix from one track to the next.
const TUNING_MEMORY: f64 = 0.6;
/// Tunings further apart than this are one tuning near a quarter tone, counted from either neighbour.
const WRAPPED_CENTS: f32 = 75.0;
const NO_IDEA: [f32; Key::COUNT] = [1.0 / Key::COUNT as f32; Key::COUNT];

#[derive(Debug)]
struct Window {
    scores: Scores,
    tuning_cents: f32,
    seconds: f32,
}

#[derive(Debug)]
pub(crate) struct Evidence<'a> {
    scorer: &'a dyn Scorer,
    hop_seconds: f64,
    recent_tuning: TuningEstimator,
    overall_tuning: TuningEstimator,
    windows: Vec<Window>,
}

impl<'a> Evidence<'a> {
    pub fn new(scorer: &'a dyn Scorer, hop_seconds: f64) -> Self {
        let tuning = TuningEstimator::new(&scorer.front_end());
        Self {
            scorer,
            hop_seconds,
            recent_tuning: tuning.clone(),
            overall_tuning: tuning,
            windows: Vec::new(),
        }
    }

    pub fn add(&mut self, frames: ArrayView2<f32>) -> Result<(), Error> {
        let mut tuning = TuningEstimator::new(&self.scorer.front_end());
        tuning.add(frames);
        self.recent_tuning.blend(TUNING_MEMORY, &tuning);
        self.overall_tuning.blend(1.0, &tuning);

        let tuning_cents = self.recent_tuning.cents().unwrap_or(0.0);
        let scores = self.scorer.score(frames, tuning_cents)?;
        let seconds = (frames.nrows() as f64 * self.hop_seconds) as f32;
        self.windows.push(Window { scores, tuning_cents, seconds });
        Ok(())
    }

    /// `sounding` is the part of the audio's `duration` that follows its leading silence.
    pub fn estimate(&self, sounding: f64, duration: f64) -> Estimate {
        if self.windows.is_empty() && duration >= SHORTEST_SECONDS {
            return Estimate::keyless(NoKey::Silent, NO_IDEA, duration);
        }
        let tuning_cents = self.overall_tuning.cents().unwrap_or(0.0);
        let probabilities = self.probabilities(tuning_cents);
        let heard: f32 = self.windows.iter().map(|window| window.seconds).sum();
        if sounding.min(heard.into()) < SHORTEST_SECONDS {
            Estimate::keyless(NoKey::TooShort, probabilities, duration)
        } else if self.windows.iter().all(|window| window.scores.tonal < 0.5) {
            Estimate::keyless(NoKey::Unpitched, probabilities, duration)
        } else {
            Estimate::keyed(probabilities, tuning_cents, duration)
        }
    }

    /// The softmax of the windows' mean scores. Windows count as far as they are tonal, so a long drum
    /// intro does not dilute the answer.
    fn probabilities(&self, tuning_cents: f32) -> [f32; Key::COUNT] {
        let weight = |window: &Window| window.seconds * window.scores.tonal.max(1e-6);
        let total: f32 = self.windows.iter().map(weight).sum();
        let mut means = [0.0; Key::COUNT];
        for window in &self.windows {
            let semitones = ((window.tuning_cents - tuning_cents) / WRAPPED_CENTS) as i32;
            for key in Key::ALL {
                means[key.transpose(semitones).index()] +=
                    window.scores.keys[key.index()] * weight(window) / total;
            }
        }
        let best = means.into_iter().fold(f32::MIN, f32::max);
        let odds = means.map(|mean| (mean - best).exp());
        let sum: f32 = odds.iter().sum();
        odds.map(|odds| odds / sum)
    }
}
