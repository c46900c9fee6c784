//! From a model's mean scores to the chance that a listener would name each key.

use serde::{Deserialize, Serialize};
use tonica_key::{Key, scores};

use crate::{
    error::{Error, check_range},
    prediction::chance,
};

/// How far a model's answers can be trusted, beyond what its temperature says. Training fits it on the
/// validation recordings. The default leaves the softmax of the scores as it is.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ConfidenceFit {
    /// Scores from this many seconds of music count half as much as those from endless music.
    pub half_seconds: f32,
    /// The chance that a listener names some other key, however clear the scores are.
    pub disagreement: f32,
    /// The scale of the error in a measured tuning. Near 50 cents, it makes a neighbouring key likely too.
    pub tuning_spread_cents: f32,
}

impl ConfidenceFit {
    /// The length of music, in seconds, for which a model's temperature holds as it is.
    pub const USUAL_SECONDS: f32 = 16.0;

    /// The probability of each key, from the mean log-probabilities of `seconds` of music that was taken to
    /// lie `tuning_cents` from A = 440 Hz.
    pub fn probabilities(
        &self,
        scores: &[f32; Key::COUNT],
        seconds: f32,
        tuning_cents: f32,
    ) -> [f32; Key::COUNT] {
        let sharpness = self.trust(seconds) / self.trust(Self::USUAL_SECONDS);
        let heard = scores::softmax(scores, sharpness);
        // Music that is very sharp may as well be the next key up, played flat.
        let neighbours = scores::transposed(&heard, tuning_cents.signum() as i32);
        let crossing = self.crossing_chance(tuning_cents);
        std::array::from_fn(|key| {
            let tuned = (1.0 - crossing) * heard[key] + crossing * neighbours[key];
            (1.0 - self.disagreement) * tuned + self.disagreement / Key::COUNT as f32
        })
    }

    fn trust(&self, seconds: f32) -> f32 {
        let seconds = seconds.max(f32::MIN_POSITIVE);
        seconds / (seconds + self.half_seconds)
    }

    /// The chance that the true tuning lies on the other side of the quarter tone.
    fn crossing_chance(&self, tuning_cents: f32) -> f32 {
        if self.tuning_spread_cents == 0.0 {
            return 0.0;
        }
        let margin = (50.0 - tuning_cents.abs()).abs();
        chance(-margin / self.tuning_spread_cents)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_range("half_seconds", self.half_seconds, 0.0, 1000.0)?;
        check_range("disagreement", self.disagreement, 0.0, 1.0)?;
        check_range("tuning_spread_cents", self.tuning_spread_cents, 0.0, 50.0)
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// C major is `odds` times as likely as each other key.
    fn c_major(odds: f32) -> [f32; Key::COUNT] {
        let mut scores = [0.0; Key::COUNT];
        scores[0] = odds.ln();
        scores
    }

    #[test]
    fn less_music_counts_for_less() {
        let fit = ConfidenceFit {
            half_seconds: 8.0,
            ..ConfidenceFit::default()
        };
        // 16 s are trusted at 2/3 and 4 s at 1/3, which takes the square root of the odds.
        let scores = c_major(23.0 * 23.0);
        assert!((fit.probabilities(&scores, 16.0, 0.0)[0] - 23.0 / 24.0).abs() < 1e-5);
        assert!((fit.probabilities(&scores, 4.0, 0.0)[0] - 0.5).abs() < 1e-5);
    }

    #[test]
    fn a_quarter_tone_fits_two_keys_and_nothing_is_certain() {
        let fit = ConfidenceFit {
            half_seconds: 0.0,
            disagreement: 0.24,
            tuning_spread_cents: 3.0,
        };
        let scores = c_major(1e9);
        assert!((fit.probabilities(&scores, 16.0, 0.0)[0] - 0.77).abs() < 1e-5);
        for (cents, neighbour) in [(50.0, 1), (-50.0, 11)] {
            let probabilities = fit.probabilities(&scores, 16.0, cents);
            assert!((probabilities[0] - 0.39).abs() < 1e-5);
            assert!((probabilities[neighbour] - 0.39).abs() < 1e-5);
        }
    }
}
